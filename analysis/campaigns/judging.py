"""Create the project that annotates a track's test gold, from a pool or from all texts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import get_language

from analysis.campaigns import access, schemes, texts
from analysis.campaigns.conflicts_of_interest import lock_project, refuse_among
from analysis.campaigns.coverage import add_missing_sentences, scope_of
from analysis.campaigns.leaderboards import official_test_runs, parsed, refresh_track
from analysis.campaigns.tracks import partners_of, set_project
from analysis.models.submissions import Submission
from analysis.models.tracks import Track
from analysis.scoring import Gold, measures_deeper_than, pool, pool_costs
from annotation.kinds import TRIPLE
from annotation.models import Project
from annotation.pairs import NewTopic, Pair
from annotation.projects.filling import MAX_DEPTH, add_pairs, ready_for_items
from annotation.projects.services import create_project, members_named
from annotation.queue.filling import item_rows
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from baobian.stamps import require_unchanged

POOL_JOB = "pool"
# The depths of COAE2011 for words, and of TREC for retrieval.
_DEFAULT_DEPTHS = {"word": 500, "retrieval": 100}


def default_depth(track: Track) -> int:
    return track.depth or _DEFAULT_DEPTHS[track.kind]


def cost_at(track: Track, depth: int) -> int:
    """How many items pooling to this depth would add."""
    return int(track.pool_costs[min(depth, len(track.pool_costs)) - 1]) if track.pool_costs else 0


def deeper_measures(track: Track, depth: int) -> list[str]:
    """The measures that use ranks beyond `depth`, if any run is longer than that."""
    return measures_deeper_than(track.task, depth) if depth < len(track.pool_costs) else []


def unpooled_runs(track: Track) -> list[Submission]:
    runs = official_test_runs(track) if track.task.pooled else []
    return [run for run in runs if run.pk not in track.pooled_runs]


@transaction.atomic
def start_judging(
    actor: User,
    track_id: int,
    *,
    annotators: Collection[str] = (),
    arbiters: Collection[str] = (),
    calibration: int = 50,
    depth: int | None = None,
    seen: str | None = None,
) -> Job:
    """If the track already has a project, add the missing items to it.

    Errors that the pooling job would find are raised here. `seen` is the stamp of the project's id.
    """
    track = access.track_to_organize(actor, track_id)
    if track.project_id:
        ready_for_items(actor, track.project_id)
    campaign, checked = access.lock_campaign(track.campaign_id), track.project_id
    track = access.track_to_organize(actor, track_id)
    if track.project_id != checked:
        raise ConflictError(gettext_noop("The track's project has changed. Pool again."))
    require_unchanged(seen, track.project_id)
    people = {
        "annotators": list(annotators),
        "arbiters": list(arbiters),
        "calibration": calibration,
    }
    if not track.project_id:
        if len(set(annotators)) < 2:
            raise InputError(
                gettext_noop("A project needs at least two annotators to settle items.")
            )
        members = members_named(annotators, arbiters).values()
        refuse_among(campaign, [person.pk for named in members for person in named])
    if not track.task.pooled:
        return _judge_in_full(actor, track, people)
    if track.pool_job and track.pool_job.is_active:
        raise ConflictError(gettext_noop("A job is working on this track. Wait until it ends."))
    if not official_test_runs(track):
        raise ConflictError(gettext_noop("There is no run to pool yet."))
    depth = min(depth or default_depth(track), MAX_DEPTH)
    track.pool_job = job = start_job(
        actor,
        POOL_JOB,
        campaign.name,
        track=track.pk,
        depth=depth,
        people=people,
        language=get_language(),
    )
    track.save(update_fields=["pool_job"])
    return job


def count_costs(track: Track) -> list[int]:
    """The cost of each depth. Pairs that were pooled before are free, even if not yet items."""
    runs = {run.pk: parsed(run) for run in official_test_runs(track)}
    asked = pool([run for pk, run in runs.items() if pk in track.pooled_runs], track.depth)
    return pool_costs(runs.values(), [*_existing_pairs(track), *asked])[: MAX_DEPTH + 1]


def new_pairs(track: Track, runs: Sequence[Submission], depth: int) -> list[Pair]:
    return _judgeable(track, pool(map(parsed, runs), depth, _existing_pairs(track)))


def unjudged_answers(track: Track, runs: Sequence[Submission], gold: Gold) -> dict[int, set[Pair]]:
    """By run id, the answers within the pool's depth that have no gold."""
    judged = [(subject, document) for document, subject in gold.texts] if gold.is_pooled else []
    unjudged = {run.pk: set(pool([parsed(run)], track.depth, judged)) for run in runs}
    judgeable = set(_judgeable(track, list(set().union(*unjudged.values()))))
    return {run: pairs & judgeable for run, pairs in unjudged.items()}


def _judgeable(track: Track, pairs: Sequence[Pair]) -> list[Pair]:
    """Drop candidates that cross a sentence boundary, because they are not words."""
    wanted, found = defaultdict(list), set()
    for pair in pairs:
        wanted[pair.document].append(pair)
    for sentence in texts.sentences(track) if pairs else ():
        for pair in wanted.get(sentence.document, ()):
            if track.task.has_topics or pair.subject in sentence.text:
                found.add(pair)
    return [pair for pair in pairs if pair in found]


def add_pool(job: Job, track: Track, runs: Sequence[Submission], pairs: Sequence[Pair]) -> None:
    """The caller is in a transaction. The project gets no information on teams or ranks."""
    lock_project(track.project_id or 0)
    access.lock_campaign(track.campaign_id)
    planned_for, track = track.project_id, access.track_to_organize(job.owner, track.pk)
    if track.project_id != planned_for:
        raise ConflictError(gettext_noop("The track's project has changed. Pool again."))
    topics = [NewTopic(**topic) for topic in track.topics]
    if not track.project_id:
        if not pairs:
            raise ConflictError(gettext_noop("The runs contain nothing to judge."))
        people = job.parameters["people"]
        set_project(track, _new_project(job.owner, track, pairs=pairs, topics=topics, **people))
    elif pairs:
        add_pairs(job.owner, track.project_id, pairs, topics=topics)
    track.depth, track.pooled_runs = job.parameters["depth"], [run.pk for run in runs]
    track.save()
    refresh_track(track)
    message = gettext_noop("Pooled runs to depth %(depth)s. New items: %(count)s.")
    record(job.owner, message, project=track.project_id, depth=track.depth, count=len(pairs))


def _judge_in_full(actor: User, track: Track, people: dict[str, Any]) -> Job:
    if track.project_id:
        if job := add_missing_sentences(actor, track):
            return job
        raise ConflictError(gettext_noop("This track already has a project."))
    served = [track, *partners_of(track)]
    named_after = next((each for each in served if each.kind == TRIPLE.name), track)
    project = _new_project(actor, named_after, scope=scope_of(*served), **people)
    for each in served:
        set_project(each, project)
        each.save()
    return project.job


def _new_project(actor: User, track: Track, **values: Any) -> Project:
    name = f"{track.campaign.name[:150]} · {track.title}"
    values |= {"scheme": track.scheme_json, "allow_neutral": schemes.allows_neutral(track)}
    return create_project(
        actor, name=name, corpus=track.corpus_id, subset=track.subset_id, kind=track.kind, **values
    )


def _existing_pairs(track: Track) -> list[tuple[str, str]]:
    if not track.project:
        return []
    document = "sentence__document__key"
    if track.task.has_topics:
        return list(item_rows(track.project, "topic__key", document))
    rows = item_rows(track.project, "text", "candidate", document)
    return [(text[slice(*span)], key) for text, span, key in rows]
