"""Display names for the stored names of kinds, labels, fields, void reasons and bases."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from annotation.kinds import Kind
from annotation.kinds.answers import Scalar, Values
from annotation.kinds.fields import CHOICES, GRID, NUMBER, Field, Option, SpanField
from annotation.kinds.presets import preset_of

KIND_NAMES = {
    "triple": _("Opinion triples"),
    "sentence": _("Opinion sentences"),
    "word": _("Opinion words"),
    "retrieval": _("Opinion retrieval"),
    "emotion": _("Emotion"),
}
PRESET_NAMES = KIND_NAMES | {
    "quadruple": _("Opinion quadruples"),
    "dimensional": _("Valence and arousal"),
    "grid": _("Aspect grid"),
    "targets": _("Opinion targets"),
    "comparison": pgettext_lazy("preset", "Comparison"),
    "stance": _("Stance"),
    "emotions": _("Several emotions"),
    "holder": _("Triples with holders"),
}
LABEL_NAMES = {
    "positive": _("Positive"),
    "negative": _("Negative"),
    "mixed": _("Mixed"),
    "none": _("No opinion"),
    "usable": _("Usable"),
    "void": _("Void"),
    "irrelevant": _("Irrelevant"),
    "happiness": _("Happiness"),
    "like": _("Liking"),
    "anger": _("Anger"),
    "sadness": _("Sadness"),
    "fear": _("Fear"),
    "disgust": _("Disgust"),
    "surprise": _("Surprise"),
    "favor": pgettext_lazy("stance", "Favour"),
    "against": pgettext_lazy("stance", "Against"),
    "neither": pgettext_lazy("stance", "Neither"),
}
# Where a label means something else in one kind.
LABEL_NAMES_IN = {("emotion", "none"): _("No emotion")}
REASON_NAMES = {
    "garbled": _("Garbled"),
    "literary": _("Literary"),
    "greeting": _("Greeting"),
    "advert": _("Advert"),
}
BASIS_NAMES = {
    "agreed": pgettext_lazy("basis", "Agreed"),
    "majority": pgettext_lazy("basis", "Majority"),
    "merged": pgettext_lazy("basis", "Merged"),
    "single": pgettext_lazy("basis", "Single answer"),
    "ruled": pgettext_lazy("basis", "Ruled"),
    "imported": pgettext_lazy("basis", "Imported"),
}
# The presets' fields and spans, which then follow the reader's language.
FIELD_NAMES = {
    "target": pgettext_lazy("field", "Target"),
    "phrase": pgettext_lazy("field", "Phrase"),
    "word": pgettext_lazy("field", "Word"),
    "holder": pgettext_lazy("field", "Holder"),
    "entity": pgettext_lazy("field", "Entity"),
    "polarity": pgettext_lazy("field", "Polarity"),
    "category": pgettext_lazy("field", "Category"),
    "valence": pgettext_lazy("field", "Valence"),
    "arousal": pgettext_lazy("field", "Arousal"),
    "order": pgettext_lazy("field", "Order"),
    "aspects": pgettext_lazy("field", "Aspects"),
    "label2": pgettext_lazy("field", "Second emotion"),
}
POLARITY_NAMES = {
    1: pgettext_lazy("mark", "Positive"),
    -1: pgettext_lazy("mark", "Negative"),
    0: pgettext_lazy("mark", "Neutral"),
}


def scheme_title(kind: Kind) -> str:
    """The name of the preset or kind, if it still describes the scheme."""
    if preset := preset_of(kind):
        return str(PRESET_NAMES[preset])
    if kind.labels != kind.base.labels or kind.fields or kind.spans or kind.mark_fields:
        return str(_("Custom scheme"))
    return str(KIND_NAMES[kind.name])


def field_title(field: Field | SpanField) -> str:
    return str(field.title or FIELD_NAMES.get(field.name, field.name))


def option_title(field: Field, option: Option) -> str:
    """For an option or a row. In a grid of 1, -1 and 0, the options are polarities."""
    if option.title:
        return option.title
    is_polar = field.type == GRID and all(each.name in POLARITY_NAMES for each in field.options)
    if is_polar and isinstance(option.name, int):
        return str(POLARITY_NAMES[option.name])
    return str(LABEL_NAMES.get(str(option.name), option.name))


class ShownValue(NamedTuple):
    # The field's title, or a grid's row's.
    title: str
    text: str
    # The option's name, for a grid's row.
    option: Scalar | None = None


def shown_values(fields: Iterable[Field], values: Values) -> Iterator[ShownValue]:
    """In the scheme's order. A grid gives one for each row that is mentioned."""
    given = dict(values)
    for field in fields:
        if not (cells := field.cells(given.get(field.name))):
            continue
        if field.type == NUMBER:
            yield ShownValue(field_title(field), f"{cells[None]:.15g}")
            continue
        chosen = set(cells if field.type == CHOICES else cells.values())
        titles: dict[Scalar, str] = {
            each.name: option_title(field, each) for each in field.options if each.name in chosen
        }
        if field.type != GRID:
            yield ShownValue(field_title(field), " / ".join(titles.values()))
            continue
        for row in field.rows:
            if (option := cells.get(row.name)) is not None:
                yield ShownValue(option_title(field, row), titles[option], option)


def source_title(source: Mapping[str, Any]) -> str:
    """Which method, model and prompt gave an answer."""
    prompt = source.get("prompt") and gettext("prompt %(version)s") % {"version": source["prompt"]}
    return " · ".join(map(str, filter(None, (source.get("method"), source.get("model"), prompt))))
