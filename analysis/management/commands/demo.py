from typing import Any

from django.conf import settings
from django.db import transaction

from analysis.demo.project import SIMULATED, build_demo
from baobian import commands
from baobian.models import User
from baobian.serving.database import migrate


class Command(commands.Command):
    help = "Add a sample corpus, project, campaign and accounts, once, and print their passwords."

    def handle(self, **_: Any) -> None:
        migrate()
        listing = settings.HOME / "demo-accounts.txt"
        with transaction.atomic():
            if not User.objects.filter(username__in=SIMULATED).exists():
                self.stdout.write("Adding the demo…")
                lines = [f"  {name:<18}{password}\n" for name, password in build_demo().items()]
                listing.touch(mode=0o600)
                listing.write_text("".join(lines))
        if listing.exists():
            self.stdout.write(f"Demo accounts and their first passwords:\n{listing.read_text()}")
