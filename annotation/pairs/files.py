"""Topic files, lists of topics with documents, and lists of candidate words."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence

from annotation.pairs import NewTopic, Pair
from baobian.errors import InputError, gettext_noop, located
from corpus.formats import TABLE_SUFFIXES, Source, read_table
from corpus.formats.cells import SPACES, find_separator, has_content, possible_names, split_line
from corpus.formats.columns import Columns
from corpus.formats.decoding import unescape
from corpus.formats.limits import MAX_TITLE_LINES, MEGABYTE, nul_error, size_error

MAX_LIST_BYTES = 50 * MEGABYTE

Cells = dict[str, str]
Names = Mapping[str, Sequence[str]]

_TOPIC_ID = ("qid", "topicid", "queryid", "主题编号", "查询编号", "主题号")
_DOCUMENT = (
    "doc",
    "docid",
    "docno",
    "documentid",
    "corpusid",
    "文档",
    "文档编号",
    "文档id",
    "文档号",
)
_TOPIC_COLUMNS: Names = {
    "id": (*_TOPIC_ID, "num", "number", "编号"),
    "query": ("title", "查询", "查询词", "主题", "标题"),
    "domain": ("dom", "领域"),
    "description": ("desc", "描述"),
    "narrative": ("narr", "说明"),
    "terms": ("关键词", "检索词"),
}
_PAIR_COLUMNS: Names = {"topic": (*_TOPIC_ID, "主题"), "document": _DOCUMENT}
_WORD_COLUMNS: Names = {
    "word": ("words", "candidate", "词语", "候选词", "观点词", "情感词"),
    "document": _DOCUMENT,
}
_NOT_TEXT = set(TABLE_SUFFIXES) - {".txt", ".csv", ".tsv"}
_SPACED_TOPIC = re.compile(r"([A-Za-z-]{0,3}\d+)[\s:：]+(.+)")
_WHOLE_NUMBER = re.compile(r"\A(\d+)\.0\Z")

_TAG = re.compile(
    r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<(/?)([a-z]+(?:-[a-z]+)?)\b([^<>]*)>",
    re.I | re.S,
)
_TOPIC_TAG = re.compile(r"<top(?:ic)?[\s>]", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(number|num|id|domain)\s*=\s*["']([^"']*)["']""", re.IGNORECASE)
_FIELD_PREFIX = re.compile(
    r"\A(?:Number|Topic|Domain|Description|Narrative)\s*[:：]\s*", re.IGNORECASE
)
_FIELDS = {name: field for field, names in _TOPIC_COLUMNS.items() for name in (field, *names)}
# NTCIR's narrative has these parts.
_INSIDE = ("back", "rel", "term")
# TREC writes <C-title> beside <E-title>, and CLEF <ZH-title>. The first language given counts.
_LANGUAGES = {"c": 0, "zh": 0, "cn": 0, "": 1}


def read_topics(source: Source) -> list[NewTopic]:
    """TREC's classic or XML topics, lines of id, tab and query, or a table."""
    with located(file=source.name):
        text = _text_of(source)
        if _TOPIC_TAG.search(text):
            rows = _tagged_topics(text)
        else:
            rows = _rows(source, text, _TOPIC_COLUMNS, ("id", "query"), _topic_line)
        topics = []
        for line, cells in rows:
            values = {name: " ".join(cells.get(name, "").split()) for name in _TOPIC_COLUMNS}
            values["id"] = _topic_id(values["id"])
            terms = re.findall(r'[^\s,;，；、"\[\]]+', values.pop("terms"))
            topics.append(NewTopic(**values, terms=terms, file=source.name, line=line))
        _require_some(topics)
    return topics


def read_pairs(source: Source) -> list[Pair]:
    """A topic and a document on each line, in a table or as in TREC's runs and qrels."""
    pairs = _pairs(source, _PAIR_COLUMNS, ("topic", "document"), _pair_line)
    ids = {subject: _topic_id(subject) for subject in {pair.subject for pair in pairs}}
    return [Pair(ids[pair.subject], *pair[1:]) for pair in pairs]


def read_words(source: Source) -> list[Pair]:
    """A word on each line, alone or with a document."""
    return _pairs(source, _WORD_COLUMNS, ("word",), _word_line)


def check_size(name: str, size: int) -> None:
    if size > MAX_LIST_BYTES:
        raise size_error(name, MAX_LIST_BYTES)


def _pairs(
    source: Source, names: Names, required: Sequence[str], by_position: Callable[[str, str], Cells]
) -> list[Pair]:
    with located(file=source.name):
        pairs = [
            Pair(cells[required[0]].strip(), cells.get("document", "").strip(), source.name, line)
            for line, cells in _rows(source, _text_of(source), names, required, by_position)
        ]
        _require_some(pairs)
    return pairs


