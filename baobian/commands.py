"""What Baobian's management commands share."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from baobian.errors import UserError
from baobian.writing import jsonl_chunks


class Command(BaseCommand):
    """Reports bad input as a message and a non-zero exit, not a traceback."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(str(error)) from error
        except BrokenPipeError:
            # The reader, such as `head`, has closed the pipe. Keep the final flush quiet too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except OSError as error:
            if error.filename is None:
                raise
            raise CommandError(f"{error.filename}: {error.strerror}") from error

    def write_rows(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """Write JSON Lines as UTF-8, whatever the terminal's encoding."""
        sys.stdout.buffer.writelines(jsonl_chunks(rows))
        sys.stdout.buffer.flush()
