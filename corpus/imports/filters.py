"""Which documents an import leaves out, and why."""

import re
from typing import Any, NamedTuple

from baobian.errors import InputError, gettext_noop
from corpus.formats import DocumentRecord, Options
from corpus.formats.web import check_selector

EMPTY, SHORT, NOT_CHINESE = "empty", "short", "not_chinese"
# The reasons: a file or sheet has no documents; the corpus already has the document; the corpus has
# its id with a different text.
UNREAD, REPEATED, CHANGED = "unread", "repeated", "changed"

_HAN = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]+")
_KANA = re.compile("[\u3041-\u30fa]")
_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"https?://[!-~]+")


class ImportFilters(NamedTuple):
    min_length: int = 0
    chinese_only: bool = False

    def reason_to_drop(self, text: str) -> str | None:
        if not text or text.isspace():
            return EMPTY
        if self.min_length and len("".join(text.split())) < self.min_length:
            return SHORT
        if self.chinese_only and not is_chinese(text):
            return NOT_CHINESE
        return None


def read_choices(choices: dict[str, Any]) -> tuple[Options, ImportFilters]:
    options = dict(choices)
    filters = ImportFilters(
        **{name: options.pop(name) for name in ImportFilters._fields if name in options}
    )
    check_selector(options.get("selector", ""))
    return Options(**options), filters


def changed_error(entry: DocumentRecord) -> InputError:
    message = gettext_noop(
        'The corpus has another text under the id "%(id)s". '
        "Give the new documents new ids, or choose no id column."
    )
    return InputError(message, id=entry.id, file=entry.file, line=entry.line)


def is_chinese(text: str) -> bool:
    """A foreign word counts as one character, so that brand names do not outweigh a review."""
    rest = _HAN.sub(" ", _ADDRESS.sub("", text))
    characters = sum(map(len, _HAN.findall(text)))
    is_japanese = 2 * len(_KANA.findall(rest)) > characters
    return characters > 0 and 2 * characters >= len(_WORD.findall(rest)) and not is_japanese
