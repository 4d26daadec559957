"""The plain table: a word in each row, and what is known of it."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping

from analysis.methods.resources import Lexicon
from analysis.methods.wordlists.entries import (
    DEFAULT_STRENGTH,
    MAX_STRENGTH,
    MAX_WORD_LENGTH,
    LexiconBuilder,
    spell,
)
from analysis.methods.wordlists.grids import Grid
from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE
from baobian.errors import InputError, gettext_noop, located
from corpus.formats.cells import to_number
from corpus.formats.columns import Columns
from corpus.formats.limits import MAX_TITLE_LINES

Records = Iterable[tuple[int, Mapping[str, str]]]

# Each column's other names. A table with no header has the first four, in this order.
COLUMNS = {
    "word": ("words", "term", "词", "词语", "词汇", "情感词", "观点词"),
    "polarity": ("label", "sentiment", "极性", "倾向", "情感", "褒贬"),
    "strength": ("intensity", "强度"),
    "emotion": ("情绪",),
    "emotion_strength": ("情绪强度",),
    "stop": ("停用词",),
    "senses": (),
}
_FINDER = Columns({key: [names] for key, names in COLUMNS.items()}, ())
_POLARITIES = {
    name: polarity
    for polarity, names in (
        (POSITIVE, "1 +1 positive 褒 褒义 正面 积极"),
        (NEGATIVE, "-1 −1 negative 贬 贬义 负面 消极"),
        (NEUTRAL, "0 neutral 中性"),
    )
    for name in names.split()
}
_EMOTION_NAMES = {
    "happiness": "乐 快乐 高兴",
    "like": "好 喜好 喜爱",
    "anger": "怒 愤怒",
    "sadness": "哀 悲伤",
    "fear": "惧 恐惧",
    "disgust": "恶 厌恶",
    "surprise": "惊 惊讶",
}
_EMOTIONS = {name: key for key, names in _EMOTION_NAMES.items() for name in (key, *names.split())}
_EMPTY_VALUES = ("", "0", "false", "no", "否", "none", "无")
# Unless an apostrophe comes first, a spreadsheet runs such a cell, or it reads as a comment.
_FORMULA = re.compile(r"'*[=+\-@#]")


def table_records(grid: Grid) -> Records | None:
    """None if the rows are bare words."""
    rows = [row for row in grid if not row[1][0].startswith("#")]
    top = rows[:MAX_TITLE_LINES]
    for line, cells in top:
        keys = [_FINDER.role_of(spell(cell)) or "" for cell in cells]
        if "word" in keys and len(set(keys) - {""}) > 1:
            return _named([row for row in rows if row[0] > line], keys)
    if sum(len(cells) > 1 for _, cells in top) * 2 < len(top) or not top:
        return None
    return _named(rows, list(COLUMNS)[:4])


def _named(rows: Grid, keys: list[str]) -> Records:
    for line, cells in rows:
        if len(cells) > len(keys):
            message = gettext_noop(
                "This row has too many cells. "
                "Give a word and its polarity, then any strength and emotion."
            )
            raise InputError(message, line=line)
        yield line, dict(zip(keys, cells, strict=False))


def read_records(records: Records, entries: LexiconBuilder) -> None:
    """A table is its user's own work, so an invalid row is reported and not skipped."""
    signs: dict[str, int] = {}
    for line, record in records:
        with located(line=line):
            word, sign = _read_record(record, entries)
            if sign is not None and signs.setdefault(word, sign) != sign:
                message = gettext_noop("“%(word)s” already has another polarity. Keep one of them.")
                raise InputError(message, word=word)


def _read_record(record: Mapping[str, str], entries: LexiconBuilder) -> tuple[str, int | None]:
    cells = {key: spell(record.get(key, "")) for key in COLUMNS}
    word, senses = cells["word"], record.get("senses", "").split()
    word = word.removeprefix("'") if _FORMULA.match(word) else word
    sign = _polarity(cells["polarity"]) if cells["polarity"] else None
    has_emotion, is_stop = cells["emotion"] not in _EMPTY_VALUES, cells["stop"] not in _EMPTY_VALUES
    if not word or not (sign is not None or has_emotion or is_stop or senses):
        raise InputError(gettext_noop("Each row must hold a word, and its polarity or emotion."))
    if len(word) > MAX_WORD_LENGTH:
        message = gettext_noop("A word may have %(most)s characters at most.")
        raise InputError(message, most=MAX_WORD_LENGTH)
    if sign is not None:
        strength = _strength(cells["strength"]) if sign else 0
        entries.add_polarity(word, round(sign * strength / DEFAULT_STRENGTH, 6))
    if has_emotion:
        strength = _strength(cells["emotion_strength"] or cells["strength"])
        entries.add_emotion(word, _emotion(cells["emotion"]), strength)
    if is_stop:
        entries.add_stop_word(word)
    for sense in senses:
        entries.add_sense(word, tuple(sense.split("/")))
    return word, sign


def _polarity(cell: str) -> int:
    if (sign := _POLARITIES.get(re.sub(r"[.,]0+$", "", cell))) is None:
        message = gettext_noop("A word's polarity must be 1, -1 or 0, not “%(value)s”.")
        raise InputError(message, value=cell)
    return sign


def _strength(cell: str) -> float:
    try:
        strength = to_number(cell) if cell else DEFAULT_STRENGTH
    except ValueError:
        strength = math.nan
    if not 0 < strength <= MAX_STRENGTH:
        message = gettext_noop("A strength must be above 0 and at most 9, not “%(value)s”.")
        raise InputError(message, value=cell)
    return strength


def _emotion(cell: str) -> str:
    if cell not in _EMOTIONS:
        message = gettext_noop("“%(value)s” is not an emotion. Use one of: %(emotions)s.")
        raise InputError(message, value=cell, emotions=", ".join(_EMOTION_NAMES))
    return _EMOTIONS[cell]


def table_rows(lexicon: Lexicon) -> Iterator[dict[str, str | float]]:
    """A row for each word, in order, with those of `COLUMNS` that apply to it."""
    words = {*lexicon.polarities, *lexicon.emotions, *lexicon.stop_words, *lexicon.senses}
    for word in sorted(words):
        row: dict[str, str | float] = {"word": word}
        if (polarity := lexicon.polarities.get(word)) is not None:
            row["polarity"] = (polarity > 0) - (polarity < 0)
        if polarity:
            row["strength"] = min(round(abs(polarity) * DEFAULT_STRENGTH, 6), MAX_STRENGTH)
        if word in lexicon.emotions:
            row["emotion"], strength = lexicon.emotions[word]
            if row.setdefault("strength", strength) != strength:
                row["emotion_strength"] = strength
        if word in lexicon.stop_words:
            row["stop"] = 1
        if word in lexicon.senses:
            row["senses"] = " ".join(map("/".join, lexicon.senses[word]))
        yield row


def write_table(lexicon: Lexicon) -> bytes:
    """CSV that Excel opens, and that `read_lexicon` reads back the same."""
    rows = list(table_rows(lexicon))
    used = {"word", "polarity"}.union(*rows)
    text = io.StringIO()
    writer = csv.DictWriter(text, [column for column in COLUMNS if column in used])
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return str(value).removesuffix(".0")
