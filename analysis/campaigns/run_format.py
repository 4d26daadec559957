"""What a row of a run holds, in words, from the track's scheme."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from analysis.models.tracks import Track
from annotation.kinds import Kind
from annotation.kinds.answers import VOID
from annotation.kinds.fields import CHOICE, CHOICES, NUMBER, Field, Option


def keys_of_a_run(track: Track) -> list[tuple[str, str]]:
    """Each key with what it takes. A track with no scheme has the usual formats."""
    if not track.scheme_json:
        return []
    kind, task = track.scored_scheme, track.task
    keys = [("id", _("The id of a test text"))]
    if task.has_topics:
        keys.append(("topic", _("The id of a topic")))
    if kind.has_labels and not (task.has_marks and kind.fixed_labels):
        labels = ", ".join(label for label in kind.labels if label != VOID)
        keys.append(("label", _("One of: %(options)s") % {"options": labels}))
    keys += [(field.name, _value_of(field)) for field in kind.fields]
    if task.has_marks and kind.marks_field:
        keys.append((kind.marks_field, _("A list of marks, each with the keys below")))
        keys += [(f"{kind.marks_field}[].{key}", text) for key, text in _mark_keys(kind)]
    return keys


def _mark_keys(kind: Kind) -> Iterator[tuple[str, str]]:
    for span in kind.mark_spans:
        if span.name == kind.span_field and kind.needs_phrase:
            yield span.name, _("A string in the text")
        elif not span.hidden:
            yield (
                span.name,
                _("A string, or null") if span.outside else _("A string in the text, or null"),
            )
    if not kind.polarity_from:
        yield "polarity", _("1, -1, or 0 for neutral")
    yield from ((field.name, _value_of(field)) for field in kind.mark_fields)


def _value_of(field: Field) -> str:
    if field.type == NUMBER:
        text = _("A number from %(min)s to %(max)s")
    elif field.type == CHOICE:
        text = _("One of: %(options)s")
    elif field.type == CHOICES:
        text = _("A list of any of: %(options)s")
    else:
        text = _("An object that gives one of %(options)s to each mentioned row among: %(rows)s")
    names = {"options": _listed(field.options), "rows": _listed(field.rows)}
    text %= {"min": field.min, "max": field.max, **names}
    # A missing number earns nothing, whereas having no choice may be right.
    is_needed = field.required or field.type == NUMBER
    return text if is_needed else _("%(value)s (or null)") % {"value": text}


def _listed(options: Iterable[Option]) -> str:
    return ", ".join(str(option.name) for option in options if not option.hidden)
