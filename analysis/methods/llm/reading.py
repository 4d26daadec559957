"""From a reply's text to a clean answer."""

import json
import re
from contextlib import suppress

from analysis.methods.llm.examples import Item
from analysis.methods.llm.prompts import Prompt
from analysis.methods.llm.stores import CUT_OFF, REFUSED, UNSTORABLE, Reply
from analysis.methods.schemes import conform
from annotation.kinds import Kind, Row, refuse_oversized
from annotation.kinds.answers import NO_LABEL, VOID, Answer
from annotation.kinds.cleaning import clean_label
from annotation.kinds.fields import is_blank
from baobian.errors import InputError, gettext_noop

_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder(strict=False)


def read_reply(prompt: Prompt, item: Item, reply: Reply) -> Answer:
    """Raises an InputError that says why the reply is unusable."""
    if reply.ending == CUT_OFF:
        # Even if it parses, it may be a draft, or lack its last marks.
        message = gettext_noop("The reply was cut off. It may have %(limit)s tokens at most.")
        raise InputError(message, limit=reply.limit)
    if reply.ending == REFUSED:
        raise InputError(gettext_noop("The model refused: “%(reply)s”"), reply=reply.text)
    kind = prompt.kind
    row = _row_in(reply.text, kind)
    if UNSTORABLE.search(json.dumps(row, ensure_ascii=False).replace("\\u0000", "\0")):
        raise InputError(gettext_noop("The reply has a character that cannot be stored."))
    kind.refuse_foreign_marks(row)
    row.pop("reason", None)
    has_marks = not kind.marks_field or kind.marks_field in row
    if kind.marks_field and has_marks:
        row[kind.marks_field] = _marks(kind, item, row)
    refuse_oversized(row, item.text)
    answer = conform(
        kind, kind.clean(item.text, row, allow_neutral=prompt.allow_neutral, guess=True)
    )
    if not has_marks and answer.label not in (VOID, "none"):
        raise InputError(gettext_noop("“%(field)s” needs a value."), field=kind.marks_field)
    if answer.label != NO_LABEL:
        clean_label(answer.label, prompt.labels)
    if prompt.contradicts(answer):
        message = gettext_noop("The label “%(label)s” contradicts the reply's marks.")
        raise InputError(message, label=answer.label)
    if (hidden := kind.hidden_in(answer)) is not None:
        raise InputError(gettext_noop("“%(name)s” is hidden in this project."), name=hidden)
    return answer


def _row_in(text: str, kind: Kind) -> Row:
    """The last answer, since thinking text may hold drafts. Broken JSON is never mended."""
    # An answer may quote a text that has the tags of thinking in it.
    with suppress(ValueError, RecursionError):
        if isinstance(whole := _DECODER.decode(text), dict):
            return whole
    said, row, at = _THINKING.sub("", text), None, 0
    while start := _OBJECT_START.search(said, at):
        try:
            found, at = _DECODER.raw_decode(said, start.start())
        except json.JSONDecodeError as error:
            row, at = None, max(error.pos, start.end())
        except (ValueError, RecursionError):
            row = None
            break
        else:
            row = found if found.keys() & (set(kind.row_keys) - {"reason"}) else row
    if row is None:
        message = gettext_noop("The reply has no answer in JSON: “%(reply)s”")
        raise InputError(message, reply=text.strip())
    return dict(row)


def _marks(kind: Kind, item: Item, row: Row) -> list[Row]:
    """Models cannot count characters, so their offsets are dropped."""
    marks = []
    for raw in kind.raw_marks(row):
        mark = {key: value for key, value in raw.items() if not key.endswith("_span")}
        if not is_blank(mark.get(kind.polarity_from)):
            mark.pop("polarity", None)
        if item.candidate:
            word = item.text[slice(*item.candidate)]
            if str(mark.get(kind.span_field)).strip() != word:
                message = gettext_noop("The reply marks something other than “%(word)s”.")
                raise InputError(message, word=word)
            mark |= {kind.span_field: word, f"{kind.span_field}_span": item.candidate}
        marks.append(mark)
    return marks
