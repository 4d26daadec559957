"""Score files with no server: the gold is rows, a COAE-style key, qrels or a release."""

import math
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import Any

import orjson

from analysis.scoring.checking import CheckedRun, check_run
from analysis.scoring.claims import Row
from analysis.scoring.gold import Gold, GoldReader
from analysis.scoring.imported import (
    is_answer,
    other_format,
    read_with_scheme,
    rows_of,
    shows_scheme,
)
from analysis.scoring.lines import TASK, Record, grade_of
from analysis.scoring.records import only_file, read_records
from analysis.scoring.runs import CollectionDocument, document_of
from analysis.scoring.schemes import optional_parts, track_type, tracks_for
from analysis.scoring.tracks import TrackType
from annotation.formats.coae import GRADES
from annotation.formats.files import shaped
from annotation.formats.interface import ABOUT_KEYS
from annotation.formats.label_names import STRAY_LABELS
from annotation.kinds import KINDS, MARK_LISTS, TRIPLE, WORD, Kind
from annotation.kinds.schemes import with_scheme
from annotation.releases.splits import SPLITS
from baobian.batching import without_garbage_collection
from baobian.errors import InputError, UserError, gettext_noop
from corpus.formats import SUFFIXES, Options, ReadState, Source, read_documents, read_rows, unpack
from corpus.formats.plain import named_after

_LABELS = {grade: label for label, grade in GRADES.items()}
_UNRESOLVED, _TOPICS, _DOCUMENTS = "unresolved.jsonl", "topics.jsonl", "documents.jsonl"
_SCHEME = "scheme.json"
_READ_KEYS = {"id", "text", "document", "label", "rank", *MARK_LISTS, *ABOUT_KEYS}
_READ_KEYS |= {*TRIPLE.mark_keys, *WORD.mark_keys}
# A row with its file and line.
_Located = tuple[str, int, dict[str, Any] | InputError]


class _HasSchemeError(Exception):
    pass


def open_file(path: Path) -> Source:
    """TREC's files have no usual suffix, so any will do. `-` is JSON Lines from a pipe."""
    if str(path) == "-":
        return Source("stdin.jsonl", sys.stdin.buffer.read())
    return Source.from_path(path, (path.suffix.lower(),))


def read_corpus(source: Source) -> dict[str, CollectionDocument]:
    entries = read_documents(source, ReadState.of_documents(Options()))
    return {entry.id: CollectionDocument(entry.text, entry.domain) for entry in entries}


