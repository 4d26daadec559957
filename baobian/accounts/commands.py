"""The user that a command acts as."""

from argparse import ArgumentParser

from django.core.management.base import CommandError
from django.db import DatabaseError

from baobian.models import User


def add_user_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--user", metavar="NAME", help="the organizer (default: the first admin)")


def acting_user(name: str | None) -> User:
    people = User.objects.filter(is_active=True).order_by("pk")
    try:
        user = (people.filter(username=name) if name else people.filter(is_superuser=True)).first()
    except DatabaseError as error:
        raise CommandError(f"The database is not set up ({error}). Run `baobian serve`.") from error
    if not user and not name:
        raise CommandError("There is no admin yet. Run `baobian createsuperuser`, or give --user.")
    if not (user and user.organizes):
        raise CommandError(f"There is no organizer named {name}.")
    return user
