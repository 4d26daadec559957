"""Count the actions that an answer takes in the editor. A drag, click or key is one action."""

from collections.abc import Sequence

from annotation.kinds import Kind
from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE, VOID, Answer, Mark

_VOIDING = 2  # V, then the reason.
_TWO_FLIPS = {(POSITIVE, NEUTRAL), (NEUTRAL, NEGATIVE)}


def actions_to_reach(kind: Kind, gold: Answer, suggestion: Answer | None = None) -> int:
    """The cheaper of correcting the suggestion and clearing it. Reading it is free."""
    if suggestion is not None and suggestion.key == gold.key:
        return 1
    if gold.label == VOID:
        return _VOIDING
    if not gold.marks and (not kind.marks_field or gold.label == kind.implied_label(())):
        return 1  # One key submits, whatever was suggested.
    finishing = 1 + (gold.label != kind.implied_label(gold.marks))
    afresh = _adding(gold.marks, kept=())
    if suggestion is None or not suggestion.marks:
        return afresh + finishing
    return min(1 + afresh, _correcting(gold.marks, suggestion.marks)) + finishing


def default_threshold(kind: Kind) -> float:
    """Marks are always worth showing, because each has already passed its own threshold, and so
    are fields, which are seldom all right at once.

    A label takes only one key anyway, so its suggestion should be more likely right than wrong.
    """
    return 0.0 if kind.marks_field or kind.fields else 0.5


def _correcting(gold: tuple[Mark, ...], suggested: tuple[Mark, ...]) -> int:
    """Each mark has a button that removes it, and one that changes it to the next polarity."""
    missing = {(mark.span, mark.target): mark for mark in gold}
    kept, clicks = [], 0
    for mark in suggested:
        if (wanted := missing.pop((mark.span, mark.target), None)) is None:
            clicks += 1
            continue
        kept.append(wanted)
        if wanted.polarity != mark.polarity:
            clicks += 2 if (mark.polarity, wanted.polarity) in _TWO_FLIPS else 1
    return clicks + _adding([mark for mark in gold if mark not in kept], kept)


def _adding(marks: Sequence[Mark], kept: Sequence[Mark]) -> int:
    """A drag or `R` for the target, a drag for the phrase, and a key. `A` reuses the phrase."""
    actions, last = 0, kept[-1] if kept else None
    for mark in marks:
        shares_phrase = last and (last.span, last.polarity) == (mark.span, mark.polarity)
        actions += 2 if shares_phrase or mark.target is None else 3
        last = mark
    return actions
