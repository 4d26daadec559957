from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.core.management.base import CommandError
from django.http import Http404

from annotation.exchange.importing import ImportOptions, import_labels, start_from_labels
from annotation.formats import LABEL_SUFFIXES, OFFSETS, READABLE, TransferReport
from annotation.formats.interface import STARTS
from annotation.formats.planning import USES
from baobian import commands
from baobian.accounts.commands import acting_user, add_user_argument
from baobian.jobs.progress_bar import follow
from corpus.formats import SUFFIXES, Source


class Command(commands.Command):
    help = "Import existing labels into a project, or as a new corpus and project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="a file, a zip or a folder")
        into = parser.add_mutually_exclusive_group(required=True)
        into.add_argument("--project", type=int, metavar="ID")
        into.add_argument("--new", choices=STARTS, help="start a project of this kind or preset")
        add("--use", choices=USES, required=True)
        add("--format", choices=READABLE, default="", help="default: detected automatically")
        pairs: dict[str, Any] = {"type": _pair, "action": "append", "default": []}
        add("--map", dest="mapping", metavar="NAME=MEANING", help="such as 0=negative", **pairs)
        add("--person", dest="people", metavar="OLD=NEW", help="rename an annotator", **pairs)
        add("--annotator", default="", help="whose answers, if the file does not say")
        add("--text-field", default="", help="the column or key of the text")
        add("--label-column", default="", metavar="NAME", help="the column or key of the label")
        keys: dict[str, Any] = {"action": "append", "default": [], "metavar": "KEY"}
        add("--field", dest="fields", help="with --new, a key of a row that is a field", **keys)
        add("--context", help="with --new, a column to show with each item", **keys)
        add("--ignore", help="a key to do without, or a loss to accept, such as neutral", **keys)
        add("--preview", action="store_true", help="with --new, only write the scheme")
        add("--offsets", choices=OFFSETS, default="", help="the unit of doccano's offsets")
        add("--pair-in-clause", action="store_true", help="join phrases that have no arrow")
        add("--replace", action="store_true", help="replace gold that differs")
        add("--name", default="", help="with --new; default: the file's name")
        add("--texts", type=Path, help="with --new, for an answer file that has no texts")
        add_user_argument(parser)

    def handle(self, *, file: Path, texts: Path | None, new: str | None, **options: Any) -> None:
        actor = acting_user(options["user"])
        choices = {name: options[name] for name in ImportOptions._fields}
        choices |= {name: dict(options[name]) for name in ("mapping", "people")}
        choices["file"] = _open(file, LABEL_SUFFIXES)
        try:
            if new:
                choices |= {"name": options["name"], "texts": texts and _open(texts, SUFFIXES)}
                transfer = start_from_labels(actor, kind=new, **choices)
            else:
                transfer = import_labels(actor, options["project"], **choices)
        except (Http404, PermissionDenied):
            raise CommandError("You have no such project.") from None
        assert transfer.job
        follow(transfer.job, self.stderr)
        transfer.refresh_from_db()
        proposal = transfer.found.get("proposal")
        report = TransferReport(proposal["report"] if proposal else transfer.report)
        for line in report.lines():
            self.stderr.write(line, str)
        if proposal:
            self.write_rows([{key: proposal[key] for key in ("kind", "scheme", "allow_neutral")}])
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
