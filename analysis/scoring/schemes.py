"""The track for a kind with a scheme: today's criteria where they apply, and one for each part."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from analysis.scoring.claims import ID, VALUES, Claim, Reader, read_label
from analysis.scoring.measures import CONTINUOUS, ITEMS, MARKS, Criterion, Key, Tally
from analysis.scoring.tallies import (
    MarkKeys,
    count_dimabsa,
    count_near_tuples,
    count_numbers,
    count_options,
)
from analysis.scoring.tracks import TRACKS, TrackType, label_criteria
from analysis.scoring.values import SchemeReader
from annotation.kinds import KINDS, Kind
from annotation.kinds.fields import CHOICE, CHOICES, GRID, NUMBER, Field, Option, SpanField
from baobian.errors import InputError, gettext_noop

# A criterion, and the statistic that stands for it.
Main = tuple[Criterion, str]

_STATISTICS = {
    CHOICE: ("accuracy", "macro_f1"),
    CHOICES: ("precision", "recall", "micro_f1", "macro_f1"),
    GRID: ("accuracy", "micro_f1", "macro_f1"),
    NUMBER: ("rmse", "pearson"),
}
_MAIN = {CHOICE: "macro_f1", CHOICES: "micro_f1", GRID: "macro_f1", NUMBER: "rmse"}
_TITLES = {
    "holder": gettext_noop("Holder"),
    "entity": gettext_noop("Entity"),
    "category": gettext_noop("Category"),
    "valence": gettext_noop("Valence"),
    "arousal": gettext_noop("Arousal"),
    "aspects": gettext_noop("Aspects"),
    "label2": gettext_noop("Second emotion"),
    "favor": gettext_noop("Favour"),
    "against": gettext_noop("Against"),
    "neither": gettext_noop("Neither"),
}
_SIDES = ("favor", "favour", "against", "支持", "反对")
# A field or label of such a name would share a measure's name with another criterion.
_TAKEN = ("tuple", "continuous", "spans", "triplet", "quadruplet", "stance", "combined", "macro")


def track_type(
    name: str, kind: Kind, without: Iterable[str] = (), *, is_open: bool = False
) -> TrackType:
    """A subtask is scored `without` some of `optional_parts`.

    If the scheme `is_open`, a value outside its options or range is wrong, and not refused.
    """
    return _track_type(name, kind, frozenset(without), is_open)


def tracks_for(kind: Kind | str) -> list[TrackType]:
    """The tracks that a project of this kind feeds. The default, of the same name, is first."""
    kind = KINDS[kind] if isinstance(kind, str) else kind
    names = [track.name for track in TRACKS.values() if kind.name in track.kinds]
    fed = [name for name in names if name == kind.name or kind.has_labels or _shown(kind.fields)]
    return [track_type(name, kind) for name in sorted(fed, key=lambda name: name != kind.name)]


def optional_parts(name: str, kind: Kind) -> list[Field | SpanField]:
    """The fields and further spans that the track scores, unless it is told to leave them out."""
    marked: list[Field | SpanField] = (
        [*kind.further_spans, *_of_marks(kind)] if TRACKS[name].has_marks else []
    )
    return [part for part in marked + list(kind.fields) if not part.hidden]


@lru_cache(maxsize=64)
def _track_type(name: str, kind: Kind, without: frozenset[str], is_open: bool) -> TrackType:
    plain = TRACKS[name]
    if replace(kind, context=(), preset="") == kind.base:
        return plain
    kind = _scored_part(plain, kind, without)
    # In retrieval, labels are grades. Labels that follow from marks say nothing new.
    has_usual_labels = plain.has_topics or (
        bool(kind.fixed_labels)
        if plain.has_marks
        else kind.has_labels and set(kind.labels) <= set(plain.row_kind.labels)
    )
    scores_labels = kind.has_labels and not has_usual_labels
    if has_usual_labels and not (plain.has_marks or plain.has_topics or kind.marks_field):
        kind = replace(plain.row_kind, fields=kind.fields)
    builder = _Builder(plain, keeps_usual=has_usual_labels or plain.has_marks)
    if plain.has_marks and (kind.spans or kind.mark_fields):
        builder.add_marks(kind)
    if scores_labels:
        builder.add_labels(kind)
    builder.mains += [builder.add_field(field, ITEMS) for field in kind.fields]
    if not builder.mains:
        raise InputError(gettext_noop("Nothing is left to score on this track."))
    takes_any = plain.has_marks and _is_dimabsa(kind)
    scheme = SchemeReader(kind, plain.has_marks, scores_labels, is_open, takes_any)
    reader: Reader = plain.reader
    if plain.has_marks:
        reader = scheme.read_marks
    elif not plain.has_topics:
        reader = partial(read_label, marks_of=scheme.read_marks) if has_usual_labels else _no_claims
    return replace(builder.finish(), row_kind=kind, reader=reader, scheme=scheme)


def _scored_part(track: TrackType, kind: Kind, without: Collection[str]) -> Kind:
    """Hidden parts are no longer asked for, so they are not scored."""
    if not track.has_marks:
        return replace(kind, fields=_shown(kind.fields, without))
    dropped = [span for span in kind.further_spans if span.hidden or span.name in without]
    return replace(
        kind,
        fields=_shown(kind.fields, without),
        spans=tuple(span for span in kind.spans if span not in dropped),
        mark_fields=_shown(_of_marks(kind), without),
        polarity_from="" if kind.polarity_from in without else kind.polarity_from,
    )


class _Builder:
    def __init__(self, plain: TrackType, *, keeps_usual: bool) -> None:
        self.plain, usual = plain, plain.measures[plain.primary]
        self.criteria = list(plain.criteria) if keeps_usual else []
        # The main measure of the marks, of the label and of each of the item's fields.
        self.mains: list[Main] = [(usual.criterion, usual.statistic)] if keeps_usual else []
        self.others: list[Main] = []
        self.taken = {*_TAKEN, *(criterion.name for criterion in self.criteria)}

    def add_marks(self, kind: Kind) -> None:
        keys = MarkKeys(kind)
        title = gettext_noop("All spans and choices")
        whole = self._add(Criterion("tuple", title, partial(map, keys.whole), reads=MARKS))
        main = self._add_dimabsa(kind) if _is_dimabsa(kind) else None
        if keys.numbers and not main:
            tally, title = partial(count_near_tuples, keys), gettext_noop("Whole tuple")
            main = self._add_continuous("continuous", title, tally)
        self.mains = [main or (whole, "f1")]
        title = gettext_noop("Spans only")
        self._add(Criterion("spans", title, partial(map, keys.spans), reads=MARKS))
        for span in kind.further_spans:
            name, strings = self._free(span.name, "span"), partial(_strings, span.name)
            self.others.append(
                (self._add(Criterion(name, _title(span), strings, reads=MARKS)), "f1")
            )
        self.others += [self.add_field(field, MARKS) for field in kind.mark_fields]

    def add_labels(self, kind: Kind) -> None:
        labels = kind.own_labels or [Option(label) for label in kind.labels]
        whole, *each = label_criteria(((str(one.name), _title(one)) for one in labels), ITEMS)
        sides = [number for number, one in enumerate(each) if one.name.lower() in _SIDES]
        parts = tuple((one._replace(name=self._free(one.name, "label")), "f1") for one in each)
        main = self._add(whole._replace(parts=parts))
        if len(sides) == 2 and len(each) <= 4:
            self.others.append((main, "macro_f1"))
            title, two = gettext_noop("Favour and against"), tuple(parts[n] for n in sides)
            main = self._add(Criterion("stance", title, None, ("macro_f1",), parts=two))
        self.criteria += [one for one, _ in parts]
        self.mains.append((main, "macro_f1"))

    def add_field(self, field: Field, reads: str) -> Main:
        criterion = Criterion(
            self._free(field.name, "field"),
            _title(field),
            statistics=_STATISTICS[field.type],
            reads=reads,
            tally=partial(count_numbers if field.type == NUMBER else count_options, field),
            width=field.max - field.min,
        )
        return self._add(criterion), _MAIN[field.type]

    def finish(self) -> TrackType:
        """A geometric mean, so that a run which fails on one part cannot rank well."""
        mains, plain = self.mains, self.plain
        if len(mains) > 1:
            title = gettext_noop("All parts")
            combined = Criterion("combined", title, None, ("score",), parts=tuple(mains))
            mains = [(self._add(combined), "score"), *mains]
        if tuple(self.criteria) == plain.criteria:
            return plain
        chosen = [*mains, *self.others]
        names = tuple(criterion.measure(statistic) for criterion, statistic in chosen)
        shown = [each for c, _ in chosen for each in c.statistics if c not in plain.criteria]
        is_usual = any(criterion in plain.criteria for criterion, _ in chosen)
        return replace(
            plain,
            criteria=tuple(self.criteria),
            primary=names[0],
            key_measures=names,
            headlines=tuple(dict.fromkeys([*shown, *(plain.headlines if is_usual else ())])),
            task=plain.task if self.criteria[0] in plain.criteria else "",
        )

    def _add_dimabsa(self, kind: Kind) -> Main | None:
        """The main measure, if one of the two covers the whole mark."""
        fields = {field.name: field for field in kind.mark_fields}
        keys = MarkKeys(replace(kind, mark_fields=(fields.pop("valence"), fields.pop("arousal"))))
        title = gettext_noop("DimABSA triplet")
        main = self._add_continuous("triplet", title, partial(count_dimabsa, keys, ()))
        if "category" in fields and fields["category"].type == CHOICE:
            self.others.append(main)
            tally = partial(count_dimabsa, keys, [fields.pop("category").name])
            main = self._add_continuous("quadruplet", gettext_noop("DimABSA quadruplet"), tally)
        return None if fields or kind.further_spans or not kind.polarity_from else main

    def _add_continuous(self, name: str, title: str, tally: Tally) -> Main:
        criterion = Criterion(name, title, None, CONTINUOUS, reads=MARKS, tally=tally)
        return self._add(criterion), "cf1"

    def _add(self, criterion: Criterion) -> Criterion:
        self.criteria.append(criterion)
        return criterion

    def _free(self, name: str, prefix: str) -> str:
        """`NAME_macro` and `NAME` would both have a `NAME_macro_f1`."""
        stems = {taken.removesuffix("_macro").removesuffix("_micro") for taken in self.taken}
        while name.removesuffix("_macro").removesuffix("_micro") in stems:
            name = f"{prefix}_{name}"
        self.taken.add(name)
        return name


def _is_dimabsa(kind: Kind) -> bool:
    scales = {field.name for field in kind.mark_fields if (field.min, field.max) == (1, 9)}
    return kind.has_targets and scales >= {"valence", "arousal"}


def _of_marks(kind: Kind) -> Iterator[Field]:
    """`order` only numbers a sentence's marks, so a run need not match it."""
    return (f for f in kind.mark_fields if (f.name, f.type) != ("order", NUMBER))


def _shown(fields: Iterable[Field], without: Collection[str] = ()) -> tuple[Field, ...]:
    return tuple(field for field in fields if not (field.hidden or field.name in without))


def _title(part: Field | SpanField | Option) -> str:
    return part.title or _TITLES.get(str(part.name), str(part.name))


def _strings(name: str, claims: Sequence[Claim]) -> Iterator[Key]:
    return ((claim[ID], claim[VALUES][name]) for claim in claims if name in claim[VALUES])


def _no_claims(*_: object) -> list[Claim]:
    return []
