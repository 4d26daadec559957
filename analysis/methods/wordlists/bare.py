"""A list of bare words, whose meaning is in its first line or its file's name."""

import re
from pathlib import PurePath
from typing import Literal

from analysis.methods.wordlists.entries import MAX_WORD_LENGTH, LexiconBuilder, is_word, spell
from annotation.kinds.answers import NEGATIVE, POSITIVE
from baobian.errors import InputError, gettext_noop

Holds = Literal["positive", "negative", "stop"]
HOLDS: tuple[Holds, ...] = ("positive", "negative", "stop")

_KEYWORDS: dict[Holds, re.Pattern[str]] = {
    "positive": re.compile(r"正面|正向|褒|积极|positive|praise|(?<![a-z])pos(?![a-z])"),
    "negative": re.compile(r"负面|负向|贬|消极|negative|blame|(?<![a-z])neg(?![a-z])"),
    "stop": re.compile(r"停用|停止词|(?<![a-z])stop"),
}
# HowNet's first line, such as 中文正面评价词语 3730. Two of its lists hold no opinion words.
_HOWNET_TITLE = re.compile(r"[中英]文(正面|负面|程度级别|主张).{0,2}词语\b")
_HEADING = re.compile(
    r"#.+|(正面|负面|褒义|贬义|积极|消极|停用).{0,2}词[语汇表典]?|(stop.?)?words?|词语?"
)


def is_hownet(lines: list[str]) -> bool:
    return bool(_HOWNET_TITLE.match(_first(lines)))


def read_bare_list(
    lines: list[str], name: str, holds: Holds | None, entries: LexiconBuilder
) -> None:
    words = [word for line in lines if (word := spell(line))]
    title = words.pop(0) if words and (is_hownet(lines) or _HEADING.fullmatch(words[0])) else ""
    if not words or (is_hownet(lines) and not _meaning(title)):
        return
    path = PurePath(spell(name))
    holds = holds or _meaning(title) or _meaning(path.name) or _meaning(path.parent.name)
    if holds is None:
        raise InputError(
            gettext_noop(
                "This list does not say what its words are. Put “positive”, “negative” or “stop” "
                "in the file's name, or add a column with each word's polarity."
            )
        )
    for word in words:
        if holds == "stop":
            if len(word) <= MAX_WORD_LENGTH:
                entries.add_stop_word(word)
            continue
        for part in filter(is_word, word.split("、")):
            entries.add_polarity(part, POSITIVE if holds == "positive" else NEGATIVE)


def _first(lines: list[str]) -> str:
    return spell(next(filter(str.strip, lines), ""))


def _meaning(text: str) -> Holds | None:
    found = [holds for holds, keyword in _KEYWORDS.items() if keyword.search(text)]
    return found[0] if len(found) == 1 else None
