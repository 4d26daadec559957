import pytest

from annotation.projects.services import create_project
from tests.analysis.campaigns.helpers import call, make_campaign

pytestmark = pytest.mark.django_db


def test_a_chosen_triple_project_also_serves_the_other_track_unless_it_has_one():
    world = make_campaign("sentence", "triple")
    paths = [f"tracks/{track}/" for track in world.tracks.values()]

    def choose(kind):
        names = [each.username for each in world.judges]
        project = create_project(
            world.organizer, name=kind, corpus=world.corpus.pk, kind=kind, annotators=names
        )
        call(world.organizer, "patch", paths[0], {"project": project.pk})
        return project.pk, [call(world.organizer, "get", path)["project"] for path in paths]

    sentences, chosen = choose("sentence")
    assert chosen == [sentences, None]
    first, chosen = choose("triple")
    assert chosen == [first, first]
    second, chosen = choose("triple")
    assert chosen == [second, first]
