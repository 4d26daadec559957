"""Start and delete studies, and make projects and lexicons from them."""

from collections import Counter
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from analysis.lexicons.services import start_lexicon
from analysis.method_settings.families import FAMILIES, STUDY_METHODS
from analysis.method_settings.services import check_settings
from analysis.models.lexicons import StoredLexicon
from analysis.models.studies import Study, study_rows
from analysis.samples import DEFAULT_TEXTS
from analysis.studies.access import finished_study, study_for
from annotation.kinds import KINDS, RETRIEVAL, TRIPLE, WORD
from annotation.models import Project
from annotation.pairs import MAX_SUBJECT_LENGTH, Pair
from annotation.projects.services import create_project
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import cancel_job, start_job
from baobian.models import User
from baobian.uploads import delete_upload
from corpus.access import lock_corpus
from corpus.models import Corpus, Subset

STUDY_JOB = "study"

DEFAULT_WORDS, MAX_WORDS, DEFAULT_CALIBRATION = 500, 50_000, 50
SENTENCE_KINDS = [kind for kind in KINDS if kind != RETRIEVAL.name]


@transaction.atomic
def start_study(
    actor: User,
    corpus_id: int,
    *,
    family: str = "",
    method: str = "",
    subset: int | None = None,
    unit: str = "",
    size: int = DEFAULT_TEXTS,
    **options: Any,
) -> Study:
    """Give a method, or a family to use its default. `options` are as for `check_settings`."""
    corpus = lock_corpus(actor, corpus_id)
    if not (family or method):
        message = gettext_noop("Name a method, or one of the families: %(families)s.")
        raise InputError(message, families=", ".join(FAMILIES))
    available = FAMILIES[family].surveys if family else STUDY_METHODS
    method_settings = check_settings(actor, available, method or next(iter(available)), **options)
    part = corpus.subsets.filter(pk=subset).first() if subset else None
    if subset is not None and not part:
        raise InputError(gettext_noop("The corpus has no subset with the id %(id)s."), id=subset)
    family = STUDY_METHODS[method_settings["method"]].family
    message = gettext_noop("Started a study of “%(corpus)s” with %(method)s.")
    record(actor, message, corpus=corpus, method=method_settings["method"])
    return Study.objects.create(
        corpus_id=corpus.pk,
        subset_id=subset,
        subset_name=part.name if part else "",
        # A job that names the corpus protects it from deletion while it runs.
        job=start_job(actor, STUDY_JOB, corpus.name, corpus=corpus.pk),
        family=family,
        unit=unit or FAMILIES[family].unit,
        size=size,
        **method_settings,
    )


@transaction.atomic
def delete_study(actor: User, study_id: int) -> None:
    """A running study is cancelled. Lexicons and projects created from it are kept."""
    study = study_for(actor, study_id)
    cancel_job(study.job.owner, study.job_id)
    _remove(Study.objects.filter(pk=study.pk))
    message = gettext_noop("Deleted a study of “%(corpus)s” with %(method)s.")
    record(actor, message, corpus=study.job.subject, method=study.method)


def remove_orphans() -> None:
    """Delete the studies whose corpus has been deleted."""
    orphans = Study.objects.exclude(Exists(Corpus.objects.filter(pk=OuterRef("corpus_id"))))
    if ids := list(orphans.values_list("pk", flat=True)):
        with transaction.atomic():
            _remove(Study.objects.filter(pk__in=ids))


def _remove(studies: QuerySet[Study]) -> None:
    for name in studies.exclude(rows="").values_list("rows", flat=True):
        transaction.on_commit(partial(delete_upload, name))
    studies.delete()


def starts_projects(study: Study) -> bool:
    return study.family == "induce" or bool(study.varied)


def start_project(
    actor: User,
    study_id: int,
    *,
    kind: str = TRIPLE.name,
    words: int = DEFAULT_WORDS,
    calibration: int = DEFAULT_CALIBRATION,
    **settings: Any,
) -> Project:
    """`words` is for a study of word polarity, and `kind` for one of clusters."""
    study = finished_study(actor, study_id)
    if not starts_projects(study):
        raise InputError(
            gettext_noop(
                "A project can be created only from a study of word polarity or of sentence "
                "clusters."
            )
        )
    if study.subset_id and not Subset.objects.filter(pk=study.subset_id).exists():
        raise deleted_subset_error(study)
    if study.family == "induce":
        settings |= {"kind": WORD.name, "pairs": _most_frequent(study, words)}
    else:
        settings |= {"kind": kind, "picked": study.varied[:calibration]}
    with transaction.atomic():
        project = create_project(
            actor,
            corpus=study.corpus_id,
            subset=study.subset_id,
            calibration=calibration,
            **settings,
        )
        Study.objects.filter(pk=study.pk).update(project=project)
    return project


def deleted_subset_error(study: Study) -> ConflictError:
    message = gettext_noop("The subset “%(name)s” has been deleted.")
    return ConflictError(message, name=study.subset_name)


def _most_frequent(study: Study, most: int) -> list[Pair]:
    """The most frequent words. In a study by domain, a word has a row for each domain."""
    counts: Counter[str] = Counter()
    for row in study_rows(study):
        if len(row["word"]) <= MAX_SUBJECT_LENGTH:
            counts[row["word"]] += row.get("count", 1)
    if not counts:
        raise InputError(gettext_noop("The study found no words to check."))
    return [Pair(word) for word, _ in counts.most_common(most)]


def save_induced(
    actor: User, study_id: int, *, name: str = "", domain: str = "", least_confidence: float = 0
) -> StoredLexicon:
    study = finished_study(actor, study_id)
    if study.family != "induce":
        raise InputError(gettext_noop("Only a study of word polarity can be saved as a lexicon."))
    default = " · ".join(filter(None, (study.job.subject, domain, study.method)))
    source = {"study": study.pk, "domain": domain, "least_confidence": least_confidence}
    return start_lexicon(actor, name or default, "study", **source)
