import csv
import io
from datetime import timedelta

import pytest
from django.utils import timezone
from openpyxl import load_workbook

from annotation.models import Judgment
from baobian.stamps import stamp
from tests.annotation.statistics.helpers import browse, get, label, note, people, sentences
from tests.factories import api, make_user, run_jobs, send

pytestmark = pytest.mark.django_db


def test_disagreements_count_against_a_person_before_any_third_answer():
    team = sentences(4, arbiters=1)
    label(team.annotators[0], team, "++++")
    label(team.annotators[1], team, "+000")
    person = people(team)[team.annotators[1].username]
    assert (person["gold"]["share"], person["partner"]) == (1, {"n": 4, "right": 1, "share": 0.25})


def test_someone_who_clicks_through_stands_out():
    team = sentences(16, arbiters=1)
    careful, hasty = team.annotators
    label(careful, team, "+-" * 8, seconds=9)
    label(hasty, team, "0" * 16, seconds=0.5)
    label(team.arbiters[0], team, "+-" * 8, seconds=12)
    for position in range(1, 13):
        note(team, careful, position, "check", "-+"[position % 2])
        note(team, hasty, position, "check", "+" if position == 1 else "0")
    found = people(team)
    assert found[careful.username]["gold"] == {"n": 16, "right": 16, "share": 1}
    assert found[hasty.username]["checks"] == {"n": 12, "right": 1, "share": 1 / 12}
    assert found[team.arbiters[0].username]["gold_as_third"]["n"] == 16
    warned = {name: person["warnings"] for name, person in found.items() if person["warnings"]}
    assert warned == {hasty.username: ["gold", "checks", "speed"]}
    assert browse(team, "people/").text.count("Unusually fast") == 1


def test_work_done_shows_each_sort_of_answer_and_pays_a_revision_once():
    team = sentences(3, annotators=3)
    first, _, third = team.annotators
    held = label(first, team, "+++", seconds=30)
    today = timezone.localdate()
    note(team, third, 1, "calibration", "+")
    note(team, third, 2, "check", "+")
    note(team, third, 3, "vote", "+", state="late")
    send(first, held[1], {"label": "none", "revise": True})
    Judgment.objects.filter(answer__label="none").update(
        created_at=timezone.now() + timedelta(days=1)
    )

    def work(query=""):
        return {row["username"]: list(row.values())[2:] for row in get(team, f"work-done/?{query}")}

    assert work()[first.username] == [3, 0, 0, 0, 0, 3, 1.5]
    assert work()[third.username] == [0, 1, 1, 1, 0, 3, 0]
    assert work(f"since={today}&until={today}") == work()
    assert not any(work(f"since={today + timedelta(days=1)}")[first.username])
    assert not any(work(f"until={today - timedelta(days=1)}")[first.username])
    assert work("since=0001-01-01&until=9999-12-31") == work()
    text = browse(team, "work-done/?as=csv&since=").getvalue().decode("utf-8-sig")
    rows = {row["User name"]: row for row in csv.DictReader(io.StringIO(text))}
    assert (rows[first.username]["Total"], rows[third.username]["Late"]) == ("3", "1")
    sheet = load_workbook(io.BytesIO(browse(team, "work-done/?as=xlsx").getvalue())).active
    assert sum(row[7] for row in list(sheet.values)[1:]) == 6


@pytest.mark.parametrize("query", ["since=soon", "since=2030-01-02&until=2030-01-01", "as=pdf"])
def test_a_bad_period_or_format_is_refused(query, client):
    team = sentences(1)
    url = f"/projects/{team.project.pk}/work-done/?{query}"
    assert api(team.organizer).get(f"/api/v1{url}").status_code == 400
    client.force_login(team.organizer)
    assert "notice error" in client.get(url, follow=True).text


