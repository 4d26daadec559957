import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from analysis.management.asking import Answered, Asked, Asking, check_topics
from analysis.management.options import (
    add_method_options,
    read_lexicons,
    read_settings,
    showing_progress,
)
from analysis.management.training_file import Training, read_training
from analysis.methods import (
    DEFAULT_METHOD,
    METHODS,
    LabelledText,
    Predictor,
    fit_method,
    in_context,
)
from analysis.methods.interface import Progress, ignore_progress
from analysis.methods.learned import LEARNED
from analysis.methods.llm import LLM, Settings
from analysis.methods.schemes import needs_examples
from annotation.formats import FORMATS, Format, TransferReport, Writing, formats_for, write_rows
from annotation.formats.reading import read_file
from annotation.formats.registry import format_of
from annotation.kinds import RETRIEVAL, Kind, Row
from annotation.kinds.answers import NO_LABEL, Answer
from annotation.kinds.cleaning import clean_label
from annotation.kinds.presets import PRESETS
from baobian import commands
from baobian.errors import InputError, gettext_noop, located
from corpus.formats import SUFFIXES, Source, read_rows, unpack
from corpus.formats.rows import TextRow

_CHUNK_ROWS = 500
_METHOD_NAMES = (*METHODS, LLM)

# It tells its second argument how many rows are done.
Predict = Callable[[Iterator[Asked], Progress], Iterator[Answered]]


