"""Which column, or JSON key, holds what."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from baobian.errors import InputError, gettext_noop

# What each format's reader yields: a line number, and values under the names from `Columns.name`.
Records = Iterator[tuple[int, dict[str, Any]]]
# Chosen for a role, it says that no column has that role.
NO_COLUMN = "-"

# Each role's other names, in groups by priority. The role's own name has the highest.
_ROW_NAMES = {
    "text": (
        "texts content contents body review reviews reviewtext reviewcontent reviewbody comment "
        "comments commenttext commentcontent sentence sentences texta fulltext "
        "文本 文本内容 正文 内容 评论 评论内容 评论文本 评论正文 评价内容 句子 句子内容 短评 "
        "微博内容 微博正文 內容 文本內容 評論 評論內容 評價內容 內文",
        "document post message tweet 评价 評價 原文 语料 留言 文字",
        "data",
    ),
    "id": (
        "docid documentid textid reviewid commentid sentenceid sentid "
        "编号 文档编号 文本编号 评论编号 句子编号 文档id 评论id 句子id 微博id 編號",
        "序号 序號",
    ),
    "domain": ("领域 所属领域 領域",),
    "medium": ("媒介 媒体 媒体类型 媒體 体裁",),
    "label": (
        "labels 标签 情感标签 標籤",
        "sentiment polarity emotion 情感 极性 情感极性 倾向 倾向性 情感倾向 情绪 極性 情緒",
    ),
    "triples": ("三元组 三元組",),
    "words": ("观点词 情感词 觀點詞 情感詞",),
    "confidence": ("置信度",),
}
ROW_ROLES = {role: [rank.split() for rank in ranks] for role, ranks in _ROW_NAMES.items()}
_WORD_GAPS = re.compile(r"[\s_\-\ufeff]+")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*(?:[eE][-+]?\d+|[万萬kKwW%])?\+?")
# So many rows show what a column holds.
SURVEYED_ROWS = 50
_MAX_NAME_LENGTH = 200
_MAX_SEEN_COLUMNS = 200
_T = TypeVar("_T")


class Columns:
    """Finds the columns that have a role. `chosen` has those that the user named."""

    def __init__(
        self,
        roles: Mapping[str, Sequence[Collection[str]]],
        required: Collection[str],
        chosen: Mapping[str, str] | None = None,
        *,
        renames: bool = True,
    ) -> None:
        """Without `renames`, the roles only serve to find a table's header."""
        self.required, self.chosen, self.renames = required, chosen or {}, renames
        ranked = [
            (rank, name, role)
            for role, ranks in roles.items()
            for rank, names in enumerate(([role], *ranks))
            for name in names
            if role not in self.chosen
        ]
        ranked += [(-1, name, role) for role, name in self.chosen.items() if name != NO_COLUMN]
        self._roles = {_fold(name): (role, rank) for rank, name, role in sorted(ranked)[::-1]}
        self._roles.pop("", None)
        # The columns seen so far, and the role that each was given.
        self.seen: dict[str, str | None] = {}
        self._numbers: set[str] = set()

    def survey(self, rows: Iterable[Iterable[tuple[str, Any]]]) -> None:
        """Note the columns of numbers in a table's first rows: 评论 may be a count of comments."""
        cells: dict[str, list[str]] = {}
        for name, value in chain.from_iterable(rows):
            # Weibo shows the word itself in place of 0.
            is_scalar = isinstance(value, str | int | float)
            if is_scalar and (cell := str(value).strip()) not in ("", name.strip()):
                cells.setdefault(name.strip(), []).append(cell)
        self._numbers = {
            name
            for name, own in cells.items()
            if self.role_of(name) == "text"
            and "text" not in self.chosen
            and sum(not _NUMBER.fullmatch(cell) for cell in own) <= len(own) // 10
        }

    def has_required(self, columns: Iterable[str]) -> bool:
        usable = (column for column in columns if column.strip() not in self._numbers)
        return set(map(self.role_of, usable)).issuperset(self.required)

    def role_of(self, column: str) -> str | None:
        return self._look_up(column)[0]

    def name(self, columns: Sequence[str]) -> list[str]:
        """Give columns with a role its name. The others keep theirs, made distinct."""
        columns = [name.strip() or f"column {number}" for number, name in enumerate(columns, 1)]
        self._note(dict.fromkeys(columns))
        roles = self._assign(columns) if self.renames else {}
        for role in self.required if self.renames else ():
            if role not in roles.values():
                raise self.missing(role, columns)
        self._note({columns[index]: role for index, role in roles.items()})
        names = []
        taken = {*roles.values(), *self.chosen} if self.renames else set()
        taken |= self._numbers & {"text"}
        for index, name in enumerate(columns):
            if index not in roles:
                while name in taken:
                    name = f"{name} {index + 1}"
                taken.add(name)
            names.append(roles.get(index, name))
        return names

    def missing(self, role: str, columns: Collection[str]) -> InputError:
        found: dict[str, Any] = {"columns": ", ".join(columns)}
        found |= {"option": "text_column"} if role == "text" else {}
        if role == "text" and (numbers := self._numbers.intersection(columns)):
            message = gettext_noop(
                'The column "%(name)s" holds numbers. Found: %(columns)s. Choose the text column.'
            )
            return InputError(message, name=min(numbers), **found)
        if role in self.chosen:
            message = gettext_noop('No column or key is named "%(name)s". Found: %(columns)s.')
        else:
            message = gettext_noop(
                'No column or key is named "%(name)s". Found: %(columns)s. '
                'Choose the right one, or give it the name "%(name)s".'
            )
        return InputError(message, name=self.chosen.get(role, role), **found)

    def check_chosen(self) -> None:
        """A JSON row may leave a key out, so a mistyped choice shows only at the end."""
        for role, column in self.chosen.items():
            if self.seen and column != NO_COLUMN and role not in self.seen.values():
                raise self.missing(role, self.seen)

    def _note(self, columns: Mapping[str, str | None]) -> None:
        for column, role in columns.items():
            if role or len(self.seen) < _MAX_SEEN_COLUMNS:
                self.seen[column] = role or self.seen.get(column)

    def _assign(self, columns: Sequence[str]) -> dict[int, str]:
        candidates: dict[str, dict[int, list[int]]] = {}
        for index, column in enumerate(columns):
            role, rank = self._look_up(column)
            if role and column not in self._numbers:
                candidates.setdefault(role, {}).setdefault(rank, []).append(index)
        roles = {}
        for role, by_rank in candidates.items():
            rank = min(by_rank)
            best = by_rank[rank]
            if rank < 0:
                best = [index for index in best if columns[index] == self.chosen[role]] or best
            if len(best) == 1:
                roles[best[0]] = role
            elif rank <= 0 or role in ("text", "id", *self.required):
                raise InputError(
                    gettext_noop(
                        'Several columns or keys could be "%(name)s": %(columns)s. '
                        "Give that name to just one of them."
                    ),
                    name=role,
                    columns=", ".join(columns[index] for index in best),
                )
        return roles

    def _look_up(self, column: str) -> tuple[str | None, int]:
        name = column.strip()
        return (
            (None, 0) if len(name) > _MAX_NAME_LENGTH else self._roles.get(_fold(name), (None, 0))
        )


def peek(rows: Iterator[_T]) -> tuple[list[_T], Iterator[_T]]:
    """The first rows, and all the rows again. A fault among the first still comes in its turn."""
    top: list[_T] = []
    try:
        top.extend(islice(rows, SURVEYED_ROWS))
    except InputError as error:
        rows = _raising(error)
    return top, chain(top, rows)


def _raising(error: InputError) -> Iterator[Any]:
    yield from ()
    raise error


def _fold(name: str) -> str:
    return _WORD_GAPS.sub("", unicodedata.normalize("NFKC", name).casefold())
