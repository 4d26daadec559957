"""One to nine answers, a model's seat, the random shares, and partners."""

import random
from collections import Counter, defaultdict

import pytest

from annotation.editor.answering import submit_answer
from annotation.editor.next_items import next_items
from annotation.exchange.importing import import_labels
from annotation.items.bulk_changes import withdraw_answers
from annotation.items.verification import find_faults
from annotation.models import Assignment, Item, Judgment, Project, Resolution, Suggestion
from annotation.projects.services import add_member, add_method, remove_member
from annotation.projects.settings import change_settings
from annotation.queue.seats import stuck_items
from annotation.queue.shares import in_audit, in_overlap, is_unaided
from baobian.errors import ConflictError
from tests.annotation.queue.test_queue import gold, sentence_project
from tests.factories import answer, jsonl, make_user, run_jobs, send, take

pytestmark = pytest.mark.django_db


def with_model(count=1, **settings):
    return sentence_project(count, **{"annotators": 3, "models": 1, "audit_share": 0} | settings)


def work(user, project, label="none"):
    """Returns the leases that were answered, in order."""
    member, done = project.members.get(user=user), []
    while leases := next_items(member):
        submit_answer(user, leases[0].id, {"label": label})
        done.append(leases[0])
    return done


def seated():
    assert list(find_faults()) == []
    votes = Assignment.objects.filter(state="counted").order_by("item", "seat")
    return [vote.member.user for vote in votes]


def suggest_all():
    for item in Item.objects.all():
        Suggestion.objects.create(item=item, method="x", answer={"label": "none"}, confidence=1)


def test_the_shares_have_their_sizes_and_are_independent():
    project, ids = Project(answers=1), range(1, 20_001)
    shares = [{n for n in ids if has(project, n)} for has in (in_overlap, in_audit, is_unaided)]
    overlap, audit, unaided = shares
    assert [len(each) for each in shares] == pytest.approx([4000, 2000, 2000], rel=0.06)
    both = [len(overlap & audit), len(overlap & unaided), len(audit & unaided)]
    assert both == pytest.approx([400, 400, 200], rel=0.2)
    assert not any(in_overlap(Project(), n) for n in overlap)


def test_one_answer_is_gold_except_in_the_overlap():
    team = sentence_project(30, annotators=3, answers=1, overlap=0.3)
    twice = sum(in_overlap(team.project, item.pk) for item in Item.objects.all())
    labels = ("none", "mixed", "mixed")
    done = [work(u, team.project, label) for u, label in zip(team.annotators, labels, strict=True)]
    assert [len(each) for each in done] == [30, twice, twice]
    assert Counter(gold(team)) == {("none", "single"): 30 - twice, ("mixed", "majority"): twice}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("nnn", [("none", "agreed")]),
        ("mmnnn", [("none", "majority")]),
        ("mmnn", []),
        ("mmmmnnnnn", [("none", "majority")]),
    ],
)
def test_everyone_answers_and_what_has_no_majority_is_ruled(labels, expected):
    team = sentence_project(annotators=len(labels), arbiters=1, answers=len(labels))
    for user, letter in zip(team.annotators, labels, strict=True):
        assert gold(team) == []
        answer(user, team.project, {"n": "none", "m": "mixed"}[letter])
    assert gold(team) == expected
    assert Item.objects.get().state == ("settled" if expected else "disputed")
    assert take(team.arbiters[0], team.project) is None


def test_of_three_answers_any_may_be_revised_or_replaced_and_review_needs_them_equal():
    team = sentence_project(annotators=4, answers=3, arbitration="review")
    a, b, c, d = team.annotators
    held = [answer(user, team.project, "none") for user in (a, b, c)]
    assert send(c, held[2], {"label": "mixed", "revise": True}).json()["revision"] == "replaced"
    assert gold(team) == []
    change_settings(team.organizer, team.project.pk, arbitration="vote")
    run_jobs()
    assert gold(team) == [("none", "majority")]
    withdraw_answers(team.organizer, team.project.pk, a.username)
    run_jobs()
    answer(d, team.project, "mixed")
    assert (gold(team), seated()) == ([("mixed", "majority")], [d, b, c])
    change_settings(team.organizer, team.project.pk, arbitration="review")
    run_jobs()
    assert gold(team) == []