@dataclass
class OfflineScorer:
    track: TrackType
    documents: Mapping[str, CollectionDocument] = field(default_factory=dict)
    # Whether qrels hold Baobian's grades for labels, and not degrees of relevance.
    labelled_qrels: bool = False
    warnings: list[UserError] = field(default_factory=list)
    # Keys of the gold's rows that are fields, and the fields and spans that are not to be scored.
    fields: Sequence[str] = ()
    without: Sequence[str] = ()
    # Whether labels that are not the track's are meant, however few they are.
    own_labels: bool = False
    # The fields and further spans of the gold's scheme.
    parts: Collection[str] = field(default=(), init=False)
    # The first row's keys that are neither read nor scored.
    _columns: Collection[str] = field(default=(), init=False)

    def read_gold(self, path: Path, split: str | None = None) -> Gold:
        """A split's file brings the rest of its release, which names the unresolved items.

        The scheme comes from the gold, so `track` may change. The gold has it too.
        """
        root = path.resolve().parent.parent
        if path.parent.resolve().name == "data" and path.stem in SPLITS and _is_release(root):
            path, split = root, path.stem
        source = open_file(path)
        files = {_name_in_release(file): file for file in unpack(source)}
        with without_garbage_collection():
            if _DOCUMENTS in files and any(f"data/{name}.jsonl" in files for name in SPLITS):
                return self._release(files, split)
            if split:
                raise InputError(gettext_noop("Only a release has splits."), file=source.name)
            if _SCHEME in files:
                self._take_scheme(files.pop(_SCHEME))
            return self._file(only_file(*files.values()) if len(files) == 1 else source)

    def check(self, source: Source, gold: Gold) -> CheckedRun:
        collection = gold.collection()
        if self.documents and gold.is_pooled:
            is_partial = self.track.has_topics
            collection = replace(collection, documents=self.documents, is_partial=is_partial)
        checked = check_run(self.track, source, collection)
        if (run := checked.run) and not gold.is_pooled:
            shares_no_id = gold.texts.keys().isdisjoint(run.answered)
        else:
            side = int(self.track.has_topics)
            shares_no_id = bool(run and gold.domains.keys().isdisjoint(c[side] for c in run.claims))
        if shares_no_id:
            message = gettext_noop("The run shares no id with the gold. Check its ids.")
            return CheckedRun(None, [InputError(message, file=source.name)], [])
        if checked.run and self._columns:
            checked.warnings.extend(self._unscored(source))
        return checked

    def _unscored(self, run: Source) -> Iterator[UserError]:
        with suppress(InputError):
            for row in islice(self._rows(only_file(run)), 1):
                if names := ", ".join(name for name in self._columns if name in row):
                    message = gettext_noop(
                        "Not scored: %(names)s. To score such a key as a field, add --field KEY."
                    )
                    yield UserError(message, names=names, file=run.name)

    def _file(self, source: Source) -> Gold:
        """Usual gold is read directly, which is several times quicker than finding a scheme."""
        track, failure = self.track, None
        if track.has_topics:
            return self._read(self._located([source]), source.name)
        if not (self.fields or (source.suffix in (".xml", ".zip") and other_format(source))):
            try:
                return self._read(self._without_scheme(source), source.name)
            except _HasSchemeError:
                pass
            except InputError as error:
                failure = None if other_format(source) else error
        try:
            return self._imported(source)
        except InputError as error:
            if error.message == STRAY_LABELS:
                error.line = failure.line if failure else None
                raise
            # The reader that got further has found the true fault.
            is_further = not failure or (error.line or 0) > (failure.line or math.inf)
            raise error if is_further or not failure else failure from None

    def _without_scheme(self, source: Source) -> Iterator[_Located]:
        kind = KINDS[self.track.name]
        for number, (name, line, row) in enumerate(self._located([source])):
            if not (isinstance(row, InputError) or TASK in row or self.track.scheme):
                if shows_scheme(kind, row, is_first=not number):
                    raise _HasSchemeError
                if not number:
                    self._columns = [key for key in row if key not in _READ_KEYS]
            yield name, line, row

    def _imported(self, source: Source) -> Gold:
        file = read_with_scheme(source, self.track.name, self.fields, own_labels=self.own_labels)
        if not (labelled := [record for record in file.records if is_answer(self.track, record)]):
            message = gettext_noop(
                "The gold has no labels or marks. If its answers are fields, add --field KEY."
            )
            raise InputError(message, file=source.name)
        self._adopt(file.kind, is_open=True)
        self._columns = [key for key in labelled[0].columns if key not in file.kind.context]
        rows = [
            (row, is_answer(self.track, each))
            for row, each in zip(rows_of(file), file.records, strict=True)
        ]
        unresolved = [r for (_, _, r), has_gold in rows if not has_gold and isinstance(r, dict)]
        return self._read((row for row, has_gold in rows if has_gold), source.name, unresolved)

    def _take_scheme(self, source: Source) -> None:
        with shaped(source, 1):
            stored = orjson.loads(source.data)
            if stored["kind"] not in self.track.kinds:
                message = gettext_noop("This project's gold can score only: %(tracks)s.")
                names = (track.name for track in tracks_for(KINDS[stored["kind"]]))
                raise InputError(message, tracks=", ".join(names))
            self._adopt(with_scheme(stored["kind"], stored["scheme"]))

    def _adopt(self, kind: Kind, *, is_open: bool = False) -> None:
        self.track = track_type(self.track.name, kind, self.without, is_open=is_open)
        self.parts = [part.name for part in optional_parts(self.track.name, kind)]

    def _release(self, files: Mapping[str, Source], split: str | None) -> Gold:
        if _SCHEME in files:
            self._take_scheme(files[_SCHEME])
        parts = {name: files[path] for name in SPLITS if (path := f"data/{name}.jsonl") in files}
        if split and split not in parts:
            raise InputError(gettext_noop("The release has no “%(split)s” split."), split=split)
        chosen = [parts.pop(name) for name in list(parts) if split in (None, name)]
        others = chain.from_iterable(map(self._rows, parts.values()))
        topics = {row["id"]: row.get("domain", "") for row in self._rows(files.get(_TOPICS))}
        unresolved = list(self._rows(files.get(_UNRESOLVED)))
        return self._read(self._located(chosen), chosen[0].name, unresolved, others, topics)

    def _rows(self, source: Source | None) -> Iterator[Row]:
        for _, row in read_records(self.track, source) if source and source.data else ():
            if isinstance(row, InputError):
                raise row
            yield row

    def _read(
        self,
        rows: Iterable[_Located],
        file: str,
        unresolved: Iterable[Row] = (),
        other_splits: Iterable[Row] = (),
        topics: Mapping[str, str] | None = None,
    ) -> Gold:
        reader, grades, key_labels = GoldReader(self.track, self.documents), set(), set()
        for name, line, row in rows:
            try:
                if isinstance(row, InputError):
                    raise row
                if TASK in row:
                    key_labels.add(row.get("label") or row.get("verdict"))
                    self._add_domain(row)
                elif "grade" in row and "label" not in row:
                    grades.add(self._read_grade(row))
                reader.add(row)
            except InputError as error:
                error.file, error.line = name, line
                raise
        if reader.gold.is_pooled:
            unresolved = chain(unresolved, other_splits)
        gold = reader.finish(unresolved, topics or {})
        if not gold.texts:
            message = gettext_noop("The file has no rows to read. Choose one that does.")
            raise InputError(message, file=file)
        gold.lists_only_opinions = bool(key_labels) and "none" not in key_labels
        self._warn_of_grades(grades, file)
        return gold

    def _located(self, sources: Iterable[Source]) -> Iterator[_Located]:
        return ((each.name, line, row) for each in sources for line, row in self._records(each))

    def _records(self, source: Source) -> Iterator[Record]:
        """A file with no ids is numbered as `predict` numbers it."""
        if source.suffix in (".xml", ".zip"):
            records = _corpus_records(source, require_text=False)
        else:
            records = read_records(self.track, source, is_gold=True)
        try:
            return chain(list(islice(records, 1)), records)
        except InputError:
            if source.suffix not in SUFFIXES:
                raise
        return _corpus_records(source, require_text=True)

    def _add_domain(self, row: dict[str, object]) -> None:
        key = str(row["id"])
        document = self.documents.get(key) or self.documents.get(document_of(key))
        row["domain"] = document.domain if document else named_after(document_of(key))["domain"]

    def _read_grade(self, row: dict[str, object]) -> int:
        grade = grade_of(row["grade"])
        if grade is None or (self.labelled_qrels and grade not in _LABELS):
            raise InputError(gettext_noop("“%(value)s” is not a grade here."), value=row["grade"])
        if self.labelled_qrels:
            row["label"] = _LABELS[grade]
        if self.documents:
            self._add_domain(row)
        return grade

    def _warn_of_grades(self, grades: set[int], file: str) -> None:
        if -1 in grades:
            message = gettext_noop(
                "As in trec_eval, grade -1 means unjudged. If these are COAE's polarity codes, "
                "give the gold as COAE-style lines."
            )
        elif max(grades, default=0) > 1 and not self.labelled_qrels:
            message = gettext_noop(
                "As in trec_eval, nDCG takes the grades as gains. If Baobian exported these "
                "qrels, add --labelled-qrels."
            )
        else:
            return
        self.warnings.append(UserError(message, file=file))


def _corpus_records(source: Source, require_text: bool) -> Iterator[Record]:
    for line, key, text, domain, fields in read_rows(source, require_text=require_text):
        yield line, {**fields, "id": key, "text": text, "domain": domain}


def _is_release(folder: Path) -> bool:
    return (folder / _DOCUMENTS).is_file() and (folder / "README.md").is_file()


def _name_in_release(file: Source) -> str:
    path = PurePosixPath(file.name)
    is_nested = path.parent.name in ("data", "judgments")
    return f"{path.parent.name}/{path.name}" if is_nested else path.name
