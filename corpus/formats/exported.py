"""A CSV file that Baobian exported, in which an apostrophe guards what looks like a formula."""

import re

from baobian.writing import unescape_formula
from corpus.formats.columns import Records
from corpus.formats.options import ReadState
from corpus.formats.source import Source
from corpus.formats.tables import read_csv

_OWN_HEADER = re.compile(
    # Exports and predictions, and then releases.
    rb"(?:\xef\xbb\xbf)?id,(?:text,domain|[^\r\n]*,(?:basis,document|annotator,seat))[,\r\n]"
    # ASAP's and Zhijiang's layouts, as `csv_chunks` writes them.
    rb"|\xef\xbb\xbfid,(?:review|Reviews|AspectTerms)(?:,[^\r\n]*)?\r\n"
)


def read_any_csv(source: Source, state: ReadState) -> Records:
    """In another program's file, an apostrophe is the writer's own."""
    records = read_csv(source, state)
    if not (_OWN_HEADER.match(source.data) and b"'" in source.data):
        return records
    return (
        (line, {unescape_formula(name): _unguarded(cell) for name, cell in record.items()})
        for line, record in records
    )


def _unguarded(cell: object) -> object:
    return unescape_formula(cell) if isinstance(cell, str) else cell
