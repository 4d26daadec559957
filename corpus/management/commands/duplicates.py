from argparse import ArgumentParser
from typing import Any

from baobian import commands
from baobian.jobs.progress_bar import follow
from corpus.duplicates.services import DEFAULT_THRESHOLD, copy_rows, start_scan
from corpus.management.arguments import add_corpus_name, find_corpus


class Command(commands.Command):
    help = "Find a corpus's near-duplicate documents and print them. Nothing is excluded."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_corpus_name(parser)
        parser.add_argument(
            "--threshold",
            type=float,
            default=DEFAULT_THRESHOLD,
            help="0.5 to 1 (default: %(default)s)",
        )

    def handle(self, *, threshold: float, **options: Any) -> None:
        actor, corpus = find_corpus(options)
        follow(job := start_scan(actor, corpus.pk, threshold), self.stderr)
        scan = corpus.scans.get(job=job)
        self.write_rows(copy_rows(scan, 1, scan.group_count + 1))
