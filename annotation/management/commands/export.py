import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.management.base import CommandError
from django.http import Http404

from annotation.exchange.exporting import (
    CORPUS_EXPORTS,
    Export,
    export_corpus,
    export_project,
    lacked_titles,
)
from annotation.exchange.rows import EXPORTS
from annotation.formats import FORMATS, OFFSETS, TransferReport
from annotation.formats.losses import at_stake
from baobian import commands
from baobian.accounts.commands import acting_user, add_user_argument


class Command(commands.Command):
    help = "Export a project's gold or answers, or a corpus, and report what was left out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("project", nargs="?", type=int, help="the project's id")
        source.add_argument("--corpus", type=int, metavar="ID")
        parser.add_argument(
            "--what", choices=[*EXPORTS, "documents"], help="default: gold, or a corpus's documents"
        )
        parser.add_argument("--as", dest="format", choices=FORMATS, default="jsonl")
        parser.add_argument("--subset", type=int, metavar="ID", help="part of a corpus")
        parser.add_argument("--offsets", choices=OFFSETS, default="", help="for doccano and uie")
        parser.add_argument("-o", "--output", type=Path, help="default: standard output")
        add_user_argument(parser)

    def handle(self, *, output: Path | None, **options: Any) -> None:
        try:
            export = self._start(**options)
        except (Http404, PermissionDenied):
            raise CommandError("You have no such project, corpus or subset.") from None
        if output:
            with output.open("wb") as file:
                file.writelines(export.chunks)
        else:
            sys.stdout.buffer.writelines(export.chunks)
            sys.stdout.buffer.flush()
        project = export.transfer.project
        among = at_stake(options["what"] or "gold", project.scheme if project else None)
        if unsupported := FORMATS[options["format"]].cannot_store(among):
            self.stderr.write(f"This format cannot store: {unsupported}", str)
        if project and options["what"] != "sentences":
            for title in lacked_titles(FORMATS[options["format"]], project.scheme):
                self.stderr.write(f"Nor, of this scheme: {title}", str)
        for line in TransferReport(export.transfer.report).lines():
            self.stderr.write(line, str)

    def _start(
        self, *, what: str | None, format: str, subset: int | None, user: str | None, **options: Any
    ) -> Export:
        actor, corpus = acting_user(user), options["corpus"]
        if corpus is not None:
            if what not in (None, *CORPUS_EXPORTS):
                raise CommandError("A corpus has documents and sentences, but no labels.")
            what = what or "documents"
            return export_corpus(actor, corpus, what=what, format=format, subset=subset)
        if subset or what == "documents":
            raise CommandError("Documents and subsets belong to a corpus. Give --corpus.")
        project, offsets = options["project"], options["offsets"]
        return export_project(actor, project, what=what or "gold", format=format, offsets=offsets)
