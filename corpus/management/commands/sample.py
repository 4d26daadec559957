from argparse import ArgumentParser
from typing import Any

from baobian import commands
from baobian.jobs.progress_bar import follow
from corpus.management.arguments import add_corpus_name, find_corpus
from corpus.subsets.services import describe, draw_subset


class Command(commands.Command):
    help = "Draw a seeded sample of a corpus's documents into a named subset."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_corpus_name(parser)
        parser.add_argument("name")
        parser.add_argument("--size", type=int, required=True, help="documents from each stratum")
        parser.add_argument("--by", choices=("domain", "medium"), help="default: one stratum")
        parser.add_argument("--seed", type=int, default=1)

    def handle(self, *, name: str, size: int, by: str | None, seed: int, **options: Any) -> None:
        actor, corpus = find_corpus(options)
        job = draw_subset(actor, corpus.pk, name=name, size=size, by=by or "", seed=seed)
        follow(job, self.stderr)
        subset = corpus.subsets.get(job=job)
        if short := subset.short_strata:
            names = ", ".join(each or "(no name)" for each in short) if by else "the corpus"
            self.stderr.write(f"Fewer than {size} documents, so all were drawn: {names}")
        self.write_rows([describe(subset)])
