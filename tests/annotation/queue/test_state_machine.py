"""Any order of events keeps every answer, leaves the queue consistent, and lets the work end."""

from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import transaction
from django.http import Http404
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotation.calibration import services as calibration
from annotation.documents.splits import correct_split
from annotation.editor import answering, next_items
from annotation.exchange.importing import import_labels
from annotation.items import bulk_changes
from annotation.items.verification import find_faults
from annotation.models import Assignment, Item, Judgment, Project, Resolution, Suggestion, Ticket
from annotation.projects.deletion import delete_project
from annotation.projects.services import add_member, remove_member
from annotation.projects.settings import change_settings
from annotation.queue.leases import expire_overdue_leases
from annotation.queue.shares import in_audit, seats_of
from annotation.queue.state import lock_items
from annotation.rulings import services as rulings
from baobian.errors import ConflictError, InputError
from baobian.models import Job, User
from tests.factories import jsonl, make_project, make_user, run_jobs
from tests.fuzz import EFFORT

LABELS = st.sampled_from(["positive", "positive", "negative", "none"])
# Taken modulo the length of a list.
ANY = st.integers(0, 59)
IN_QUEUE = ("vote", "model")


def pick(among, number):
    among = list(among)
    return among[number % len(among)]


class Queue(RuleBasedStateMachine):
    def __init__(self, **seating):
        super().__init__()
        self.seating = seating
        self.undo, self.late = ExitStack(), timedelta()
        self.undo.enter_context(transaction.atomic())
        self.undo.callback(transaction.set_rollback, True)
        now = timezone.now
        self.undo.enter_context(patch.object(timezone, "now", lambda: now() + self.late))

    @initialize(
        arbiters=ANY,
        trial=st.sampled_from([2, 1, 0]),
        review=ANY,
        ahead=st.sampled_from([4, 2, 1, 0]),
        audit=st.sampled_from([0.3, 0, 1]),
    )
    def begin(self, arbiters, trial, review, ahead, audit):
        """Some runs start further on, or few would get as far as calibration gold and checks."""
        self.seating = self.seating | {"overlap": 0.5, "audit_share": audit}
        self.start(arbiters % 2, trial, review)
        steps = [
            lambda: self.agree(0, "positive"),
            lambda: self.calibrate(0, "open"),
            lambda: self.choose_checks(is_check=True),
            lambda: self.ask(2, 3),
        ]
        for step in steps[:ahead]:
            step()

    def start(self, arbiters, trial, review):
        self.given, self.said, self.skipped = {}, defaultdict(list), set()
        # `spent` are the answers that were withdrawn, or given before a reopening.
        self.spent, self.ruled, self.golds = set(), {}, []
        options = {"calibration": trial, "arbitration": pick(["vote", "vote", "review"], review)}
        options |= self.seating
        texts = ["屏幕很好。电池很差。", "周五到货。", "屏幕很好。"]
        team = make_project(texts, "sentence", 4, arbiters, "auto", check_every=2, **options)
        self.project, self.boss = team.project, team.organizer
        self.place = self.boss, self.project.pk
        User.objects.filter(memberships__project=self.project).update(created_by=self.boss)

    @rule(which=ANY)
    def suggest(self, which):
        item = pick(self.items, which)
        Suggestion.objects.create(item_id=item, method="x", answer={"label": "none"}, confidence=1)

    @precondition(lambda self: self.seating["models"])
    @rule(which=ANY, label=LABELS)
    def let_a_model_work(self, which, label):
        self.work(-1 - which % self.seating["models"], [label] * 2)

    @property
    def items(self):
        return sorted(self.project.items.values_list("pk", flat=True))

    @contextmanager
    def organizing(self, refused=False):
        """What is refused changes nothing, as the invariants then show."""
        with pytest.raises(ConflictError) if refused else ExitStack():
            yield
        run_jobs()
        self.project.refresh_from_db()

    @property
    def is_archived(self):
        return self.project.state == Project.State.ARCHIVED

    def member(self, number):
        return pick(self.project.members.select_related("user").order_by("pk"), number)

    @rule(who=ANY, wanted=st.integers(1, 3))
    def ask(self, who, wanted):
        self._ask(who, wanted)

    def _ask(self, who, wanted):
        member = self.member(who)
        leases = next_items.next_items(member, wanted)
        assert not any(held.id in self.said or held.id in self.skipped for held in leases)
        self.given |= {held.id: member.user for held in leases}
        return leases

    @rule(who=ANY, labels=st.lists(LABELS, min_size=1, max_size=3))
    def work(self, who, labels):
        for held, label in zip(self._ask(who, len(labels)), labels, strict=False):
            self._answer(held.id, label, revise=False)

    @rule(who=ANY, label=LABELS)
    def agree(self, who, label):
        """Chance alone would seldom get as far as gold."""
        for number in (who, who + 1):
            self.work(number, [label] * 2)

    @precondition(lambda self: self.given)
    @rule(which=ANY, label=LABELS, revise=st.booleans())
    def answer_again_or_late(self, which, label, revise):
        self._answer(pick(self.given, which), label, revise)

    def _answer(self, key, label, revise):
        earlier = self.said.get(key, [])
        try:
            answering.submit_answer(self.given[key], key, {"label": label}, revise=revise)
        except ConflictError:
            held = Assignment.objects.get(pk=key)
            assert earlier or held.state == "skipped"
            if earlier and not revise:
                assert label not in earlier
            else:
                assert self.is_archived or not held.member.is_active
            return
        if not earlier or (revise and label != earlier[-1]):
            self.said[key].append(label)
            self.skipped.discard(key)

    @precondition(lambda self: self.given)
    @rule(which=ANY)
    def skip(self, which):
        key = pick(self.given, which)
        if key in self.said:
            with pytest.raises(ConflictError):
                answering.skip(self.given[key], key, "看不懂")
        else:
            answering.skip(self.given[key], key, "看不懂")
            self.skipped.add(key)

    @rule()
    def expire(self):
        self.late += timedelta(minutes=31)
        expire_overdue_leases()
        assert not Assignment.objects.filter(state="leased", purpose__in=IN_QUEUE).exists()

    @rule(which=ANY, label=LABELS)
    def give_a_ruling(self, which, label):
        if found := rulings.list_disputes(self.boss, self.project, after=0, limit=3):
            dispute = pick(found, which)
            with self.organizing(refused=self.is_archived):
                rulings.rule(self.boss, dispute.item.pk, {"label": label}, stamp=dispute.stamp)
                self.ruled[dispute.item.pk] = label

    @precondition(lambda self: self.said)
    @rule(who=ANY)
    def withdraw(self, who):
        user = self.given[pick(self.said, who)]
        with self.organizing(refused=self.is_archived):
            bulk_changes.withdraw_answers(*self.place, user.username)
            self.spent |= {key for key in self.said if self.given[key] == user}

    @rule(which=ANY)
    def reopen(self, which):
        item = pick(self.items, which)
        with self.organizing(refused=self.is_archived):
            bulk_changes.reopen_items(*self.place, [item])
            self.ruled.pop(item, None)
            done = Assignment.objects.filter(item=item).exclude(judgment=None)
            if not self.project.is_calibrating:
                done = done.filter(purpose__in=IN_QUEUE)
            self.spent |= set(done.values_list("pk", flat=True))
            self.skipped -= set(Assignment.objects.filter(item=item).values_list("pk", flat=True))

    @precondition(lambda self: self.project.calibration)
    @rule(which=ANY, step=st.sampled_from(["adopt", "open"]))
    def calibrate(self, which, step):
        cases = calibration.calibration_cases(self.project)
        if step == "open":
            with self.organizing(refused=self.is_archived and self.project.is_calibrating):
                calibration.end_calibration(*self.place)
        elif groups := [(case.item, group.first) for case in cases for group in case.groups]:
            item, said = pick(groups, which)
            assert not self.spent & {Judgment.objects.get(pk=said.pk).assignment_id}
            is_new = not item.gold or item.gold.answer != said.answer
            with self.organizing(refused=is_new and self.is_archived):
                calibration.adopt(*self.place, said.pk)
                self.ruled |= {item.pk: said.answer["label"]} if is_new else {}

    @rule(step=st.sampled_from(["requeue", "arbitration", "state"]), which=ANY)
    def organize(self, step, which):
        with self.organizing():
            if step == "requeue":
                bulk_changes.requeue_skipped(*self.place)
                self.skipped.clear()
            elif step == "arbitration":
                change_settings(*self.place, arbitration=pick(["vote", "review"], which))
            else:
                change_settings(*self.place, state=pick(["open", "paused", "archived"], which))

    @rule(is_check=st.booleans())
    def choose_checks(self, is_check):
        bulk_changes.set_checks(*self.place, self.items, is_check)

    @precondition(lambda self: self.project.state != "open")
    @rule()
    def resume(self):
        with self.organizing():
            change_settings(*self.place, state="open")

    @rule(who=ANY, role=st.sampled_from([None, "annotator", "annotator", "arbiter"]))
    def change_the_team(self, who, role):
        member = self.member(who)
        name, role = member.user.username, role and ("model" if member.role == "model" else role)
        add_member(*self.place, name, role) if role else remove_member(*self.place, name)

    @rule(which=ANY, who=ANY, label=LABELS, use=st.sampled_from(["gold", "judgments"]))
    def bring_in(self, which, who, label, use):
        item, user = Item.objects.get(pk=pick(self.items, which)), self.member(who).user
        row = {"id": item.key, "text": item.text, "label": label}
        row |= {} if use == "gold" else {"annotator": user.username}
        with self.organizing(refused=self.is_archived):
            import_labels(*self.place, file=jsonl([row]), use=use, replace=True)
        if self.is_archived:
            return
        if use == "gold":
            if not item.gold or item.gold.answer["label"] != label:
                self.ruled[item.pk] = label
        elif (key := item.assignments.get(member__user=user, round=item.round).pk) not in self.said:
            self.given[key], self.said[key] = user, [label]
            self.skipped.discard(key)

    @rule(document=st.integers(0, 2), step=st.sampled_from([{"cut": 2}, {"join": 2}, {"join": 5}]))
    def resplit(self, document, step):
        with self.organizing(), suppress(ConflictError, InputError):
            correct_split(self.boss, self.project.corpus_id, document, **step)
        gone = set(self.given) - set(Assignment.objects.values_list("pk", flat=True))
        assert not gone & set(self.said)
        self._forget(gone)

    @rule(trial=st.integers(0, 2), restore=st.sampled_from([True, True, False]))
    def delete(self, trial, restore):
        is_deleted = delete_project(*self.place)
        run_jobs()
        assert bool(is_deleted) == (not self.said and not self.golds)
        if is_deleted:
            assert not Item.objects.exists()
            self._forget(list(self.given))
            self.start(0, trial, 0)
        elif restore:  # Or most of a run would be spent on refusals.
            self.resume()
        self.project.refresh_from_db()

    def _forget(self, keys):
        for key in keys:
            with pytest.raises(Http404):
                answering.submit_answer(self.given.pop(key), key, {"label": "none"})
            self.skipped.discard(key)

    @invariant()
    def verify_finds_nothing_and_no_job_fails(self):
        assert list(find_faults()) == []
        assert not Job.objects.exclude(state=Job.State.DONE).exists()

    @invariant()
    def every_acknowledged_answer_is_stored_once(self):
        stored = defaultdict(list)
        for key, answer in Judgment.objects.order_by("pk").values_list("assignment", "answer"):
            stored[key].append(answer["label"])
        assert stored == self.said

    @invariant()
    def gold_is_only_appended(self):
        earlier, self.golds = self.golds, list(Resolution.objects.order_by("pk").values())
        assert self.golds[: len(earlier)] == earlier

    @invariant()
    def gold_is_what_people_gave(self):
        """Worked out here from what was sent, and not by the rules that `verify` shares."""
        for sheet in lock_items(self.project, self.items):
            item, labels = sheet.item, [vote.judgment.answer["label"] for vote in sheet.votes]
            gold = {item.gold.answer["label"]} if item.gold else set()
            assert not self.spent & {vote.pk for vote in sheet.votes}
            if item.pk in self.ruled:
                assert gold == {self.ruled[item.pk]}
                continue
            if item.gold and item.gold.is_from_calibration:
                tried = {each.pk for each in sheet.every_round if each.purpose == "calibration"}
                assert sum(gold <= set(self.said.get(key, ())) for key in tried - self.spent) > 1
                continue
            if item.state == Item.State.CALIBRATION:
                continue
            seats = seats_of(self.project, item.pk)
            if seats == 2:
                assert len(labels) < 3 or labels[0] != labels[1]
                assert len(labels) != 1 or sheet.votes[0].seat != 3
            assert len(labels) <= seats + (seats == 2)
            needed = seats if seats > 2 and self.project.arbitration == "review" else seats // 2 + 1
            most = {label for label in labels if labels.count(label) >= needed}
            assert gold == (most if len(labels) >= seats else set())
            self._check_models(sheet, gold)
            # A revision counts, or else an arbiter is told of it.
            assert item.flagged_at or labels == [self.said[vote.pk][-1] for vote in sheet.votes]

    def _check_models(self, sheet, gold):
        models = [vote for vote in sheet.votes if vote.member.role == "model"]
        if models:
            assert [vote.seat for vote in models] == [1]
            assert not in_audit(self.project, sheet.item.pk)
            assert not any(each.suggestion_id for each in sheet.assignments if each.seat)
        if gold:
            assert len(sheet.votes) > len(models)
            helped = [vote.member_id for vote in models if vote.judgment.answer["label"] in gold]
            assert [sheet.item.gold.model_id] == (helped or [None])

    def teardown(self):
        with self.undo:
            if hasattr(self, "place"):
                self._finish()

    def _finish(self):
        """Whatever came before, newcomers and rulings settle every item."""
        self.resume()
        calibration.end_calibration(*self.place)
        self.project.refresh_from_db()
        self.expire()
        for role in ["annotator"] * max(2, self.project.answers) + ["arbiter"]:
            add_member(self.boss, self.project.pk, (user := make_user()).username, role)
            members = self.project.members.filter(user=user)
            while leases := next_items.next_items(members.get()):
                answering.submit_answer(user, leases[0].id, {"label": "none"})
        for _ in self.items:
            self.give_a_ruling(0, "none")
        assert not self.project.items.exclude(state=Item.State.SETTLED).exists()
        assert not Ticket.objects.exists()
        assert list(find_faults()) == []


@pytest.mark.parametrize(
    ("answers", "models", "runs"), [(2, 0, 5), (2, 2, 4), (1, 1, 2), (3, 1, 2), (4, 0, 1)]
)
def test_any_order_of_events_keeps_answers_tickets_and_gold_true(db, answers, models, runs):
    effort = {"max_examples": runs * EFFORT, "stateful_step_count": 60}
    run_state_machine_as_test(
        lambda: Queue(answers=answers, models=models),
        settings=settings(suppress_health_check=list(HealthCheck), **effort),
    )
