"""A signed list of the items that a confirmation page counted, sent with its form.

While people work, a filter's result changes every second, so asking again would never end. A bulk
change therefore applies only to the items that the page counted.
"""

from itertools import accumulate, pairwise

from django.core import signing
from django.db.models import QuerySet

from annotation.models import Item
from baobian.stamps import outdated_error

_SALT = "confirmed-items"


def sign_items(items: QuerySet[Item]) -> tuple[str, int]:
    """Returns the token and the number of items. Gaps between ids compress to a few bits each."""
    rounds = dict(items.values_list("pk", "round").iterator())
    ids = sorted(rounds)
    gaps = [after - before for before, after in pairwise([0, *ids])]
    token = signing.dumps([gaps, [rounds[pk] for pk in ids]], salt=_SALT, compress=True)
    return token, len(ids)


def confirmed_items(items: QuerySet[Item], token: str) -> tuple[list[int], int]:
    """The confirmed items that were not reopened since, and the number of other items."""
    try:
        gaps, rounds = signing.loads(token, salt=_SALT)
    except signing.BadSignature:
        raise outdated_error() from None
    confirmed = dict(zip(accumulate(gaps), rounds, strict=True))
    current = dict(items.values_list("pk", "round").iterator())
    kept = [pk for pk, number in current.items() if confirmed.get(pk) == number]
    return kept, len(current.keys() | confirmed.keys()) - len(kept)
