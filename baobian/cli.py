"""The `baobian` command, which is Django's `manage.py` under another name."""

import os
import sys
from io import TextIOWrapper

from baobian.home import prepare_home

_NEED_NO_DATA = {
    *("split", "predict", "induce", "cluster", "score", "agreement"),
    *("help", "--help", "-h", "makemessages"),
}


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # The terminal's encoding may have no Chinese.
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "baobian.settings")
    if sys.argv[1:] and sys.argv[1] not in _NEED_NO_DATA:
        prepare_home()

    from django.core.management import execute_from_command_line

    execute_from_command_line(["baobian", *sys.argv[1:]])
