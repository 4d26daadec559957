"""The jobs that fill a new lexicon and delete an old one."""

from collections import Counter, defaultdict
from collections.abc import Callable

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analysis.lexicons.services import DELETE_JOB, MAKE_JOB, MAX_WORDS
from analysis.lexicons.words import count_categories, deleted_error, load_lexicon
from analysis.methods.resources import Lexicon
from analysis.methods.wordlists import context_words, read_lexicon, spell, table_rows
from analysis.methods.wordlists.entries import LexiconBuilder, is_word
from analysis.methods.wordlists.tables import COLUMNS
from analysis.models.lexicons import LexiconWord, StoredLexicon
from analysis.models.studies import Study, study_rows
from analysis.progress import ProgressReporter
from analysis.samples import item_rows
from annotation.kinds.answers import NEUTRAL, VOID
from annotation.models import Project
from baobian.db import BATCH, delete_in_batches, insert_rows, refresh_statistics
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.attempt import Attempt, SupersededError
from baobian.jobs.registry import JobKind
from baobian.models import Job
from baobian.uploads import delete_upload, read_upload
from corpus.formats import Source

_READING_SHARE = 0.5


def _fill(attempt: Attempt) -> None:
    if not (stored := StoredLexicon.objects.filter(job=attempt.job).first()):
        raise SupersededError
    rows = list(table_rows(_SOURCES[attempt.job.parameters["source"]](attempt)))
    if len(rows) > MAX_WORDS:
        message = gettext_noop("A lexicon can have at most %(most)s words.")
        raise InputError(message, most=f"{MAX_WORDS:,}")
    # Remove the rows of an earlier attempt, because their source may have changed.
    while stale := list(stored.words.values_list("pk", flat=True)[:BATCH]):
        with attempt.step(cursor=0, progress=_READING_SHARE):
            stored.words.filter(pk__in=stale).delete()
    for first in range(0, len(rows), BATCH):
        batch = [(stored.pk, *map(row.get, COLUMNS)) for row in rows[first : first + BATCH]]
        with attempt.step(
            cursor=first, progress=_READING_SHARE + (1 - _READING_SHARE) * first / len(rows)
        ):
            insert_rows(LexiconWord, ("lexicon_id", *COLUMNS), batch)
    counts = dict(count_categories(rows))
    refresh_statistics(LexiconWord)
    with attempt.last_step():
        StoredLexicon.objects.filter(pk=stored.pk).update(is_ready=True, counts=counts)


def _uploaded(attempt: Attempt) -> Lexicon:
    given = attempt.job.parameters
    source = Source(given["file_name"], read_upload(given["upload"]))
    return read_lexicon(source, given["holds"] or None)


def _copied(attempt: Attempt) -> Lexicon:
    given = attempt.job.parameters
    original = StoredLexicon.objects.filter(pk=given["original"]).first()
    if given["original"] and not original:
        raise deleted_error(given["original_name"])
    return load_lexicon(original)


def _induced(attempt: Attempt) -> Lexicon:
    """Leaves out words whose polarity differs between domains, unless a domain is chosen.

    Also leaves out context-dependent words, because a fixed polarity would override their context.
    """
    given, entries = attempt.job.parameters, LexiconBuilder()
    if not (study := Study.objects.filter(pk=given["study"]).first()):
        raise ConflictError(gettext_noop("The study has been deleted."))
    for row in study_rows(study):
        is_sure = row["confidence"] >= given["least_confidence"]
        is_wanted = is_sure and given["domain"] in ("", row.get("domain"))
        if is_wanted and is_word(word := spell(row["word"])) and word not in context_words():
            entries.add_polarity(word, row["polarity"])
    if not (lexicon := entries.lexicon("")).polarities:
        raise InputError(gettext_noop("The study has no words of that domain and confidence."))
    return lexicon


def _settled(attempt: Attempt) -> Lexicon:
    """Each word takes the polarity that it has in more than half of its settled items.

    A context-dependent word must have the same polarity in all of them.
    """
    votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    columns, progress = (
        ("text", "candidate", "gold__answer"),
        ProgressReporter(attempt, 0, _READING_SHARE),
    )
    for project in Project.objects.filter(pk=attempt.job.parameters["from_project"]):
        for text, span, row in item_rows(project, *columns, progress=progress, gold__isnull=False):
            answer = project.scheme.load(row)
            for mark in answer.marks:
                votes[spell(mark.text)][mark.polarity] += 1
            if span and answer.label != VOID and not answer.marks:
                votes[spell(text[slice(*span)])][NEUTRAL] += 1
    polarities = {
        word: side
        for word, sides in votes.items()
        for side, count in sides.items()
        if 2 * count > sides.total() and is_word(word)
        if len(sides) == 1 or word not in context_words()
    }
    if not polarities:
        raise InputError(gettext_noop("The project has no settled words yet."))
    return Lexicon(polarities=polarities)


_SOURCES: dict[str, Callable[[Attempt], Lexicon]] = {
    "upload": _uploaded,
    "copy": _copied,
    "study": _induced,
    "gold": _settled,
}


def _clean_up(job: Job) -> None:
    if "upload" in job.parameters:
        delete_upload(job.parameters["upload"])
    _delete_unready(job=job)


def _delete(attempt: Attempt) -> None:
    _finish_deletion(attempt.job)
    attempt.record(state=Job.State.DONE, progress=1)


def _finish_deletion(job: Job) -> None:
    """Also runs after a cancellation, because a half-deleted lexicon is useless."""
    _delete_unready(pk=job.parameters["lexicon"])


def _delete_unready(**look_up: object) -> None:
    for lexicon in StoredLexicon.objects.filter(is_ready=False, **look_up):
        delete_in_batches(lexicon.words.all())
        lexicon.delete()


def _list_page(job: Job) -> str:
    return reverse("lexicons")


def _result_page(job: Job) -> str:
    lexicon = StoredLexicon.objects.filter(job=job, is_ready=True).first()
    return reverse("lexicon", args=[lexicon.pk]) if lexicon else _list_page(job)


JOBS = {
    MAKE_JOB: JobKind(
        title=_("Making a lexicon"),
        run=_fill,
        close=_clean_up,
        result_url=_result_page,
        retry_url=_list_page,
    ),
    DELETE_JOB: JobKind(
        title=_("Deleting a lexicon"),
        run=_delete,
        close=_finish_deletion,
        result_url=_list_page,
        retry_url=_list_page,
    ),
}
