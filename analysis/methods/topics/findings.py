"""A topic model's results on a corpus: its topics, and the distribution of texts over them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np

from analysis.methods.interface import Method, Progress, Task
from analysis.methods.surveys import Findings, Material, Text
from analysis.methods.topics.documents import counted, within
from analysis.methods.topics.model import Assignments, TopicModel
from annotation.kinds import KINDS

_FITTED = 0.7
_CHARACTERS_PER_STEP = 30_000
_KEY_WORDS = 24
# Below this, a word's probability in a topic comes only from the prior.
_LEAST_PROBABILITY = 0.0005
_DOMAINS = 20
_MAX_EXAMPLE_LENGTH = 100


def describe(method: Method, material: Material, parameters: Any) -> Findings:
    kind, texts = KINDS[method.kinds[0]], material.texts
    task = Task(
        kind,
        kind.labels,
        (text.text for text in texts),
        (),
        material.lexicons,
        material.seed,
        material.dictionary,
        within(material.progress, 0, _FITTED),
    )
    model = cast(TopicModel, method.fit(task, parameters))
    steps = _assign(model, texts, within(material.progress, _FITTED))
    assignments = Assignments(*map(np.concatenate, zip(*steps, strict=True)))
    totals = np.bincount(assignments.labels, minlength=len(kind.labels)).tolist()
    domains: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, label in zip(texts, assignments.labels.tolist(), strict=True):
        domains[text.domain][kind.labels[label]] += 1
    largest = sorted(domains.items(), key=lambda item: (-item[1].total(), item[0]))[:_DOMAINS]
    summary = {
        "kind": kind.name,
        "texts": len(texts),
        "learned": model.facts["learned"],
        "words": len(model.vocabulary.numbers),
        "labels": {label: total for label, total in zip(kind.labels, totals, strict=True) if total},
        "topics": _topics(model, texts, assignments),
        "domain_count": len(domains),
        "domains": [{"domain": name, "labels": dict(labels)} for name, labels in largest],
    }
    return Findings(summary, _rows(kind.labels, texts, assignments))


def _assign(model: TopicModel, texts: Sequence[Text], progress: Progress) -> Iterator[Assignments]:
    chunk, size = [], 0
    for done, text in enumerate(texts, 1):
        chunk.append(text.text)
        size += len(text.text) + 1
        if size >= _CHARACTERS_PER_STEP or done == len(texts):
            yield model.assign(counted(model.vocabulary.tokens(chunk)))
            progress(done / len(texts))
            chunk, size = [], 0


def _topics(
    model: TopicModel, texts: Sequence[Text], assignments: Assignments
) -> list[dict[str, Any]]:
    words, topics = list(model.vocabulary.numbers), []
    for number, label in enumerate(model.topics.labels):
        probabilities = model.topics.phi[:, number]
        top = np.argsort(-probabilities, kind="stable")[:_KEY_WORDS]
        members = np.flatnonzero(assignments.topics == number)
        surest = members[np.argsort(-assignments.confidences[members], kind="stable")]
        key_words = [
            {
                "word": words[word],
                "probability": round(float(probabilities[word]), 5),
                "label": model.word_labels[word] or None,
            }
            for word in top
            if word == top[0] or probabilities[word] >= _LEAST_PROBABILITY
        ]
        topics.append(
            {
                "topic": number + 1,
                "label": label,
                "texts": len(members),
                "words": key_words,
                "example": _example(texts, surest[:200].tolist()),
            }
        )
    return topics


def _example(texts: Sequence[Text], surest: list[int]) -> dict[str, str] | None:
    """The most confident text, preferring those that are short and not repetitive."""
    if not surest:
        return None
    key, text, _ = min((texts[place] for place in surest), key=_flaws)
    return {"id": key, "text": text[:_MAX_EXAMPLE_LENGTH] + "…" * (len(text) > _MAX_EXAMPLE_LENGTH)}


def _flaws(example: Text) -> tuple[bool, bool]:
    start = example.text[:_MAX_EXAMPLE_LENGTH]
    return 2 * len(set(start)) < len(start), start != example.text


def _rows(
    labels: Sequence[str], texts: Sequence[Text], assignments: Assignments
) -> Iterator[dict[str, Any]]:
    for text, label, confidence, topic in zip(texts, *assignments, strict=True):
        yield {
            "id": text.id,
            "text": text.text,
            "domain": text.domain,
            "label": labels[label],
            "confidence": round(float(confidence), 3),
            "topic": int(topic) + 1 or None,
        }