def test_an_import_counts_as_many_answers_as_there_are_seats():
    team = sentence_project(annotators=5, answers=5)
    labels = ["mixed", "mixed", "none", "none", "none", "mixed"]
    rows = [{"text": "第0句", "label": each, "annotator": f"w{n}"} for n, each in enumerate(labels)]
    import_labels(team.organizer, team.project.pk, file=jsonl(rows), use="judgments")
    run_jobs()
    assert (gold(team), len(seated()), Judgment.objects.count()) == ([("none", "majority")], 5, 6)


@pytest.mark.parametrize("model_first", [True, False])
def test_a_model_has_the_first_seat_and_its_partner_no_suggestion(model_first):
    team = with_model(suggest_to="both")
    [model], person = team.models, team.annotators[0]
    suggest_all()
    for user in (model, person) if model_first else (person, model):
        assert gold(team) == []
        assert answer(user, team.project, "none")["suggestion"] is None
    assert (gold(team), seated()) == ([("none", "agreed")], [model, person])
    assert Item.objects.get().gold.model.user == model
    assert Judgment.objects.exclude(source=None).get().source == {"model": model.username}


def test_a_model_does_not_sit_beside_someone_who_saw_a_suggestion():
    team, model = sentence_project(audit_share=0), make_user()
    suggest_all()
    assert answer(team.annotators[0], team.project, "none")["suggestion"]
    add_member(team.organizer, team.project.pk, model.username, "model")
    answer(model, team.project, "none")
    assert seated() == team.annotators[:1]


def test_a_removed_models_answer_keeps_suggestions_and_other_models_away():
    team = with_model(models=2, suggest_to="both")
    suggest_all()
    answer(team.models[0], team.project, "none")
    remove_member(team.organizer, team.project.pk, team.models[0].username)
    assert take(team.models[1], team.project) is None
    remove_member(team.organizer, team.project.pk, team.models[1].username)
    assert answer(team.annotators[0], team.project, "none")["suggestion"] is None


def test_two_models_never_settle_an_item_even_if_one_answers_late(clock):
    team = with_model(models=2)
    slow, quick = team.models
    held = take(slow, team.project)
    clock(minutes=31)
    answer(quick, team.project, "none")
    assert send(slow, held, "none").status_code == 200
    assert (gold(team), seated()) == ([], [quick])


@pytest.mark.parametrize(("third", "helped"), [("none", True), ("mixed", False)])
def test_a_person_answers_third_and_the_gold_says_whether_the_model_helped(third, helped):
    team = with_model(models=2)
    answer(team.models[0], team.project, "none")
    answer(team.annotators[0], team.project, "mixed")
    assert take(team.models[1], team.project) is None
    answer(team.annotators[1], team.project, third)
    assert gold(team) == [(third, "majority")]
    assert bool(Item.objects.get().gold.model) == helped


@pytest.mark.parametrize("settings", [{"audit_share": 1}, {"answers": 1, "overlap": 0}])
def test_an_audit_or_a_single_answer_is_left_to_people(settings):
    team = with_model(**settings)
    answer(team.models[0], team.project, "mixed")
    assert (gold(team), Assignment.objects.get().state) == ([], "noted")
    for user in team.annotators:
        work(user, team.project)
    assert seated() == team.annotators[: team.project.answers]
    assert (gold(team)[0][0], Item.objects.get().gold.model) == ("none", None)


@pytest.mark.parametrize("fails", [True, False])
def test_people_take_the_seat_of_a_model_that_fails_or_is_slow(fails):
    team = with_model()
    [model], people = team.models, team.annotators[:2]
    held = take(model, team.project)
    if fails:
        send(model, held, {"reason": "no reply"}, "skip")
    for user in people:
        answer(user, team.project, "none")
    assert send(model, held, "mixed").status_code == 200
    assert (gold(team), seated()) == ([("none", "agreed")], people)


def test_a_seat_that_a_model_is_working_on_is_taken_last():
    team = with_model(2)
    [model], (a, b, _) = team.models, team.annotators
    held = take(model, team.project)
    assert answer_only(a, team) == held["item"]
    assert take(b, team.project)["item"] != held["item"]
    send(model, held, "none")
    assert gold(team) == [("none", "agreed")]


def answer_only(user, team):
    """The API would also lease the next item."""
    held = next_items(team.project.members.get(user=user))[0]
    submit_answer(user, held.id, {"label": "none"})
    return held.key


def test_audit_items_come_in_their_turn_behind_a_model_that_is_far_ahead():
    team = with_model(80, annotators=2, audit_share=0.3)
    work(team.models[0], team.project)
    for _ in range(24):
        for user in team.annotators:
            answer_only(user, team)
    settled = Item.objects.exclude(gold=None)
    assert {in_audit(team.project, item.pk) for item in settled} == {True, False}
    assert not Assignment.objects.filter(item__position__gt=56, purpose="vote").exists()


