"""The items that a page asked about travel with its form.

While people work, a filter finds other items every second. Asking again would never end, so a
change goes to those that were counted, and to no others.
"""

from itertools import accumulate, pairwise

from django.core import signing
from django.db.models import QuerySet

from annotation.models import Item
from baobian.errors import ConflictError, gettext_noop

_SALT = "confirmed-items"


def note(items: QuerySet[Item]) -> tuple[str, int]:
    """Also returns their number. Steps between ids compress to a few bits each."""
    rounds = dict(items.values_list("pk", "round").iterator())
    ids = sorted(rounds)
    steps = [after - before for before, after in pairwise([0, *ids])]
    noted = signing.dumps([steps, [rounds[pk] for pk in ids]], salt=_SALT, compress=True)
    return noted, len(ids)


def among(items: QuerySet[Item], noted: str) -> tuple[list[int], int]:
    """Those that were noted and have not been reopened since, and the number of the rest."""
    try:
        steps, rounds = signing.loads(noted, salt=_SALT)
    except signing.BadSignature:
        raise ConflictError(
            gettext_noop("This changed after you opened the page. Check it, then try again.")
        ) from None
    then = dict(zip(accumulate(steps), rounds, strict=True))
    now = dict(items.values_list("pk", "round").iterator())
    kept = [pk for pk, number in now.items() if then.get(pk) == number]
    return kept, len(now.keys() | then.keys()) - len(kept)
