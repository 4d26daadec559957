"""A lexicon's words, as rows of the plain table. The caller has checked permission."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Length

from analysis.methods.resources import Lexicon
from analysis.methods.wordlists import DEFAULT_STRENGTH, builtin_lexicon, spell, table_rows
from analysis.methods.wordlists.tables import COLUMNS
from analysis.models.lexicons import LexiconWord, StoredLexicon
from baobian.errors import ConflictError, gettext_noop
from baobian.paging import Page, numbered_page

Row = Mapping[str, Any]

# For each category of word, the column that marks it and the required value, if any.
CATEGORIES: dict[str, tuple[str, int | None]] = {
    "positive": ("polarity", 1),
    "negative": ("polarity", -1),
    "neutral": ("polarity", 0),
    "emotion": ("emotion", None),
    "stop": ("stop", None),
    "senses": ("senses", None),
}


def count_categories(rows: Iterable[Row]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for row in rows:
        counts.update(["words", *(sort for sort in CATEGORIES if _is_of(sort, row))])
    return counts


def describe_lexicon(lexicon: StoredLexicon | None) -> dict[str, Any]:
    counts = lexicon.counts if lexicon else _builtin_counts()
    return {
        "id": lexicon.pk if lexicon else None,
        "name": (lexicon or builtin_lexicon()).name,
        "job": lexicon.job_id if lexicon else None,
        "is_ready": lexicon.is_ready if lexicon else True,
        "revision": lexicon.revision if lexicon else 1,
        "counts": {sort: counts.get(sort, 0) for sort in ("words", *CATEGORIES)},
    }


def find_words(
    lexicon: StoredLexicon | None, *, q: str = "", sort: str = "", page: Any = 1, limit: int = 100
) -> Page[Row]:
    """The shortest matches come first, so that an exact match is at the top."""
    q = spell(q)
    if lexicon:
        return numbered_page(_matching(lexicon, q, sort), limit, page)
    rows = [row for row in _builtin_rows() if q in row["word"] and (not sort or _is_of(sort, row))]
    if q:
        rows.sort(key=lambda row: len(row["word"]))
    return numbered_page(rows, limit, page)


def row_of(lexicon: StoredLexicon, word: str) -> Row | None:
    rows: QuerySet[LexiconWord, Row] = lexicon.words.values(*COLUMNS)
    return rows.filter(word=word).first() or rows.filter(word=spell(word)).first()


def load_lexicon(lexicon: StoredLexicon | None) -> Lexicon:
    """Load a stored lexicon in the form that methods use."""
    if not lexicon:
        return builtin_lexicon()
    # One query, so that a concurrent edit is either fully included or not at all.
    rows = list(lexicon.words.values_list(*COLUMNS))
    if not StoredLexicon.objects.filter(pk=lexicon.pk, is_ready=True).exists():
        raise deleted_error(lexicon.name)
    polarities, emotions, stop_words, thesaurus = {}, {}, set(), {}
    for word, side, strength, emotion, emotion_strength, stop, senses in sorted(rows):
        if side is not None:
            polarities[word] = round(side * (strength or 0) / DEFAULT_STRENGTH, 6)
        if emotion:
            emotions[word] = emotion, emotion_strength or strength
        if stop:
            stop_words.add(word)
        if senses:
            thesaurus[word] = tuple(tuple(sense.split("/")) for sense in senses.split())
    return Lexicon(lexicon.name, polarities, emotions, frozenset(stop_words), thesaurus)


def deleted_error(name: str) -> ConflictError:
    return ConflictError(gettext_noop("The lexicon “%(name)s” has been deleted."), name=name)


def _matching(lexicon: StoredLexicon, q: str, sort: str) -> QuerySet[LexiconWord, Row]:
    words: QuerySet[LexiconWord, Row] = lexicon.words.order_by("word").values(*COLUMNS)
    if sort:
        column, value = CATEGORIES[sort]
        words = (
            words.exclude(**{column: None}) if value is None else words.filter(**{column: value})
        )
    if q:
        words = words.filter(word__contains=q).order_by(Length("word"), "word")
    return words


def _is_of(sort: str, row: Row) -> bool:
    column, value = CATEGORIES[sort]
    return bool(row.get(column) is not None and value in (None, row[column]))


@cache
def _builtin_rows() -> list[Row]:
    return [dict.fromkeys(COLUMNS) | row for row in table_rows(builtin_lexicon())]


@cache
def _builtin_counts() -> Counter[str]:
    return count_categories(_builtin_rows())
