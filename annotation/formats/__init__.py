"""Read and write labels without a server. docs/reference/exchange.md lists the formats."""

from annotation.formats.interface import OFFSETS, Format, LabelRecord, ReadOptions, Writing
from annotation.formats.label_names import LabelNames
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
    "Format",
    "LabelNames",
    "LabelRecord",
    "ReadOptions",
    "TransferReport",
    "Writing",
    "formats_for",
    "read_labels",
    "write_rows",
]
