"""Simulated answers, written straight into the tables: the queue would take hours over them."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from itertools import count
from typing import Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max, Model, OuterRef, Subquery
from django.utils import timezone

from annotation.consensus import settle
from annotation.kinds.answers import Answer
from annotation.models import Assignment, Item, Judgment, Project, Resolution, Ticket
from annotation.queue.counts import item_count
from annotation.queue.seats import ActiveMembers, encode_excluded
from baobian.db import as_json, insert_rows, refresh_statistics
from benchmarks.wide.texts import Texts

_STEP, _DAYS = 5000, 60
_COLUMNS: dict[type[Model], str] = {
    Assignment: "id item_id member_id purpose round state seat leased_at judgment_id skip_reason",
    Judgment: "id assignment_id answer note seconds guideline_version created_at",
    Resolution: "item_id round answer basis note created_at",
    Ticket: "item_id project_id seat lane position",
}
# Each person's answer, as an index into `_versions`.
_AGREED, _MAJORITY, _DISPUTED, _THIRD, _BEGUN = (0, 0), (0, 1, 0), (0, 1, 2), (0, 1), (0,)
_UNFINISHED = (_DISPUTED, _THIRD, _BEGUN, _BEGUN, _BEGUN, _BEGUN, _BEGUN, (), (), ())


class Answers:
    """The first annotator is far ahead, with a third of all items and half of the unfinished."""

    def __init__(self, project: Project, texts: Texts) -> None:
        self.project, self.draw, team = project, random.Random(project.pk), ActiveMembers(project)
        self.ahead, *self.others = sorted(team.annotators)
        self.arbiters = sorted(team.arbiters)
        self.texts, self.rows = texts, {model: list[Any]() for model in _COLUMNS}
        last = (model.objects.aggregate(last=Max("pk"))["last"] for model in (Assignment, Judgment))
        self.keys = count(1 + max(key or 0 for key in last))
        self.versions, self.outcome = cache(self._versions), cache(self._outcome)

    def label(self, done: float) -> None:
        total = item_count(self.project)
        for start in range(0, total, _STEP):
            items = self.project.items.filter(position__range=(start + 1, start + _STEP))
            if items.filter(position=start + 1, gold__isnull=False).exists():
                continue  # By a build that was stopped.
            when = _moment(timezone.now() - timedelta(_DAYS * (1 - start / total)))
            waiting: dict[str, list[int]] = {"open": [], "third": [], "disputed": []}
            for pk, position, text in items.values_list("pk", "position", "text"):
                votes: tuple[int, ...] = self.draw.choices((_AGREED, _MAJORITY), (95, 5))[0]
                if position > total * done:
                    votes = _UNFINISHED[position % len(_UNFINISHED)]
                if state := self._answer(pk, position, self.texts.opening(text), votes, when):
                    waiting[state].append(pk)
            with _writing():
                Ticket.objects.filter(item__in=items).delete()
                self._write()
                gold = Subquery(Resolution.objects.filter(item=OuterRef("pk")).values("pk"))
                unsettled = [pk for keys in waiting.values() for pk in keys]
                items.exclude(pk__in=unsettled).update(state="settled", gold=gold)
                for state, keys in waiting.items():
                    Item.objects.filter(pk__in=keys).update(state=state)
        _finish()

    def calibrate(self) -> None:
        when = _moment(timezone.now())
        for pk, text in self.project.items.filter(state="calibration").values_list("pk", "text"):
            versions = self.versions(self.texts.opening(text))
            for member in (self.ahead, *self.others):
                answer, key = self.draw.choices(versions, (8, 1, 1))[0][1], next(self.keys)
                row = (key, pk, member, "calibration", 0, "noted", None, when, key, "")
                self.rows[Assignment].append(row)
                self.rows[Judgment].append((key, key, answer, "", 9, 1, when))
        with _writing():
            self._write()
        _finish()

    def _answer(
        self, item: int, position: int, opening: str, votes: tuple[int, ...], when: object
    ) -> str | None:
        """Returns the item's state, unless it is settled."""
        first, second, skipper = self.draw.sample(self.others, 3)
        if position % 3 == 0 or votes == _BEGUN:
            first = self.ahead
        people = [first, second, self.draw.choice(self.arbiters)][: len(votes)]
        for seat, (member, vote) in enumerate(zip(people, votes, strict=True), 1):
            key, answer = next(self.keys), self.versions(opening)[vote][1]
            row = (key, item, member, "vote", 1, "counted", seat, when, key, "")
            self.rows[Assignment].append(row)
            self.rows[Judgment].append((key, key, answer, "", self.draw.uniform(3, 20), 1, when))
        if position % 199 == 0:
            skip = (next(self.keys), item, skipper, "vote", 1, "skipped", None, when, None, "难")
            self.rows[Assignment].append(skip)
            people.append(skipper)
        if outcome := self.outcome(opening, votes):
            self.rows[Resolution].append((item, 1, *outcome, "", when))
            return None
        if len(votes) < 3:
            ticket = (item, self.project.pk, len(votes) + 1, encode_excluded(people), position)
            self.rows[Ticket].append(ticket)
        return ("open", "open", "third", "disputed")[len(votes)]

    def _versions(self, opening: str) -> list[tuple[Answer, str]]:
        """The right answer, and two others."""
        kind, right = self.project.scheme, self.texts.answers[opening]
        wrong = Answer("none") if right.marks else Answer("void", reason="off_topic")
        answers = (right, wrong, Answer("void", reason=self.project.reasons[0]))
        return [(kind.load(row := kind.dump(each)), as_json(row)) for each in answers]

    def _outcome(self, opening: str, votes: tuple[int, ...]) -> tuple[str, str] | None:
        kind, versions = self.project.scheme, self.versions(opening)
        gold = settle(kind, [versions[vote][0] for vote in votes])
        return (as_json(kind.dump(gold.answer)), gold.basis) if gold else None

    def _write(self) -> None:
        for model, rows in self.rows.items():
            insert_rows(model, _COLUMNS[model].split(), rows)
            rows.clear()


@contextmanager
def _writing() -> Iterator[None]:
    # An assignment and its judgment name each other, which makes SQLite's checks scan.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def _moment(when: datetime) -> object:
    return connection.ops.adapt_datetimefield_value(when)


def _finish() -> None:
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Assignment, Judgment]):
            cursor.execute(statement)
    refresh_statistics(Assignment, Item, Judgment, Resolution, Ticket)
