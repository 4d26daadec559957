"""Read the split that a corpus's own column gives a document."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from annotation.releases.splits import DEV, TEST, TRAIN, WITHHELD
from corpus.text.folding import fold

_COLUMNS = ("split", "datasplit", "划分", "数据划分", "数据集划分")
_SPELLINGS = {
    TRAIN: "train training 训练",
    DEV: "dev devel development val valid validation 开发 验证",
    TEST: "test testing 测试",
    WITHHELD: "withheld",
}
_SPLITS = {word: split for split, words in _SPELLINGS.items() for word in words.split()}
_GAPS = re.compile(r"[\s_\-]+")
_SUFFIX = re.compile("(set|data|集|数据|数据集)$")
_MAX_QUOTED, _MAX_QUOTE_LENGTH = 5, 20


class GivenSplits:
    """Call `add` for every row."""

    def __init__(self) -> None:
        self._documents: dict[str, str] = {}
        self._rows: Counter[str] = Counter()
        self._unknown: Counter[str] = Counter()

    def add(self, document: str, columns: Mapping[str, Any]) -> None:
        cells = (value for name, value in columns.items() if _plain(name) in _COLUMNS)
        if not (value := next((str(each).strip() for each in cells if each is not None), "")):
            self._rows["blank"] += 1
        elif split := _SPLITS.get(_SUFFIX.sub("", _plain(value))):
            self._documents[document] = split
            self._rows["kept"] += 1
        else:
            # It may mean test, as "testA" does, so it must not be trained on.
            self._documents[document] = WITHHELD
            self._unknown[value[:_MAX_QUOTE_LENGTH]] += 1

    @property
    def documents(self) -> dict[str, str]:
        """A column that names no split at all means something else, such as a fold."""
        return self._documents if self._rows["kept"] else {}

    def summary(self) -> dict[str, Any] | None:
        if not self._documents:
            return None
        return {
            "kept": self._rows["kept"],
            "blank": self._rows["blank"],
            "unknown": self._unknown.total(),
            "unknown_values": [value for value, _ in self._unknown.most_common(_MAX_QUOTED)],
        }


@lru_cache(maxsize=1024)
def _plain(text: str) -> str:
    return _GAPS.sub("", fold(text))
