"""What an export or import did, and what it left out."""

import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import IO, Any

import orjson

from baobian.errors import InputError, gettext_noop

_MAX_EXAMPLES = 10
_MAX_NAMED, _MAX_NAME_LENGTH = 50, 60
_PAGE_LINES, _MAX_LISTED_LENGTH = 2000, 200

DONE = {
    "rows": gettext_noop("Rows to export"),
    "gold": gettext_noop("Items given gold"),
    "judgments": gettext_noop("Answers added"),
    "suggestions": gettext_noop("Suggestions added"),
    "people": gettext_noop("Inactive accounts created"),
    "open": gettext_noop("Rows with no label, whose items are open"),
    "known": gettext_noop("Already there"),
    "shared": gettext_noop("Rows that share their item and answer with another id"),
}
LEFT_OUT = {
    "unsettled": gettext_noop("Items that are not settled yet"),
    "excluded": gettext_noop("Excluded documents"),
    "labels": gettext_noop("Rows with a label that the format does not support"),
    "sentence_labels": gettext_noop("Sentence labels that do not follow from the marks"),
    "model_answers": gettext_noop("Models' answers, which would pass for people's"),
    "model_votes": gettext_noop("The record that a model's vote helped to make the gold"),
    "implicit": gettext_noop("Triples with an implicit target"),
    "reasons": gettext_noop("Reasons for void"),
    "notes": gettext_noop("Annotators' notes"),
    "breaks": gettext_noop("Rows whose tabs or line breaks became spaces"),
    "controls": gettext_noop("Rows whose control characters became spaces"),
    "formulas": gettext_noop("Texts that look like a formula, which got an apostrophe"),
    "emptied": gettext_noop("Rows with no mark that the format can store"),
    "no_va": gettext_noop("Rows with a mark that lacks valence or arousal"),
    "rounded": gettext_noop("Numbers rounded to two decimals"),
    "spaced_ids": gettext_noop("Rows whose id holds a space"),
    "long": gettext_noop("Rows too long for an Excel cell"),
    "files": gettext_noop("Files that are not in the format of the others"),
    "empty": gettext_noop("Rows with no text"),
    "duplicate": gettext_noop("Rows that repeat an earlier row's answer"),
    "outranked": gettext_noop("Answers beside the one that the file marks as gold"),
    "numbers": gettext_noop("Confidences, times and seats that are not numbers"),
    "title": gettext_noop("Rows above the header"),
    "header": gettext_noop("Rows that repeat the header"),
    "total": gettext_noop("Rows of totals"),
    "key": gettext_noop("Keys outside the rows"),
    "unmatched": gettext_noop("Rows that match no item"),
    "vanished": gettext_noop("Rows whose sentence was split again during the import"),
    "uncounted": gettext_noop("Skipped, revised or uncounted answers in the file"),
    "unlabelled": gettext_noop("Rows with no label"),
    "ignored": gettext_noop("Rows with a label that is to be ignored"),
    "ignored_marks": gettext_noop("Marks with a name that is to be ignored"),
    "marks": gettext_noop("Marks that this kind of project does not support"),
    "keys": gettext_noop("Spans and fields that the scheme does not have"),
    "values": gettext_noop("Values that the scheme does not allow"),
    "incomplete": gettext_noop("Required values that are missing"),
    "columns": gettext_noop("Other columns, whose values were not stored"),
    "chosen": gettext_noop("Values of keys that are to be ignored"),
    "edge_spaces": gettext_noop("Spaces at the edges of marked strings"),
    "repeated": gettext_noop("Marks that a row lists twice"),
    "withheld": gettext_noop("Rows that lost part of their answer, whose items stay open"),
    "parts": gettext_noop("Values that the format cannot store"),
    "no_phrase": gettext_noop("Targets with no phrase"),
    "unjoined": gettext_noop(
        "Spans joined to no target. Choose “Pair within the clause” (--pair-in-clause), "
        "or export a file that has the relations"
    ),
    "no_polarity": gettext_noop("Marks with no polarity, or with two"),
    "spans": gettext_noop("Spans that do not fit their text"),
    "several": gettext_noop("Rows with several labels"),
    "not_in_text": gettext_noop("Phrases that are not in their text"),
    "unread": gettext_noop("Keys, lines and kinds of result that cannot be read"),
    "stale": gettext_noop("Labels from before the marks were corrected in doccano"),
    "predictions": gettext_noop("Predictions, which are read only as suggestions"),
    "no_words": gettext_noop("Opinion sentences whose words are not marked"),
    "neutral": gettext_noop("Neutral marks, which this project does not allow"),
    "split_spans": gettext_noop("Gaps in split spans, which were joined"),
    "far_targets": gettext_noop("Targets and other spans outside their sentence"),
    "unplaced": gettext_noop("Rows whose labels do not match exactly one position in one sentence"),
    "contradicted": gettext_noop("Rows that give one item different answers"),
    "kept": gettext_noop("Rows that differ from work already here, which was kept"),
    "unseated": gettext_noop(
        "Answers stored but not counted, because the item already has enough answers. "
        "For a new project, you can choose “Answers that count for each item” (--answers)"
    ),
    "suggested": gettext_noop("Suggestions that were seen but are not in the file"),
}
# The losses that withhold a row until the user accepts them.
ACCEPTABLE = (
    *("marks", "sentence_labels", "keys", "values", "no_phrase", "neutral", "far_targets"),
    *("unjoined", "no_polarity", "not_in_text", "unread"),
)
# The reasons for which a reader gives a row without its answer.
_UNANSWERED = ("uncounted", "ignored")


