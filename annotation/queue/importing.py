"""Give items the answers, gold and suggestions of a file. The caller is in a transaction."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import inf

from django.utils import timezone

from annotation.consensus import Outcome, agree
from annotation.formats import TransferReport
from annotation.formats.planning import ImportedAnswer
from annotation.models import Assignment, Item, Judgment, Member, Project, Resolution, Suggestion
from annotation.queue.seats import THIRD, purpose_of, source_of
from annotation.queue.state import LockedItem, advance, lock_items, settle_untouched
from baobian.db import insert
from baobian.models import User

IMPORTED = "imported"
State = Assignment.State
Plan = Mapping[int, list[ImportedAnswer]]


@dataclass
class Importer:
    project: Project
    actor: User
    # Member ids, by the names in the plan.
    members: Mapping[str, int]
    replaces_gold: bool
    tally: TransferReport

    @cached_property
    def _imported(self) -> dict[int, Member]:
        return self.project.members.select_related("user").in_bulk()

    def suggest(self, plan: Plan) -> None:
        kind, plan = self.project.scheme, self._still_here(plan)
        earlier = Suggestion.objects.filter(item__in=plan, method=IMPORTED).order_by("pk")
        known = dict(earlier.values_list("item", "answer"))
        new = [
            Suggestion(item_id=item, method=IMPORTED, answer=row, confidence=imported.confidence)
            for item, (imported,) in plan.items()
            if (row := kind.dump(imported.answer)) != known.get(item)
        ]
        Suggestion.objects.bulk_create(new)
        self.tally.add("suggestions", count=len(new))
        self.tally.add("known", count=len(plan) - len(new))

    def store(self, plan: Plan) -> None:
        """Votes come first, so that gold which follows from them keeps its basis."""
        plan = self._still_here(plan)
        golds = {
            item: Outcome(each[0].answer, _basis(each[0]))
            for item, each in plan.items()
            if len(each) == 1 and not each[0].person
        }
        settled = settle_untouched(self.project, golds, self.actor.pk)
        self.tally.add("gold", count=len(settled))
        plan = {item: each for item, each in plan.items() if item not in settled}
        _keep_shares(plan)
        locked_items = lock_items(self.project, plan)
        settled_before = {locked.item.pk for locked in locked_items if locked.item.gold_id}
        if self.members:
            self._add_assignments(locked_items, plan)
            locked_items = lock_items(self.project, plan)
            for locked in locked_items:
                votes = [imported for imported in plan[locked.item.pk] if imported.person]
                for imported in sorted(votes, key=lambda imported: imported.seat or inf):
                    self._vote(locked, imported)
            advance(locked_items)
            ruled = [
                item for item, each in plan.items() if not all(imported.person for imported in each)
            ]
            locked_items = lock_items(self.project, ruled)
        for locked in locked_items:
            [imported] = [imported for imported in plan[locked.item.pk] if not imported.person]
            self._rule(locked, imported, was_settled=locked.item.pk in settled_before)
        advance([locked for locked in locked_items if locked.ruling])

    def _still_here(self, plan: Plan) -> Plan:
        """Correcting a split deletes items. The others are locked, so that they stay."""
        items = Item.objects.select_for_update(no_key=True).filter(pk__in=plan).order_by("pk")
        here = {item: plan[item] for item in items.values_list("pk", flat=True)}
        for item in sorted(plan.keys() - here.keys()):
            for imported in plan[item]:
                self.tally.add("vanished", imported.place)
        return here

    def _add_assignments(self, locked_items: list[LockedItem], plan: Plan) -> None:
        """Each judgment needs an assignment. An expired one does not affect its item."""
        now = timezone.now()
        new = [
            Assignment(
                item=locked.item,
                member_id=self.members[imported.person],
                purpose=purpose_of(self._imported[self.members[imported.person]].role),
                round=locked.item.round,
                state=State.EXPIRED,
                leased_at=now,
            )
            for locked in locked_items
            for imported in plan[locked.item.pk]
            if imported.person and not self._assignment(locked, imported)
        ]
        if new:
            insert(*new)

    def _assignment(self, locked: LockedItem, imported: ImportedAnswer) -> Assignment | None:
        member = self.members[imported.person]
        return next((each for each in locked.assignments if each.member_id == member), None)

    def _vote(self, locked: LockedItem, imported: ImportedAnswer) -> None:
        kind, assignment = self.project.scheme, self._assignment(locked, imported)
        assert assignment
        if assignment.judgment:
            self._count_existing(
                kind.load(assignment.judgment.answer).key == imported.answer.key, imported
            )
            return
        answer = kind.dump(imported.answer)
        judgment = Judgment(
            assignment=assignment, answer=answer, note=imported.note, seconds=imported.seconds
        )
        if assignment.is_model:
            member = self._imported[assignment.member_id]
            judgment.source = dict(imported.source or source_of(member))
        insert(judgment)
        assignment.judgment, assignment.suggestion = judgment, None
        if (seen := imported.seen) and not assignment.is_model:
            shown = Suggestion(item=locked.item, answer=kind.dump(seen.answer))
            shown.method, shown.confidence = seen.method, seen.confidence
            insert(shown)
            assignment.suggestion = shown
        seat = self._seat(locked, assignment, imported.seat)
        for holder in locked.assignments:
            if seat and holder.seat == seat:
                holder.move_to(State.EXPIRED)
        if not seat:
            is_aside = assignment.is_model and locked.is_for_people
            assignment.move_to(State.NOTED if is_aside else State.LATE)
        elif assignment.is_model:
            locked.seat_model(assignment, seat)
        else:
            assignment.move_to(State.COUNTED, seat)
        self.tally.add("judgments")
        self.tally.add("unseated", imported.place, not seat)

    def _seat(self, locked: LockedItem, answer: Assignment, given: int | None) -> int | None:
        """It may take a leased seat. That person's answer still counts if another seat is free."""
        votes = {vote.seat: vote.judgment for vote in locked.votes}
        if answer.is_model:
            if locked.model_vote or not locked.admits_a_model:
                return None
        elif answer.suggestion_id and locked.model_vote:
            return None
        if free := [seat for seat in range(1, locked.seats + 1) if seat not in votes]:
            return given if given in free else min(free, key=lambda seat: seat in _held(locked))
        if locked.seats != 2 or answer.is_model:
            return None
        kind = self.project.scheme
        answers = [kind.load(vote.answer) for seat in (1, 2) if (vote := votes[seat])]
        is_disputed = len(answers) > 1 and not agree(kind, *answers)
        is_wanted = is_disputed and self.project.arbitration == Project.Arbitration.VOTE
        return THIRD if THIRD not in votes and (is_wanted or given == THIRD) else None

    def _rule(self, locked: LockedItem, imported: ImportedAnswer, *, was_settled: bool) -> None:
        kind, item = self.project.scheme, locked.item
        is_same = bool(item.gold and kind.load(item.gold.answer).key == imported.answer.key)
        if was_settled and (is_same or not self.replaces_gold):
            self._count_existing(is_same, imported)
            return
        self.tally.add("gold")
        if not is_same or imported.basis in ("ruled", IMPORTED):
            locked.ruling = Resolution(
                item=item,
                round=item.round,
                answer=kind.dump(imported.answer),
                basis=_basis(imported),
                ruled_by=self.actor,
            )

    def _count_existing(self, is_same: bool, imported: ImportedAnswer) -> None:
        self.tally.add("known" if is_same else "kept", "" if is_same else imported.place)


def _keep_shares(plan: Plan) -> None:
    """An item that nobody has had here joins the overlap and the audit that it was in before."""
    keys = {
        item: key
        for item, answers in plan.items()
        for each in answers
        if type(key := (each.who_answers or {}).get("share_key")) is int and 0 < key < 2**63
    }
    if keys:
        untouched = Item.objects.filter(pk__in=keys, assignments=None).values_list("pk", flat=True)
        moved = [Item(pk=pk, former_id=keys[pk]) for pk in untouched]
        Item.objects.bulk_update(moved, ["former_id"])


def _basis(imported: ImportedAnswer) -> str:
    return "ruled" if imported.basis == "ruled" else IMPORTED


def _held(locked: LockedItem) -> set[int | None]:
    return {each.seat for each in locked.assignments}
