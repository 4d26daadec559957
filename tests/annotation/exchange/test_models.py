"""Exports, imports and releases say who made the gold."""

from collections import Counter
from types import SimpleNamespace

import pytest
from django.core.management import call_command

from annotation.models import Judgment, Project
from annotation.projects.services import add_method
from annotation.releases import card, reading
from tests.annotation.exchange.helpers import download, give, upload
from tests.annotation.releases.test_releases import files, release
from tests.factories import api, disputes, export, make_project, make_user, rule, send, take

pytestmark = pytest.mark.django_db
TEXTS = [f"第{n}台很好" for n in range(24)]
LABELS = ("positive", "negative", "none")
SOURCE = {"method": "llm", "model": "qwen", "prompt": "2"}


@pytest.fixture(autouse=True)
def storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"


def worked(**settings):
    """Each member differs on some items, and everyone does on the first."""
    team = make_project(TEXTS, "sentence", **settings)
    for place, user in enumerate([*team.models, *team.annotators, *team.arbiters]):
        while assignment := take(user, team.project):
            number = TEXTS.index(assignment["text"])
            send(user, assignment, LABELS[place % 3 if number % 5 == 0 else number % 7 == place])
    Judgment.objects.filter(source__isnull=False).update(source=SOURCE)
    for dispute in disputes(team.organizer, team.project)[:1]:
        rule(team.organizer, dispute, "mixed")
    return team


def with_model():
    return worked(models=1, arbiters=1, audit_share=0.4)


def roles(project):
    worked = project.members.filter(assignments__judgment__isnull=False)
    return dict(worked.values_list("user__username", "role"))


@pytest.mark.parametrize(
    ("suffix", "chosen"),
    [
        ("jsonl", {"models": 1, "arbiters": 1, "audit_share": 0.4}),
        ("csv", {"models": 1, "annotators": 3, "answers": 3, "audit_share": 0.4}),
        ("xlsx", {"models": 1, "arbiters": 1, "answers": 1, "overlap": 0.5}),
        ("jsonl", {"annotators": 5, "answers": 5, "arbitration": "review"}),
    ],
)
def test_everything_comes_back_with_the_same_seats_roles_and_gold(suffix, chosen):
    team, admin = worked(**chosen), make_user(is_superuser=True)
    content, _ = download(team, f"what=everything&as={suffix}")
    done = upload(admin, "from-labels", content, f"all.{suffix}", use="stated", kind="sentence")
    assert done["error"] is None
    copy = SimpleNamespace(organizer=admin, project=Project.objects.latest("pk"))
    assert export(copy, "everything") == export(team, "everything")
    assert roles(copy.project) == roles(team.project)
    call_command("verify")


def test_exports_tell_a_models_answers_from_peoples():
    team = with_model()
    vote = {"name": (name := team.models[0].username), **SOURCE}
    judgments, history = export(team, "judgments"), export(team, "history")
    assert all(
        row.get("model_vote") == (vote if row["annotator"] == name else None) for row in judgments
    )
    own = [row for row in history if row["annotator"] == name]
    assert {(row["counted"], row["model_vote"].get("audit")) for row in own} == {
        (True, None),
        (False, True),
    }
    said = {row["id"]: row["label"] for row in judgments if row["annotator"] == name}
    helped = {row["id"] for row in export(team) if row.get("model_vote") == vote}
    assert (
        helped
        == {row["id"] for row in export(team) if said.get(row["id"]) == row["label"]}
        != set()
    )
    found = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/items/?model_vote=1")
    assert {row["item"] for row in found.json()["items"]} == helped
    content, counts = download(team, "what=judgments&as=doccano")
    assert name.encode() not in content
    assert counts["model_answers"] == len(said)
    assert download(team, "what=gold&as=doccano")[1]["model_votes"] == len(helped)