class Command(commands.Command):
    help = "Predict an answer for each row of a file, and print them as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", metavar="KIND", choices=PRESETS, help=", ".join(PRESETS))
        parser.add_argument("file", metavar="FILE", help=f"texts in {', '.join(SUFFIXES)}")
        parser.add_argument(
            "--method",
            metavar="M",
            help=f"one of: {', '.join(_METHOD_NAMES)}; "
            f"by default {LEARNED.name} with --train and {DEFAULT_METHOD} without",
        )
        parser.add_argument(
            "--train", metavar="FILE", help="labelled rows, which give the scheme and the labels"
        )
        parser.add_argument(
            "--field",
            action="append",
            default=[],
            metavar="KEY",
            help="a key of the training rows to predict too; may be repeated",
        )
        parser.add_argument(
            "--own-labels", action="store_true", help="those rows have labels beyond the kind's"
        )
        parser.add_argument("--guideline", metavar="FILE", help=f"for {LLM}, in Markdown or text")
        parser.add_argument("--as", dest="format", choices=FORMATS, default="jsonl")
        parser.add_argument("--labels", metavar="A,B", help="give every row one of these labels")
        # Otherwise argparse takes the value in `--labels -1,1` for an option.
        parser._negative_number_matcher = re.compile(r"-\d")
        add_method_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        preset, source = PRESETS[options["kind"]], Source.from_path(options["file"])
        _check_options(options)
        start = preset.kind
        training = Training(start, [], preset.allow_neutral, TransferReport())
        if options["train"]:
            training = read_training(
                options["train"], start, options["field"], own_labels=options["own_labels"]
            )
        elif options["field"]:
            raise InputError(gettext_noop("--field needs --train."))
        kind = training.kind
        read = _reader(source, kind)
        # Read the whole file first, so that an invalid file prints nothing.
        count = sum(1 for _ in read())
        with located(file=source.name):
            _check_context(kind, read)
        format = _format_named(options["format"], kind)
        self._say(training.report.lines())
        if training.unused:
            self._say([f"Not predicted without --field: {', '.join(training.unused)}"])
        asking = None
        if options["method"] == LLM:
            with located(file=source.name):
                check_topics(kind, read())
            asking = self._asking(training, options)
        predict = (
            asking.predict if asking else partial(_in_chunks, self._fit(training, read, options))
        )
        keys = (
            "id",
            "text",
            "domain",
            *_context_names(kind),
            *kind.dump(Answer(NO_LABEL)),
            "confidence",
        )
        writing = Writing(kind, list(dict.fromkeys(keys)), numbered=False)
        with showing_progress("Predicting") as progress:
            # In a terminal, the printed rows already show the progress.
            shown = ignore_progress if self.stdout.isatty() else progress
            rows = _predict(kind, predict, read(), bool(format.preset), count, shown)
            sys.stdout.buffer.writelines(write_rows(format.name, rows, writing))
            sys.stdout.buffer.flush()
        if format.cannot_hold:
            self._say([f"This format cannot store: {format.cannot_hold}"])
        del writing.tally.counts["rows"]
        self._say(writing.tally.lines())
        if asking:
            asking.finish(count)

    def _fit(
        self, training: Training, read: Callable[[], Iterator[TextRow]], options: dict[str, Any]
    ) -> Predictor:
        kind, examples = training.kind, training.examples
        name = options["method"] or (LEARNED.name if examples else DEFAULT_METHOD)
        with showing_progress("Fitting") as progress:
            predictor = fit_method(
                name,
                kind,
                texts=(_text(kind, row) for row in read()),
                examples=examples,
                labels=_narrow_labels(kind, options["labels"], examples),
                parameters=read_settings(METHODS[name].parameters, options["set"]),
                lexicons=read_lexicons(options["lexicon"]),
                seed=options["seed"],
                progress=progress,
                allow_neutral=training.allow_neutral and bool(examples),
            )
        if left_out := [part.name for part in predictor.left_out]:
            self._say([f"Not predicted: {', '.join(left_out)}"])
        return predictor

    def _asking(self, training: Training, options: dict[str, Any]) -> Asking:
        kind, settings = training.kind, read_settings(Settings, options["set"])
        labels = _narrow_labels(kind, options["labels"], training.examples)
        return Asking(
            training, options["guideline"], labels, settings, lambda line: self._say([line])
        )

    def _say(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.stderr.write(line, str)


def _check_options(options: dict[str, Any]) -> None:
    if (name := options["method"]) and name not in _METHOD_NAMES:
        message = gettext_noop("There is no method “%(name)s”. Use one of: %(methods)s.")
        raise InputError(message, name=name, methods=", ".join(_METHOD_NAMES))
    if options["guideline"] and name != LLM:
        raise InputError(gettext_noop("--guideline needs --method llm."))
    if options["lexicon"] and name == LLM:
        raise InputError(gettext_noop("The method “llm” uses no lexicon."))


def _reader(source: Source, kind: Kind) -> Callable[[], Iterator[TextRow]]:
    """A preset's own format is read as labels are, which keeps the columns that it writes back."""
    if kind == kind.base or not any(format_of(file).preset for file in unpack(source)):
        return partial(read_rows, source)
    rows = [
        TextRow(each.line, each.id or str(number), each.text, "", dict(each.columns))
        for number, each in enumerate(read_file(source, kind.base).records, 1)
    ]
    return partial(iter, rows)


def _in_chunks(predictor: Predictor, rows: Iterator[Asked], report: Progress) -> Iterator[Answered]:
    done = 0
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        predictions = predictor.predict([text for _, text in chunk])
        yield from zip((row for row, _ in chunk), predictions, strict=True)
        report(done := done + len(chunk))


def _predict(
    kind: Kind,
    predict: Predict,
    rows: Iterator[TextRow],
    columns: bool,
    count: int,
    progress: Progress,
) -> Iterator[Row]:
    """With `columns`, the rows keep theirs, such as a post's number."""
    asked = ((row, _text(kind, row)) for row in rows)
    for row, prediction in predict(asked, lambda done: progress(done / count)):
        if prediction:
            yield {
                **(row.fields if columns else {}),
                "id": row.id,
                "text": row.text,
                **({"domain": row.domain} if row.domain else {}),
                **_context(kind, row),
                **kind.dump(prediction.answer),
                "confidence": prediction.confidence,
            }


def _text(kind: Kind, row: TextRow) -> str:
    return in_context(kind, row.text, _context(kind, row))


def _context_names(kind: Kind) -> tuple[str, ...]:
    return (*kind.context, "topic") if kind.name == RETRIEVAL.name else kind.context


def _context(kind: Kind, row: TextRow) -> Row:
    """Published files write `TARGET` where the scheme has `target`."""
    if not (names := _context_names(kind)):
        return {}
    columns = {"domain": row.domain} | {key.lower(): cell for key, cell in row.fields.items()}
    return {name: columns[name.lower()] for name in names if name.lower() in columns}


def _check_context(kind: Kind, read: Callable[[], Iterator[TextRow]]) -> None:
    """A polarity can be told without the context. A stance cannot."""
    for name in kind.context if needs_examples(kind) else ():
        if not any(name in _context(kind, row) for row in read()):
            message = gettext_noop(
                "The model needs the column “%(name)s”, which this corpus lacks."
            )
            raise InputError(message, name=name)


def _format_named(name: str, kind: Kind) -> Format:
    suited = {each.name: each for each in formats_for("gold", kind)}
    if name not in suited:
        message = gettext_noop(
            "The format “%(name)s” does not suit this scheme. Use one of: %(names)s."
        )
        raise InputError(message, name=name, names=", ".join(suited))
    return suited[name]


def _narrow_labels(kind: Kind, listed: str | None, examples: list[LabelledText]) -> list[str]:
    labels = list(kind.labels)
    if listed is not None:
        labels = [clean_label(label, kind.labels) for label in re.split("[,，]", listed)]
    if not (examples and kind.has_labels):
        return labels
    held = {example.answer.label for example in examples}
    if held.isdisjoint(labels):
        raise InputError(
            gettext_noop(
                "The training file has none of the requested labels. It has only: %(held)s."
            ),
            held=", ".join(sorted(held)),
        )
    return [label for label in labels if label in held]
