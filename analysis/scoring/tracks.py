"""The scored tasks: what each reads from a row, and what must be equal to count as a match."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import itemgetter

from analysis.scoring.claims import (
    ID,
    OPINION_LABELS,
    SCORE,
    SUBJECT,
    TARGET,
    VERDICT,
    Claim,
    Reader,
    read_hit,
    read_label,
    read_marks,
)
from analysis.scoring.measures import COAE, COUNTED, Criterion, Keys, Measure
from analysis.scoring.partial_credit import string_similarity, triple_similarity
from analysis.scoring.values import SchemeReader
from annotation.kinds import EMOTION, RETRIEVAL, SENTENCE, TRIPLE, WORD, Kind
from annotation.kinds.answers import NEUTRAL
from baobian.errors import gettext_noop

RELEVANT_GAIN, OPINION_GAIN = 1, 2


@dataclass(frozen=True)
class TrackType:
    name: str
    kinds: tuple[str, ...]  # The kinds of project whose gold feeds this track.
    row_kind: Kind  # The widest shape that its rows may have.
    reader: Reader
    criteria: tuple[Criterion, ...]
    primary: str
    headlines: tuple[str, ...]  # The statistics of a short table.
    task: str = ""  # Its number in COAE-style lines.
    pooled: bool = False
    # Set by `schemes.track_type`, where the kind has a scheme.
    scheme: SchemeReader | None = None
    # The main measure of each part of the answer, if `primary` is not the only one.
    key_measures: tuple[str, ...] = ()

    @cached_property
    def has_topics(self) -> bool:
        return self.name == RETRIEVAL.name

    @cached_property
    def has_marks(self) -> bool:
        return self.name in (WORD.name, TRIPLE.name)

    @cached_property
    def item_reader(self) -> SchemeReader | None:
        return self.scheme if self.scheme and self.scheme.has_items else None

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return {
            (name := criterion.measure(statistic)): Measure(
                name,
                criterion,
                statistic,
                self.has_topics or statistic not in _POOLED[len(COUNTED) :],
            )
            for criterion in self.criteria
            for statistic in criterion.statistics
        }

    def counted(
        self, claims: Sequence[Claim], keep_implicit: bool = False, keep_neutral: bool = False
    ) -> Sequence[Claim]:
        """Without the marks that COAE2011 ignores."""
        if not self.has_marks:
            return claims
        keep_implicit = keep_implicit or not self.row_kind.has_targets
        return [
            claim
            for claim in claims
            if (keep_neutral or claim[VERDICT] != NEUTRAL) and (keep_implicit or claim[TARGET])
        ]


def label_criteria(titles: Iterable[tuple[str, str]], reads: str = COAE) -> tuple[Criterion, ...]:
    """All labels together, then each one, given with its title."""
    each = [
        Criterion(label, title, _labelled(frozenset({label}), ID, VERDICT), reads=reads)
        for label, title in titles
    ]
    title, parts = gettext_noop("All labels"), tuple((label, "f1") for label in each)
    whole = Criterion("", title, _keys(ID, VERDICT), ("accuracy", "macro_f1"), reads=reads)
    return whole._replace(parts=parts), *each


def _keys(*fields: int) -> Keys:
    return partial(map, itemgetter(*fields))


def _strings(field: int) -> Keys:
    return lambda claims: map(itemgetter(ID, field), filter(itemgetter(field), claims))


def _labelled(labels: frozenset[str], *fields: int) -> Keys:
    key = itemgetter(*fields)
    return lambda claims: [key(claim) for claim in claims if claim[VERDICT] in labels]


def _with_gain(least: int) -> Keys:
    return lambda claims: [(claim[ID], claim[SUBJECT]) for claim in claims if claim[SCORE] >= least]


_RANKED = (*COUNTED, "P_100", "P_1000", "Rprec", "map")
_POOLED = (*_RANKED, "ndcg", "bpref", "judged")
_RETRIEVED = (*COUNTED, "P_5", "P_10", "P_100", "Rprec", "map", "ndcg", "ndcg_cut_10", "bpref")
_PAPER = ("P_1000", *COUNTED, "Rprec")
_PAIR, _WHOLE = _keys(ID, SUBJECT), _keys(ID, SUBJECT, VERDICT, TARGET)
_WITH_POLARITY = gettext_noop("With polarity")
_EMOTIONS = (
    gettext_noop("Happiness"),
    gettext_noop("Liking"),
    gettext_noop("Anger"),
    gettext_noop("Sadness"),
    gettext_noop("Fear"),
    gettext_noop("Disgust"),
    gettext_noop("Surprise"),
    gettext_noop("No emotion"),
)

_WORD = (
    Criterion("word", gettext_noop("Word only"), _PAIR, _POOLED),
    Criterion("polarity", _WITH_POLARITY, _keys(ID, SUBJECT, VERDICT), _POOLED[:-1]),
)
_SENTENCE = (
    Criterion(
        "opinion", gettext_noop("Opinion or not"), _labelled(OPINION_LABELS, ID, SUBJECT), _RANKED
    ),
    Criterion("polarity", _WITH_POLARITY, _labelled(OPINION_LABELS, ID, VERDICT), _RANKED),
)
_TARGETS, _PHRASES = _strings(TARGET), _strings(SUBJECT)
_TRIPLE = (
    Criterion("triple", gettext_noop("Whole triple"), _WHOLE, _RANKED),
    Criterion("target", gettext_noop("Target only"), _TARGETS, _RANKED),
    Criterion("phrase", gettext_noop("Phrase only"), _PHRASES, _RANKED),
    Criterion(
        "triple_lenient",
        gettext_noop("Whole triple, lenient"),
        _WHOLE,
        similarity=triple_similarity,
    ),
    Criterion(
        "target_lenient", gettext_noop("Target, lenient"), _TARGETS, similarity=string_similarity
    ),
    Criterion(
        "phrase_lenient", gettext_noop("Phrase, lenient"), _PHRASES, similarity=string_similarity
    ),
)
_RETRIEVAL = (
    Criterion(
        "", gettext_noop("Relevant"), _PAIR, (*_RETRIEVED, "judged"), _with_gain(RELEVANT_GAIN)
    ),
    Criterion(
        "opinion",
        gettext_noop("Relevant, with opinion"),
        _PAIR,
        _RETRIEVED,
        _with_gain(OPINION_GAIN),
    ),
)
_EMOTION = label_criteria(zip(EMOTION.labels, _EMOTIONS, strict=True))
TRACKS = {
    track.name: track
    for track in (
        TrackType("word", (WORD.name,), WORD, read_marks, _WORD, "polarity_f1", _PAPER, "1", True),
        TrackType(
            "sentence",
            (SENTENCE.name, TRIPLE.name),
            TRIPLE,
            read_label,
            _SENTENCE,
            "polarity_f1",
            _PAPER,
            "2",
        ),
        TrackType("triple", (TRIPLE.name,), TRIPLE, read_marks, _TRIPLE, "triple_f1", _PAPER, "3"),
        TrackType(
            "retrieval",
            (RETRIEVAL.name,),
            RETRIEVAL,
            read_hit,
            _RETRIEVAL,
            "opinion_map",
            ("P_10", *COUNTED, "Rprec", "map"),
            "4",
            True,
        ),
        TrackType(
            "emotion",
            (EMOTION.name,),
            EMOTION,
            read_label,
            _EMOTION,
            "macro_f1",
            ("accuracy", "macro_f1"),
        ),
    )
}
