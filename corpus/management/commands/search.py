from argparse import ArgumentParser
from typing import Any

from baobian import commands
from corpus.documents.search import MAX_COUNTED, search
from corpus.management.arguments import add_corpus_name, find_corpus


class Command(commands.Command):
    help = "Print every occurrence of some text in a corpus, in any script, width or case."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_corpus_name(parser)
        parser.add_argument("query")
        parser.add_argument("--domain", default="")
        parser.add_argument("--medium", default="")

    def handle(self, *, query: str, domain: str, medium: str, **options: Any) -> None:
        _, corpus = find_corpus(options)
        start: int | None = 0
        while start is not None:
            results = search(
                corpus, query, domain=domain, medium=medium, start=start, documents=MAX_COUNTED
            )
            self.write_rows(results.rows())
            start = results.next_start
