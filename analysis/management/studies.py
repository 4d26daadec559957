"""The base class of the commands that run a study on a file."""

from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

from analysis.management.options import (
    add_method_options,
    read_lexicons,
    read_settings,
    showing_progress,
)
from analysis.methods.resources import Lexicon
from analysis.methods.surveys import Findings, Material, StudyMethod, Text
from baobian import commands
from baobian.errors import located
from corpus.formats import SUFFIXES, Source, read_rows


class StudyCommand(commands.Command):
    surveys: Sequence[StudyMethod]

    def add_arguments(self, parser: ArgumentParser) -> None:
        names = [survey.name for survey in self.surveys]
        parser.add_argument("file", metavar="FILE", help=f"texts in {', '.join(SUFFIXES)}")
        parser.add_argument(
            "--method",
            metavar="M",
            choices=names,
            default=names[0],
            help=f"one of: {', '.join(names)}; the first is the default",
        )
        add_method_options(parser)

    def survey(self, options: dict[str, Any], *more: Lexicon) -> Findings:
        survey = next(each for each in self.surveys if each.name == options["method"])
        parameters = read_settings(survey.parameters, options["set"])
        lexicons = [*read_lexicons(options["lexicon"]), *more]
        source = Source.from_path(options["file"])
        texts = [Text(row.id, row.text, row.domain) for row in read_rows(source)]
        with showing_progress(survey.name) as progress, located(file=source.name):
            dataset = Material(texts, lexicons, seed=options["seed"], progress=progress)
            return survey.run(dataset, parameters)
