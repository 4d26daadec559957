"""Draw and delete subsets."""

from django.db import transaction
from django.db.models import ProtectedError
from django.shortcuts import get_object_or_404

from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from corpus import access
from corpus.models import Corpus, Subset
from corpus.subsets.sampling import MAX_DRAWN

SAMPLE_JOB = "sample"
STRATA = ("domain", "medium", "")
MAX_SEED = 2**32 - 1


@transaction.atomic
def draw_subset(
    actor: User, corpus_id: int, *, name: str, size: int, by: str = "", seed: int = 1
) -> Job:
    """Queue the draw of `size` documents from each stratum. The subset appears when it is done."""
    corpus = access.lock_corpus(actor, corpus_id)
    if not 0 < len(name := name.strip()) <= 200:
        raise InputError(gettext_noop("A subset needs a name of 200 characters at most."))
    if not (0 < size <= MAX_DRAWN and 0 <= seed <= MAX_SEED):
        raise InputError(
            gettext_noop("The size must be from 1 to %(size)s, and the seed from 0 to %(seed)s."),
            size=MAX_DRAWN,
            seed=MAX_SEED,
        )
    require_unused_name(corpus, name)
    return start_job(actor, SAMPLE_JOB, name, corpus=corpus.pk, by=by, size=size, seed=seed)


def describe(subset: Subset) -> dict[str, object]:
    fields = {
        name: getattr(subset, name) for name in ("id", "name", "by", "size", "seed", "strata")
    }
    counts = {"documents": subset.document_count, "short": subset.short_strata}
    return fields | counts | {"job": subset.job_id}


def require_unused_name(corpus: Corpus, name: str) -> None:
    if corpus.subsets.filter(name=name).exists():
        raise InputError(gettext_noop("There is already a subset named “%(name)s”."), name=name)


@transaction.atomic
def delete_subset(actor: User, corpus_id: int, subset_id: int) -> None:
    corpus = access.lock_corpus(actor, corpus_id)
    subset = get_object_or_404(corpus.subsets.select_for_update(), pk=subset_id)
    try:
        subset.delete()
    except ProtectedError:
        raise ConflictError(
            gettext_noop("A project or campaign uses this subset, so it cannot be deleted.")
        ) from None
    message = gettext_noop("Deleted the subset “%(name)s” of “%(corpus)s”")
    record(actor, message, name=subset.name, corpus=corpus.name)
