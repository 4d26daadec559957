"""Check a run line by line, and put its claims in the one order that pooling and scoring share."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from analysis.scoring.claims import (
    ID,
    SCORE,
    SUBJECT,
    UNRANKED,
    VERDICT,
    Claim,
    Row,
    is_one_mark,
    read_id,
)
from analysis.scoring.imported import other_format, read_under, with_header
from analysis.scoring.lines import TASK, Record
from analysis.scoring.records import MAX_RUN_BYTES, only_file, read_records
from analysis.scoring.runs import Collection, CollectionDocument, ParsedRun, document_of
from analysis.scoring.tracks import TrackType
from annotation.kinds import MAX_MARKS
from annotation.pairs import MAX_SUBJECT_LENGTH
from baobian.batching import without_garbage_collection
from baobian.errors import InputError, UserError, gettext_noop
from corpus.formats import Source
from corpus.formats.plain import named_after

MAX_ERRORS = 50
MAX_CLAIMS = 1_000_000


class CheckedRun(NamedTuple):
    """Reading stops at `MAX_ERRORS`."""

    run: ParsedRun | None
    errors: list[UserError]
    warnings: list[UserError]

    def parsed(self) -> ParsedRun:
        """The run, or else its first error raised."""
        if self.run is None:
            raise self.errors[0]
        return self.run


def check_run(track: TrackType, source: Source, collection: Collection) -> CheckedRun:
    if headed := with_header(source, track):
        checked = check_run(track, headed, collection)
        for note in (*checked.errors, *checked.warnings):
            note.line = note.line and note.line - 1
        return checked
    name = source.name

    def own_rows() -> Iterator[Record]:
        nonlocal name
        name = (file := only_file(source)).name
        return read_records(track, file)

    checker = _checker(track, collection)
    with without_garbage_collection():
        errors = _errors(checker, own_rows)
        if errors and not track.has_topics and 0 < len(source.data) <= MAX_RUN_BYTES:
            # The importer knows other tools' formats, and more names for columns.
            is_other = source.suffix == ".xml" or bool(other_format(source))
            is_unread = checker.run.rows <= len(errors)
            if is_other or is_unread:
                second = _checker(track, collection)
                found = _errors(second, lambda: read_under(source, track, is_other))
                if not found or (is_other and is_unread):
                    checker, errors = second, found
        warnings = [] if errors else checker.finish()
    for note in (*errors, *warnings):
        note.file = note.file or name
    return CheckedRun(None if errors else checker.run, errors, warnings)


def _errors(checker: "_Checker", records: Callable[[], Iterator[Record]]) -> list[UserError]:
    errors: list[UserError] = []
    try:
        _read(checker, records(), errors)
    except UserError as error:
        errors.append(error)
    if not (errors or checker.run.rows):
        message = gettext_noop("The file has no rows to read. Choose one that does.")
        errors.append(InputError(message, line=1))
    return errors


def _read(checker: "_Checker", records: Iterator[Record], errors: list[UserError]) -> None:
    run = checker.run
    for line, row in records:
        try:
            if isinstance(row, InputError):
                raise row
            run.claims += checker.read(line, row)
        except InputError as error:
            error.line = line
            errors.append(error)
            if len(errors) == MAX_ERRORS:
                return
        run.rows += 1
        if run.rows > MAX_CLAIMS or len(run.claims) > MAX_CLAIMS:
            message = gettext_noop("A run holds %(most)s answers at most.")
            raise InputError(message, most=MAX_CLAIMS, line=line)


def _checker(track: TrackType, collection: Collection) -> "_Checker":
    if track.has_topics:
        return _HitChecker(track, collection)
    if track.pooled and collection.documents:
        return _PooledWordChecker(track, collection)
    return _SentenceChecker(track, collection)


class _Checker:
    def __init__(self, track: TrackType, collection: Collection) -> None:
        self.track, self.collection, self.run = track, collection, ParsedRun(track.name)
        self.lines: dict[Any, int] = {}

    def read(self, line: int, row: Row) -> list[Claim]:
        raise NotImplementedError

    def finish(self) -> list[UserError]:
        """Put the claims in order, and give the warnings."""
        # Counted before the sort, which scatters the claims in memory.
        scored = [claim for claim in self.run.claims if claim[SCORE] != UNRANKED]
        answers = set(map(itemgetter(SCORE, ID), scored))
        tied = len(answers) - len(set(map(itemgetter(SCORE), scored)))
        self.run.claims.sort(key=itemgetter(SCORE), reverse=True)
        return self._of_scheme() + _warning(
            gettext_noop("Answers tied with another: %(count)s. The earlier line ranks higher."),
            tied if "map" in self.track.criteria[0].statistics else 0,
        )

    def _of_scheme(self) -> list[UserError]:
        scheme = self.track.scheme
        return scheme.warnings(self.run.claims, self.run.items) if scheme else []

    def _check_unique(self, key: object, name: str, line: int) -> None:
        if key in self.lines:
            message = gettext_noop("“%(id)s” is already on line %(first)s. Give it only once.")
            raise InputError(message, id=name, first=self.lines[key])
        self.lines[key] = line


class _SentenceChecker(_Checker):
    def __init__(self, track: TrackType, collection: Collection) -> None:
        super().__init__(track, collection)
        self.marks: Counter[str] = Counter()

    def read(self, line: int, row: Row) -> list[Claim]:
        key, track, sentences = read_id(row), self.track, self.collection.sentences
        if (text := sentences.get(key)) is None:
            key = self._find(key, row)
            text = sentences.get(key, "")
        if (given := row.get("text")) and given != text and type(given) is str:
            if text and given.strip() != text.strip():
                message = gettext_noop("The text of “%(id)s” is not the corpus's. Check the ids.")
                raise InputError(message, id=key)
            text = given
        if row.get(TASK) == "":
            self.marks[key] += 0
            return []
        if track.has_marks and is_one_mark(track.row_kind, row):
            self.marks[key] += 1
            if self.marks[key] > MAX_MARKS:
                message = gettext_noop("An answer holds %(most)s marks at most.")
                raise InputError(message, most=MAX_MARKS)
        else:
            self._check_unique(key, key, line)
        claims = track.reader(track.row_kind, key, text, row)
        if track.item_reader and self.marks[key] <= 1:
            self.run.items.append(track.item_reader.read_item(key, row))
        return claims

    def finish(self) -> list[UserError]:
        self.run.answered = list(self.lines | self.marks)
        return super().finish()

    def _find(self, key: str, row: Row) -> str:
        sentences = self.collection.sentences
        if TASK in row and row.get("first") in sentences:
            return str(row["first"])
        if row.get(TASK) == "1" and key in self._by_document:
            word, context = row["word"], row["context"]
            holding = [each for each in self._by_document[key] if word in sentences[each]]
            if holding:
                return max(holding, key=lambda each: _shared_bigrams(context, sentences[each]))
            if not self.collection.is_partial:
                raise _not_in_document(word, key)
        if not self.collection.is_partial:
            raise InputError(
                gettext_noop("No sentence has the id “%(id)s”. Use the corpus's sentence ids."),
                id=key,
            )
        # A COAE-style key has no texts, and numbers even an unsplit document.
        return f"{key}-1" if sentences.get(f"{key}-1") == "" else key

    @cached_property
    def _by_document(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key in self.collection.sentences:
            found[document_of(key)].append(key)
        return found


class _PooledWordChecker(_Checker):
    def read(self, line: int, row: Row) -> list[Claim]:
        given, documents = read_id(row), self.collection.documents
        key = given if given in documents or TASK in row else document_of(given)
        document = documents.get(key) or self._unknown_document(key, row)
        text = row.get("text") or self.collection.sentences.get(given)
        claims = self.track.reader(self.track.row_kind, key, text if type(text) is str else "", row)
        for claim in claims:
            if document.text and claim[SUBJECT] not in document.text:
                raise _not_in_document(claim[SUBJECT], key)
            if len(claim[SUBJECT]) > MAX_SUBJECT_LENGTH:
                message = gettext_noop("“%(value)s” is longer than %(most)s characters.")
                raise InputError(message, value=claim[SUBJECT], most=MAX_SUBJECT_LENGTH)
        self.run.domains[key] = document.domain
        return claims

    def finish(self) -> list[UserError]:
        claims = self.run.claims
        return super().finish() + _warning(
            gettext_noop("Words repeated within a document: %(count)s. Each counts once."),
            len(claims) - len(set(map(itemgetter(ID, SUBJECT, VERDICT), claims))),
        )

    def _unknown_document(self, key: str, row: Row) -> CollectionDocument:
        if not self.collection.is_partial:
            raise _no_document(key)
        if len(self._domains) == 1:
            return CollectionDocument("", self._domains[0])
        if row.get("domain"):
            return CollectionDocument("", read_id(row, "domain"))
        if (named := named_after(key)["domain"]) and named in self._domains:
            return CollectionDocument("", named)
        raise InputError(
            gettext_noop("The gold does not give the domain of “%(id)s”. Add --corpus FILE."),
            id=key,
        )

    @cached_property
    def _domains(self) -> list[str]:
        return list({document.domain for document in self.collection.documents.values()})


class _HitChecker(_Checker):
    def read(self, line: int, row: Row) -> list[Claim]:
        claims = self.track.reader(self.track.row_kind, key := read_id(row), "", row)
        topic = claims[0][SUBJECT]
        if not self.collection.is_partial:
            if topic not in self.collection.topics:
                raise InputError(gettext_noop("There is no topic “%(id)s”."), id=topic)
            if key not in self.collection.documents:
                raise _no_document(key)
        self._check_unique((topic, key), key, line)
        if claims[0][VERDICT] == "irrelevant":
            return []
        if self.track.item_reader:
            self.run.items.append(self.track.item_reader.read_item(key, row, topic))
        return claims

    def finish(self) -> list[UserError]:
        """trec_eval keeps scores in single precision, and puts the greater of tied ids first."""
        scored = [claim for claim in self.run.claims if claim[SCORE] != UNRANKED]
        scores = array("f", [claim[SCORE] for claim in scored])
        ranks = list(zip(scores, map(itemgetter(ID), scored), strict=True))
        order = sorted(range(len(scored)), key=ranks.__getitem__, reverse=True)
        unscored = [claim for claim in self.run.claims if claim[SCORE] == UNRANKED]
        self.run.claims = [scored[index] for index in order] + unscored
        tied = len(scored) - len(set(zip(scores, map(itemgetter(SUBJECT), scored), strict=True)))
        answered = set(map(itemgetter(SUBJECT), self.run.claims))
        warnings = _warning(
            gettext_noop(
                "Documents tied with another: %(count)s. As in trec_eval, the greater document id "
                "ranks higher, whatever rank the file gives."
            ),
            tied,
        ) + _warning(
            gettext_noop("Topics with no document: %(count)s. Each scores 0."),
            len(self.collection.topics.keys() - answered),
        )
        return self._of_scheme() + warnings


def _shared_bigrams(context: str, sentence: str) -> int:
    """How many of the context's pairs of characters the sentence holds."""
    return sum(context[at : at + 2] in sentence for at in range(len(context) - 1))


def _warning(message: str, count: int) -> list[UserError]:
    return [UserError(message, count=count)] if count else []


def _no_document(key: str) -> InputError:
    return InputError(gettext_noop("No document has the id “%(id)s”."), id=key)


def _not_in_document(word: str, key: str) -> InputError:
    return InputError(gettext_noop("“%(word)s” is not in the document %(id)s."), word=word, id=key)
