"""Adding tracks, and choosing their topics, training data and gold."""

from collections.abc import Collection, Sequence
from copy import copy
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from analysis.campaigns import access, schemes, secrecy, texts
from analysis.campaigns.conflicts_of_interest import lock_project, refuse_as_gold
from analysis.campaigns.coverage import add_missing_sentences
from analysis.campaigns.datasets import require_training_rows
from analysis.campaigns.leaderboards import refresh_campaign, refresh_track
from analysis.models.campaigns import Campaign
from analysis.models.submissions import Score
from analysis.models.tracks import Track
from analysis.scoring import TRACKS
from annotation.access import projects_of
from annotation.kinds import TRIPLE
from annotation.kinds.presets import choose_scheme
from annotation.kinds.schemes import scheme_of
from annotation.models import Project
from annotation.models.releases import Release
from annotation.pairs import NewTopic, check_topics
from annotation.releases.splits import DEV, TEST, TRAIN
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
        and schemes.can_feed(track, project.scheme)
        and (project.subset_id in (None, track.subset_id) or not track.task.pooled)
    ]


def releases_to_test_on(actor: User) -> list[Release]:
    """Those with a test split that is judged in full."""
    kinds = [name for name, task in TRACKS.items() if not task.pooled]
    found = Release.objects.filter(project__in=own_projects(actor).filter(kind__in=kinds))
    ordered = found.order_by("-project", "-number")
    return [release for release in ordered if TEST in release.summary["sizes"]["rows"]]


def training_releases(actor: User, track: Track) -> QuerySet[Release]:
    projects = own_projects(actor).filter(kind__in=track.task.kinds)
    return Release.objects.filter(project__in=projects).order_by("-project", "-number")


@transaction.atomic
def add_track(
    actor: User,
    campaign_id: int,
    *,
    kind: str = "",
    name: str = "",
    corpus: int | None = None,
    subset: int | None = None,
    topics: Sequence[NewTopic] = (),
    preset: str = "",
    scheme: object = None,
    **settings: Any,
) -> Track:
    """`settings` are those of `_apply`. A project gives the kind, the corpus and the scheme."""
    in_use = secrecy.rows_in_use(access.campaign_to_organize(actor, campaign_id))
    if project_id := settings.get("project"):
        if preset or scheme is not None:
            raise InputError(gettext_noop("A track with a project takes that project's scheme."))
        if not (project := own_projects(actor).filter(pk=project_id).first()):
            raise _unsuited_project(project_id)
        lock_project(project_id)
        if not corpus:
            corpus, subset = project.corpus_id, subset or project.subset_id
        kind = kind or project.kind
    chosen = choose_scheme(kind, preset, scheme).kind
    campaign = access.lock_campaign(campaign_id)
    if campaign.is_published:
        raise ConflictError(gettext_noop("The results are published, so no track can be added."))
    if not corpus:
        raise InputError(gettext_noop("Give a corpus or a project."))
    if not corpora_of(actor).filter(pk=corpus).exists():
        raise InputError(gettext_noop("You have no corpus with the id %(id)s."), id=corpus)
    source = lock_corpus(actor, corpus)
    if subset and not source.subsets.filter(pk=subset).exists():
        raise InputError(gettext_noop("The corpus has no subset with the id %(id)s."), id=subset)
    track = Track(campaign=campaign, kind=chosen.name, corpus=source, subset_id=subset)
    track.scheme_json, track.document_count = scheme_of(chosen), source.document_count
    _set_name(track, name)
    excluded = texts.documents_in(track).filter(is_excluded=True)
    track.left_out = list(excluded.values_list("pk", flat=True))
    if track.task.has_topics:
        track.topics = _topic_rows(topics)
    track.save()
    _apply(actor, track, is_new=True, **settings)
    secrecy.refuse_to_empty(track, in_use)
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
            secrecy.refuse_as_training(track, chosen)
            # A split replaces the test texts that this would compare with.
            if changes.get("split", track.split) == track.split:
                require_training_rows(track, chosen)
    return _change(actor, track_id, **changes)


@transaction.atomic
def _change(
    actor: User,
    track_id: int,
    *,
    name: str | None = None,
    topics: Sequence[NewTopic] = (),
    **settings: Any,
) -> Track:
    campaign_id = access.track_to_organize(actor, track_id).campaign_id
    lock_project(settings.get("project") or 0)
    campaign = access.lock_campaign(campaign_id)
    track = access.track_to_organize(actor, track_id)
    if name not in (None, track.name):
        _set_name(track, name or "")
    if topics:
        _set_topics(track, topics)
    split = track.split
    _apply(actor, track, **settings)
    if topics or split != track.split:
        # Its test data is held out of the other tracks' development data.
        refresh_campaign(campaign)
    else:
        refresh_track(track)
    _record(actor, gettext_noop("Changed the track “%(track)s” of “%(name)s”."), track)
    return track


