from tests.analysis.learning.helpers import call
from tests.factories import run_jobs


def ok(team, path, body=None):
    reply = call(team, path, body)
    assert reply.status_code < 300, reply.content
    run_jobs()
    return reply.json()


def suggest(team, llm):
    ok(team, "preannotate/", {"method": "llm", "send_to": llm.url})
    return ok(team, "preannotate/")[-1]


def try_prompt(team, llm, **body):
    return ok(team, f"llm/trials/{ok(team, 'llm/trials/', {'send_to': llm.url} | body)['id']}/")


def examples_in(requests):
    """The texts that were shown with their gold."""
    shown = (each for request in requests for each in request.body["messages"][1:-1:2])
    return {each["content"].partition("Text:\n")[2] for each in shown}