def _require_some(rows: Sequence[object]) -> None:
    if not rows:
        raise InputError(gettext_noop("The file lists nothing."))


def _text_of(source: Source) -> str:
    if source.suffix in _NOT_TEXT or not source.data:
        return ""
    text = "\n".join(line.rstrip("\r\n") for line in source.open())
    if (at := text.find("\0")) >= 0:
        raise nul_error(text.count("\n", 0, at) + 1)
    return text


def _rows(
    source: Source,
    text: str,
    names: Names,
    required: Sequence[str],
    by_position: Callable[[str, str], Cells],
) -> Iterator[tuple[int, Cells]]:
    """By the columns' names where the file has a header, and otherwise by their positions."""
    numbered = enumerate(text.split("\n"), 1)
    lines = [(number, line) for number, line in numbered if has_content(line)]
    if source.suffix in _NOT_TEXT or _has_header(source, lines, names):
        name = source.name if source.suffix in TABLE_SUFFIXES else f"{source.name}.txt"
        yield from read_table(Source(name, source.data), names, required)
        return
    separator = find_separator([line.strip() for _, line in lines[: MAX_TITLE_LINES + 1]])
    for number, line in lines:
        with located(line=number):
            yield number, by_position(line, separator)


def _has_header(source: Source, lines: Sequence[tuple[int, str]], names: Names) -> bool:
    """In a plain list, a single column name below the first line may be a word."""
    columns = Columns({key: [others] for key, others in names.items()}, ())
    for index, (_, line) in enumerate(lines[: MAX_TITLE_LINES + 1]):
        known = set(map(columns.role_of, possible_names(line))) - {None}
        if len(known) > (0 if index == 0 or source.suffix in (".csv", ".tsv") else 1):
            return True
    return False


def _split(line: str, separator: str) -> list[str]:
    """Strictly, because a query may have quotation marks of its own."""
    return split_line(line.rstrip(f" \t{separator}"), separator, strict=True)


def _topic_line(line: str, separator: str) -> Cells:
    if separator != SPACES:
        cells = _split(line, separator)
    else:
        cells = list(spaced.groups()) if (spaced := _SPACED_TOPIC.fullmatch(line.strip())) else []
    if len(cells) not in (2, 3):
        raise InputError(
            gettext_noop("Write the topic's id, a tab and its query; then a tab and its domain.")
        )
    return dict(zip(("id", "query", "domain"), cells, strict=False))


def _pair_line(line: str, separator: str) -> Cells:
    cells = line.split()
    if len(cells) not in (4, 6):
        cells = _split(line, separator)
    if len(cells) not in (2, 4, 6):
        raise InputError(
            gettext_noop(
                "Write a topic's id and a document's id, or a line of a TREC run or qrels."
            )
        )
    return {"topic": cells[0], "document": cells[1 if len(cells) == 2 else 2]}


def _word_line(line: str, separator: str) -> Cells:
    cells = _split(line, separator)
    if len(cells) > 2:
        raise InputError(
            gettext_noop("Write one word on each line, alone or with a document's id.")
        )
    return dict(zip(("word", "document"), cells, strict=False))


def _topic_id(cell: str) -> str:
    """Data frames write 101 as 101.0, and input methods as １０１. But 007 is not 7."""
    return _WHOLE_NUMBER.sub(r"\1", unicodedata.normalize("NFKC", cell).strip())


def _tagged_topics(text: str) -> Iterator[tuple[int, Cells]]:
    """Classic topics leave their tags open, so a field runs to the next tag of any kind."""
    topics: list[tuple[int, Cells]] = []
    ranks: dict[str, int] = {}
    field, line, done = None, 1, 0
    for match in _TAG.finditer(text + "</top>"):
        literal, closes, tag, attributes = match.groups()
        if field and topics:
            cells = topics[-1][1]
            cells[field] += unescape(text[done : match.start()]) + (literal or "")
        line += text.count("\n", done, match.end())
        done = match.end()
        if not tag or tag.lower() in _INSIDE:
            continue
        field = None
        if closes:
            continue
        if tag.lower() in ("top", "topic"):
            found = _ATTRIBUTE.findall(attributes)
            topics.append((line, {_FIELDS[key.lower()]: unescape(new) for key, new in found}))
            ranks = {}
        elif topics:
            language, _, name = tag.lower().rpartition("-")
            rank, named = _LANGUAGES.get(language, 2), _FIELDS.get(name)
            if named and rank <= ranks.get(named, rank):
                field, ranks[named], topics[-1][1][named] = named, rank, ""
    for line, cells in topics:
        yield line, {name: _FIELD_PREFIX.sub("", value.strip()) for name, value in cells.items()}
