"""What is public now becomes the published copy, exactly as it stands."""

from datetime import datetime
from typing import Any

from django.db import migrations

PUBLISHED = "Published the results of “%(name)s”."
SCORING = ("release_id", "training_id", "keep_implicit", "keep_neutral", "depth", "topics")


def hold(apps: Any, _editor: Any) -> None:
    for board in apps.get_model("analysis", "Board").objects.exclude(entries=[]).iterator():
        counts = board.entries[0]["scores"]["counts"]
        board.judged, board.unjudged = counts["gold"], counts["unresolved"]
        board.save()
    for campaign in apps.get_model("analysis", "Campaign").objects.all():
        first = _first_publication(apps, campaign)
        if first or campaign.state == "published":
            campaign.was_published = True
            campaign.save()
            for track in campaign.tracks.all():
                _copy(apps, track)
                if first:
                    _unrank_runs_since(apps, track, first)


def _first_publication(apps: Any, campaign: Any) -> datetime | None:
    """The log has only its name, so it tells nothing of a campaign that shares one."""
    if type(campaign).objects.filter(name=campaign.name).count() > 1:
        return None
    logged = apps.get_model("baobian", "Action").objects.filter(
        message=PUBLISHED, created_at__gte=campaign.created_at
    )
    return min((a.created_at for a in logged if a.values["name"] == campaign.name), default=None)


def _copy(apps: Any, track: Any) -> None:
    track.published_scoring = {name: getattr(track, name) for name in SCORING}
    track.save()
    for board in list(track.boards.exclude(release=None)):
        apps.get_model("analysis", "Score").objects.filter(
            submission__track=track, submission__phase=board.phase_id, release=board.release_id
        ).update(is_published=True)
        comparisons = list(board.comparisons.all())
        board.pk, board.is_published = None, True
        board.save()
        for comparison in comparisons:
            comparison.pk, comparison.board = None, board
            comparison.save()


def _unrank_runs_since(apps: Any, track: Any, first: datetime) -> None:
    """The sweeper starts the jobs, and the organizer is then offered a correction."""
    late = track.submissions.filter(received_at__gt=first).exclude(team=None)
    late.update(is_blind=False)
    for board in track.boards.filter(is_published=False, phase__in=late.values("phase")):
        board.job = apps.get_model("baobian", "Job").objects.create(
            owner_id=track.campaign.owner_id,
            kind="rank",
            subject=track.campaign.name,
            parameters={"track": track.pk, "phase": board.phase_id},
        )
        board.save()


class Migration(migrations.Migration):
    dependencies = [("analysis", "0002_published_results")]

    # Only an empty database is ever migrated back, to take an older backup.
    operations = [migrations.RunPython(hold, migrations.RunPython.noop)]
