from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile

from baobian import commands
from baobian.accounts.commands import acting_user
from corpus.formats import Source
from corpus.imports.services import add_documents, import_corpus
from corpus.management.arguments import add_corpus_arguments, choices_in, outcome_of, settings_in


class Command(commands.Command):
    help = "Import a file, a zip or a folder as a corpus, or add it to one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="PATH")
        add_corpus_arguments(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        actor = acting_user(options["user"])
        given = settings_in(actor, options) | choices_in(options)
        with _open(file) as content:
            if options["corpus"] is None:
                corpus = import_corpus(actor, file=content, **given)
                import_ = corpus.job.intake
            else:
                import_ = add_documents(actor, options["corpus"], file=content, **given)
        self.write_rows([outcome_of(import_, self.stderr)])


def _open(path: Path) -> File:
    if path.is_dir():
        packed = Source.from_path(path)
        return ContentFile(packed.data, packed.name)
    return File(path.open("rb"))
