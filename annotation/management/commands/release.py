from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.management import CommandError
from django.http import Http404

from annotation.access import project_to_organize
from annotation.models.releases import Release
from annotation.releases import card, reading
from annotation.releases import services as releases
from baobian import commands
from baobian.accounts.commands import acting_user, add_user_argument
from baobian.jobs.progress_bar import follow

_CHOICES = ("description", "language", "seed", "dev_percent", "test_percent")


class Command(commands.Command):
    help = "Freeze a project's gold as a numbered release, or fetch one made earlier."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", type=int, help="its id")
        earlier = parser.add_mutually_exclusive_group()
        earlier.add_argument("--list", action="store_true", help="only list the releases")
        earlier.add_argument("--number", type=int, help="use this existing release")
        parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="save its zip here")
        parser.add_argument("--description", default="", help="the first text of the data card")
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), default="en")
        parser.add_argument("--seed", type=int, help="default: the last release's, or 1")
        for split in ("dev", "test"):
            parser.add_argument(
                f"--{split}-percent", type=int, metavar="N", help="default: the last one's, or 10"
            )
        add_user_argument(parser)

    def handle(self, *, project: int, output: Path | None, **options: Any) -> None:
        if output and options["list"]:
            raise CommandError("Choose the release to save with --number.")
        if output and (output.exists() or not output.parent.is_dir()):
            raise CommandError(f"{output} must be a new file in a folder that exists.")
        try:
            found = self._releases(project, options)
        except (Http404, PermissionDenied) as error:
            raise CommandError("No such project or release, or you do not organize it.") from error
        if output:
            with output.open("xb") as file:
                file.writelines(reading.archive_chunks(found[0]))
        self.write_rows(map(reading.describe, found))

    def _releases(self, project: int, options: dict[str, Any]) -> list[Release]:
        actor = acting_user(options["user"])
        if options["list"]:
            return list(project_to_organize(actor, project).releases.order_by("number"))
        if options["number"] is not None:
            return [releases.release_for(actor, project, options["number"])]
        job = releases.start_release(actor, project, **{name: options[name] for name in _CHOICES})
        follow(job, self.stderr)
        for note in card.split_notes(job.release.summary):
            self.stderr.write(note)
        return [job.release]
