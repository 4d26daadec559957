import pytest

from annotation.agreement import AgreementCounts
from annotation.kinds import SENTENCE
from annotation.kinds.answers import Answer
from annotation.models import Assignment, Suggestion
from annotation.queue.shares import in_audit, in_overlap, is_unaided
from annotation.statistics import services
from tests.annotation.statistics.helpers import LABELS, browse, get, label, note, people, sentences
from tests.factories import run_jobs, send, take

pytestmark = pytest.mark.django_db


def work(team, user, signs):
    """Answers all that is left. The signs go by the items' positions, and repeat."""
    while held := take(user, team.project):
        sign = signs[(int(held["item"][1:]) - 1) % len(signs)]
        assert send(user, held, LABELS[sign]).status_code == 200


def share(team, is_in):
    return [
        item.position for item in team.project.items.all() if is_in(team.project, item.share_key)
    ]


def test_agreement_is_over_all_of_an_items_seats():
    team, given = sentences(3, annotators=4, answers=4), ["+-0", "+-+", "+--", "+0+"]
    assert get(team, "progress/")["answers_left"] == 12
    for user, signs in zip(team.annotators, given, strict=True):
        label(user, team, signs)
    counts = AgreementCounts(SENTENCE)
    for signs in zip(*given, strict=True):
        counts.add(*(Answer(LABELS[sign]) for sign in signs))
    found = get(team, "agreement/")["all"]
    assert (found["n"], found["raw"], found["alpha"]) == (3, 10 / 18, counts.of_team()["alpha"])
    assert [pair["n"] for pair in found["pairs"]] == [3] * 6
    third = people(team)[team.annotators[2].username]
    assert (third["partner"]["n"], third["gold"]["n"], third["gold_as_third"]["n"]) == (3, 2, 0)
    assert "up to 4 answers" in browse(team, "agreement/").text
    browse(team, "members/", {"username": team.annotators[0].username, "remove": ""})
    assert "every item: 4. The project has 3" in browse(team, "").text


def test_single_answers_are_compared_only_in_the_overlap():
    team = sentences(20, answers=1, overlap=0.5)
    assert get(team, "progress/")["answers_left"] == 30
    overlap = len(share(team, in_overlap))
    work(team, team.annotators[0], "+")
    assert get(team, "progress/")["answers_left"] == overlap
    work(team, team.annotators[1], "+")
    first = people(team)[team.annotators[0].username]
    assert get(team, "agreement/")["all"]["n"] == first["gold"]["n"] == overlap


def test_unaided_agreement_has_items_after_a_full_pass_of_suggestions():
    team = sentences(20, unaided_share=0.5)
    for item in team.project.items.all():
        Suggestion.objects.create(item=item, method="m", answer={"label": "none"}, confidence=1)
    for user in team.annotators:
        work(team, user, "+")
    assert get(team, "agreement/")["unaided"]["n"] == len(share(team, is_unaided)) > 0


def test_a_model_is_no_person_and_saves_answers():
    team = sentences(20, models=1, audit_share=0.5)
    audit = len(share(team, in_audit))
    work(team, team.models[0], "+-")
    assert get(team, "progress/")["answers_left"] == 20 + audit
    for user in team.annotators:
        work(team, user, "+-")
    agreement = get(team, "agreement/")["all"]
    assert (agreement["n"], agreement["pairs_in_all"]) == (audit, 1)
    assert get(team, "progress/")["answers_a_day"] == 20 + audit
    names = {user.username for user in team.annotators}
    assert {row["username"] for row in get(team, "work-done/")} == people(team).keys() == names
    [model] = get(team, "models/")["models"]
    assert (model["answers"]["counted"], model["answers"]["stored"]) == (20 - audit, audit)
    assert model["saved"]["answers"] == model["gold_helped"] == 20 - audit
    assert (model["agreement"]["n"], model["agreement"]["kappa"]) == (20 + audit, 1)
    assert (model["audit"]["n"], model["audit"]["harmful"]) == (audit, None)
    assert "Too few items to tell" in browse(team, "models/?of=nobody").text
    assert "models/?of=" in browse(team, "people/").text


@pytest.mark.parametrize(("signs", "harmful"), [("+", False), ("-", True)])
def test_harm_is_warned_of_in_a_large_project_too(signs, harmful, monkeypatch):
    monkeypatch.setattr(services, "MAX_ANSWERS_AT_ONCE", 1)
    team = sentences(55, models=1, arbiters=1, audit_share=0.85)
    audit = share(team, in_audit)
    changed = harmful * sum(position % 3 == 0 for position in audit) / len(audit)
    work(team, team.models[0], signs)
    for user, own in zip([*team.annotators, *team.arbiters], ["+", "++-", "+"], strict=True):
        work(team, user, own)
    assert get(team, "waiting/")["harmful_models"] == []
    run_jobs()
    [model] = get(team, "models/")["models"]
    assert (model["audit"]["n"], model["audit"]["changed"]["share"]) == (len(audit), changed)
    assert (model["test"]["crowd"]["passed"], model["audit"]["harmful"]) == (not harmful, harmful)
    for where in ("", "models/"):
        assert ("makes the gold worse" in browse(team, where).text) == harmful
    assert "less sure" in browse(team, "models/").text


def test_a_poor_partner_is_warned_of_and_not_the_person_beside_them():
    team = sentences(80, annotators=4)
    good, poor, *others = team.annotators
    pairs = [(good, poor)] * 40 + [others] * 20 + [(good, others[0])] * 10
    for position, pair in enumerate(pairs + [(poor, others[0])] * 10, 1):
        for seat, user in enumerate(pair, 1):
            note(
                team, user, position, "vote", "-" if user == poor and position % 4 else "+", "late"
            )
            Assignment.objects.filter(state="late").update(state="counted", seat=seat)
    found = people(team)
    assert found[good.username]["partner"]["share"] == 0.4
    assert [name for name, each in found.items() if each["warnings"]] == [poor.username]
