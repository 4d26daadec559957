from importlib import import_module

import pytest
from django.apps import apps

from analysis.models.campaigns import Correction
from tests.analysis.campaigns.helpers import board, make_campaign

pytestmark = pytest.mark.django_db


def test_a_correction_that_listed_kinds_is_shown_with_the_same_tracks():
    world = make_campaign("sentence", "triple")
    Correction.objects.create(campaign_id=world.id, tracks=["triple"])
    import_module("analysis.migrations.0004_named_tracks").name_corrected_tracks(apps, None)
    shown = [board(world.organizer, track)["corrections"] for track in world.tracks.values()]
    assert [[each["kinds"] for each in found] for found in shown] == [[], [["triple"]]]
    assert Correction.objects.get().titles == ["Opinion triples"]
