from datetime import timedelta

import pytest
from django.utils import timezone

from tests.annotation.statistics.helpers import LABELS, browse, get, label, sentences
from tests.factories import answer, disputes, make_project, rule, run_jobs, send, take

pytestmark = pytest.mark.django_db


def test_progress_by_state_domain_and_basis_with_a_forecast(clock):
    rows = [{"text": f"第{n}句", "domain": "手机" if n < 3 else "<酒店>"} for n in range(4)]
    team = make_project([*rows, "无领域"], "sentence", arbiters=1)
    label(team.annotators[0], team, "+++++")
    for sign in "++-":
        answer(team.annotators[1], team.project, LABELS[sign])
    found = get(team, "progress/")
    assert found["states"] == {"calibration": 0, "open": 2, "third": 1, "disputed": 0, "settled": 2}
    assert (found["bases"]["agreed"], found["labels"]["positive"]) == (2, 2)
    domains = {each["domain"]: sum(each["states"].values()) for each in found["domains"]}
    assert domains == {"手机": 3, "<酒店>": 1, "": 1}
    # Two second answers, the third that waits, and a third for one in three of the two open items.
    assert (found["answers_left"], found["answers_a_day"]) == (4, 8)
    assert sum(day["answers"] for day in found["days"]) == 8
    assert "&lt;酒店&gt;" in browse(team, "").text
    clock(days=4)
    found = get(team, "progress/")
    assert found["answers_a_day"] == pytest.approx(2, abs=0.01)
    assert found["expected_finish"] == str(timezone.localdate() + timedelta(days=2))
    clock(days=4)
    assert get(team, "progress/")["expected_finish"] is None


def test_an_item_that_everyone_skipped_is_listed_with_reasons_and_can_be_requeued():
    team = sentences(1)
    for user, reason in zip(team.annotators, ["看不懂", "<方言>"], strict=True):
        send(user, take(user, team.project), {"reason": reason}, "skip")
    waiting = get(team, "waiting/")
    assert (waiting["stuck"], waiting["skipped"]) == ({"annotator": 1, "third": 0}, 1)
    [item] = waiting["held_up"]
    assert [skip["reason"] for skip in item["skips"]] == ["看不懂", "<方言>"]
    assert "skipped it: &lt;方言&gt;" in browse(team, "").text
    for chosen, left in (("x", 1), (item["id"], 0)):
        browse(team, "requeue/", {"item": chosen})
        run_jobs()
        assert len(get(team, "waiting/")["held_up"]) == left
    assert take(team.annotators[0], team.project)


def test_the_overview_says_what_to_do_next():
    assert "until the project has two annotators" in browse(sentences(1, annotators=1), "").text
    assert "Calibration is in progress" in browse(sentences(2, calibration=1), "").text
    team = sentences(1)
    assert "The project is open" in browse(team, "").text
    label(team.annotators[0], team, "+")
    label(team.annotators[1], team, "-")
    assert "need a third person" in browse(team, "").text
    rule(team.organizer, disputes(team.organizer, team.project)[0], "none")
    page = browse(team, "").text
    assert "Every item is settled" in page
    assert "third person" not in page
