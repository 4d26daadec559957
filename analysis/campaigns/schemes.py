"""A track's scheme: where it comes from, which gold and training data suit it, and its rows."""

from collections.abc import Collection, Iterable, Iterator

from django.db.models import Q

from analysis.campaigns import texts
from analysis.models.tracks import Track
from analysis.scoring import optional_parts, track_type
from annotation.kinds import Kind, Row
from annotation.kinds.fields import Field, Option, SpanField
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import scheme_of, with_scheme
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import Job

_OF_THE_ITEM = ("labels", "fields", "context")


def is_fixed(track: Track) -> bool:
    """Runs are checked against the scheme, and a published gold download follows it."""
    runs = track.submissions.filter(Q(is_accepted=True) | Q(job__state__in=Job.ACTIVE))
    return bool(track.published_scoring) or runs.exists()


def require_unfixed(track: Track) -> None:
    if is_fixed(track):
        raise ConflictError(
            gettext_noop(
                "The track has runs or published results, so its texts and what it scores cannot "
                "be changed. Add another track."
            )
        )


def scheme_from(track: Track, source: Kind) -> Row:
    """A sentence track takes only what a triple scheme says of the whole item."""
    scheme = scheme_of(source)
    if source.name == track.kind:
        return scheme
    return {key: scheme[key] for key in _OF_THE_ITEM if key in scheme}


def can_feed(track: Track, source: Kind) -> bool:
    is_labelled = source.name == track.kind or source.has_labels or bool(source.fields)
    return source.name in track.task.kinds and is_labelled


def is_served_by(track: Track, source: Kind) -> bool:
    return can_feed(track, source) and scheme_from(track, source) == track.scheme_json


def require_context(track: Track) -> None:
    for name in track.scheme.context:
        has_column = texts.documents_in(track).filter(columns__has_key=name)
        if name not in ("domain", "medium") and not has_column.exists():
            message = gettext_noop(
                "The test texts have no column “%(name)s”, which the scheme needs."
            )
            raise InputError(message, name=name)


def allows_neutral(track: Track) -> bool:
    """Whether marks under its scheme may be neutral. COAE2011's may not."""
    if not (track.scheme_json and track.task.has_marks):
        return False
    if track.project:
        return track.project.allow_neutral
    if track.training and track.training.summary.get("allow_neutral"):
        return True
    preset = PRESETS.get(track.scheme.preset)
    return track.scheme.takes_neutral(bool(preset and preset.allow_neutral))


def follow_sources(track: Track, before: Track, without: Collection[str] | None) -> None:
    """The gold decides the scheme. Until there is a project, the training data does."""
    gold, training = track.release or track.project, track.training
    has_new_gold = (track.project_id, track.release_id) != (before.project_id, before.release_id)
    if gold and has_new_gold:
        adopt(track, gold.scheme)
    elif training and training != before.training and not gold:
        source = before.training.scheme if before.training else before.scheme.base
        if is_served_by(track, source):
            adopt(track, training.scheme)
    if without is not None:
        _leave_out(track, without)
    if gold and has_new_gold:
        require_fit(track, gold.scheme, gold, is_gold=True)
    if training and (training, track.scored_scheme) != (before.training, before.scored_scheme):
        require_fit(track, training.scheme, training, is_gold=False)


def adopt(track: Track, source: Kind) -> None:
    """The caller has locked the campaign, and saves the track."""
    if can_feed(track, source) and not is_fixed(track):
        scheme = scheme_from(track, source)
        parts = optional_parts(track.kind, with_scheme(track.kind, scheme))
        track.scheme_json = scheme
        track.without = [part.name for part in parts if part.name in track.without]


