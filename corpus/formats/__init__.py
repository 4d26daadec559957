"""Reading users' files. `read_rows` gives the same rows whichever format holds them."""

from corpus.formats.archives import unpack
from corpus.formats.limits import MAX_DOCUMENT_CHARACTERS, MAX_FILE_BYTES, MAX_ID_LENGTH
from corpus.formats.options import Options, ReadState
from corpus.formats.readers import TABLE_SUFFIXES, read_table
from corpus.formats.rows import DocumentRecord, TextRow, read_documents, read_rows
from corpus.formats.safe_xml import line_of, parse_xml
from corpus.formats.source import SUFFIXES, Source, check_source

__all__ = [
    "MAX_DOCUMENT_CHARACTERS",
    "MAX_FILE_BYTES",
    "MAX_ID_LENGTH",
    "SUFFIXES",
    "TABLE_SUFFIXES",
    "DocumentRecord",
    "Options",
    "ReadState",
    "Source",
    "TextRow",
    "check_source",
    "line_of",
    "parse_xml",
    "read_documents",
    "read_rows",
    "read_table",
    "unpack",
]
