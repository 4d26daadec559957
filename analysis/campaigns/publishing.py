"""Publishing stores a copy of the results. Later scores replace it only in a correction."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from analysis.campaigns import access, phases, secrecy
from analysis.campaigns.leaderboards import (
    current_leaderboards,
    delete_unused_scores,
    eligible_runs,
    is_scored,
)
from analysis.campaigns.next_steps import status_of
from analysis.models.campaigns import Campaign, Correction
from analysis.models.submissions import Board, Comparison, Score
from analysis.models.tracks import Track
from baobian.audit import record
from baobian.errors import ConflictError, gettext_noop
from baobian.models import Job, User
from baobian.stamps import require_unchanged

MAX_REASON_LENGTH = 2000


def require_ready(campaign: Campaign) -> None:
    """Publishing reveals the gold, so every run must be submitted and scored first."""
    for phase in campaign.phases.filter(is_development=False):
        if not phases.has_passed(deadline := phases.last_deadline(phase)):
            raise ConflictError(
                gettext_noop("“%(phase)s” accepts runs until %(time)s. Wait, or close it now."),
                phase=phase.name,
                time=campaign.show_time(deadline),
            )
    if not campaign.was_published:
        secrecy.refuse_to_reveal(campaign)
    for track in campaign.tracks.all():
        is_checking = track.submissions.filter(job__state__in=Job.ACTIVE).exists()
        is_ranking = current_leaderboards(track).filter(job__state__in=Job.ACTIVE).exists()
        if is_checking or is_ranking or not is_scored(track):
            message = gettext_noop("The runs of “%(track)s” are not all scored yet.")
            raise ConflictError(message, track=track.title)


def gaps_in(campaign: Campaign) -> list[str]:
    """Translated warnings about missing gold, and about drafts whose answers would be out."""
    draft = gettext(
        "The draft “%(name)s” tests on some of the same texts, which stop being secret."
    )
    drafts = (o for o in secrecy.sharing_answers(campaign) if o.state == Campaign.State.DRAFT)
    gaps = [draft % {"name": other.name} for other in drafts]
    for status in map(status_of, campaign.tracks.all()):
        track = status.track
        boards = current_leaderboards(track).filter(phase__is_development=False)
        marked = sum(entry["missed_pool"] for board in boards for entry in board.entries)
        values = {"track": track.title, "judged": status.judged, "all": status.items}
        if status.runs and status.judged < status.items:
            gap = gettext("%(track)s: only %(judged)s of %(all)s test items have gold.")
            gaps.append(gap % values)
        if marked:
            gap = gettext("%(track)s: runs with answers that nobody has judged (‡): %(count)s.")
            gaps.append(gap % {"track": track.title, "count": marked})
    return gaps


def changed_tracks(campaign: Campaign) -> list[Track]:
    """The tracks whose results differ from the published ones."""
    tracks = campaign.tracks.all() if campaign.was_published else ()
    return [
        track
        for track in tracks
        if track.scoring != track.published_scoring
        or _tables(current_leaderboards(track)) != _tables(track.boards.filter(is_published=True))
    ]


def state_of(campaign: Campaign) -> list[object]:
    """What the organizer confirms when publishing a correction."""
    tracks = changed_tracks(campaign)
    return [campaign.state, *([t.pk, t.scoring, _tables(current_leaderboards(t))] for t in tracks)]


def publish(actor: User, campaign: Campaign, *, accept_gaps: bool, reason: str = "") -> None:
    """A change to results that were public is a correction. The caller locks the campaign."""
    require_ready(campaign)
    if not accept_gaps and (gaps := gaps_in(campaign)):
        message = gettext_noop("%(gap)s To publish anyway, send accept_gaps.")
        raise ConflictError(message, gap=gaps[0])
    if changed := changed_tracks(campaign):
        named = [{"id": each.pk, "kind": each.kind, "name": each.name} for each in changed]
        campaign.corrections.create(reason=reason, tracks=named)
        message = gettext_noop("Published a correction to the results of “%(name)s”.")
    else:
        message = gettext_noop("Published the results of “%(name)s”.")
    for track in campaign.tracks.all():
        _copy_results(track)
    campaign.state, campaign.was_published = Campaign.State.PUBLISHED, True
    campaign.save(update_fields=["state", "was_published"])
    record(actor, message, name=campaign.name)


@transaction.atomic
def correct(
    actor: User,
    campaign_id: int,
    *,
    reason: str,
    accept_gaps: bool = False,
    seen: str | None = None,
) -> Correction:
    """Also publishes hidden results again. `seen` is the stamp of `state_of`."""
    campaign = access.locked_to_organize(actor, campaign_id)
    if not changed_tracks(campaign):
        raise ConflictError(gettext_noop("No result has changed, so there is nothing to correct."))
    require_unchanged(seen, state_of(campaign))
    publish(actor, campaign, accept_gaps=accept_gaps, reason=reason)
    return campaign.corrections.latest("pk")


def _copy_results(track: Track) -> None:
    track.published_scoring = track.scoring
    track.save(update_fields=["published_scoring"])
    track.boards.filter(is_published=True).delete()
    scores = Score.objects.filter(submission__track=track)
    scores.update(is_published=False)
    for board in current_leaderboards(track).filter(release__isnull=False):
        runs = eligible_runs(track, board.phase).values("pk")
        scores.filter(is_current=True, submission__in=runs).update(is_published=True)
        comparisons = list(board.comparisons.all())
        board.pk, board.is_published = None, True
        board.save()
        for comparison in comparisons:
            comparison.pk, comparison.board = None, board
        Comparison.objects.bulk_create(comparisons)
    delete_unused_scores(scores)


def _tables(boards: QuerySet[Board]) -> list[tuple[object, ...]]:
    scored = boards.filter(release__isnull=False).order_by("phase")
    return list(scored.values_list("phase", "release", "entries", "unranked"))
