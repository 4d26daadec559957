"""Rename and archive a corpus, and set its user dictionary."""

from django.core.files import File
from django.db import transaction

from baobian.audit import record
from baobian.errors import InputError, gettext_noop, located
from baobian.models import User
from corpus import access
from corpus.formats.decoding import open_text
from corpus.models import Corpus
from corpus.text.dictionary import MAX_DICTIONARY_BYTES, DictionaryWords, read_dictionary


@transaction.atomic
def change_corpus(
    actor: User,
    corpus_id: int,
    *,
    name: str | None = None,
    credit: str | None = None,
    archived: bool | None = None,
) -> Corpus:
    """An archived corpus is not listed and gets no new projects. Its projects continue."""
    corpus = access.lock_corpus(actor, corpus_id)
    if name is not None and name != corpus.name:
        message = gettext_noop("Renamed the corpus “%(old)s” to “%(new)s”")
        record(actor, message, old=corpus.name, new=name)
        corpus.name = name
    if credit is not None and credit != corpus.credit:
        record(actor, gettext_noop("Changed the credit of “%(corpus)s”"), corpus=corpus.name)
        corpus.credit = credit
    if archived is not None and archived != corpus.is_archived:
        message = (
            gettext_noop("Archived the corpus “%(corpus)s”")
            if archived
            else gettext_noop("Restored the corpus “%(corpus)s”")
        )
        record(actor, message, corpus=corpus.name)
        corpus.is_archived = archived
    corpus.save(update_fields=["name", "credit", "is_archived"])
    return corpus


def set_dictionary(
    actor: User, corpus_id: int, *, words: str = "", file: File | None = None
) -> DictionaryWords:
    """Replace the dictionary by the lines of `words` and of the file."""
    corpus, lines = access.ready_corpus_for(actor, corpus_id), words.splitlines()
    if file:
        with located(file=file.name):
            if file.size > MAX_DICTIONARY_BYTES:
                raise InputError(
                    gettext_noop("A dictionary file can be at most %(most)s MB."),
                    most=MAX_DICTIONARY_BYTES // 10**6,
                )
            uploaded = list(open_text(file.read()))
            read_dictionary(uploaded)  # Rejects a file without any word.
        lines += uploaded
    entries = read_dictionary(lines)
    with transaction.atomic():
        Corpus.objects.filter(pk=corpus.pk).update(dictionary="\n".join(entries.words))
        message = gettext_noop("Saved %(count)s words as the dictionary of “%(corpus)s”")
        record(actor, message, count=len(entries.words), corpus=corpus.name)
    return entries