class Listing:
    """Each `[code, place, what, count]` of a report. Full pages wait in a temporary file."""

    def __init__(self) -> None:
        self._page: list[list[Any]] = []
        self._file: IO[bytes] | None = None

    def add(self, code: str, place: str, what: str, count: int) -> None:
        self._page.append([code, place, what[:_MAX_LISTED_LENGTH].replace("\0", ""), count])
        if len(self._page) == _PAGE_LINES:
            if not self._file:
                self._file = TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._file.write(orjson.dumps(self._page, option=orjson.OPT_APPEND_NEWLINE))
            self._page = []

    def take_pages(self) -> Iterator[list[list[Any]]]:
        """Those that have not been taken before."""
        file, page = self._file, self._page
        self._file, self._page = None, []
        if file:
            with file:
                file.seek(0)
                yield from map(orjson.loads, file)
        if page:
            yield page


class TransferReport:
    """Counts by the codes above, each with the first few ids or lines where it arose.

    With `lists`, its `listing` has them all.
    """

    def __init__(self, stored: dict[str, Any] | None = None, *, lists: bool = False) -> None:
        self.listing = Listing() if lists else None
        # The rows that have no answer for a reason that is reported.
        self.unanswered: set[str] = set()
        self.counts: Counter[str] = Counter((stored or {}).get("counts", {}))
        self.places: dict[str, list[str]] = (stored or {}).get("places", {})
        # The first fault that cost a row. It is the file's error if no row is left.
        self.fault: InputError | None = None
        self._named: set[tuple[str, str]] = set()

    def add(self, code: str, place: str = "", count: int = 1, *, what: str = "") -> None:
        """`what` names a key or a value. Each gets an example, however late it first occurs."""
        if not count:
            return
        self.counts[code] += count
        if self.listing and code not in DONE:
            self.listing.add(code, place, what, int(count))
            if code in _UNANSWERED:
                self.unanswered.add(place)
        if place:
            places = self.places.setdefault(code, [])
            is_new = what and (code, what) not in self._named
            if len(places) < (_MAX_NAMED if is_new else _MAX_EXAMPLES):
                self._named.add((code, what))
                name = what[:_MAX_NAME_LENGTH].replace("\0", "")
                places.extend({f"{place} “{name}”" if what else place} - set(places))

    @property
    def acceptable(self) -> list[str]:
        """The codes whose losses may have kept rows out, and could be accepted."""
        return [code for code in ACCEPTABLE if self.counts[code] and self.counts["withheld"]]

    def to_json(self) -> dict[str, Any]:
        return {"counts": dict(self.counts), "places": self.places}

    def lines(self) -> Iterator[str]:
        """For a terminal."""
        for part, entries in self.describe().items():
            for entry in entries:
                first = f" ({', '.join(entry['first'])})" if entry["first"] else ""
                prefix = "" if part == "done" else "Left out: "
                yield f"{prefix}{entry['what']}: {entry['count']}{first}"

    def describe(self, translate: Callable[[str], str] = str) -> dict[str, list[dict[str, Any]]]:
        return {
            part: [
                {
                    "code": code,
                    "what": translate(title),
                    "count": self.counts[code],
                    "first": self.places.get(code, []),
                }
                for code, title in titles.items()
                if code in self.counts
            ]
            for part, titles in (("done", DONE), ("left_out", LEFT_OUT))
        }