def test_a_models_answer_never_becomes_a_persons_or_gold():
    team = make_project(TEXTS, "sentence")
    row = {"id": "D1", "label": "none", "model_vote": True}
    own = [row | {"annotator": team.organizer.username}]
    assert "is a person in this project" in give(team, own, use="judgments")["error"]
    both = [row | {"annotator": "bot"}, {"id": "D2", "label": "none", "annotator": "bot"}]
    assert "both as a person and as a model" in give(team, both, use="judgments")["error"]
    assert give(team, both[:1], use="gold")["counts"] == {"model_answers": 1}
    method = add_method(team.organizer, team.project.pk, "llm").user.username
    assert give(team, [row | {"annotator": method}], use="judgments")["error"] is None
    assert list(roles(team.project).values()) == ["model"]


def test_a_crowds_answers_all_count_in_a_new_project():
    rows = [
        {"id": text, "text": text, "annotator": f"w{n}", "label": LABELS[n > 2]}
        for text in TEXTS[:3]
        for n in range(5)
    ]
    owner = make_user(is_organizer=True)
    assert "unseated" not in upload(owner, "from-labels", rows, use="judgments")["counts"]
    team = SimpleNamespace(organizer=owner, project=Project.objects.get())
    assert [row["basis"] for row in export(team)] == ["majority"] * 3


@pytest.mark.parametrize(
    ("chosen", "unseated", "settled"), [({}, 2, 3), ({"answers": 5}, 0, 1), ({"answers": 2}, 5, 3)]
)
def test_the_user_may_choose_how_many_of_a_crowds_answers_count(chosen, unseated, settled):
    rows = [
        {"id": text, "text": text, "annotator": f"w{n}", "label": "none"}
        for text, size in zip(TEXTS, (3, 3, 5), strict=False)
        for n in range(size)
    ]
    owner = make_user(is_organizer=True)
    shown = upload(owner, "from-labels", rows, use="judgments", preview=True, **chosen)
    assert ("unseated" in str(shown["proposal"])) == bool(unseated)
    counts = upload(owner, "from-labels", rows, use="judgments", **chosen)["counts"]
    assert counts.get("unseated", 0) == unseated
    assert Project.objects.get().items.filter(state="settled").count() == settled


def test_the_card_counts_who_answered():
    team = with_model()
    made, gold = release(team), export(team)
    helped = sum("model_vote" in row for row in gold)
    rows = list(reading.release_rows(made))
    assert sum(bool(row["model_vote"]) for row in rows) == helped > 0
    people, models = Counter(), set()
    for row in reading.release_judgments(made):
        models.add(row["id"]) if row["model_vote"] else people.update([row["id"]])
    expected = Counter((people[row["id"]], row["id"] in models) for row in rows)
    assert {(n, has): count for n, has, count in made.summary["voters"]} == expected
    assert made.summary["audited"] == len(rows) - len(models)
    readme = files(team)["README.md"].decode()
    assert f"| llm · qwen · prompt 2 | {len(models)} | {helped} |" in readme
    assert f"At least {people.total()} of the annotators' {people.total()} answers" in readme
    for name in ("voters", "models", "untimed", "audited", "who_answers"):
        del made.summary[name]
    assert "Who answered" not in [section.title for section in card.sections_of(made)]


def test_the_card_claims_no_answers_for_imported_gold():
    team = make_project(TEXTS, "sentence")
    give(team, [{"id": "D1", "label": "none"}])
    release(team)
    readme = files(team)["README.md"].decode()
    assert "| No counted answer | 1 |" in readme
    assert not any(word in readme for word in ("blind", "Agreed", "editor", "model_vote"))


def test_a_models_answer_has_no_fixed_place_in_a_ruling():
    team = make_project(TEXTS, "sentence", models=1, audit_share=0, arbitration="review")
    for user, label in ((team.models[0], "none"), (team.annotators[0], "positive")):
        while assignment := take(user, team.project):
            send(user, assignment, label)
    path = f"/api/v1/projects/{team.project.pk}/disputes/?limit=50"
    found = api(team.organizer).get(path).json()["disputes"]
    assert {each["answers"][0]["label"] for each in found} == {"none", "positive"}
    assert found == api(team.organizer).get(path).json()["disputes"]


def test_the_card_counts_as_audited_only_rows_on_which_a_model_could_have_sat():
    team = worked(models=1, arbiters=1, answers=1, overlap=0.5, audit_share=1)
    twice = sum(row["basis"] != "single" for row in export(team))
    assert 0 < release(team).summary["audited"] == twice < len(export(team))
