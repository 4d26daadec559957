"""Write runs: a sample for teams, and baselines, which are then checked just as teams' are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from analysis.methods import Prediction
from analysis.scoring.claims import Row
from analysis.scoring.runs import Collection, document_of
from analysis.scoring.tracks import TrackType
from annotation.kinds.answers import NEUTRAL, POSITIVE
from annotation.kinds.fields import NUMBER, Field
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
        label = next(label for label in (*kind.labels, None) if label != "irrelevant")
        for topic in collection.topics:
            for key in islice(collection.documents, 3):
                yield {"topic": topic, "id": key, "label": label, **_sample_values(kind.fields)}
        return
    texts: Iterable[tuple[str, str]] = collection.sentences.items()
    if track.pooled and collection.documents:
        texts = ((key, document.text) for key, document in collection.documents.items())
    for key, text in texts:
        first, last = text.strip()[:2].strip(), text.strip()[-2:].strip()
        row = {"id": key, **_sample_values(kind.fields)}
        if kind.has_labels and not (track.has_marks and kind.fixed_labels):
            row["label"] = kind.labels[0]
        if not track.has_marks:
            yield row
        elif first:
            spans = {s.name: last if s.name == "phrase" else first for s in kind.mark_spans}
            mark: dict[str, Any] = {
                name: spans[name] for name in sorted(spans, key="target".__ne__)
            }
            mark |= {span.name: None for span in kind.spans if span.hidden}
            values = _sample_values(kind.mark_fields)
            yield row | {kind.marks_field or "": [{**mark, "polarity": POSITIVE, **values}]}


def _sample_values(fields: Iterable[Field]) -> dict[str, Any]:
    """A number is the largest, so that a polarity which follows from it is positive."""
    values = {}
    for field in fields:
        cell = field.max if field.type == NUMBER else field.options[0].name
        values[field.name] = field.dump(field.join({field.cell_names[0]: cell}))
    return values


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