def test_a_model_gets_no_calibration_items_or_checks():
    team = with_model(6, calibration=2, check_every=2)
    assert [held.purpose for held in work(team.models[0], team.project)] == ["model"] * 4


def test_one_person_and_a_model_are_stuck_only_where_two_people_are_needed():
    team = with_model(20, annotators=1, audit_share=0.3)
    work(team.annotators[0], team.project)
    assert not stuck_items(team.project).exists()
    work(team.models[0], team.project)
    audit = {item for item in Item.objects.all() if in_audit(team.project, item.pk)}
    assert set(stuck_items(team.project)) == set(Item.objects.filter(gold=None)) == audit


def test_answers_never_change_between_a_persons_and_a_models():
    team = with_model()
    for user, role in ((team.models[0], "arbiter"), (team.annotators[0], "model")):
        answer(user, team.project, "none")
        with pytest.raises(ConflictError):
            add_member(team.organizer, team.project.pk, user.username, role)


def test_a_built_in_method_joins_once_and_cannot_log_in():
    team = sentence_project()
    member = add_method(team.organizer, team.project.pk, "lexicon")
    assert add_method(team.organizer, team.project.pk, "lexicon") == member
    assert not member.user.has_usable_password()
    work(member.user, team.project)
    assert Judgment.objects.get().source == {"method": "lexicon"}


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda: Resolution.objects.update(model=None), "gold"),
        (lambda: Project.objects.update(audit_share=1), "seat"),
        (lambda: Judgment.objects.update(source=None), "seat"),
        (lambda: Assignment.objects.update(suggestion=Suggestion.objects.get()), "seat"),
        (lambda: Assignment.objects.filter(seat=2).update(seat=4), "seat"),
    ],
)
def test_verify_finds_a_broken_rule_of_seats(damage, fault):
    team = with_model()
    suggest_all()
    for user in (team.models[0], team.annotators[0]):
        answer(user, team.project, "none")
    damage()
    assert [each.fault for each in find_faults()] == [fault]


def test_the_unaided_share_gets_no_suggestion():
    team = sentence_project(40, suggest_to="both", unaided_share=0.3)
    suggest_all()
    unaided = {item.pk for item in Item.objects.all() if is_unaided(team.project, item.pk)}
    for user in team.annotators:
        assert {held.item_id for held in work(user, team.project) if not held.suggestion} == unaided
    assert unaided


@pytest.mark.parametrize("items", [100, 640])
def test_sixteen_people_who_answer_in_turn_get_many_partners(items):
    team = sentence_project(items, annotators=16)
    members = list(team.project.members.select_related("user"))
    random.seed(0)
    while Item.objects.filter(gold=None).exists():
        for member in members:
            for held in next_items(member)[:1]:
                submit_answer(member.user, held.id, {"label": "none"})
    people, partners = seated(), defaultdict(set)
    for one, other in zip(people[::2], people[1::2], strict=True):
        partners[one].add(other)
        partners[other].add(one)
    assert sum(map(len, partners.values())) / 2 > 40
    assert min(map(len, partners.values())) >= 3


def test_a_model_that_people_overtook_still_answers_the_audit(clock):
    team = with_model(30, audit_share=0.5)
    project, [model], (a, b, c) = team.project, team.models, team.annotators
    audit = {item.pk for item in Item.objects.all() if in_audit(project, item.pk)}
    work(a, project)
    work(b, project, "mixed")
    for _ in range(10):
        answer(c, project, "none")
    before = gold(team), seated()
    # An item that it held and lost comes back.
    assert take(model, project)
    clock(minutes=31)
    done = work(model, project, "positive")
    assert (sorted(each.item_id for each in done), (gold(team), seated())) == (
        sorted(audit),
        before,
    )
    assert set(Assignment.objects.filter(purpose="model").values_list("state")) == {("noted",)}
    assert project.members.get(user=model).audited_to == Item.objects.latest("position").position


def test_a_larger_audit_share_gives_a_late_model_the_items_that_it_adds():
    team = with_model(3, audit_share=1e-9)
    for user in team.annotators:
        work(user, team.project)
    assert work(team.models[0], team.project) == []
    change_settings(team.organizer, team.project.pk, audit_share=1)
    team.project.refresh_from_db()
    assert len(work(team.models[0], team.project)) == 3
