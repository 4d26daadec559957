from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.core.management.base import CommandError
from django.http import Http404

from annotation.exchange.importing import ImportOptions, import_labels, start_from_labels
from annotation.exchange.listings import COLUMNS, listed
from annotation.formats import LABEL_SUFFIXES, OFFSETS, READABLE, TransferReport
from annotation.formats.interface import STARTS
from annotation.formats.planning import GOLD, USES
from annotation.formats.report import LEFT_OUT
from annotation.models.exchange import Transfer
from baobian import commands
from baobian.accounts.commands import acting_user, add_user_argument
from baobian.jobs.progress_bar import follow
from baobian.writing import csv_chunks
from corpus.formats import SUFFIXES, Source
from corpus.formats.cells import QUOTINGS, SEPARATOR_NAMES
from corpus.formats.decoding import ENCODINGS
from corpus.management.arguments import COLUMN_OPTIONS

_OPTIONS = {
    **COLUMN_OPTIONS,
    "label_column": "--label-column NAME, or in a new project --field KEY for each field",
    "mapping": "--map NAME=MEANING",
    "people": "--person NUMBER=USER",
}


class Command(commands.Command):
    help = "Import existing labels into a project, or as a new corpus and project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="a file, a zip or a folder")
        into = parser.add_mutually_exclusive_group()
        into.add_argument("--project", type=int, metavar="ID")
        into.add_argument(
            "--new", choices=STARTS, help="a new project's kind or preset; default: the file's"
        )
        add("--use", choices=USES, help="needed with --project; default: gold")
        add("--format", choices=READABLE, default="", help="default: detected automatically")
        pairs: dict[str, Any] = {"type": _pair, "action": "append", "default": []}
        add("--map", dest="mapping", metavar="NAME=MEANING", help="such as 0=negative", **pairs)
        add("--person", dest="people", metavar="NAME=USER", help="an annotator's account", **pairs)
        add("--annotator", default="", help="whose answers, if the file does not say")
        column: dict[str, Any] = {"default": "", "metavar": "NAME"}
        add("--text-column", "--text-field", dest="text_field", help="or key", **column)
        add("--id-column", help="or key, or - for none", **column)
        add("--label-column", help="or key", **column)
        add("--encoding", choices=ENCODINGS, type=str.lower, default="")
        add("--separator", choices=SEPARATOR_NAMES, default="")
        add("--quoting", choices=QUOTINGS, default="")
        add("--no-header", action="store_true", help='columns are "column 1", ...')
        keys: dict[str, Any] = {"action": "append", "default": [], "metavar": "KEY"}
        add("--field", dest="fields", help="with --new, a key of a row that is a field", **keys)
        add("--context", help="with --new, a column to show with each item", **keys)
        add("--answers", type=int, metavar="N", help="with --new, how many count for each item")
        add("--ignore", help="a key to do without, or a loss to accept, such as marks", **keys)
        add("--preview", action="store_true", help="store nothing, and say what would be done")
        add("--report", type=Path, metavar="FILE", help="list all that was left out, as CSV")
        add("--offsets", choices=OFFSETS, default="", help="the unit of doccano's offsets")
        add("--pair-in-clause", action="store_true", help="join phrases that have no arrow")
        add("--replace", action="store_true", help="replace gold that differs")
        add("--name", default="", help="with --new; default: the file's name")
        add("--texts", type=Path, help="with --new, for an answer file that has no texts")
        add_user_argument(parser)

    def handle(self, *, file: Path, texts: Path | None, new: str | None, **options: Any) -> None:
        if options["project"] is not None and not options["use"]:
            raise CommandError(f"Say what the labels become, with --use {'|'.join(USES)}.")
        if options["report"]:
            options["report"].touch()  # A wrong path must show before anything is stored.
        actor, options["use"] = acting_user(options["user"]), options["use"] or GOLD
        choices = {name: options[name] for name in ImportOptions._fields}
        choices |= {name: dict(options[name]) for name in ("mapping", "people")}
        choices["file"] = _open(file, LABEL_SUFFIXES)
        try:
            if options["project"] is None:
                choices |= {"name": options["name"], "texts": texts and _open(texts, SUFFIXES)}
                transfer = start_from_labels(actor, kind=new or "", **choices)
            else:
                transfer = import_labels(actor, options["project"], **choices)
        except (Http404, PermissionDenied):
            raise CommandError("You have no such project.") from None
        assert transfer.job
        follow(transfer.job, self.stderr, _OPTIONS)
        transfer.refresh_from_db()
        if options["report"]:
            with options["report"].open("wb") as out:
                out.writelines(csv_chunks(COLUMNS, listed(transfer, LEFT_OUT)))
        self._write_outcome(transfer)

    def _write_outcome(self, transfer: Transfer) -> None:
        proposal = transfer.found.get("proposal")
        report = TransferReport(proposal["report"] if proposal else transfer.report)
        for line in report.lines():
            self.stderr.write(line, str)
        if options := " ".join(f"--ignore {code}" for code in report.acceptable):
            self.stderr.write(f"To take those rows without the parts they lose: {options}", str)
        if proposal:
            keys = ("kind", "scheme", "allow_neutral", "examples")
            self.write_rows([{key: proposal[key] for key in keys} | {"counts": report.counts}])
        else:
            self.write_rows([{"project": transfer.project_id, **report.counts}])


def _pair(argument: str) -> tuple[str, str]:
    old, _, new = argument.rpartition("=")
    if not (old and new):
        raise ArgumentTypeError("write two names with = between them")
    return old, new


def _open(path: Path, suffixes: tuple[str, ...]) -> ContentFile:
    source = Source.from_path(path, suffixes)
    return ContentFile(source.data, Path(source.name).name)
