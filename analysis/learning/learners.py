"""Helpers shared by the learning services. The caller has checked permission."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from analysis.lexicons.words import load_lexicon
from analysis.methods import Predictor
from analysis.methods.learned import LEARNED, load_model
from analysis.methods.resources import Lexicon
from analysis.methods.schemes import needs_examples
from analysis.models.learning import Fit, Labelling, Learner
from analysis.models.lexicons import StoredLexicon
from annotation.access import require_prepared
from annotation.kinds import Kind
from annotation.models import Project
from baobian.errors import InputError, gettext_noop
from baobian.uploads import delete_upload, read_upload


def can_learn(project: Project) -> bool:
    """A candidate's gold covers one word, so a model would learn that the rest are neutral."""
    return project.kind in LEARNED.kinds and not project.has_candidates


def locked_learner(project: Project) -> Learner:
    """Lock the learner, creating it on first use. The caller is in a transaction."""
    require_prepared(project)
    if not can_learn(project):
        raise InputError(gettext_noop("This kind of project does not support learning."))
    return Learner.objects.select_for_update(no_key=True).get_or_create(project=project)[0]


def stored_lexicons(ids: Sequence[int]) -> list[StoredLexicon]:
    found = StoredLexicon.objects.filter(is_ready=True).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def revisions_of(lexicons: Sequence[StoredLexicon]) -> list[list[int]]:
    return [[each.pk, each.revision] for each in lexicons]


def load_lexicons(lexicons: Sequence[StoredLexicon]) -> list[Lexicon]:
    return list(map(load_lexicon, lexicons))


def current_model(learner: Learner) -> Fit | None:
    """The current model, unless it was trained with other labels or lexicons."""
    fit, revisions = learner.fit, revisions_of(stored_lexicons(learner.lexicons))
    return (
        fit if fit and (fit.labels, fit.lexicons) == (learner.project.labels, revisions) else None
    )


def is_blank(fit: Fit, scheme: Kind) -> bool:
    """Before its first training, a model is the lexicon, which cannot answer under every scheme."""
    return not fit.trained_on and needs_examples(scheme)


def predictor_of(fit: Fit, scheme: Kind) -> Predictor:
    lexicons = stored_lexicons([pk for pk, _ in fit.lexicons])
    if revisions_of(lexicons) != fit.lexicons:
        raise InputError(gettext_noop("This model's lexicons have changed. Train it again."))
    try:
        return load_model(read_upload(fit.file), load_lexicons(lexicons), scheme)
    except (FileNotFoundError, IsADirectoryError) as error:
        message = gettext_noop("This model is damaged or from another version. Train it again.")
        raise InputError(message) from error


def discard_files(rows: QuerySet[Fit] | QuerySet[Labelling]) -> None:
    for name in rows.exclude(file="").values_list("file", flat=True):
        transaction.on_commit(partial(delete_upload, name))


@transaction.atomic
def delete_learner(project: Project) -> None:
    """Delete a project's models. A running job stops at its next write."""
    for learner in Learner.objects.select_for_update().filter(project=project):
        discard_files(learner.fits.all())
        discard_files(learner.labellings.all())
        learner.delete()
