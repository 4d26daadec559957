import pytest

from annotation.items.bulk_changes import reopen_items
from annotation.models import Assignment, Judgment, Suggestion
from annotation.statistics import agreement, agreement_statistics, queries
from tests.annotation.statistics.helpers import browse, get, label, note, people, sentences
from tests.factories import answer, ask, disputes, make_project, rule, run_jobs, send, triple

pytestmark = pytest.mark.django_db


def test_a_large_team_lists_its_worst_pairs_and_counts_them_all(monkeypatch):
    monkeypatch.setattr(agreement, "MAX_PAIRS", 2)
    team = sentences(4, annotators=3)
    a, b, c = team.annotators
    for position, (one, other, signs) in enumerate(
        [(a, b, "++"), (b, a, "--"), (c, b, "+-"), (b, c, "+-")], 1
    ):
        for seat, (user, sign) in enumerate(zip((one, other), signs, strict=True), 1):
            note(team, user, position, "vote", sign, "late")
            Assignment.objects.filter(state="late").update(state="counted", seat=seat)
    found = get(team, "agreement/")["all"]
    assert [(set(pair["people"]), pair["kappa"]) for pair in found["pairs"]] == [
        ({b.username, c.username}, -1),
        ({a.username, b.username}, 1),
    ]
    assert (found["n"], found["pairs_in_all"]) == (4, 3)
    assert "Only the first 2 of 3 pairs" in browse(team, "agreement/").text


def test_people_with_no_item_in_common_have_no_agreement():
    team = sentences(2)
    for position, user in enumerate(team.annotators, 1):
        ask(user, team.project, "?ahead=2")
        held = Assignment.objects.get(member__user=user, item__position=position)
        send(user, {"id": held.pk}, "none")
    found = get(team, "agreement/")["all"]
    assert (found["n"], found["raw"], found["alpha"]) == (0, None, None)
    assert [(pair["n"], pair["kappa"]) for pair in found["pairs"]] == [(0, None)]
    page = browse(team, "agreement/").text
    assert page.count("No shared items") == 2
    assert "100.0%" not in page


def test_kappa_is_shown_as_undefined_and_not_as_zero():
    team = sentences(5)
    for user in team.annotators:
        label(user, team, "00000")
    page = browse(team, "agreement/").text
    assert all(part in page for part in (">100.0%<", ">undefined<", ">5<"))
    assert ">0.00<" not in page


def test_kappa_keeps_each_person_on_one_side_whatever_their_seat(monkeypatch):
    monkeypatch.setattr(queries, "BATCH_SIZE", 3)
    team = sentences(10)
    label(team.annotators[0], team, "++++---++-")
    label(team.annotators[1], team, "++++-----+")
    assert get(team, "agreement/")["all"]["confusion"] == [[4, 2], [1, 3]]
    one, other = Assignment.objects.filter(item__position=8).order_by("seat")
    for assignment, seat in ((one, 3), (other, 1), (one, 2)):
        Assignment.objects.filter(pk=assignment.pk).update(seat=seat)
    found = get(team, "agreement/")
    assert found["all"]["confusion"] == [[4, 1], [2, 3]]
    assert found["all"]["pairs"][0]["kappa"] == pytest.approx(0.4)
    assert agreement_statistics(team.project).items() <= found.items()


def test_third_answers_rulings_and_revisions_after_them_stay_out():
    text = "屏幕很清晰，价格太贵"
    team = make_project([text], arbiters=1)
    clear, dear = triple(text, "屏幕", "很清晰", 1), triple(text, "价格", "太贵", -1)
    near = triple(text, "屏幕", "清晰", 1)
    answer(team.annotators[0], team.project, {"triples": [clear, dear]})
    held = answer(team.annotators[1], team.project, {"triples": [dear, near]})
    before = get(team, "agreement/")["all"]
    assert before["marks"]["triples"] == {"n": 4, "exact": 0.5, "overlap": 1}
    assert (before["raw"], before["identical"]) == (1, 0)
    answer(team.arbiters[0], team.project, "none")
    [dispute] = disputes(team.arbiters[0], team.project)
    assert rule(team.arbiters[0], dispute, {"triples": [clear, dear]}).status_code < 300
    send(team.annotators[1], held, {"triples": [clear, dear], "revise": True})
    assert Judgment.objects.count() == 4
    assert get(team, "agreement/")["all"] == before
    assert "Whole triples" in browse(team, "agreement/").text


def test_a_correction_made_blind_counts_but_is_not_more_work():
    team = sentences(1)
    first, second = team.annotators
    label(first, team, "+")
    held = label(second, team, "-", seconds=8)[1]
    send(second, held, {"label": "positive", "revise": True, "seconds": 1})
    assert get(team, "agreement/")["all"]["raw"] == 1
    person = people(team)[second.username]
    assert (person["answers"]["counted"], person["median_seconds"]) == (1, 8)


def test_calibration_items_checks_and_earlier_rounds_stay_out():
    team = sentences(4, annotators=3)
    for user in team.annotators[:2]:
        label(user, team, "+-00")
    note(team, team.annotators[2], 2, "check", "+")
    type(team.project).objects.update(calibration=1, calibration_ended=True)
    reopen_items(team.organizer, team.project.pk, [team.project.items.get(position=4).pk])
    run_jobs()
    found = get(team, "agreement/")["all"]
    assert (found["n"], found["raw"], found["labels"]) == (2, 1, ["negative", "none"])
    assert people(team)[team.annotators[0].username]["answers"]["counted"] == 4


def test_items_with_a_suggestion_are_counted_apart():
    team = sentences(3)
    Suggestion.objects.create(
        item=team.project.items.get(position=1), method="m", answer={"label": "none"}, confidence=1
    )
    label(team.annotators[0], team, "0+-")
    label(team.annotators[1], team, "0++")
    found = get(team, "agreement/")
    assert [(found[name]["n"], found[name]["raw"]) for name in ("suggested", "unaided")] == [
        (1, 1),
        (2, 0.5),
    ]
    assert ">50.0%<" in browse(team, "agreement/?of=unaided").text
    assert ">66.7%<" in browse(team, "agreement/?of=other&page=x").text
