"""Adding tracks, and choosing their topics, training data and gold."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from analysis.campaigns import access, texts
from analysis.campaigns.conflicts_of_interest import lock_project, refuse_as_gold
from analysis.campaigns.coverage import add_missing_sentences
from analysis.campaigns.datasets import require_training_rows
from analysis.campaigns.leaderboards import refresh_campaign, refresh_track
from analysis.models.campaigns import Campaign, Score, Track
from annotation.access import projects_of
from annotation.kinds import SENTENCE, TRIPLE
from annotation.models import Project
from annotation.models.releases import Release
from annotation.pairs import NewTopic, check_topics
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import Job, User
from baobian.uploads import delete_upload
from corpus.access import corpora_of, lock_corpus

COAE_TRACKS = ("word", "sentence", "triple", "retrieval")
_TOPIC_FIELDS = ("id", "query", "domain", "description", "narrative", "terms")
_UNCHANGED: Any = object()


def own_projects(actor: User) -> QuerySet[Project]:
    projects = projects_of(actor).order_by("-pk")
    return projects if actor.is_superuser else projects.filter(owner=actor)


def gold_projects(actor: User, track: Track) -> list[Project]:
    """The actor's projects that can provide the gold for this track."""
    return [
        project
        for project in own_projects(actor).filter(corpus=track.corpus_id, kind__in=track.task.kinds)
        if project.holds_pairs == track.task.pooled
        and (project.subset_id in (None, track.subset_id) or not track.task.pooled)
    ]


def training_releases(actor: User, track: Track) -> QuerySet[Release]:
    projects = own_projects(actor).filter(kind__in=track.task.kinds)
    return Release.objects.filter(project__in=projects).order_by("-project", "-number")


@transaction.atomic
def add_track(
    actor: User,
    campaign_id: int,
    *,
    kind: str,
    corpus: int,
    subset: int | None = None,
    topics: Sequence[NewTopic] = (),
) -> Track:
    campaign = access.locked_to_organize(actor, campaign_id)
    if campaign.is_published:
        raise ConflictError(gettext_noop("The results are published, so no track can be added."))
    if not corpora_of(actor).filter(pk=corpus).exists():
        raise InputError(gettext_noop("You have no corpus with the id %(id)s."), id=corpus)
    source = lock_corpus(actor, corpus)
    if subset and not source.subsets.filter(pk=subset).exists():
        raise InputError(gettext_noop("The corpus has no subset with the id %(id)s."), id=subset)
    track = Track(campaign=campaign, kind=kind, corpus=source, subset_id=subset)
    if campaign.tracks.filter(kind=kind).exists():
        message = gettext_noop("The campaign already has the track “%(track)s”.")
        raise ConflictError(message, track=track.title)
    track.document_count = source.document_count
    excluded = texts.documents_in(track).filter(is_excluded=True)
    track.left_out = list(excluded.values_list("pk", flat=True))
    if track.task.has_topics:
        track.topics = _topic_rows(topics)
    track.save()
    _record(actor, gettext_noop("Added the track “%(track)s” to “%(name)s”."), track)
    refresh_campaign(campaign)
    return track


def change_track(
    actor: User, track_id: int, *, training: tuple[int, int] | None = _UNCHANGED, **changes: Any
) -> Track:
    """`training` is (project id, release number). Its check is slow, so it runs unlocked."""
    track = access.track_to_organize(actor, track_id)
    if training is not _UNCHANGED:
        changes["training"] = chosen = training and _training_release(actor, track, *training)
        if chosen and chosen != track.training:
            require_training_rows(track, chosen)
    return _change(actor, track_id, **changes)


@transaction.atomic
def _change(
    actor: User,
    track_id: int,
    *,
    project: int | None = _UNCHANGED,
    release: int | None = _UNCHANGED,
    topics: Sequence[NewTopic] = (),
    **fields: object,
) -> Track:
    """`release` is a number, or None for the latest."""
    campaign_id = access.track_to_organize(actor, track_id).campaign_id
    if project not in (None, _UNCHANGED):
        lock_project(project or 0)
    access.lock_campaign(campaign_id)
    track = access.track_to_organize(actor, track_id)
    if topics:
        _set_topics(track, topics)
    if is_another := project not in (_UNCHANGED, track.project_id):
        set_project(track, _gold_project(actor, track, project) if project else None)
        _share_with_partner(track)
    if release is not _UNCHANGED:
        _set_release(track, release)
    for name, value in fields.items():
        setattr(track, name, value)
    track.save()
    if is_another and track.project and track.project.state != Project.State.ARCHIVED:
        add_missing_sentences(actor, track)
    refresh_track(track)
    _record(actor, gettext_noop("Changed the track “%(track)s” of “%(name)s”."), track)
    return track


