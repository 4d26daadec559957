from argparse import ArgumentParser
from typing import Any

from analysis.management.options import read_lexicons
from analysis.management.studies import StudyCommand
from analysis.methods.clustering import ISD, SURVEYS
from baobian.errors import InputError, gettext_noop


class Command(StudyCommand):
    help = "Group a file's texts by what they say, and print each row's cluster as JSON Lines."
    surveys = SURVEYS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--clusters", metavar="N", help="how many to make; found automatically by default"
        )
        parser.add_argument(
            "--thesaurus", metavar="PATH", help=f"Cilin or a wordnet, for {ISD.name}"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["clusters"] is not None:
            options["set"] = [*options["set"], f"clusters={options['clusters']}"]
        thesauri = read_lexicons([options["thesaurus"]] if options["thesaurus"] else [])
        if not all(thesaurus.senses for thesaurus in thesauri):
            message = gettext_noop("This file is not a thesaurus: it has no groups of synonyms.")
            raise InputError(message, file=options["thesaurus"])
        if thesauri and options["method"] != ISD.name:
            note = f"{options['method']} uses no thesaurus. To use it, add --method {ISD.name}."
            self.stderr.write(note, style_func=str)
        self.write_rows(self.survey(options, *thesauri).rows)
