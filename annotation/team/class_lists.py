"""Read a class list as teachers keep it: a table, or lines pasted from one."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from baobian.errors import InputError, UserError, gettext_noop
from corpus.formats import Source, options, read_table
from corpus.formats.cells import ROUNDED_NUMBER, SEPARATORS
from corpus.formats.columns import Columns

MAX_PEOPLE = 1000
MAX_CLASS_LIST_BYTES = 5 * 2**20
_MAX_ERRORS = 20
_MAX_LINE_LENGTH = 2000
_NAMES = {
    "username": "user login account 用户名 账号 帐号 登录名 用戶名 帳號",
    "student_id": "studentno studentnumber sid 学号 学生学号 工号 学工号 学号/工号 學號",
    "real_name": "name fullname studentname 姓名 真实姓名 学生姓名 名字 真實姓名",
    "password": "initialpassword 密码 初始密码 登录密码 密碼",
}
_COLUMNS = {key: names.split() for key, names in _NAMES.items()}
_heading_of = Columns({key: [names] for key, names in _COLUMNS.items()}, ()).role_of
# A typed list may mix separators. "|" is not one here, because passwords often have it.
_SEPARATOR = re.compile(f"[{SEPARATORS.replace('|', '')}]")
_HAN = r"[\u3400-\u9fff\U00020000-\U0003ffff]"
# As in a sign-up list from a group chat.
_NUMBERING = re.compile(rf"^\s*\d{{1,3}}(?:[、．)）]|\.(?=\s|{_HAN}))")
# A number and a name with nothing between them. A year, as in 2024级, is not a student number.
_JOINED = re.compile(rf"^\s*((?!20\d\d\D)\d{{4,}})({_HAN}{{2,4}})\s*$")
_STUDENT_NUMBER = re.compile(r"'?[A-Za-z_.@-]*\d[\dA-Za-z_.@-]*")
_CHINESE_NAME = re.compile(rf"{_HAN}{{1,4}}\d?|{_HAN}+(·{_HAN}+)+")
# Each keyboard types another dot between the parts of a name such as 买买提·艾力.
_NAME_DOT = re.compile(rf"(?<={_HAN}) ?[·•・‧∙･] ?(?={_HAN})")
_SEXES = {"男", "女", "男生", "女生", "(男)", "(女)", "（男）", "（女）", "male", "female"}
_LONG_SURNAMES = {"欧阳", "歐陽", "司马", "司徒", "上官", "诸葛", "皇甫", "东方", "夏侯", "令狐"}
_TITLE = re.compile(r"名[单單册冊]|签到表|\b((class|name|student) list|roster)\b", re.IGNORECASE)
_GROUP = re.compile(r"[班级級组組]$")
_YEAR = re.compile(r"20\d\d(-(20)?\d\d.*)?")
_TOTAL = re.compile(
    r"([合总總共小] ?[计計]|[总總]?人[数數]|[总總一]?共|total) ?([\W\d]|$)|\d{1,4} ?[人名]$",
    re.IGNORECASE,
)
_DASHES = re.compile(r"[-—/ ]+")
_NOTE = re.compile(rf"{_HAN}+ ?[:：]")

_IS_TITLE = gettext_noop("A title or a note, not a person")
_IS_TOTAL = gettext_noop("A total, not a person")
_IS_EXTRA = gettext_noop("Not part of the name")

_T = TypeVar("_T")
Row = tuple[int, dict[str, str]]


class Person(NamedTuple):
    line: int
    username: str
    real_name: str = ""
    password: str = ""


class LeftOut(NamedTuple):
    line: int
    text: str
    # Marked with `gettext_noop`.
    reason: str


class ParsedClassList(NamedTuple):
    people: list[Person]
    left_out: list[LeftOut]


class ListError(InputError):
    """Reports all invalid lines together, so that they can all be corrected at once."""

    def __init__(self, faults: Sequence[UserError]) -> None:
        super().__init__(
            gettext_noop("Nothing was changed. Lines to correct: %(count)s."), count=len(faults)
        )
        self.faults = faults[:_MAX_ERRORS]

    def render(self, translate: Callable[[str], str]) -> str:
        lines = (fault.render(translate) for fault in self.faults)
        return "\n".join([super().render(translate), *lines])


def read_class_file(source: Source) -> ParsedClassList:
    return _read_table(source, [])


def read_pasted(text: str) -> ParsedClassList:
    """Without a row of column names, each line is a user name and perhaps a real name."""
    filled = ((number, line) for number, line in enumerate(text.splitlines(), 1) if _words(line))
    lines, left_out = {}, []
    for number, line in _within_limit(filled):
        if len(line) > _MAX_LINE_LENGTH:
            raise InputError(gettext_noop("Put each person on a line of their own."), line=number)
        if reason := _not_a_person(" ".join(_words(line))):
            left_out.append(LeftOut(number, line.strip(), reason))
        else:
            lines[number] = _NAME_DOT.sub("·", _JOINED.sub(r"\1 \2", line))
    spaced = {number for number, line in lines.items() if not _SEPARATOR.search(line.strip())}
    heading = next((number for number in islice(lines, 5) if _is_heading(lines[number])), None)
    for number in [n for n in lines if n < heading] if heading else _titles(lines):
        left_out.append(LeftOut(number, lines.pop(number).strip(), _IS_TITLE))
    if not heading:
        return _class_list(
            (_headerless_row(*each, left_out) for each in lines.items()), left_out, spaced
        )
    try:
        table = Source("list.tsv", _as_table(lines, heading).encode(errors="replace"), "utf-8")
        return _read_table(table, left_out, spaced)
    except UserError as error:
        error.file = None
        raise


def _read_table(
    source: Source, left_out: list[LeftOut], spaced: Container[int] = ()
) -> ParsedClassList:
    skipped: list[options.LeftOut] = []
    rows = _within_limit(read_table(source, _COLUMNS, (), skipped))
    reasons = {options.TITLE: _IS_TITLE, options.HEADER: _IS_TITLE, options.TOTAL: _IS_TOTAL}
    left_out += (
        LeftOut(row.line or 1, row.text, reasons[row.reason])
        for row in skipped
        if row.reason in reasons
    )
    return _class_list(rows, left_out, spaced)


def _within_limit(rows: Iterable[_T], most: int = 2 * MAX_PEOPLE) -> list[_T]:
    """The default limit leaves room for lines that are not people."""
    if len(taken := list(islice(rows, most + 1))) > most:
        raise InputError(gettext_noop("A list holds %(most)s people at most."), most=MAX_PEOPLE)
    return taken


def _words(line: str) -> list[str]:
    return _SEPARATOR.sub(" ", line).split()


def _not_a_person(text: str) -> str | None:
    if _TOTAL.match(text):
        return _IS_TOTAL
    if (
        _TITLE.search(text)
        or _DASHES.fullmatch(text)
        or (_NOTE.match(text) and not re.search(r"\d{5}", text))
    ):
        return _IS_TITLE
    return None


def _titles(lines: dict[int, str]) -> list[int]:
    """The title lines of a list without column names. They look unlike the people's lines."""
    words = {number: _words(_NUMBERING.sub("", line)) or [""] for number, line in lines.items()}
    ids = {n: next(filter(_STUDENT_NUMBER.fullmatch, each), "") for n, each in words.items()}
    has_numbers = 2 * sum(map(bool, ids.values())) >= len(lines)
    usual = sorted(map(len, ids.values()))[len(ids) // 2] if ids else 0
    titles: list[int] = []
    for place, (number, (first, *rest)) in enumerate(words.items()):
        is_on_top = place == len(titles) < len(lines) - 1
        if found := ids[number]:
            is_year = _YEAR.fullmatch(found) and len(found) != usual
            is_title = is_on_top and (is_year or _GROUP.search("".join(rest[:1])))
        elif first.isascii():
            has_name = rest and _CHINESE_NAME.fullmatch(rest[0])
            is_title = is_on_top and has_numbers and not has_name
        else:
            is_odd = re.search(_HAN, first) and not _CHINESE_NAME.fullmatch(first)
            # Four characters are more often a course than a person.
            is_course = is_on_top and len(first) == 4 and "·" not in first
            is_title = _GROUP.search(first) or (has_numbers and (is_odd or is_course))
        if is_title:
            titles.append(number)
    return titles


def _is_heading(line: str) -> bool:
    return any(_heading_of(cell) for cell in (*_SEPARATOR.split(line), *line.split()))


def _as_table(lines: dict[int, str], heading: int) -> str:
    """People who type a list mix separators. Lines keep their numbers."""
    top = lines[heading]
    columns = [top] if _heading_of(top) else top.split()
    name = next((at for at, each in enumerate(columns) if _heading_of(each) == "real_name"), None)

    def cells(line: str) -> list[str]:
        if _SEPARATOR.search(line):
            return _SEPARATOR.split(line)
        words, start = line.split(), len(columns) - 1 if name is None else name
        end = start + 1 + max(0, len(words) - len(columns))
        missing = [""] * (len(columns) - max(len(words), start + 1))
        return [*words[:start], " ".join(words[start:end]), *words[end:], *missing]

    table = [lines.get(number, "") for number in range(1, max(lines) + 1)]
    first, *_ = _SEPARATOR.split(top) if _SEPARATOR.search(top) else columns
    if _heading_of(first):
        # No column is meant for the numbering, which would be read as the first cell.
        table = [_NUMBERING.sub("", line).lstrip(" ") for line in table]
    if not _SEPARATOR.search(top if len(columns) > 1 else "".join(table)):
        table = [line and "\t".join(cells(line)) for line in table]
    return "\n".join(table)


def _headerless_row(number: int, line: str, left_out: list[LeftOut]) -> Row:
    line = _NUMBERING.sub("", line).strip()
    is_spaced = not _SEPARATOR.search(line)
    cells = [cell.strip() for cell in (line.split() if is_spaced else _SEPARATOR.split(line))]
    cells = list(filter(None, cells)) or [""]
    numbers = [cell for cell in cells if any(map(str.isdigit, cell))]
    if numbers:
        username = numbers[0]
        cells.remove(username)
    elif is_spaced and re.match(_HAN, line) and set(_split_name(line)[1].split()) <= _SEXES:
        username = _split_name(line)[0]
        cells = _split_name(line)[1].split()
    else:
        username = cells.pop(0)
    # 李 男 is a padded name, so here a sex counts only if it comes first or has its own cell.
    extra = [cell for cell in (cells[:1] if is_spaced else cells) if cell.lower() in _SEXES]
    cells = [cell for cell in cells if cell not in extra]
    if not is_spaced:
        cells, extra = cells[:1], extra + cells[1:]
    name = " ".join(cells)
    others = {*extra, *_split_name(name)[1].split()} - _SEXES
    if len(numbers) > 1 or (others and not numbers and not username.isascii()):
        message = gettext_noop(
            "This line holds more than a user name and a real name. Add a first line that "
            "names the columns, such as 学号, 姓名 and 密码."
        )
        raise InputError(message, line=number)
    if extra:
        left_out.append(LeftOut(number, " ".join(extra), _IS_EXTRA))
    name = name or (username if "·" in username else "")
    return number, dict.fromkeys(_COLUMNS, "") | {"username": username, "real_name": name}


def _split_name(text: str, *, is_cell: bool = False) -> tuple[str, str]:
    """The name, and what follows it. In a cell of its own, only a sex can follow."""
    name, *words = _NAME_DOT.sub("·", " ".join(text.split())).split() or [""]
    for at, word in enumerate(words):
        is_chinese = re.match(_HAN, word)
        if word.lower() in _SEXES and len(name) > 1:
            return name, " ".join(words[at:])
        is_surname = len(name) == 1 or name in _LONG_SURNAMES
        # Lists pad a two-character name to the width of three.
        if is_chinese and re.match(_HAN, name[-1]) and (is_cell or is_surname or len(word) == 1):
            name += word
        elif is_cell or not is_chinese:
            name += f" {word}"
        else:
            return name, " ".join(words[at:])
    return name, ""


def _class_list(
    table: Iterable[Row], left_out: list[LeftOut], spaced: Container[int] = ()
) -> ParsedClassList:
    """On `spaced` lines, nothing but a space ends the name."""
    rows = []
    for line, cells in _within_limit(table):
        named = [cells[key].strip() for key in ("username", "student_id", "real_name")]
        text = " ".join(filter(None, named))
        is_heading = all(_heading_of(cell) for cell in named if cell) and " " in text
        if reason := _IS_TITLE if is_heading else _not_a_person(text):
            left_out.append(LeftOut(line, text, reason))
        else:
            rows.append((line, cells))
    filled = (key for key in _COLUMNS if any(cells[key].strip() for _, cells in rows))
    if (column := next(filled, "password")) == "password":
        raise InputError(
            gettext_noop(
                "Nobody was found in the list. It needs a column named 学号, 姓名, "
                "“user name” or “name”, with people under it."
            )
        )
    people = []
    for line, cells in _within_limit(rows, MAX_PEOPLE):
        real_name, extra = _split_name(
            cells["real_name"][:_MAX_LINE_LENGTH], is_cell=line not in spaced
        )
        if extra:
            left_out.append(LeftOut(line, extra, _IS_EXTRA))
        username = real_name.replace(" ", ".") if column == "real_name" else cells[column]
        people.append(Person(line, _username(username, line), real_name, cells["password"].strip()))
    return ParsedClassList(people, sorted(left_out))


def _username(cell: str, line: int) -> str:
    # An apostrophe is how people keep a spreadsheet from taking the cell for a number.
    name = unicodedata.normalize("NFKC", _NAME_DOT.sub(".", cell)).strip().removeprefix("'")
    if ROUNDED_NUMBER.fullmatch(name):
        message = gettext_noop(
            "The spreadsheet shortened a number to %(value)s. Upload the Excel file itself, "
            "or format the column as text."
        )
        raise InputError(message, value=name, line=line)
    return name
