"""A track that tests on a release's test split, and hands out the other two."""

import pytest

from tests.analysis.campaigns.helpers import (
    call,
    make_team,
)
from tests.analysis.campaigns.split_helpers import (
    add_track,
    another_campaign,
    change,
    ids,
    on_the_test_split,
    plain_world,
)
from tests.annotation.releases.test_splits import prose

pytestmark = pytest.mark.django_db


def test_a_split_is_applied_or_refused():
    world = another_campaign(plain_world())
    world.track = add_track(world, kind="sentence", corpus=world.project.corpus_id)["id"]
    assert "has a release" in change(world, status=400, split="test")["detail"]
    change(world, status=400, split="train")
    training = {"project": world.project.pk, "release": 1}
    changed = change(world, project=world.project.pk, split="test", training=training)
    assert (changed["split"], changed["training"]) == ("test", training)
    assert len(ids(world.organizer, world.track, "corpus")) == 12
    assert change(world, split="test")["split"] == "test"
    for undone in ({"split": None}, {"project": None}):
        change(world, status=409, **undone)


def test_a_test_text_given_as_training_data_too_is_not_handed_out():
    texts = [prose(1), prose(1), prose(1), prose(2)]
    world = on_the_test_split(plain_world(splits=["test", "train", "dev", "train"], texts=texts))
    team = make_team(world)
    assert (ids(team, world.track, "training"), ids(team, world.track, "dev")) == (["D4"], [])


def test_dev_answers_wait_for_the_end_of_a_development_phase():
    world = on_the_test_split(plain_world())
    body = {"name": "热身", "closes_at": "2099-01-01", "is_development": True}
    phase, team = call(world.organizer, "post", f"{world.path}phases/", body), make_team(world)
    call(team, "get", f"tracks/{world.track}/files/dev/", status=404)
    call(world.organizer, "post", f"phases/{phase['id']}/close/")
    assert ids(team, world.track, "dev") == ["D15"]