def partner_of(track: Track) -> Track | None:
    """The sentence or triple track on the same texts, which can share a triple project."""
    kinds = {SENTENCE.name, TRIPLE.name}
    alike = track.campaign.tracks.filter(
        corpus=track.corpus_id, subset=track.subset_id, project=None
    )
    return alike.filter(kind__in=kinds - {track.kind}).first() if track.kind in kinds else None


def _share_with_partner(track: Track) -> None:
    if track.project and track.project.kind == TRIPLE.name and (partner := partner_of(track)):
        set_project(partner, track.project)
        partner.save()
        refresh_track(partner)


def set_project(track: Track, project: Project | None) -> None:
    """The caller holds the project's lock and the campaign's, and saves the track."""
    if project:
        refuse_as_gold(track.campaign, project)
    track.project, track.depth, track.pooled_runs = project, 0, []
    _set_release(track, None)


@transaction.atomic
def delete_track(actor: User, track_id: int) -> Campaign:
    access.lock_campaign(access.track_to_organize(actor, track_id).campaign_id)
    track = access.track_to_organize(actor, track_id)
    require_removable(track)
    _record(actor, gettext_noop("Deleted the track “%(track)s” of “%(name)s”."), track)
    discard(track)
    return track.campaign


def require_removable(track: Track) -> None:
    if track.submissions.exclude(team=None).exists():
        raise ConflictError(
            gettext_noop("Teams have submitted runs, so the track cannot be deleted.")
        )
    if track.boards.filter(is_published=True).exists():
        raise ConflictError(
            gettext_noop("The track's results were published, so it cannot be deleted.")
        )


def discard(track: Track) -> None:
    """Delete the track and its baselines. The caller holds the campaign's lock."""
    if Job.objects.filter(
        is_closed=False, state__in=Job.ACTIVE, parameters__track=track.pk
    ).exists():
        raise ConflictError(gettext_noop("A job is working on this track. Wait until it ends."))
    scores = Score.objects.filter(submission__track=track).values_list("units", "mistakes")
    for names in [*scores, *track.submissions.values_list("upload", "parsed")]:
        for name in filter(None, names):
            transaction.on_commit(partial(delete_upload, name))
    track.submissions.all().delete()
    track.delete()


def _set_topics(track: Track, topics: Sequence[NewTopic]) -> None:
    if not track.task.has_topics:
        raise InputError(gettext_noop("Only the retrieval track has topics."))
    if track.submissions.filter(is_accepted=True, is_withdrawn=False).exists():
        raise ConflictError(
            gettext_noop(
                "Runs have been submitted for these topics, so the topics cannot be changed."
            )
        )
    track.topics = _topic_rows(topics)


def _topic_rows(topics: Sequence[NewTopic]) -> list[dict[str, Any]]:
    if not topics:
        raise InputError(gettext_noop("The retrieval track needs topics."))
    check_topics(topics)
    return [{name: getattr(topic, name) for name in _TOPIC_FIELDS} for topic in topics]


def _gold_project(actor: User, track: Track, project_id: int) -> Project:
    project = next((each for each in gold_projects(actor, track) if each.pk == project_id), None)
    if not project:
        message = gettext_noop(
            "Project %(id)s is not yours, or cannot provide the gold for this track."
        )
        raise InputError(message, id=project_id)
    queries = dict(project.topics.values_list("key", "query"))
    for topic in track.topics:
        if queries.get(topic["id"], topic["query"]) != topic["query"]:
            message = gettext_noop("The project has a different query for the topic %(id)s.")
            raise InputError(message, id=topic["id"])
    return project


def _set_release(track: Track, number: int | None) -> None:
    releases = Release.objects.filter(project=track.project_id or 0).order_by("number")
    track.follows_releases = number is None
    track.release = (releases.filter(number=number) if number else releases).last()
    if number and not track.release:
        message = gettext_noop("The track's project has no release %(number)s.")
        raise InputError(message, number=number)


def _training_release(actor: User, track: Track, project: int, number: int) -> Release:
    if release := training_releases(actor, track).filter(project=project, number=number).first():
        return release
    message = gettext_noop(
        "Release %(number)s of project %(id)s does not exist, is not yours, or does not suit this "
        "track."
    )
    raise InputError(message, number=number, id=project)


def _record(actor: User, message: str, track: Track) -> None:
    record(actor, message, track=track.title, name=track.campaign.name)
