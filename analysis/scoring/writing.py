"""Write runs: a sample for teams, and baselines, which are then checked just as teams' are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from analysis.methods import Prediction
from analysis.scoring.claims import Row
from analysis.scoring.runs import Collection, document_of
from analysis.scoring.tracks import TrackType
from annotation.kinds.answers import NEUTRAL, POSITIVE
from annotation.pairs import MAX_SUBJECT_LENGTH
from baobian.writing import jsonl_chunks
from corpus.formats import Source

WORDS_PER_DOMAIN = 10_000
_SAMPLE_ROWS = 10

Predicted = Iterable[tuple[str, Prediction]]


def write_run(rows: Iterable[Row], name: str = "run") -> Source:
    return Source(f"{name}.jsonl", b"".join(jsonl_chunks(rows)))


def run_from_predictions(track: TrackType, collection: Collection, predicted: Predicted) -> Source:
    """For pooled words, an id may be a sentence's or its document's."""
    if track.pooled and collection.documents:
        return write_run(_ranked_words(collection, predicted))
    return write_run(
        {"id": key, **track.row_kind.dump(answer), "confidence": confidence}
        for key, (answer, confidence) in predicted
    )


def sample_run(track: TrackType, collection: Collection) -> Source:
    """A few rows that pass the check. Their answers are made up, and tell nothing of the gold."""
    rows = islice(_sample_rows(track, collection), _SAMPLE_ROWS)
    ranked = ({**row, "confidence": round(1 - n / 100, 2)} for n, row in enumerate(rows, 1))
    return write_run(ranked, f"sample-{track.name}")


def _sample_rows(track: TrackType, collection: Collection) -> Iterator[Row]:
    kind = track.row_kind
    if track.has_topics:
        for topic in collection.topics:
            for key in islice(collection.documents, 3):
                yield {"topic": topic, "id": key, "label": "positive"}
        return
    texts: Iterable[tuple[str, str]] = collection.sentences.items()
    if track.pooled and collection.documents:
        texts = ((key, document.text) for key, document in collection.documents.items())
    for key, text in texts:
        first, last = text.strip()[:2].strip(), text.strip()[-2:].strip()
        if not track.has_marks:
            yield {"id": key, "label": kind.labels[0]}
        elif first:
            mark = {"target": first, "phrase": last} if kind.has_targets else {"word": first}
            yield {"id": key, kind.marks_field or "": [{**mark, "polarity": POSITIVE}]}


def _ranked_words(collection: Collection, predicted: Predicted) -> Iterator[Row]:
    """Each document's words once. Words with a consistent polarity in their domain rank first."""
    best: dict[str, dict[tuple[str, str], tuple[float, int]]] = defaultdict(dict)
    votes: Counter[tuple[str, str, int]] = Counter()
    for key, (answer, confidence) in predicted:
        document = key if key in collection.documents else document_of(key)
        domain = collection.documents[document].domain
        for mark in answer.marks:
            if mark.polarity != NEUTRAL and len(mark.text) <= MAX_SUBJECT_LENGTH:
                votes[domain, mark.text, mark.polarity] += 1
                found, pair = (confidence, mark.polarity), (document, mark.text)
                best[domain][pair] = max(found, best[domain].get(pair, found))
    for domain, words in best.items():
        rows = []
        for (document, word), (confidence, polarity) in words.items():
            agreeing, opposed = votes[domain, word, polarity], votes[domain, word, -polarity]
            rank_score = confidence * (agreeing + 1) / (agreeing + opposed + 2)
            rows.append((rank_score, {"id": document, "word": word, "polarity": polarity}))
        rows.sort(key=lambda row: -row[0])
        yield from (row for _, row in rows[:WORDS_PER_DOMAIN])
