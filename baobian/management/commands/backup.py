from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import OperationalError
from django.utils import timezone

from baobian import commands
from baobian.backups.saving import back_up


class Command(commands.Command):
    help = "Write the whole installation to one file. People can keep working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path",
            type=Path,
            nargs="?",
            default=Path(),
            help="a new file, or a folder for a file named after the time (default: here)",
        )

    def handle(self, *, path: Path, **_: Any) -> None:
        if path.is_dir():
            path /= f"baobian-{timezone.localtime():%Y%m%d-%H%M%S}.zip"
        try:
            manifest = back_up(path)
        except (OperationalError, OSError) as error:
            raise CommandError(f"No backup was made: {error}") from error
        self.write_rows([{"file": str(path), "bytes": path.stat().st_size, **manifest.counts}])
