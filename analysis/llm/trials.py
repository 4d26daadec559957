"""Try a prompt on a few items, to see its replies, its score and what a whole pass would cost."""

from collections.abc import Sequence
from itertools import chain, islice
from random import Random
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from analysis.llm.asking import Asker
from analysis.llm.consent import require_consent
from analysis.llm.prompts import Asked, current_version, items_to_suggest, prompt_of, teaching_gold
from analysis.methods import llm
from analysis.methods.learned.evaluation import agreement
from analysis.models.llm import Trial
from analysis.progress import ProgressReporter
from analysis.samples import sample
from annotation.access import locked_project, project_to_organize, require_prepared
from annotation.consensus import agree
from annotation.guidelines.examples import examples_among
from annotation.kinds import Kind
from annotation.kinds.answers import Answer
from annotation.models import Project
from baobian.errors import InputError, UserError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.services import error_of, start_job
from baobian.models import Job, User
from baobian.stamps import stamp

TRIAL_JOB = "llm-trial"
SIZE = 20
_ITEMS_FOR_THE_ESTIMATE = 200
# It stands for an item that failed, and equals no gold.
_NO_ANSWER = Answer("\0")


@transaction.atomic
def start_trial(
    actor: User, project_id: int, *, version: int | None = None, send_to: str = ""
) -> Trial:
    """Of the current prompt, or an earlier `version`. One that is under way is reused."""
    project = locked_project(actor, project_id)
    require_prepared(project)
    usage = require_consent(actor, project, send_to)
    prompt = usage.prompts.filter(version=version).first() if version else None
    if version and not prompt:
        raise InputError(gettext_noop("The prompt has no version %(version)s."), version=version)
    prompt = prompt or current_version(project, usage)
    if running := prompt.trials.filter(job__state__in=Job.ACTIVE).first():
        return running
    return prompt.trials.create(job=start_job(actor, TRIAL_JOB, project.name, project=project.pk))


def trials_of(actor: User, project_id: int) -> QuerySet[Trial]:
    found = Trial.objects.filter(prompt__usage__project=project_to_organize(actor, project_id))
    return found.select_related("prompt", "job").defer("rows", "prompt__system").order_by("-pk")


def describe_trial(trial: Trial) -> dict[str, Any]:
    facts = {"id": trial.pk, "job": trial.job_id, "state": trial.job.state}
    return facts | {"error": error_of(trial.job), "prompt": trial.prompt.version, **trial.summary}


def describe_rows(trial: Trial) -> list[dict[str, Any]]:
    return [
        row | {"error": row["error"] and UserError.from_json(row["error"]).render(gettext)}
        for row in trial.rows
    ]


def run_trial(attempt: Attempt) -> None:
    version, progress = attempt.job.trial.prompt, ProgressReporter(attempt, 0, 0.95)
    project = Project.objects.get(pk=attempt.job.parameters["project"])
    gold = list(teaching_gold(project, progress.pulse))
    waiting, count = sample(
        items_to_suggest(project, progress.pulse),
        lambda each: each.item.text,
        _ITEMS_FOR_THE_ESTIMATE,
        0,
    )
    tried = list(islice(chain(_gold_to_try(project, gold), waiting), SIZE))
    if not tried:
        raise InputError(gettext_noop("The project has no open or settled item to try."))
    held_out = {each.item.text for each in tried}
    prompt = prompt_of(project, version, (g for g in gold if g.item.text not in held_out))
    asker = Asker(version.usage, prompt, progress.pulse, reply_tokens=version.reply_tokens)
    results: list[tuple[Asked, llm.Result]] = []
    for batch in asker.batches((each, each.item) for each in tried):
        results += batch
        progress(len(results) / len(tried))
    rows = [_row(project.scheme, prompt, *each) for each in results]
    expected = prompt_of(project, version, gold).estimate([each.item for each in waiting], count)
    summary = _scores(project.scheme, results) | {
        "model": asker.endpoint.model,
        "items": len(rows),
        "failed": sum(bool(row["error"]) for row in rows),
        "equal": sum(bool(row["equal"]) for row in rows),
        "tokens": sum(result.tokens for _, result in results),
        "pass_items": count,
        "pass_tokens": _corrected(expected, count, prompt, results),
    }
    with attempt.last_step():
        Trial.objects.filter(job=attempt.job).update(rows=rows, summary=summary)


def _gold_to_try(project: Project, gold: Sequence[Asked]) -> list[Asked]:
    """The last trial's items come first, so that prompts are compared on the same gold."""
    done = Trial.objects.filter(prompt__usage__project=project, job__state=Job.State.DONE)
    last = done.order_by("pk").values_list("rows", flat=True).last() or ()
    before = {row["item"] for row in last if row["gold"]}
    # The guideline, which is in the prompt, shows the gold of its worked examples.
    shown = set(examples_among(project.items.filter(gold__isnull=False), project))
    usable = [
        each
        for each in gold
        if each.pk not in shown and (each.gold or {}).get("label") not in project.hidden_labels
    ]
    Random(0).shuffle(usable)
    chosen = sorted(usable, key=lambda each: each.pk not in before)[:SIZE]
    return sorted(chosen, key=lambda each: each.pk)


def _row(kind: Kind, prompt: llm.Prompt, asked: Asked, result: llm.Result) -> dict[str, Any]:
    answer = result.answer
    return {
        "id": asked.key,
        "item": asked.pk,
        "text": str(asked.item.text),
        "messages": prompt.messages(asked.item)[1:],
        "reply": result.reply and result.reply.text,
        "answer": answer and kind.dump(answer),
        "error": result.error and result.error.to_json(),
        "gold": asked.gold,
        "equal": asked.gold and bool(answer and agree(kind, answer, kind.load(asked.gold))),
    }


def _scores(kind: Kind, results: Sequence[tuple[Asked, llm.Result]]) -> dict[str, Any]:
    pairs = [(kind.load(a.gold), result.answer or _NO_ANSWER) for a, result in results if a.gold]
    golds = [(asked.pk, asked.gold) for asked, _ in results if asked.gold]
    return {
        "scored": len(pairs),
        "score": agreement(kind, pairs) if pairs else None,
        "gold": stamp(golds) if pairs else None,
    }


def _corrected(
    expected: llm.Estimate,
    count: int,
    prompt: llm.Prompt,
    results: Sequence[tuple[Asked, llm.Result]],
) -> int:
    """By how the server counted the trial's tokens, which include any thinking."""
    if not (replied := [(asked.item, each.reply) for asked, each in results if each.reply]):
        return expected.tokens
    ours = prompt.estimate([item for item, _ in replied]).prompt_tokens
    scale = sum(reply.prompt_tokens for _, reply in replied) / ours
    for_a_reply = sum(reply.reply_tokens for _, reply in replied) / len(replied)
    return round(expected.prompt_tokens * scale + count * for_a_reply)
