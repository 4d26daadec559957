"""Only its owner and admins can access a corpus. Annotators see its text through a project."""

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from baobian.accounts.access import require_organizer
from baobian.errors import ConflictError, gettext_noop
from baobian.models import Job, User
from corpus.models import Corpus


def corpora_of(actor: User) -> QuerySet[Corpus]:
    """The corpora that are not archived. Lists show these, and projects can be started on them."""
    return _all_of(actor).filter(is_archived=False)


def archived_corpora_of(actor: User) -> QuerySet[Corpus]:
    return _all_of(actor).filter(is_archived=True)


def corpus_for(actor: User, corpus_id: int) -> Corpus:
    return get_object_or_404(_all_of(actor), pk=corpus_id)


def ready_corpus_for(actor: User, corpus_id: int) -> Corpus:
    corpus = corpus_for(actor, corpus_id)
    if not corpus.is_ready:
        raise ConflictError(gettext_noop("The corpus is still being imported."))
    return corpus


def lock_corpus(actor: User, corpus_id: int) -> Corpus:
    """The caller is in a transaction. Nothing new can point at the corpus until that ends."""
    Corpus.objects.select_for_update().filter(pk=ready_corpus_for(actor, corpus_id).pk).exists()
    return ready_corpus_for(actor, corpus_id)


def _all_of(actor: User) -> QuerySet[Corpus]:
    """Leaves out corpora that are being deleted, or whose first import failed or was cancelled."""
    require_organizer(actor)
    corpora = Corpus.objects.filter(Q(is_ready=True) | Q(job__state__in=Job.ACTIVE))
    return (corpora if actor.is_superuser else corpora.filter(owner=actor)).order_by("-pk")
