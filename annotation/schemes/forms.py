"""The builder is a script that edits one field, which holds the scheme as JSON."""

from collections.abc import Iterable
from typing import Any

import orjson
from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.kinds import KINDS, Row
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import scheme_of
from annotation.titles import FIELD_NAMES
from corpus.models import Corpus


class SchemeField(forms.CharField):
    """Its value stays text until it is cleaned, so that a refused form shows what was typed."""

    def __init__(self) -> None:
        widget = forms.Textarea({"rows": 8, "spellcheck": "false"})
        super().__init__(label=_("The scheme as JSON"), required=False, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        return orjson.dumps(value).decode() if isinstance(value, dict) else value

    def clean(self, value: Any) -> Row | None:
        if not (text := super().clean(value)):
            return None
        try:
            scheme = orjson.loads(text)
        except orjson.JSONDecodeError as error:
            message = _("This is not valid JSON: %(cause)s")
            raise forms.ValidationError(message, params={"cause": error}) from None
        if not isinstance(scheme, dict):
            raise forms.ValidationError(_("A scheme is a JSON object, in { and }."))
        return scheme


class PreviewForm(forms.Form):
    kind = forms.ChoiceField(choices=[(name, name) for name in KINDS])
    scheme = SchemeField()
    allow_neutral = forms.BooleanField(required=False)
    corpus = forms.IntegerField(required=False, min_value=1, max_value=2**31)
    project = forms.IntegerField(required=False, min_value=1, max_value=2**31)


def builder_config(**more: Any) -> dict[str, Any]:
    """All that the script knows about kinds and presets."""
    presets = {
        name: {"kind": kind.name, "scheme": scheme_of(kind), "allow_neutral": allow_neutral}
        for name, kind, allow_neutral in PRESETS.values()
    }
    kinds = {
        name: {
            "labels": kind.labels,
            "hasMarks": bool(kind.marks_field),
            "hasSpans": kind.has_targets,
        }
        for name, kind in KINDS.items()
    }
    return {"presets": presets, "kinds": kinds, "titles": FIELD_NAMES} | more


def columns_by_corpus(corpus_ids: Iterable[int]) -> dict[int, list[str]]:
    return dict(Corpus.objects.filter(pk__in=corpus_ids).values_list("pk", "column_names"))
