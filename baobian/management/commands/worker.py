from argparse import ArgumentParser
from typing import Any

from baobian.commands import Command as BaseCommand
from baobian.jobs.registry import QUEUES
from baobian.serving.database import wait_until_migrated
from baobian.serving.supervisor import replace_process
from baobian.serving.workers import worker_arguments


class Command(BaseCommand):
    help = "Run one Celery worker, which does one job at a time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "queues",
            nargs="+",
            choices=QUEUES,
            help="quick: imports and scoring; models: methods and training; neural: fine-tuning; "
            "llm: passes of the language model",
        )

    def handle(self, *, queues: list[str], **_: Any) -> None:
        wait_until_migrated()
        replace_process(worker_arguments(",".join(queues)), {})
