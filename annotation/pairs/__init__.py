"""What retrieval items and candidate words are made of: a topic or a word, and a document."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

from baobian.errors import InputError, gettext_noop, located

MAX_TOPICS, MAX_PAIRS = 5_000, 1_000_000
MAX_SUBJECT_LENGTH, MAX_QUERY_LENGTH, MAX_TOPIC_DOMAIN_LENGTH, MAX_DESCRIPTION_LENGTH = (
    50,
    200,
    100,
    5_000,
)
_MAX_KEY_LENGTH = 220


class NewTopic(NamedTuple):
    """Terms default to the query's words, and the domain to that of most of its documents."""

    id: str
    query: str
    domain: str = ""
    description: str = ""
    narrative: str = ""
    terms: Sequence[str] = ()
    file: str | None = None
    line: int | None = None


class Pair(NamedTuple):
    """A topic's id or a word, and a document's id. A word with no document is searched for."""

    subject: str
    document: str = ""
    file: str | None = None
    line: int | None = None


def pair_key(subject: str, document: str) -> str:
    """The item's id, such as 101:D0007 or 清晰:D0007. It is unique to the pair."""
    key = f"{subject.replace('%', '%25').replace(':', '%3A')}:{document}"
    if len(key) <= _MAX_KEY_LENGTH:
        return key
    return f"{key[: _MAX_KEY_LENGTH - 17]}~{blake2b(key.encode(), digest_size=8).hexdigest()}"


def check_topics(topics: Sequence[NewTopic]) -> None:
    _check_count(topics, MAX_TOPICS)
    seen = set()
    for topic in topics:
        with located(file=topic.file, line=topic.line):
            if not (topic.id and topic.query):
                raise InputError(gettext_noop("A topic needs an id and a query."))
            if len(topic.id.split()) > 1:
                raise InputError(
                    gettext_noop(
                        "The topic id “%(id)s” has a space, which run files do not allow."
                    ),
                    id=topic.id,
                )
            if topic.id in seen:
                raise InputError(gettext_noop("The topic %(id)s is given twice."), id=topic.id)
            seen.add(topic.id)
            _check_lengths([topic.id], MAX_SUBJECT_LENGTH)
            _check_lengths([topic.domain], MAX_TOPIC_DOMAIN_LENGTH)
            _check_lengths([topic.query, " ".join(topic.terms)], MAX_QUERY_LENGTH)
            _check_lengths([topic.description, topic.narrative], MAX_DESCRIPTION_LENGTH)


def check_pairs(pairs: Sequence[Pair]) -> None:
    _check_count(pairs, MAX_PAIRS)
    for pair in pairs:
        if not 0 < len(pair.subject) <= MAX_SUBJECT_LENGTH or "\0" in pair.subject:
            with located(file=pair.file, line=pair.line):
                _check_lengths([pair.subject], MAX_SUBJECT_LENGTH)
                raise InputError(gettext_noop("The topic or word is missing."))


def _check_count(rows: Sequence[NewTopic | Pair], most: int) -> None:
    if len(rows) > most:
        raise InputError(
            gettext_noop("Give %(most)s rows at most at a time."), most=most, file=rows[0].file
        )


def _check_lengths(values: Iterable[str], most: int) -> None:
    for value in values:
        if "\0" in value:
            raise InputError(gettext_noop("“%(value)s” holds a null character."), value=value)
        if len(value) > most:
            raise InputError(
                gettext_noop("“%(value)s” is longer than %(most)s characters."),
                value=value,
                most=most,
            )