def _leave_out(track: Track, names: Collection[str]) -> None:
    if set(names) == set(track.without):
        return
    require_unfixed(track)
    parts = [part.name for part in optional_parts(track.kind, track.scheme)]
    if unknown := sorted(set(names) - set(parts)):
        message = gettext_noop("The track cannot leave out “%(name)s”. It has: %(names)s.")
        raise InputError(message, name=unknown[0], names=", ".join(parts) or "–")
    track.without = [name for name in parts if name in names]
    # This refuses a track with nothing left to score.
    track_type(track.kind, track.scheme, track.without)


def require_fit(track: Track, source: Kind, name: object, *, is_gold: bool) -> None:
    if part := misfit(track, source, is_gold=is_gold):
        message = gettext_noop("“%(source)s” and the track's scheme differ in “%(part)s”.")
        raise InputError(message, source=str(name), part=part)


def misfit(track: Track, source: Kind, *, is_gold: bool) -> str:
    """The first part that the track scores and the source holds in another way, if any."""
    own, theirs = track.scored_scheme, _parts(track, source)
    if set(own.context) != set(source.context):
        return "context"
    is_wider = own.own_labels and set(own.labels) <= set(source.labels)
    if own.has_labels != source.has_labels or not (is_wider or {*source.labels} <= {*own.labels}):
        return "labels"
    if track.task.has_marks and own.needs_phrase and not source.needs_phrase:
        return own.span_field
    for key, part in _parts(track, own).items():
        if key in theirs:
            if not _is_alike(part, theirs[key]):
                return part.name
        elif is_gold or (isinstance(part, Field) and part.required):
            return part.name
    return ""


def missing_from_track(track: Track, source: Kind) -> list[str]:
    """What the gold's scheme gained after the track's was fixed."""
    own = _parts(track, track.scheme)
    found = [label for label in source.labels if label not in track.scheme.labels]
    for key, part in _parts(track, source).items():
        if (known := own.get(key)) is None:
            found.append(part.name)
        elif isinstance(part, Field) and isinstance(known, Field):
            names = _names(known.options + known.rows)
            found += [str(each.name) for each in part.options + part.rows if each.name not in names]
    return found


def narrowed(track: Track, source: Kind, rows: Iterable[Row]) -> Iterator[Row]:
    """A release's rows, without the parts of its scheme that the track does not score."""
    kept = _parts(track, track.scored_scheme)
    dropped = [key for key in _parts(track, source) if key not in kept]
    of_items = {name for is_marked, name in dropped if not is_marked}
    of_marks = {key for is_marked, name in dropped if is_marked for key in (name, f"{name}_span")}
    marks = source.marks_field or ""
    if not track.task.has_marks and source != source.base:
        of_items.add(marks)
    for row in rows:
        for key in of_items:
            row.pop(key, None)
        if of_marks:
            rest = [{k: v for k, v in mark.items() if k not in of_marks} for mark in row[marks]]
            # Two quadruples that differ only in their category are one triple.
            row[marks] = list({repr(mark): mark for mark in rest}.values())
        yield row


def _parts(track: Track, kind: Kind) -> dict[tuple[bool, str], Field | SpanField]:
    """By whether it belongs to a mark, and its name."""
    marked: list[Field | SpanField] = (
        [*kind.mark_spans, *kind.mark_fields] if track.task.has_marks else []
    )
    parts: dict[tuple[bool, str], Field | SpanField] = {(True, p.name): p for p in marked}
    return parts | {(False, field.name): field for field in kind.fields}


def _is_alike(own: Field | SpanField, other: Field | SpanField) -> bool:
    """Options and rows may have been added to either."""
    if isinstance(own, SpanField):
        return isinstance(other, SpanField) and own.outside >= other.outside
    if not isinstance(other, Field):
        return False
    pairs = (_names(own.options), _names(other.options)), (_names(own.rows), _names(other.rows))
    is_same_type = (own.type, own.min, own.max) == (other.type, other.min, other.max)
    return is_same_type and all(one <= two or two <= one for one, two in pairs)


def _names(options: Iterable[Option]) -> set[str | int]:
    return {option.name for option in options}
