"""`predict --method llm`: a pass over a file's rows, with its replies kept in the data folder."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import tee
from typing import Any

from django.core.management import CommandError

from analysis.management.training_file import Training
from analysis.methods import Prediction
from analysis.methods.llm import (
    CONFIDENCE,
    Endpoint,
    Example,
    FileStore,
    Item,
    Pass,
    Prompt,
    Settings,
    StoppedError,
)
from annotation.guidelines.defaults import default_texts
from annotation.kinds import RETRIEVAL, Kind
from baobian.errors import InputError, UserError, gettext_noop
from baobian.home import home
from corpus.formats import Source
from corpus.formats.rows import TextRow

REPLIES_FILE = "llm-replies.sqlite3"
_TOPIC_COLUMNS = ("description", "narrative")

# A row with its text in context, and a row with its prediction if it got one.
Asked = tuple[TextRow, str]
Answered = tuple[TextRow, Prediction | None]


class Asking:
    """A stop is kept for `finish`, so that the rows before it are still written."""

    def __init__(
        self,
        training: Training,
        guideline: str | None,
        labels: Sequence[str],
        settings: Settings,
        say: Callable[[str], None],
    ) -> None:
        endpoint, kind = Endpoint.from_environment(), training.kind
        examples = zip(training.examples, training.columns, strict=True)
        prompt = Prompt(
            kind,
            _read_guideline(guideline) if guideline else default_texts(kind)["en"],
            (
                Example(_item_of(kind, text, columns), answer)
                for (text, answer), columns in examples
            ),
            labels=labels,
            allow_neutral=training.allow_neutral,
            example_count=settings.examples,
        )
        self._pass, self._say = Pass(endpoint, prompt, settings), say
        self._answered = self._failed = 0
        self._stop: UserError | None = None

    def predict(self, rows: Iterable[Asked], report: Callable[[int], None]) -> Iterator[Answered]:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        asked, answered = tee(rows)
        items = (_item_of(self._pass.prompt.kind, text, row.fields) for row, text in asked)
        try:
            self._pass.store = store = FileStore(path := home() / REPLIES_FILE)
        except sqlite3.Error as error:
            raise CommandError(f"{path}: {error}") from error
        results = self._pass.results(items, lambda: report(self._answered + self._failed))
        with closing(store), closing(results):
            try:
                for result, (row, _) in zip(results, answered, strict=True):
                    if result.answer is None:
                        self._failed += 1
                        cause = "".join(filter(str.isprintable, str(result.error)))
                        self._say(f"Left out {row.id} (line {row.line}): {cause}")
                    else:
                        self._answered += 1
                    yield row, result.answer and Prediction(result.answer, CONFIDENCE)
            except StoppedError as error:
                self._stop = error

    def finish(self, count: int) -> None:
        done = self._pass
        self._say(
            f"Answered {self._answered} of {count}, left out {self._failed}. "
            f"New replies: {done.calls}, for {done.spent} tokens. Stored replies: {done.reused}."
        )
        if self._stop:
            raise self._stop
        if not self._answered:
            raise InputError(gettext_noop("No item got a usable reply."))


def _read_guideline(path: str) -> str:
    with Source.from_path(path, (".md", ".txt")).open() as file:
        return file.read()


def _item_of(kind: Kind, text: str, columns: Mapping[str, Any]) -> Item:
    if kind.name != RETRIEVAL.name:
        return Item(text)
    cells = {name.lower(): cell for name, cell in columns.items()}
    topic = {"query": cells.get("query") or cells.get("topic")}
    return Item(text, topic | {name: cells.get(name) for name in _TOPIC_COLUMNS})


def check_topics(kind: Kind, rows: Iterable[TextRow]) -> None:
    for row in rows if kind.name == RETRIEVAL.name else ():
        if not (_item_of(kind, row.text, row.fields).topic or {})["query"]:
            raise InputError(gettext_noop("This row needs a “query” or a “topic”."), line=row.line)
