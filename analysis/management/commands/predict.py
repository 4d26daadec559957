import re
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice
from typing import Any

from analysis.management.options import (
    add_method_options,
    read_lexicons,
    read_settings,
    showing_progress,
)
from analysis.methods import DEFAULT_METHOD, METHODS, LabelledText, Predictor, fit_method
from analysis.methods.interface import Progress, ignore_progress
from analysis.methods.learned import LEARNED
from annotation.kinds import KINDS, Kind, Row
from annotation.kinds.cleaning import clean_label
from baobian import commands
from baobian.errors import InputError, gettext_noop, located
from corpus.formats import SUFFIXES, Source, read_rows

_CHUNK_ROWS = 500


class Command(commands.Command):
    help = "Predict an answer for each row of a file, and print them as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", metavar="KIND", choices=KINDS, help=", ".join(KINDS))
        parser.add_argument("file", metavar="FILE", help=f"texts in {', '.join(SUFFIXES)}")
        parser.add_argument(
            "--method",
            metavar="M",
            help=f"one of: {', '.join(METHODS)}; "
            f"by default {LEARNED.name} with --train and {DEFAULT_METHOD} without",
        )
        parser.add_argument(
            "--train", metavar="FILE", help="labelled rows; only their labels are predicted"
        )
        parser.add_argument("--labels", metavar="A,B", help="give every row one of these labels")
        # Otherwise argparse takes the value in `--labels -1,1` for an option.
        parser._negative_number_matcher = re.compile(r"-\d")
        add_method_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        kind = KINDS[options["kind"]]
        source = Source.from_path(options["file"])
        # Read the whole file first, so that an invalid file prints nothing.
        count = sum(1 for _ in read_rows(source))
        examples = list(_read_examples(kind, options["train"])) if options["train"] else []
        if options["train"] and not examples:
            message = gettext_noop("No row has a label that is valid for this kind.")
            raise InputError(message, file=options["train"])
        name = options["method"] or (LEARNED.name if examples else DEFAULT_METHOD)
        # `fit_method` reports an unknown name.
        method = METHODS.get(name)
        with showing_progress("Fitting") as progress:
            predictor = fit_method(
                name,
                kind,
                texts=(row.text for row in read_rows(source)),
                examples=examples,
                labels=_narrow_labels(kind, options["labels"], examples),
                parameters=method and read_settings(method.parameters, options["set"]),
                lexicons=read_lexicons(options["lexicon"]),
                seed=options["seed"],
                progress=progress,
            )
        with showing_progress("Predicting") as progress:
            # In a terminal, the printed rows already show the progress.
            shown = ignore_progress if self.stdout.isatty() else progress
            self.write_rows(_predict(predictor, source, count, shown))


def _predict(predictor: Predictor, source: Source, count: int, progress: Progress) -> Iterator[Row]:
    rows, done = read_rows(source), 0
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        predictions = predictor.predict([row.text for row in chunk])
        for row, (answer, confidence) in zip(chunk, predictions, strict=True):
            yield {
                "id": row.id,
                "text": row.text,
                **({"domain": row.domain} if row.domain else {}),
                **predictor.kind.dump(answer),
                "confidence": confidence,
            }
        done += len(chunk)
        progress(done / count)


def _read_examples(kind: Kind, path: str) -> Iterator[LabelledText]:
    source = Source.from_path(path)
    for row in read_rows(source):
        if "source_label" in row.fields and "label" not in row.fields:
            continue  # Its source label has no equivalent in Baobian.
        with located(file=source.name, line=row.line):
            fields = row.fields
            if kind.has_targets and (triples := kind.raw_marks(fields)):
                # Some published datasets have targets with no phrase, which are useless here.
                phrased = [t for t in triples if t.get("phrase") or t.get("phrase_span")]
                fields = {**fields, "triples": phrased}
            yield LabelledText(row.text, kind.clean(row.text, fields, allow_neutral=True))


def _narrow_labels(kind: Kind, listed: str | None, examples: list[LabelledText]) -> list[str]:
    labels = list(kind.labels)
    if listed is not None:
        labels = [clean_label(label, kind.labels) for label in re.split("[,，]", listed)]
    if not examples:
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
