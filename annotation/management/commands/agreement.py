from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from django.core.management import CommandError

from annotation.agreement import AgreementCounts
from annotation.agreement.alternative import DEFAULT_EPSILON, MIN_ITEMS, AlternativeTest
from annotation.formats.reading import LabelFile, clean_rows, likely_kind, read_file
from annotation.kinds import WORD, Kind
from annotation.kinds.answers import Answer
from annotation.kinds.fields import Option, as_code, listing
from baobian import commands
from baobian.batching import without_garbage_collection
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source

# By item, then by annotator.
Answers = dict[object, dict[str, Answer]]


class Command(commands.Command):
    help = "Measure the agreement in a file of answers, and test whether a model can stand in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", metavar="FILE", help="a row for each answer, with its id and annotator")
        add("--model", metavar="NAME", help="the annotator that is a model, to be tested")
        add(
            "--epsilon",
            metavar="E",
            type=float,
            help="0.2 for experts, 0.15 for students, 0.1 (the default) for a crowd",
        )
        many: dict[str, Any] = {"action": "append", "default": []}
        add("--without", metavar="NAME", **many, help="an annotator to leave out, such as a model")
        add("--field", metavar="KEY", **many, help="a key of the rows to compare as a field")
        add("--json", action="store_true", help="write one JSON object")

    @without_garbage_collection()
    def handle(self, *args: Any, **options: Any) -> None:
        model, epsilon = options["model"], options["epsilon"]
        if epsilon is not None and not (model and 0 <= epsilon < 1):
            raise CommandError("--epsilon needs --model, and a number from 0 to below 1.")
        file = _read(Source.from_path(options["file"]), options["field"])
        answers, models = _by_item(file)
        for line in file.report.lines():
            self.stderr.write(line, style_func=str)
        names = sorted({name for given in answers.values() for name in given})
        for name in (*options["without"], *filter(None, [model])):
            if name not in names:
                found = listing(map(Option, names))
                raise CommandError(f"{options['file']}: No annotator is {name}. Found: {found}.")
        left_out = {model, *models, *options["without"]}
        counts, test = AgreementCounts(file.kind), AlternativeTest(file.kind)
        for given in answers.values():
            people = {name: answer for name, answer in given.items() if name not in left_out}
            if len(people) > 1:
                counts.add(*people.values())
                if model in given:
                    test.add(given[model], people)
        result = counts.of_team() | {
            "annotators": [name for name in names if name not in left_out],
            "model": model and test.result(DEFAULT_EPSILON if epsilon is None else epsilon),
        }
        for warning in _warnings(result, len(answers)):
            self.stderr.write(warning, style_func=str)
        if options["json"]:
            self.write_rows([result])
        else:
            self.stdout.write("\n".join(_lines(result)))


def _read(source: Source, fields: list[str]) -> LabelFile:
    """Any labels will do, but the kind's come first, so that 1 equals positive."""
    read = partial(read_file, source, _kind_of(source), fields=fields, guess_fields=True)
    try:
        return read()
    except InputError:
        return read(own_labels=True)


def _kind_of(source: Source) -> Kind:
    try:
        return likely_kind(source)
    except InputError as error:
        if error.values.get("field") != WORD.marks_field:
            raise
        return WORD


def _by_item(file: LabelFile) -> tuple[Answers, set[str]]:
    """The answers, and the annotators whom the file itself calls models."""
    answers: Answers = defaultdict(dict)
    models: set[str] = set()
    labels = {as_code(label): label for label in file.kind.labels}
    for record, row in zip(file.records, clean_rows(file), strict=True):
        if not record.is_labelled:
            file.report.add("unlabelled", record.place)
        if not row.answer:
            continue
        place: dict[str, Any] = {"file": row.file, "line": row.line}
        if not (name := str(row.about.get("annotator") or "").strip()):
            raise InputError(gettext_noop("This answer has no “annotator”."), **place)
        if row.about.get("model_vote"):
            models.add(name)
        context = (str(row.columns.get(column)) for column in file.kind.context)
        item = (
            record.id or record.text,
            row.about.get("topic"),
            row.about.get("candidate"),
            *context,
        )
        answer = row.answer._replace(label=labels.get(as_code(row.answer.label), ""))
        if answers[item].setdefault(name, answer).key != answer.key:
            message = gettext_noop("%(name)s has two different answers to this item.")
            raise InputError(message, name=name, **place)
    return answers, models


def _warnings(result: dict[str, Any], items: int) -> Iterator[str]:
    if alone := items - result["n"]:
        yield f"Left out: items that fewer than two people answered: {alone}"
    if not (test := result["model"]):
        return
    if test["people_left_out"]:
        count = test["people_left_out"]
        yield f"Left out of the test: people who share under {MIN_ITEMS} items with it: {count}"
    if test["n_with_two_people"]:
        yield f"The test is less sure, as {test['n_with_two_people']} items have only two people."


def _lines(result: dict[str, Any]) -> Iterator[str]:
    figures = {"Same label": result["raw"], "Krippendorff's alpha": result["alpha"]}
    figures |= {f"Exact F1, {name}": each["exact"] for name, each in result["marks"].items()}
    fields = result["fields"] | result["mark_fields"]
    figures |= {f"Alpha, {name}": each["alpha"] for name, each in fields.items()}
    if test := result["model"]:
        figures["Winning rate"] = test["winning_rate"]
        figures["Advantage probability"] = test["advantage_probability"]
    yield f"Items with two or more people's answers: {result['n']}"
    yield f"People: {len(result['annotators'])}"
    for name, value in figures.items():
        yield f"{name}: {'undefined' if value is None else format(value, '.4f')}"
    if test and test["passed"] is not None:
        yield f"The model {'passes' if test['passed'] else 'fails'} at epsilon {test['epsilon']}."
