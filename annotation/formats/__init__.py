"""Read and write labels without a server. docs/reference/exchange.md lists the formats."""

from annotation.formats.interface import OFFSETS, Entry, Format, ReadOptions, Writing
from annotation.formats.label_names import Names
from annotation.formats.registry import (
    FORMATS,
    LABEL_SUFFIXES,
    READABLE,
    formats_for,
    read_labels,
    write_rows,
)
from annotation.formats.report import TransferReport

__all__ = [
    "FORMATS",
    "LABEL_SUFFIXES",
    "OFFSETS",
    "READABLE",
    "Entry",
    "Format",
    "Names",
    "ReadOptions",
    "TransferReport",
    "Writing",
    "formats_for",
    "read_labels",
    "write_rows",
]
