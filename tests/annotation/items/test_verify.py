import json

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from annotation.calibration import services as calibration
from annotation.items import bulk_changes, verification
from annotation.items.verification import find_faults
from annotation.models import Assignment, Item, Judgment, Project, Resolution, Ticket
from tests.factories import answer, disputes, export, make_project, rule, run_jobs, send, take

pytestmark = pytest.mark.django_db


@pytest.fixture
def team(monkeypatch):
    """D1 is agreed in calibration, D2 by votes, D3 is ruled, D4 needs a third, and D5 is begun."""
    monkeypatch.setattr(verification, "BATCH_SIZE", 2)
    team = make_project([f"第{n}句" for n in range(1, 7)], "sentence", calibration=1)
    first, second = team.annotators
    for user in team.annotators:
        answer(user, team.project, "positive")
    calibration.end_calibration(team.organizer, team.project.pk)
    for label in ("positive", "negative", "negative"):
        answer(first, team.project, "positive")
        answer(second, team.project, label)
    rule(team.organizer, disputes(team.organizer, team.project)[0], "mixed")
    take(first, team.project)
    return team


def items(key):
    return Item.objects.filter(key=key)


def on(model, key, **more):
    return model.objects.filter(item__key=key, **more)


def add_ticket(item_id):
    Ticket.objects.create(item_id=item_id, project=Project.objects.get(), seat=1, position=1)


def gold_of(key):
    return items(key).get().gold


NONE = {"label": "none"}
DAMAGE = {
    "other gold": ("D2 gold", lambda: on(Resolution, "D2").update(answer=NONE)),
    "other basis": ("D2 gold", lambda: on(Resolution, "D2").update(basis="merged")),
    "other vote": (
        "D2 gold",
        lambda: Judgment.objects.filter(assignment__item__key="D2").update(answer=NONE),
    ),
    "vote withdrawn": (
        "D2 gold",
        lambda: on(Assignment, "D2", seat=1).update(state="withdrawn", seat=None),
    ),
    "gold lost": ("D2 state", lambda: items("D2").update(state="disputed", gold=None)),
    "calibration answer withdrawn": (
        "D1 gold",
        lambda: Assignment.objects.filter(pk=on(Assignment, "D1")[0].pk).update(state="withdrawn"),
    ),
    "other calibration gold": ("D1 gold", lambda: on(Resolution, "D1").update(answer=NONE)),
    "other state": ("D4 state", lambda: Project.objects.update(arbitration="review")),
    "left in calibration": (
        "D1 calibration",
        lambda: items("D1").update(state="calibration", gold=None),
    ),
    "ticket lost": ("D4 ticket", lambda: on(Ticket, "D4").delete()),
    "other seat": ("D4 ticket", lambda: on(Ticket, "D4").update(seat=1)),
    "other lane": ("D4 ticket", lambda: on(Ticket, "D4").update(lane="")),
    "other position": ("D6 ticket", lambda: on(Ticket, "D6").update(position=F("position") + 1)),
    "ticket left": ("D2 ticket", lambda: add_ticket(items("D2").get().pk)),
    "stray ticket": (" ticket", lambda: add_ticket(10**9)),
    "old lease": (
        "D5 lease",
        lambda: on(Assignment, "D5").update(round=0, purpose="check", seat=None),
    ),
}
BEYOND_REPAIR = {
    "ruling lost": ("D3 history", lambda: items("D3").update(state="disputed", gold=None)),
    "another's gold": ("D2 history", lambda: items("D2").update(gold=gold_of("D3"))),
    "old gold": ("D3 history", lambda: items("D3").update(round=2)),
    "answer lost": ("D4 answer", lambda: on(Assignment, "D4", seat=1).update(judgment=None)),
    "another's answer": (
        "D4 answer",
        lambda: on(Assignment, "D4").update(judgment=Judgment.objects.first()),
    ),
}


def found():
    return [f"{fault.item} {fault.fault}" for fault in find_faults()]


def test_sound_work_passes(team, capfd):
    Ticket.objects.filter(item__key="D6").update(position=-3)
    call_command("verify")
    assert capfd.readouterr() == ("", "Every project agrees with its answers.\n")


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_is_found_and_repaired(team, name):
    fault, plant = DAMAGE[name]
    plant()
    assert fault in found()
    call_command("verify", "--repair")
    assert found() == []
    assert gold_of("D3").answer == {"label": "mixed"}


@pytest.mark.parametrize("name", BEYOND_REPAIR)
def test_damage_to_the_record_is_found_and_not_papered_over(team, name):
    fault, plant = BEYOND_REPAIR[name]
    plant()
    before = list(Item.objects.order_by("pk").values())
    with pytest.raises(CommandError, match="Faults"):
        call_command("verify", "--repair")
    assert fault in found()
    assert list(Item.objects.order_by("pk").values()) == before


def test_it_says_what_is_wrong_and_changes_nothing(team, capfd):
    on(Resolution, "D2").update(answer=NONE)
    with pytest.raises(CommandError, match="Faults: 1"):
        call_command("verify")
    assert json.loads(capfd.readouterr().out) == {
        "project": team.project.pk,
        "id": items("D2").get().pk,
        "item": "D2",
        "fault": "gold",
        "message": "It is settled (agreed) as {'label': 'none'}, "
        "but its answers make it settled (agreed) as {'label': 'positive'}.",
    }
    assert gold_of("D2").answer == NONE


def test_a_change_of_arbitration_that_is_under_way_is_no_fault(team):
    Project.objects.update(arbitration="review")
    bulk_changes.apply_arbitration(team.organizer, team.project.pk)
    assert found() == []
    run_jobs()
    assert found() == []


def test_a_revision_after_the_opening_leaves_calibration_gold_sound(team):
    for held in on(Assignment, "D1"):
        send(held.member.user, {"id": held.pk}, {"label": "none", "revise": True})
    assert found() == []
    assert export(team)[0]["label"] == "positive"


def test_gold_that_took_a_void_for_a_vote_is_found_and_goes_to_an_arbiter():
    team = make_project(["很好"], "word", 3)
    marked = {"words": [{"word": "好", "word_span": [1, 2], "polarity": 1}]}
    for user, row in zip(team.annotators, (marked, "void", {"words": []}), strict=True):
        answer(user, team.project, row)
    merged = {"answer": {"label": "usable", "words": []}, "basis": "merged", "round": 1}
    items("D1").update(state="settled", gold=items("D1").get().resolutions.create(**merged))
    [fault] = find_faults()
    assert fault.message.endswith("but its answers make it disputed.")
    call_command("verify", "--repair")
    assert len(disputes(team.organizer, team.project)) == 1
