"""Once a removal or an archiving has been confirmed, no revision or ruling lands after it."""

import threading

import pytest

from annotation.editor import answering
from annotation.models import Item
from annotation.rulings import services as rulings
from tests.annotation.editor.test_revisions import REVISION, answered, archive, remove
from tests.factories import disputes, rule, send
from tests.races.test_queue_races import at_once

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("end", [remove, archive])
@pytest.mark.parametrize("service", [answering, rulings])
def test_the_end_waits_for_a_change_that_has_passed_its_checks(monkeypatch, service, end):
    team, user, held = answered("positive", "negative", arbiters=1, arbitration="review")
    [dispute] = disputes(arbiter := team.arbiters[0], team.project)
    checked, ended, advance = threading.Event(), threading.Event(), service.advance

    def advance_late(sheets):
        checked.set()
        ended.wait(0.3)
        advance(sheets)

    def change():
        return rule(arbiter, dispute, "none") if service is rulings else send(user, held, REVISION)

    def state_once_ended():
        assert checked.wait(10)
        end(team, arbiter if service is rulings else user)
        state = Item.objects.get().state
        ended.set()
        return state

    monkeypatch.setattr(service, "advance", advance_late)
    reply, state = at_once(change, state_once_ended)
    assert (reply.status_code, state) == (200, "settled")
