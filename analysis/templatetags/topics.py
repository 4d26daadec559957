"""Prepare a topic model's results for display, in the user's language."""

from collections.abc import Mapping
from math import sqrt
from typing import Any

from django import template
from django.utils.translation import gettext

from annotation.kinds import KINDS
from annotation.titles import LABEL_NAMES, LABEL_NAMES_IN

register = template.Library()

_SIZES = 5
_SIGNS = {"positive": "+", "negative": "−"}


@register.simple_tag
def topic_view(summary: Mapping[str, Any]) -> dict[str, Any]:
    kind = summary["kind"]
    labels = KINDS[kind].labels
    names = {label: LABEL_NAMES_IN.get((kind, label), LABEL_NAMES[label]) for label in labels}
    # The cards use the charts' colours, which follow an emotion's position among the labels.
    tones = {
        label: label if kind == "sentence" or label == "none" else place
        for place, label in enumerate(labels)
    }

    def row(title: str, counts: Mapping[str, int]) -> tuple[str, list[int]]:
        return title, [counts.get(label, 0) for label in labels]

    rows = [row(gettext("All texts"), summary["labels"])]
    if summary["domain_count"] > 1:
        rows += [
            row(each["domain"] or gettext("No domain"), each["labels"])
            for each in summary["domains"]
        ]
    topics = [
        {
            **topic,
            "name": names[topic["label"]],
            "tone": tones[topic["label"]],
            "share": topic["texts"] / summary["texts"],
            "words": [_word(word, topic["words"][0], names, tones) for word in topic["words"]],
        }
        for topic in sorted(summary["topics"], key=lambda topic: -topic["texts"])
    ]
    return {"rows": rows, "series": [(names[label], label) for label in labels], "topics": topics}


def _word(
    word: Mapping[str, Any], first: Mapping[str, Any], names: Mapping, tones: Mapping
) -> dict[str, Any]:
    label, share = word["label"], word["probability"] / (first["probability"] or 1)
    return {
        **word,
        "size": max(1, round(_SIZES * sqrt(share))),
        "name": names.get(label),
        "tone": tones.get(label),
        "sign": _SIGNS.get(label) or names.get(label),
    }
