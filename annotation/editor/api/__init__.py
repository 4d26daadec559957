"""Get items, answer them, and ask the organizer about them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import Http404
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.exceptions import NotFound

from baobian.api.parameters import OpenSerializer


@contextmanager
def explain_not_found() -> Iterator[None]:
    """An open page shows this message when its project is deleted or its user is removed."""
    try:
        yield
    except Http404:
        raise NotFound(
            gettext(
                "This has been deleted, or you are not a member of its project. Ask the organizer."
            )
        ) from None


def _span() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=0),
        min_length=2,
        max_length=2,
        required=False,
        allow_null=True,
        help_text="Code points, end excluded. Without it, the string is placed nearest the "
        "mark's other spans. A lone string that occurs twice needs it.",
    )


class Word(serializers.Serializer):
    word = serializers.CharField()
    word_span = _span()
    polarity = serializers.ChoiceField(
        [1, -1, 0], help_text="0 only if the project allows neutral marks."
    )


class Triple(serializers.Serializer):
    target = serializers.CharField(
        required=False, allow_null=True, help_text="Null for an implicit target."
    )
    target_span = _span()
    phrase = serializers.CharField(
        required=False, allow_null=True, help_text="Needed, unless the scheme makes it optional."
    )
    phrase_span = _span()
    polarity = serializers.ChoiceField(
        [1, -1, 0], help_text="0 only if the project allows neutral marks."
    )


class Row(OpenSerializer):
    # Only for the schema. The project's kind checks an answer, against the item's text.
    label = serializers.CharField(required=False, help_text="If left out, the marks imply it.")  # type: ignore[assignment]
    triples = Triple(many=True, required=False)
    words = Word(many=True, required=False)
    reason = serializers.CharField(required=False, help_text="Why the item is void.")


def note_field() -> serializers.CharField:
    return serializers.CharField(max_length=2000, default="", allow_blank=True)
