from argparse import ArgumentParser
from array import array
from collections import defaultdict
from typing import Any

from django.core.management import CommandError
from django.db import OperationalError

from annotation.items.verification import REPAIRABLE, find_faults, repair
from baobian import commands
from baobian.db import WriteThrottle

_ITEMS_PER_STEP = 100


class Command(commands.Command):
    help = "Check every project's gold, states and tickets against its answers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--repair", action="store_true", help="recompute wrong values from the answers"
        )

    def handle(self, **options: Any) -> None:
        try:
            if options["repair"]:
                self._repair()
            count = 0
            for fault in find_faults():
                self.write_rows([fault._asdict()])
                count += 1
        except OperationalError as error:
            raise CommandError(f"The check did not finish: {error}") from error
        if count:
            raise CommandError(f"Faults: {count}. See docs/reference/verifying.md for what to do.")
        self.stderr.write("Every project agrees with its answers.", style_func=str)

    def _repair(self) -> None:
        wrong: dict[int, array] = defaultdict(lambda: array("q"))
        damaged = set()
        for fault in find_faults():
            # An item's faults are consecutive, and those that cannot be repaired come first.
            if fault.fault not in REPAIRABLE:
                damaged.add(fault.id)
            elif fault.id not in damaged:
                self.write_rows([fault._asdict() | {"repairing": True}])
                wrong[fault.project].append(fault.id)
        throttle = WriteThrottle()
        for project, item_ids in wrong.items():
            for first in range(0, len(item_ids), _ITEMS_PER_STEP):
                with throttle.take():
                    repair(project, list(item_ids[first : first + _ITEMS_PER_STEP]))
