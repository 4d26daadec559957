"""The rules that hold for a row in every format."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

import orjson

from baobian.errors import InputError, gettext_noop, located
from corpus.formats.cells import ROUNDED_NUMBER
from corpus.formats.columns import NO_COLUMN, Records
from corpus.formats.limits import (
    MAX_DOCUMENT_CHARACTERS,
    MAX_DOMAIN_LENGTH,
    MAX_ID_LENGTH,
    nesting_error,
    nul_error,
)
from corpus.formats.options import DUPLICATE, UNREADABLE, Options, ReadState
from corpus.formats.parts import read_parts
from corpus.formats.source import Source
from corpus.formats.web import check_selector_matched
from corpus.formats.weibo_xml import SENTENCES, GivenSentence

_MAX_EXACT_FLOAT = 2**53
ROUNDED_ID = gettext_noop(
    "Excel has rounded the id to %(id)s, and its last digits are lost. Save the "
    "original ids as text, or choose no id column."
)


class TextRow(NamedTuple):
    line: int
    id: str
    text: str
    domain: str
    fields: dict[str, Any]


class DocumentRecord(NamedTuple):
    """A document as its file has it. The text may be blank."""

    file: str
    line: int
    id: str
    has_own_id: bool
    text: str
    domain: str
    medium: str
    fields: dict[str, Any]
    sentences: Sequence[GivenSentence]


def read_rows(
    source: Source, *, require_text: bool = True, options: Options | None = None
) -> Iterator[TextRow]:
    """Yield rows as they are checked, so an InputError can come after some good ones.

    A row is a document, or a sentence where the file gives sentences: `corpus.formats.weibo_xml`
    describes those. Without `require_text`, as for runs and gold, a row needs an id instead, and
    sentences whose published label has no equivalent here are left out.
    """
    state = ReadState.of_documents(options or Options(), "text" if require_text else "id")
    is_empty = True
    for file, line, key, has_own_id, text, domain, medium, fields, sentences in read_documents(
        source, state
    ):
        if not (has_own_id or require_text):
            message = gettext_noop("This row has no id. Give each row one.")
            raise InputError(message, file=file, line=line)
        if require_text and (not text or text.isspace()):
            continue
        is_empty = False
        if not sentences:
            yield TextRow(
                line, key, text, domain, fields | {"medium": medium} if medium else fields
            )
        for line, number, start, end, fields in sentences:
            if require_text or "label" in fields or "source_label" not in fields:
                fields = {"document": key, **fields}
                yield TextRow(line, f"{key}-{number}", text[start:end], domain, fields)
    if is_empty:
        raise no_rows_error(source)


def read_documents(source: Source, state: ReadState) -> Iterator[DocumentRecord]:
    """Each row that holds anything. One without an id is given its number among them."""
    ids = _Ids()
    with located(file=source.name):
        for file, records in read_parts(source, state):
            state.file = file
            documents = _check_records(file, records, state, ids)
            if state.options.skip_bad_files and source.suffix == ".zip":
                documents = _all_or_none(documents, state, ids)
            with located(file=file):
                yield from documents
        state.columns.check_chosen()
        check_selector_matched(state)


def no_rows_error(source: Source) -> InputError:
    message = gettext_noop("The file has no rows to read. Choose one that does.")
    return InputError(message, file=source.name)


class _Ids:
    """Keeps ids distinct. One that an earlier file or sheet has used gets a prefix."""

    def __init__(self) -> None:
        self.count = 0
        self.part = ("", "")
        self._earlier: set[str] = set()
        self._lines: dict[str, int] = {}
        self._contents: dict[str, int] = {}

    def is_repeated(self, key: str, text: str, fields: dict[str, Any]) -> bool:
        """Crawlers meet a post twice, perhaps with more likes. Another answer is a conflict."""
        row = (text, fields.get("label"), fields.get("triples"), fields.get("words"))
        try:
            content = hash(row)
        except TypeError:  # It has a list.
            content = hash(str(row))
        return self._contents.setdefault(key, content) == content and key in self._lines

    def begin(self, part: tuple[str, str]) -> None:
        self._earlier.update(self._lines)
        self.part, self._lines, self._contents = part, {}, {}

    def forget_part(self, count: int) -> None:
        self.count, self._lines = count, {}

    def claim(self, key: str, line: int, may_rename: bool) -> str:
        if key in self._earlier and may_rename:
            file, sheet = self.part
            key = f"{sheet or PurePath(file).stem}_{key}"[-MAX_ID_LENGTH:]
        if key in self._earlier:
            message = gettext_noop(
                'The id "%(id)s" is already used in another file or sheet. Give each row its own.'
            )
            raise InputError(message, id=key, line=line)
        if key in self._lines:
            message = gettext_noop(
                'The id "%(id)s" is already used on line %(first)s. Give each row its own.'
            )
            raise InputError(message, id=key, first=self._lines[key], line=line)
        self._lines[key] = line
        return key


def _all_or_none(
    documents: Iterator[DocumentRecord], state: ReadState, ids: _Ids
) -> Iterator[DocumentRecord]:
    file, reported, count = state.file, len(state.left_out), ids.count
    ids.begin((file, ""))
    try:
        whole = list(documents)
    except InputError as error:
        ids.forget_part(count)
        del state.left_out[reported:]
        line, error.file, error.line = error.line, None, None
        state.file, state.sheet = file, ""
        state.leave_out(UNREADABLE, line, error.render(state.translate))
    else:
        yield from whole


def _check_records(
    file: str, records: Records, state: ReadState, ids: _Ids
) -> Iterator[DocumentRecord]:
    may_rename = "text" in state.columns.required
    options, sheet = state.options, None
    for line, fields in records:
        if sheet != state.sheet:
            sheet = state.sheet
            ids.begin((file, sheet))
        text = _string(fields.pop("text", ""), "text", MAX_DOCUMENT_CHARACTERS, line)
        key = _name(fields, "id", MAX_ID_LENGTH, line) if "id" in fields else ""
        domain = _name(fields, "domain", MAX_DOMAIN_LENGTH, line) if "domain" in fields else ""
        medium = _name(fields, "medium", MAX_DOMAIN_LENGTH, line) if "medium" in fields else ""
        sentences = fields.pop(SENTENCES) if type(fields.get(SENTENCES)) is tuple else ()
        is_blank = not text or text.isspace()
        if is_blank and not (key or domain or medium or any(map(_is_filled, fields.values()))):
            continue
        ids.count += 1
        key = "" if options.id_column == NO_COLUMN else key
        row_id = key or f"{state.id_prefix}{ids.count}"
        if "+" in key and ROUNDED_NUMBER.fullmatch(key) and not options.exact_names:
            raise InputError(ROUNDED_ID, id=key, line=line, option="id_column")
        if not (is_blank and may_rename):
            if key and may_rename and ids.is_repeated(key, text, fields):
                state.leave_out(DUPLICATE, line, text, key)
                continue
            row_id = ids.claim(row_id, line, may_rename)
        if fields:
            check_storable(fields, line)
        domain, medium = domain or options.domain, medium or options.medium
        yield DocumentRecord(file, line, row_id, bool(key), text, domain, medium, fields, sentences)


def _name(fields: dict[str, Any], name: str, limit: int, line: int) -> str:
    return _string(fields.pop(name), name, limit, line).strip()


def _is_filled(value: object) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None


def _string(value: object, name: str, limit: int, line: int) -> str:
    if not isinstance(value, str):
        value = _to_string(value, name, line)
    if len(value) > limit:
        raise InputError(
            gettext_noop('The value of "%(name)s" is over %(limit)s characters long. Shorten it.'),
            name=name,
            limit=limit,
            line=line,
        )
    if "\0" in value:
        raise nul_error(line)
    return value


def _to_string(value: object, name: str, line: int) -> str:
    if value is None:
        return ""
    if type(value) is int:
        return str(value)
    # Data frames write 7 as 7.0. Other floats may have lost digits, as 1.10 has.
    if type(value) is float and value.is_integer() and abs(value) < _MAX_EXACT_FLOAT:
        return str(int(value))
    raise InputError(
        gettext_noop('The value of "%(name)s" must be a string. Put it in quotation marks.'),
        name=name,
        line=line,
    )


def check_storable(fields: dict[str, Any], line: int) -> None:
    try:
        # Nested, to leave room for whatever wraps the fields when they are written out.
        written = orjson.dumps([[[fields]]])
    except orjson.JSONEncodeError:
        raise nesting_error(line) from None
    if written.find(rb"\u0000") >= 0 and rb"\u0000" in written.replace(rb"\\", b""):
        raise nul_error(line)
