"""Give items the answers, gold and suggestions of a file. The caller is in a transaction."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils import timezone

from annotation.formats import TransferReport
from annotation.formats.planning import ImportedAnswer
from annotation.models import Assignment, Item, Judgment, Project, Resolution, Suggestion
from annotation.queue.seats import THIRD
from annotation.queue.state import LockedItem, advance, lock_items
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

    def suggest(self, plan: Plan) -> None:
        kind, plan = self.project.scheme, self._still_here(plan)
        earlier = Suggestion.objects.filter(item__in=plan, method=IMPORTED).order_by("pk")
        known = dict(earlier.values_list("item", "answer"))
        new = [
            Suggestion(item_id=item, method=IMPORTED, answer=row, confidence=said.confidence)
            for item, (said,) in plan.items()
            if (row := kind.dump(said.answer)) != known.get(item)
        ]
        Suggestion.objects.bulk_create(new)
        self.tally.add("suggestions", count=len(new))
        self.tally.add("known", count=len(plan) - len(new))

    def store(self, plan: Plan) -> None:
        """Votes come first, so that gold which follows from them keeps its basis."""
        plan = self._still_here(plan)
        sheets = lock_items(self.project, plan)
        settled_before = {sheet.item.pk for sheet in sheets if sheet.item.gold_id}
        if self.members:
            self._add_assignments(sheets, plan)
            sheets = lock_items(self.project, plan)
            for sheet in sheets:
                votes = [said for said in plan[sheet.item.pk] if said.person]
                for said in sorted(votes, key=lambda said: said.seat or THIRD + 1):
                    self._vote(sheet, said)
            advance(sheets)
            ruled = [item for item, each in plan.items() if not all(said.person for said in each)]
            sheets = lock_items(self.project, ruled)
        for sheet in sheets:
            [said] = [said for said in plan[sheet.item.pk] if not said.person]
            self._rule(sheet, said, was_settled=sheet.item.pk in settled_before)
        advance([sheet for sheet in sheets if sheet.ruling])

    def _still_here(self, plan: Plan) -> Plan:
        """Correcting a split deletes items. The others are locked, so that they stay."""
        items = Item.objects.select_for_update(no_key=True).filter(pk__in=plan).order_by("pk")
        here = {item: plan[item] for item in items.values_list("pk", flat=True)}
        for item in sorted(plan.keys() - here.keys()):
            for said in plan[item]:
                self.tally.add("vanished", said.place)
        return here

    def _add_assignments(self, sheets: list[LockedItem], plan: Plan) -> None:
        """A judgment needs one to point at. An expired one changes nothing on its sheet."""
        now = timezone.now()
        new = [
            Assignment(
                item=sheet.item,
                member_id=self.members[said.person],
                round=sheet.item.round,
                state=State.EXPIRED,
                leased_at=now,
            )
            for sheet in sheets
            for said in plan[sheet.item.pk]
            if said.person and not self._assignment(sheet, said)
        ]
        if new:
            insert(*new)

    def _assignment(self, sheet: LockedItem, said: ImportedAnswer) -> Assignment | None:
        member = self.members[said.person]
        return next((each for each in sheet.assignments if each.member_id == member), None)

    def _vote(self, sheet: LockedItem, said: ImportedAnswer) -> None:
        kind, assignment = self.project.scheme, self._assignment(sheet, said)
        assert assignment
        if assignment.judgment:
            self._count_existing(kind.load(assignment.judgment.answer).key == said.answer.key, said)
            return
        answer = kind.dump(said.answer)
        judgment = Judgment(
            assignment=assignment, answer=answer, note=said.note, seconds=said.seconds
        )
        insert(judgment)
        assignment.judgment, assignment.suggestion = judgment, None
        if seen := said.seen:
            shown = Suggestion(item=sheet.item, answer=kind.dump(seen.answer))
            shown.method, shown.confidence = seen.method, seen.confidence
            insert(shown)
            assignment.suggestion = shown
        seat = self._seat(sheet, said)
        for holder in sheet.assignments:
            if seat and holder.seat == seat:
                holder.move_to(State.EXPIRED)
        assignment.move_to(State.COUNTED if seat else State.LATE, seat)
        self.tally.add("judgments")
        self.tally.add("unseated", said.place, not seat)

    def _seat(self, sheet: LockedItem, said: ImportedAnswer) -> int | None:
        """A lease gives way: its holder's answer is still stored, and counts if a seat is free."""
        votes = {vote.seat: vote.judgment for vote in sheet.votes}
        if free := [seat for seat in (1, 2) if seat not in votes]:
            return said.seat if said.seat in free else min(free, key=lambda s: s in _held(sheet))
        answers = {self.project.scheme.load(vote.answer).key for vote in votes.values() if vote}
        is_wanted = len(answers) > 1 and self.project.arbitration == Project.Arbitration.VOTE
        return THIRD if THIRD not in votes and (is_wanted or said.seat == THIRD) else None

    def _rule(self, sheet: LockedItem, said: ImportedAnswer, *, was_settled: bool) -> None:
        kind, item = self.project.scheme, sheet.item
        is_same = bool(item.gold and kind.load(item.gold.answer).key == said.answer.key)
        if was_settled and (is_same or not self.replaces_gold):
            self._count_existing(is_same, said)
            return
        self.tally.add("gold")
        if not is_same or said.basis in ("ruled", IMPORTED):
            sheet.ruling = Resolution(
                item=item,
                round=item.round,
                answer=kind.dump(said.answer),
                basis="ruled" if said.basis == "ruled" else IMPORTED,
                ruled_by=self.actor,
            )

    def _count_existing(self, is_same: bool, said: ImportedAnswer) -> None:
        self.tally.add("known" if is_same else "kept", "" if is_same else said.place)


def _held(sheet: LockedItem) -> set[int | None]:
    return {each.seat for each in sheet.assignments}
