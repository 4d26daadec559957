"""The language model as a baseline. Like a team, it gets the scheme and training rows alone."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from analysis.campaigns import schemes
from analysis.campaigns.datasets import Dataset, training_rows
from analysis.llm.asking import Asker
from analysis.methods import Prediction, in_context, llm
from analysis.methods.interface import Progress
from analysis.models.llm import Usage
from analysis.scoring import run_from_predictions, write_run
from annotation.kinds import Row
from annotation.kinds.answers import VOID, Answer
from annotation.releases import reading
from baobian.errors import InputError, UserError, gettext_noop
from corpus.formats import Source

# For each topic, the model judges so many of BM25's best documents.
DEPTH = 100
_MAX_LISTED = 200


class LlmBaseline:
    def __init__(self, dataset: Dataset, progress: Progress) -> None:
        self._dataset, self._progress, self._reached = dataset, progress, 0.0
        self._kind, self._failures = dataset.track.scored_scheme, list[UserError]()
        prompt = llm.Prompt(
            self._kind, "", self._examples(), allow_neutral=schemes.allows_neutral(dataset.track)
        )
        usage = Usage.objects.get(track=dataset.track)
        self._asker = Asker(usage, prompt, lambda: progress(self._reached))
        self.name = f"{llm.LLM} ({self._asker.endpoint.model[:90]})"

    @property
    def warnings(self) -> list[UserError]:
        """The items that the run lacks, each with its cause."""
        if not self._failures:
            return []
        message = gettext_noop("Texts for which the model gave no usable answer: %(count)s.")
        return [UserError(message, count=len(self._failures)), *self._failures[:_MAX_LISTED]]

    def run(self) -> Source:
        dataset, kind = self._dataset, self._kind
        if dataset.task.has_topics:
            return write_run(self._judged_documents())
        items = [
            (each.id, llm.Item(in_context(kind, each.text, each.context)))
            for each in dataset.to_label()
        ]
        predicted = ((key, Prediction(each, llm.CONFIDENCE)) for key, each in self._answers(items))
        return run_from_predictions(dataset.task, dataset.collection(), predicted)

    def _judged_documents(self) -> Iterator[Row]:
        """In BM25's order, without those that the model calls irrelevant."""
        from analysis.methods.retrieval import retrieve

        dataset, topics = self._dataset, _topics_by_id(self._dataset.topics())
        texts = {e.id: in_context(self._kind, e.text, e.context) for e in dataset.texts()}
        found = retrieve(
            texts,
            {key: topic["query"] for key, topic in topics.items()},
            dictionary=dataset.track.corpus.dictionary,
            progress=lambda _: self._progress(0),
        )
        best = (
            row for _, rows in groupby(found, itemgetter("topic")) for row in islice(rows, DEPTH)
        )
        by_key = {f"{row['topic']} {row['id']}": row for row in best}
        items = [(key, llm.Item(texts[r["id"]], topics[r["topic"]])) for key, r in by_key.items()]
        for key, answer in self._answers(items):
            if answer.label not in ("irrelevant", VOID):
                yield by_key[key] | self._kind.dump(answer)

    def _answers(self, items: list[tuple[str, llm.Item]]) -> Iterator[tuple[str, Answer]]:
        for batch in self._asker.batches(items):
            self._reached += len(batch) / max(len(items), 1)
            for key, (answer, error, *_) in batch:
                if answer:
                    yield key, answer
                elif error:
                    self._failures.append(
                        UserError(error.message, file=key, line=None, **error.values)
                    )
        if items and len(self._failures) == len(items):
            raise InputError.from_json(self._failures[0].to_json())

    def _examples(self) -> Iterator[llm.Example]:
        track, kind = self._dataset.track, self._kind
        if not track.training:
            return
        topics = _topics_by_id(reading.file_rows(track.training, reading.TOPICS))
        for row in training_rows(track):
            topic, candidate = topics.get(row.get("topic", "")), row.get("candidate")
            item = llm.Item(
                in_context(kind, row["text"], row), topic, candidate and tuple(candidate)
            )
            yield llm.Example(item, kind.load(row))


def _topics_by_id(rows: Iterable[Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    return {
        row["id"]: {n: row.get(n) for n in ("query", "description", "narrative")} for row in rows
    }
