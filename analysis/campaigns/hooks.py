"""Handlers that add the campaigns' rules to the lower apps."""

from django.db import transaction
from django.db.models import Q

from analysis.campaigns import schemes, texts
from analysis.campaigns.access import lock_campaign
from analysis.campaigns.leaderboards import refresh_track
from analysis.campaigns.tracks import set_project
from analysis.models.campaigns import Campaign, Teammate
from analysis.models.tracks import Track
from annotation.models import Project
from annotation.models.releases import Release
from baobian.errors import ConflictError, gettext_noop
from baobian.models import User
from corpus.models import Document


def in_other_campaigns(organizer: User) -> Q:
    return Q(pk__in=Teammate.objects.exclude(campaign__owner=organizer).values("user"))


def score_again(release: Release) -> None:
    following = Track.objects.filter(project=release.project_id, follows_releases=True)
    for campaign_id in sorted(set(following.values_list("campaign", flat=True))):
        lock_campaign(campaign_id)
    following.update(release=release)
    for track in following:
        schemes.adopt(track, release.scheme)
        track.save()
        refresh_track(track)


def keep_sentence_ids(document: Document) -> None:
    tracks = Track.objects.filter(corpus=document.corpus_id).select_related("campaign")
    for track in tracks.exclude(campaign__state=Campaign.State.DRAFT, submissions=None):
        if not track.task.pooled and texts.documents_in(track).filter(pk=document.pk).exists():
            message = gettext_noop("Runs in “%(name)s” refer to this document's sentences.")
            raise ConflictError(message, name=track.campaign.name)


@transaction.atomic
def unlink_tracks(project: Project) -> None:
    """Called only for a project whose preparation failed: tracks protect all others."""
    for track in project.tracks.all():
        lock_campaign(track.campaign_id)
        set_project(track, None)
        track.save()
        refresh_track(track)
