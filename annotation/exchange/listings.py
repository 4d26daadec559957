"""The whole list of what an import left out. Its report has only the counts and first lines."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.formats import TransferReport
from annotation.models.exchange import Transfer

COLUMNS = ("code", "reason", "file", "line", "what", "count")


def save_listing(transfer: Transfer, report: TransferReport) -> None:
    """Add the new lines. The caller saves the counts in the same transaction."""
    for lines in report.listing.take_pages() if report.listing else ():
        transfer.pages.create(lines=lines)


def listed(transfer: Transfer, titles: Mapping[str, str]) -> Iterator[list[Any]]:
    """The cells of COLUMNS, with one page in memory at a time."""
    for pk in transfer.pages.order_by("pk").values_list("pk", flat=True):
        for lines in transfer.pages.filter(pk=pk).values_list("lines", flat=True):
            for code, place, what, count in lines:
                file, _, line = place.rpartition(":")
                where = (file, int(line)) if line.isdecimal() else (place, None)
                yield [code, titles.get(code, code), *where, what, count]