def test_members_are_added_changed_and_removed_on_the_people_page():
    team, newcomer = sentences(1), make_user("王五")
    member = team.project.members.filter(user=newcomer).values_list("role", "is_active")
    for posted, expected in (
        ({"role": "annotator"}, ("annotator", True)),
        ({"role": "arbiter", "seen": stamp("annotator", True)}, ("arbiter", True)),
        ({"role": "annotator"}, ("arbiter", True)),  # "Add someone" changes no role.
        ({"remove": ""}, ("arbiter", False)),
        ({"role": "annotator", "seen": stamp("arbiter", True)}, ("arbiter", False)),  # An old tab.
        ({"role": "arbiter", "seen": stamp("arbiter", False)}, ("arbiter", True)),
    ):
        assert "王五" in browse(team, "members/", {"username": "王五"} | posted).text
        assert member.get() == expected
    assert "notice error" in browse(team, "members/", {"username": "无", "role": "arbiter"}).text
    assert "notice error" in browse(team, "members/", {"username": "王五", "role": "king"}).text


def test_withdrawal_is_confirmed_first_and_the_work_stays_on_record():
    team = sentences(2)
    for user in team.annotators:
        label(user, team, "+-")
    name = team.annotators[0].username
    assert "Withdraw the answers of" in browse(team, f"members/{name}/withdraw/").text
    run_jobs()
    assert get(team, "agreement/")["all"]["n"] == 2
    browse(team, f"members/{name}/withdraw/", {"remove": "on"})
    run_jobs()
    assert get(team, "agreement/")["all"]["n"] == 0
    assert people(team)[name]["answers"]["withdrawn"] == 2
    assert not team.project.members.get(user__username=name).is_active


def test_a_withdrawal_asks_again_if_more_answers_have_come():
    team = sentences(2)
    user = team.annotators[0]
    label(user, team, "+")
    where = f"members/{user.username}/withdraw/"
    seen = browse(team, where).context["seen"]
    label(user, team, "+")
    again = browse(team, where, {"seen": seen, "remove": "on"})
    run_jobs()
    assert f"Removed {user.username} from the project." in again.text
    assert again.context["count"] == people(team)[user.username]["answers"]["counted"] == 2
    browse(team, where, {"seen": again.context["seen"]})
    run_jobs()
    assert people(team)[user.username]["answers"]["withdrawn"] == 2


def test_a_withdrawal_costs_the_third_person_no_pay_and_hides_no_check_score():
    team = sentences(2, arbiters=1)
    (first, second), [third] = team.annotators, team.arbiters
    for user, sign in ((first, "+"), (second, "-"), (third, "-")):
        label(user, team, sign * 2)
    spammer = make_user()
    browse(team, "members/", {"username": spammer.username, "role": "annotator"})
    note(team, spammer, 1, "check", "+")
    browse(team, f"members/{spammer.username}/withdraw/", {})
    run_jobs()
    assert people(team)[spammer.username]["checks"] == {"n": 1, "right": 0, "share": 0}
    browse(team, f"members/{first.username}/withdraw/", {})
    run_jobs()
    [row] = [row for row in get(team, "work-done/?as=json") if row["username"] == third.username]
    assert (row["counted"], row["late"]) == (2, 0)


def test_adding_a_member_again_with_no_role_keeps_theirs():
    team = sentences(1, arbiters=1)
    url, body = (
        f"/api/v1/projects/{team.project.pk}/members/",
        {"username": team.arbiters[0].username},
    )
    assert api(team.organizer).post(url, body).json()["role"] == "arbiter"
    assert api(team.organizer).post(url, body | {"role": "annotator"}).json()["role"] == "annotator"


def test_the_organizer_is_shown_who_can_still_get_the_checks():
    team = sentences(2)
    for user in team.annotators:
        label(user, team, "++")
    assert "only someone who joins later" in browse(team, "items/check/").text
    newcomer = make_user()
    browse(team, "members/", {"username": newcomer.username, "role": "annotator"})
    page = browse(team, "items/check/")
    assert f"{newcomer.username} · 2" in page.text
    assert "only someone who joins later" not in page.text
    url = f"/api/v1/projects/{team.project.pk}/checks/"
    left = api(team.organizer).post(url, {"filters": {}, "check": True}).json()["left"]
    assert left == {user.username: 0 for user in team.annotators} | {newcomer.username: 2}
    note(team, newcomer, 1, "check", "+")
    assert people(team)[newcomer.username]["checks_left"] == 1
    assert "1 remaining" in browse(team, "people/").text