def _apply(
    actor: User,
    track: Track,
    *,
    is_new: bool = False,
    project: int | None = _UNCHANGED,
    release: int | None = _UNCHANGED,
    split: str | None = _UNCHANGED,
    without: Collection[str] = _UNCHANGED,
    **fields: object,
) -> None:
    """`release` is a number, or None for the latest. The caller holds the locks."""
    before, partners = copy(track), partners_of(track)
    is_another = project not in (_UNCHANGED, track.project_id)
    if track.test_release_id and (is_another or split is None):
        raise ConflictError(
            gettext_noop(
                "The test texts are a release's test split, so the track keeps that split and its "
                "project. Add another track."
            )
        )
    if is_another:
        set_project(track, _gold_project(actor, track, project) if project else None)
    if release is not _UNCHANGED:
        _set_release(track, release)
    if split == TEST and not track.test_release_id:
        _use_test_split(track, hands_out="training" not in fields)
    for name, value in fields.items():
        setattr(track, name, value)
    schemes.follow_sources(track, before, None if without is _UNCHANGED else without)
    if is_another or track.split != before.split:
        secrecy.refuse_as_test_gold(track, is_new=is_new)
    if is_new or track.scheme != before.scheme:
        schemes.require_context(track)
    track.save()
    if is_another and track.project and not track.test_release_id:
        _share(actor, track, track.project, partners)


def _set_name(track: Track, name: str) -> None:
    """Results tell tracks apart by their titles."""
    track.name = " ".join(name.split())
    others = track.campaign.tracks.exclude(pk=track.pk)
    if str(track.title) in {str(other.title) for other in others}:
        message = gettext_noop(
            "The campaign already has the track “%(track)s”. Give this one another name."
        )
        raise ConflictError(message, track=track.title)


def _use_test_split(track: Track, *, hands_out: bool) -> None:
    """If it `hands_out` the release, that is the training data unless the track has some."""
    schemes.require_unfixed(track)
    if track.task.pooled:
        raise InputError(gettext_noop("A pooled track cannot test on a release's test split."))
    if not (release := track.release):
        raise InputError(gettext_noop("To test on a split, give a project that has a release."))
    track.test_release = release
    if next(texts.sentences(track), None) is None:
        message = gettext_noop("“%(release)s” has no test rows for this track.")
        raise InputError(message, release=str(release))
    has_rows = release.summary["sizes"]["rows"].keys() & {TRAIN, DEV}
    if hands_out and has_rows and not track.training_id:
        secrecy.refuse_as_training(track, release)
        track.training = release


def partners_of(track: Track) -> list[Track]:
    """The tracks that lack a project, and that one project can serve together with this one.

    These are other subtasks of its scheme on its texts, and sentences beside triples.
    """
    if track.task.pooled or track.test_release_id:
        return []
    others = track.campaign.tracks.exclude(pk=track.pk)
    alike = list(others.filter(corpus=track.corpus_id, subset=track.subset_id, project=None))
    wider = (t for t in alike if t.kind == TRIPLE.name and schemes.is_served_by(track, t.scheme))
    scheme = next(wider, track).scheme
    return [each for each in alike if schemes.is_served_by(each, scheme)]


def _share(actor: User, track: Track, project: Project, partners: Sequence[Track]) -> None:
    """Let the track's new project serve its partners, and cover all their texts."""
    for partner in partners:
        if schemes.is_served_by(partner, project.scheme):
            set_project(partner, project)
            partner.save()
            refresh_track(partner)
    if project.state != Project.State.ARCHIVED:
        add_missing_sentences(actor, track)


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
        raise _unsuited_project(project_id)
    queries = dict(project.topics.values_list("key", "query"))
    for topic in track.topics:
        if queries.get(topic["id"], topic["query"]) != topic["query"]:
            message = gettext_noop("The project has a different query for the topic %(id)s.")
            raise InputError(message, id=topic["id"])
    return project


def _unsuited_project(project_id: int) -> InputError:
    message = gettext_noop(
        "Project %(id)s is not yours, or cannot provide the gold for this track."
    )
    return InputError(message, id=project_id)


def _set_release(track: Track, number: int | None) -> None:
    releases = Release.objects.filter(project=track.project_id or 0).order_by("number")
    track.follows_releases = number is None
    track.release = (releases.filter(number=number) if number else releases).last()
    if number and not track.release:
        message = gettext_noop("The track's project has no release %(number)s.")
        raise InputError(message, number=number)


def _training_release(actor: User, track: Track, project: int, number: int) -> Release:
    release = training_releases(actor, track).filter(project=project, number=number).first()
    if release and schemes.can_feed(track, release.scheme):
        return release
    message = gettext_noop(
        "Release %(number)s of project %(id)s does not exist, is not yours, or does not suit this "
        "track."
    )
    raise InputError(message, number=number, id=project)


def _record(actor: User, message: str, track: Track) -> None:
    record(actor, message, track=track.title, name=track.campaign.name)
