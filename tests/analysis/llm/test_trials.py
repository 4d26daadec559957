import pytest
from django.urls import reverse

from annotation.guidelines.services import add_example
from annotation.models import Suggestion
from tests.analysis.campaigns.helpers import fields_of, logged_in
from tests.analysis.learning.helpers import call, make_team, settle, truth
from tests.analysis.llm.helpers import examples_in, ok, suggest, try_prompt


def test_a_trial_shows_what_was_sent_and_holds_its_items_out(llm):
    team = make_team(100, audit_share=0)
    settle(team, 50)
    trial = try_prompt(team, llm)
    assert (trial["scored"], trial["equal"], trial["score"], trial["tokens"]) == (20, 20, 1, 2200)
    assert examples_in(llm.requests)
    assert not examples_in(llm.requests) & {row["text"] for row in trial["rows"]}
    sent = {each.text: each.body["messages"] for each in llm.requests}
    for row in trial["rows"]:
        assert sent[row["text"]] == [
            {"role": "system", "content": trial["system"]},
            *row["messages"],
        ]
    assert not Suggestion.objects.exists()
    suggest(team, llm)
    paid = ok(team, "llm/")["tokens_spent"] - trial["tokens"]
    assert (trial["pass_items"], trial["pass_tokens"]) == (50, pytest.approx(paid, rel=0.05))


def test_two_prompts_are_compared_on_the_same_gold_and_failures_count_as_wrong(llm):
    def reply(request):
        is_told = "只看优点" in request.body["messages"][0]["content"]
        return (
            "<b>?"
            if is_told and truth(request.text) == "negative"
            else {"label": truth(request.text)}
        )

    llm.reply, team = reply, make_team(100, audit_share=0)
    settle(team, 30)
    first = try_prompt(team, llm)
    assert try_prompt(team, llm)["tokens"] == 0
    settle(team, 30)
    for _ in range(2):
        assert ok(team, "llm/", {"instructions": "只看优点"})["prompt"]["version"] == 2
    second = try_prompt(team, llm)
    assert (second["prompt"], second["gold"]) == (2, first["gold"])
    assert 0 < second["failed"] == 20 - second["equal"]
    assert second["score"] == second["equal"] / 20
    assert try_prompt(team, llm, version=1)["score"] == 1
    assert call(team, "llm/trials/", {"version": 3}).status_code == 400
    page = logged_in(team.organizer).get(reverse("trial", args=[team.project.pk, second["id"]]))
    assert "&lt;b&gt;?" in page.text
    assert "<b>?" not in page.text


def test_a_new_guideline_is_a_new_prompt_and_its_examples_are_not_tried(llm):
    team = make_team(3, audit_share=0)
    settle(team, 3)
    first = try_prompt(team, llm)
    add_example(team.organizer, team.project.pk, first["rows"][0]["item"])
    second = try_prompt(team, llm)
    assert (second["prompt"], [row["id"] for row in second["rows"]]) == (2, ["D2", "D3"])
    assert second["gold"] != first["gold"]


def test_without_gold_there_is_no_score(llm):
    trial = try_prompt(make_team(25), llm)
    assert (trial["items"], trial["scored"], trial["score"]) == (20, 0, None)


def test_the_page_saves_limits_without_a_new_prompt(llm):
    team = make_team(3)
    try_prompt(team, llm)
    client, url = logged_in(team.organizer), reverse("llm", args=[team.project.pk])
    assert client.post(url, fields_of(client.get(url)) | {"token_budget": 0}).status_code == 200
    assert client.post(url, fields_of(client.get(url)) | {"token_budget": 99}).status_code == 302
    state = ok(team, "llm/")
    assert (state["token_budget"], len(state["prompts"])) == (99, 1)
