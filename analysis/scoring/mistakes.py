"""What a run got wrong, answer by answer."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from analysis.scoring.claims import ID, OPINION_LABELS, SCORE, SUBJECT, TARGET, VERDICT, Claim
from analysis.scoring.gold import Gold
from analysis.scoring.measures import Key
from analysis.scoring.partial_credit import partial_matches, span_similarity
from analysis.scoring.runs import ParsedRun
from analysis.scoring.scores import scored_claims
from analysis.scoring.tracks import TrackType
from baobian.errors import gettext_noop

MISTAKES = {
    "missed": gettext_noop("Missed"),
    "spurious": gettext_noop("Spurious"),
    "boundary": gettext_noop("Wrong boundary"),
    "polarity": gettext_noop("Wrong polarity"),
    "label": gettext_noop("Wrong label"),
}


class Mistake(NamedTuple):
    """`given` and `wanted` are a word or a triple without spans, or hold a `label`; or are None."""

    kind: str
    id: str
    text: str
    domain: str
    topic: str
    given: dict[str, Any] | None
    wanted: dict[str, Any] | None


def list_mistakes(
    run: ParsedRun, gold: Gold, *, keep_implicit: bool = False, keep_neutral: bool = False
) -> Iterator[Mistake]:
    """Kind by kind, the run's best answers first. An answer that nobody judged is not listed."""
    track = gold.track
    sides = scored_claims(run, gold, keep_implicit, keep_neutral)
    relevant = [claim for claim in sides[1] if claim[SCORE]] if track.has_topics else sides[1]
    given, wanted = (dict.fromkeys(_answers(track, claims)) for claims in (sides[0], relevant))
    if gold.is_pooled:
        given = {key: None for key in given if key[:2] in gold.texts}
    for key in given.keys() & wanted.keys():
        del given[key], wanted[key]
    for kind, similarity in _confusions(track):
        for one, other, _ in list(partial_matches(given, wanted, similarity)):
            del given[one], wanted[other]
            # A TREC run gives no polarity, so it gives no wrong one.
            if one[VERDICT] is not None and other[VERDICT] is not None:
                yield _mistake(gold, kind, one, other)
    yield from (_mistake(gold, "spurious", key, None) for key in given)
    yield from (_mistake(gold, "missed", None, key) for key in wanted)


def _answers(track: TrackType, claims: Sequence[Claim]) -> Iterator[Key]:
    for claim in claims:
        if track.name != "sentence" or claim[VERDICT] in OPINION_LABELS:
            yield tuple(claim[:4])


def _confusions(track: TrackType) -> list[tuple[str, Callable[[Key, Key], float]]]:
    def same_strings(one: Key, other: Key) -> float:
        return (one[SUBJECT], one[TARGET]) == (other[SUBJECT], other[TARGET])

    def overlapping(one: Key, other: Key) -> float:
        """Words are paired across a whole document, so a shared character is not enough."""
        given, wanted = one[SUBJECT], other[SUBJECT]
        is_within = track.row_kind.has_targets or given in wanted or wanted in given
        return is_within and span_similarity(one, other)

    found = [("label" if track.name == "emotion" else "polarity", same_strings)]
    return [*found, ("boundary", overlapping)] if track.has_marks else [*found]


def _mistake(gold: Gold, kind: str, given: Key | None, wanted: Key | None) -> Mistake:
    key, track = wanted or given or (), gold.track
    text = gold.texts.get(key[:2] if gold.is_pooled else key[ID], "")
    topic = key[SUBJECT] if track.has_topics else ""
    domain = gold.domains.get(topic or key[ID], "")
    return Mistake(kind, key[ID], text, domain, topic, _shown(track, given), _shown(track, wanted))


def _shown(track: TrackType, key: Key | None) -> dict[str, Any] | None:
    if key is None:
        return None
    _, subject, verdict, target = key
    if not track.has_marks:
        return {"label": verdict}
    shown = {track.row_kind.span_field: subject, "polarity": verdict}
    return {"target": target, **shown} if track.row_kind.has_targets else shown
