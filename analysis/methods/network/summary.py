"""What the result page shows of an induced lexicon, as plain JSON."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from analysis.methods.network.inducers import Induced
from analysis.methods.network.layout import draw
from analysis.methods.network.mentions import Mentions
from analysis.methods.network.stream import Flags, Numbers

Json = dict[str, Any]

_DRAWN_DOMAINS, _LISTED_DOMAINS = 8, 50
_LISTED_WORDS, _NEW_WORDS, _LAYER_WORDS, _SHIFTING_WORDS = 60, 24, 14, 20
_DOMAINS_PER_WORD = 5
_CONFIDENT, _LEAST_USES = 0.65, 3


class DomainLexicon(NamedTuple):
    """A domain's lexicon, or the whole corpus's if `domain` is None."""

    domain: str | None
    mentions: Mentions
    induced: Induced


def summarize(parts: Sequence[DomainLexicon], skipped: Sequence[str], sentences: int) -> Json:
    by_domain = parts[0].domain is not None
    return {
        "sentences": sentences,
        "by_domain": by_domain,
        "domain_count": len(parts),
        "parts": [_describe(part) for part in parts[:_DRAWN_DOMAINS]],
        "domains": [_count_words(part) for part in parts[:_LISTED_DOMAINS]] if by_domain else [],
        "shifting": _shifting(parts),
        "skipped": [domain or "—" for domain in skipped[:_LISTED_DOMAINS]],
        "skipped_count": len(skipped),
    }


def _count_words(part: DomainLexicon) -> Json:
    positive, negative = (int((part.induced.polarity == side).sum()) for side in (1, -1))
    return {
        "name": part.domain or "—",
        "positive": positive,
        "negative": negative,
        "percent_positive": round(100 * positive / (positive + negative)),
    }


def _describe(part: DomainLexicon) -> Json:
    mentions, induced = part.mentions, part.induced
    polarity, links, counts = induced.polarity, induced.links, mentions.counts()
    by_use = np.argsort(-counts, kind="stable")

    def sides(chosen: Flags, most: int, sign: Numbers = polarity) -> list[Json]:
        """The most frequent of the chosen words, for each polarity."""
        found = [(side, by_use[(chosen & (sign == side))[by_use]]) for side in (1, -1)]
        return [
            {
                "polarity": side,
                "count": len(numbers),
                "more": max(len(numbers) - most, 0),
                "words": [
                    {
                        "word": mentions.words[number],
                        "uses": int(counts[number]),
                        "confidence": round(float(induced.confidence[number]), 2),
                        "is_sure": bool(induced.confidence[number] >= _CONFIDENT),
                    }
                    for number in numbers[:most]
                ],
            }
            for side, numbers in found
        ]

    layers, above = [], np.zeros(len(counts), bool)
    for layer in induced.layers:
        inside = layer.polarity != 0
        layers.append(
            {
                "noise": layer.noise,
                "alpha": layer.alpha,
                "beta": layer.beta,
                "size": int(inside.sum()),
                "sides": sides(inside & ~above, _LAYER_WORDS, layer.polarity),
            }
        )
        above = inside
    new = (
        None if induced.is_known is None else ~induced.is_known & (induced.confidence >= _CONFIDENT)
    )
    return {
        "domain": part.domain,
        "undecided": int((polarity == 0).sum()),
        "same_links": int((links.same > links.opposite).sum()),
        "opposite_links": int((links.same <= links.opposite).sum()),
        "sides": sides(polarity != 0, _LISTED_WORDS),
        "new": sides(new, _NEW_WORDS) if new is not None and new.any() else [],
        "layers": layers,
        "drawing": draw(mentions.words, polarity, links),
    }


def _shifting(parts: Sequence[DomainLexicon]) -> list[Json]:
    """Words that are clearly positive in one domain and negative in another, by frequency."""
    uses: defaultdict[str, dict[int, list[tuple[int, str]]]] = defaultdict(lambda: {1: [], -1: []})
    for domain, mentions, induced in parts:
        counts = mentions.counts()
        is_sure = (
            (induced.polarity != 0) & (induced.confidence >= _CONFIDENT) & (counts >= _LEAST_USES)
        )
        for number in np.flatnonzero(is_sure):
            side = int(induced.polarity[number])
            uses[mentions.words[number]][side].append((int(counts[number]), domain or "—"))
    rarer_side = {
        word: min(sum(count for count, _ in side) for side in sides.values())
        for word, sides in uses.items()
    }
    words = sorted((word for word in uses if rarer_side[word]), key=lambda w: -rarer_side[w])
    return [
        {
            "word": word,
            "positive": [domain for _, domain in uses[word][1][:_DOMAINS_PER_WORD]],
            "negative": [domain for _, domain in uses[word][-1][:_DOMAINS_PER_WORD]],
        }
        for word in words[:_SHIFTING_WORDS]
    ]
