"""Find items by filter, in the project's order.

Reading items in order fills a page quickly if matches are common, and slowly if they are rare. So
the search first scans the nearby items, and then starts from the most selective filter.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, Expression, F, Max, Min, OuterRef, Q, QuerySet, Subquery

from annotation.items.blindness import HiddenItems
from annotation.items.filters import Filters
from annotation.items.value_filters import gold_meets
from annotation.kinds import RETRIEVAL
from annotation.models import Assignment, Item, Occurrence, Project, Resolution
from annotation.models.items import LabelOf
from annotation.queue.seats import stuck_items
from baobian.models import User
from baobian.paging import Page
from corpus.models import Document, Sentence

NEARBY, LEADS, FEW = 10_000, 1000, 20_000


class _Direction(NamedTuple):
    """Forwards or backwards."""

    step: int

    @property
    def back(self) -> "_Direction":
        return _Direction(-self.step)

    def from_(self, field: str, value: int) -> Q:
        return Q(**{f"{field}__{'gte' if self.step > 0 else 'lte'}": value})

    def sort(self, rows: QuerySet, field: str) -> QuerySet:
        return rows.order_by(field if self.step > 0 else f"-{field}")

    def first(self, rows: QuerySet, field: str, count: int, key: str = "pk") -> list[int]:
        return list(self.sort(rows, field).values_list(key, flat=True)[:count])


class _Candidates(NamedTuple):
    items: Q
    are_all: bool


class ItemSearch:
    """The caller has checked that the actor organizes the project."""

    def __init__(self, actor: User, project: Project, filters: Filters) -> None:
        self.project, self.filters, self.blindfold = project, filters, HiddenItems(actor, project)
        self.size: int = project.items.aggregate(last=Max("position"))["last"] or 0
        self._others = list(self._each_condition())

    def page(self, limit: int, *, after: int = 0, before: int | None = None) -> Page[Item]:
        found = self._ids(after, before, limit + 1)
        if before and len(found) <= limit:
            return self.page(limit)
        chosen = Item.objects.filter(pk__in=found[:limit]).select_related("gold", "topic")
        items = list(chosen.order_by("position"))
        if not items:
            return Page([], after + 1 if after else None, None)
        earlier = items[0].position if after or before else None
        return Page(items, earlier, items[-1].position if len(found) > limit else None)

    def everything(self) -> QuerySet[Item]:
        return self.project.items.filter(*self._conditions)

    @cached_property
    def _conditions(self) -> list[Q]:
        """The conditions for many items.

        Ids have no index, because it would slow every import, so they are looked up once.
        """
        if not (q := self.filters.q):
            return self._others
        documents = Document.objects.filter(corpus=self.project.corpus_id, key=q)
        named = Q(key=q)
        for field, rows in (("document", documents), ("pk", Sentence.objects.filter(key=q))):
            if ids := list(rows.values_list("pk", flat=True)):
                sentences = Sentence.objects.filter(**{f"{field}__in": ids}).values("pk")
                occurrences = self.project.occurrences.filter(sentence__in=sentences)
                # With a subquery, PostgreSQL reads the texts several times more slowly.
                few = list((items := occurrences.values_list("item", flat=True))[: LEADS + 1])
                named |= Q(pk__in=few if len(few) <= LEADS else items)
        return [_containing(q) | named, *self._others]

    def _near_conditions(self) -> list[Q]:
        """The same conditions, for a few items."""
        if not (q := self.filters.q):
            return self._others
        named = Q(sentence__key=q) | Q(sentence__document__key=q)
        # With EXISTS, PostgreSQL would read every occurrence before it looked at one item.
        first = Occurrence.objects.filter(named, item=OuterRef("pk")).values("item")[:1]
        return [_containing(q) | Q(key=q) | Q(pk=Subquery(first)), *self._others]

    def _ids(self, after: int, before: int | None, count: int) -> list[int]:
        direction = _Direction(-1 if before else 1)
        start = before - 1 if before else after + 1
        edge = start + direction.step * NEARBY
        window = self.project.items.filter(
            direction.from_("position", start),
            direction.back.from_("position", edge - direction.step),
        )
        # Without bounds on the ids, a merge join on PostgreSQL would read all other items too.
        # Adding 0 stops either database from scanning the primary key to find the bounds.
        bounds = window.aggregate(first=Min(F("pk") + 0), last=Max(F("pk") + 0))
        ids = (bounds["first"] or 0, bounds["last"] or 0)
        nearby = window.filter(*self._near_conditions(), pk__range=ids)
        found = direction.first(nearby, "position", count)
        if len(found) == count or not 1 <= edge <= self.size:
            return found
        count, beyond = count - len(found), direction.from_("position", edge)
        picked = self.project.picked
        if edge > picked and (candidates := self._candidates(direction, edge)):
            # Adding 0 hides the project's index, which SQLite would otherwise read to its end.
            items = Item.objects.alias(owner=F("project_id") + 0).filter(owner=self.project.pk)
            narrowed = items.filter(
                candidates.items, beyond, *self._conditions, position__gt=picked
            )
            further = direction.first(narrowed, "position", count)
            if len(further) == count or (candidates.are_all and not picked):
                return found + further
            if candidates.are_all:
                found, count = found + further, count - len(further)
                beyond &= Q(position__lte=picked)
        return found + direction.first(self.everything().filter(beyond), "position", count)

    def _candidates(self, direction: _Direction, edge: int) -> _Candidates | None:
        """The next items that pass the most selective filter, read from that filter's own table.

        Items are created in order, so their ids increase with their positions. Their documents'
        positions do too, unless items are paired with topics or words, or were picked to come
        first.
        """
        filters, items = self.filters, self.project.items
        here = direction.sort(items.filter(direction.from_("position", edge)), "position")
        pk, document = here.values_list("pk", "sentence__document__position")[0]
        if filters.check or filters.stuck:
            few = items.filter(is_check=True) if filters.check else stuck_items(self.project)
            return _Candidates(Q(pk__in=few.values("pk")), are_all=True)
        if filters.flagged or filters.state not in ("", Item.State.SETTLED):
            return None
        last = direction.back.first(items.all(), "position", 1)[0]
        onward = direction.from_("item", pk) & direction.back.from_("item", last)
        # With one filter every candidate matches, so the first few are enough.
        for rows in self._indexed_rows() if sum(map(bool, vars(filters).values())) > 1 else ():
            if not rows.filter(onward)[FEW:].exists():
                return _Candidates(Q(pk__in=rows.filter(onward).values("item")), are_all=True)
        if filters.person or filters.skipped:
            rows = self._assignments()
        elif filters.domain and not self.project.holds_pairs:
            rows = self._documents().filter(direction.from_("position", document))
            ids = direction.first(rows, "position", LEADS)
            sentences = Sentence.objects.filter(document__in=ids).values("pk")
            return _Candidates(Q(sentence__in=sentences), len(ids) < LEADS)
        elif filters.label or filters.basis:
            rows = _golds(filters.label, filters.basis)
        elif filters.model_vote:
            rows = Resolution.objects.filter(model__in=self.project.members.values("pk"))
        else:
            return None
        ids = direction.first(rows.filter(onward), "item_id", LEADS, "item")
        return _Candidates(Q(pk__in=ids), len(ids) < LEADS)

    def _indexed_rows(self) -> Iterator[QuerySet]:
        """For each filter that has its own index, the rows that refer to the matching items."""
        if self.filters.person or self.filters.skipped:
            yield self._assignments()
        if self.filters.label:
            yield _golds(self.filters.label, "")
        if self.filters.basis:
            yield _golds("", self.filters.basis)

    def _each_condition(self) -> Iterator[Q]:
        """For all filters but `q`. Each is quick to test on one item."""
        filters = self.filters
        if filters.state:
            yield Q(state=filters.state)
        if on_gold := list(self._gold_conditions()):
            yield from on_gold
            yield ~Q(pk__in=self.blindfold.upcoming)
        if filters.person or filters.skipped:
            # Adding 0 keeps SQLite from reading all of a person's work for each item.
            yield Q(Exists(self._assignments(F("member_id") + 0).filter(item=OuterRef("pk"))))
        if filters.domain:
            yield self._in_domain()
        if filters.flagged:
            yield Q(flagged_at__isnull=False)
        if filters.check:
            yield Q(is_check=True)
        if filters.stuck:
            yield Q(pk__in=stuck_items(self.project).values("pk"))

    def _gold_conditions(self) -> Iterator[Q]:
        filters = self.filters
        if filters.label or filters.basis:
            yield Q(Exists(_golds(filters.label, filters.basis).filter(pk=OuterRef("gold"))))
        if filters.model_vote:
            yield Q(gold__model__isnull=False)
        if filters.field or filters.mark:
            yield Q(gold__answer__isnull=False)  # So that the join is an inner one.
        if filters.field:
            yield gold_meets(filters.field)
        if filters.mark:
            yield gold_meets(filters.mark, self.project.scheme.marks_field or "")

    def _documents(self) -> QuerySet[Document]:
        return Document.objects.filter(corpus=self.project.corpus_id, domain=self.filters.domain)

    def _assignments(self, member: Expression | None = None) -> QuerySet[Assignment]:
        """With both filters, it is the person's skips."""
        person = self.filters.person
        members = [person.pk] if person else self.project.members.values("pk")
        theirs = Assignment.objects.alias(who=member or F("member_id")).filter(who__in=members)
        if self.filters.skipped:
            return theirs.filter(state=Assignment.State.SKIPPED)
        return theirs.exclude(judgment=None)

    def _in_domain(self) -> Q:
        """A topic's domain takes precedence over the domains of its documents."""
        domain = self.filters.domain
        sentences = Sentence.objects.filter(pk=OuterRef("sentence"), document__domain=domain)
        if self.project.kind != RETRIEVAL.name:
            return Q(Exists(sentences))
        return Q(topic__domain=domain) | Q(Exists(sentences), topic__domain="")


def _golds(label: str, basis: str) -> QuerySet[Resolution]:
    golds = Resolution.objects.filter(Q(basis=basis) if basis else Q())
    return golds.alias(label=LabelOf("answer")).filter(label=label) if label else golds


def _containing(words: str) -> Q:
    """Ignore case only where a word has case: in PostgreSQL that costs more than the search."""
    condition = Q()
    for word in words.split():
        has_case = word.lower() != word.upper()
        condition &= Q(text__icontains=word) if has_case else Q(text__contains=word)
    return condition
