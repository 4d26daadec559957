"""A lexicon is accessible to its owner and to admins."""

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from analysis.models.lexicons import StoredLexicon
from baobian.accounts.access import require_organizer
from baobian.models import Job, User


def listed_lexicons(actor: User) -> QuerySet[StoredLexicon]:
    """Includes lexicons that are still being created."""
    require_organizer(actor)
    listed = StoredLexicon.objects.filter(Q(is_ready=True) | Q(job__state__in=Job.ACTIVE))
    return (listed if actor.is_superuser else listed.filter(owner=actor)).order_by("pk")


def lexicons_of(actor: User) -> QuerySet[StoredLexicon]:
    return listed_lexicons(actor).filter(is_ready=True)


def lexicon_for(actor: User, lexicon_id: int) -> StoredLexicon:
    return get_object_or_404(lexicons_of(actor), pk=lexicon_id)


def lexicon_or_builtin(actor: User, lexicon_id: int | None) -> StoredLexicon | None:
    """Throughout this package, None stands for the built-in lexicon."""
    require_organizer(actor)
    return None if lexicon_id is None else lexicon_for(actor, lexicon_id)


def lock_lexicon(actor: User, lexicon_id: int) -> StoredLexicon:
    """The caller is in a transaction."""
    locking = StoredLexicon.objects.select_for_update(no_key=True)
    return get_object_or_404(locking, pk=lexicon_for(actor, lexicon_id).pk, is_ready=True)
