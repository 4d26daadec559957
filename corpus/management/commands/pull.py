from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from baobian import commands
from baobian.accounts.commands import acting_user
from corpus.imports.fetching import SECONDS
from corpus.imports.services import pull_documents
from corpus.management.arguments import add_corpus_arguments, choices_in, outcome_of, settings_in


class Command(commands.Command):
    help = (
        "Add what is new in the file or RSS/Atom feed at an address. "
        "Without --corpus, the first pull starts a corpus and later ones add to it."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("address", metavar="ADDRESS")
        parser.add_argument(
            "--timeout",
            type=float,
            default=SECONDS,
            metavar="SECONDS",
            help=f"for the whole download (default: {SECONDS})",
        )
        add_corpus_arguments(parser)

    def handle(self, *, address: str, timeout: float, **options: Any) -> None:
        actor = acting_user(options["user"])
        if not actor.is_superuser:
            raise CommandError("Only an admin may pull.")
        given = settings_in(actor, options) | choices_in(options)
        import_ = pull_documents(actor, address, corpus=options["corpus"], seconds=timeout, **given)
        self.write_rows([outcome_of(import_, self.stderr)])
