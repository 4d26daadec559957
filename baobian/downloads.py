from collections.abc import Iterable, Mapping
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from baobian.errors import InputError, gettext_noop
from baobian.snapshots import stream_from_snapshot
from baobian.writing import Cells, csv_chunks, jsonl_chunks, xlsx_chunks

__all__ = ["CONTENT_TYPES", "download", "jsonl_chunks", "jsonl_download", "table_download"]

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "jsonl": "application/x-ndjson; charset=utf-8",
    "txt": "text/plain; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "xml": "application/xml",
    "zip": "application/zip",
}
_TABLE_WRITERS = {"csv": csv_chunks, "xlsx": xlsx_chunks}


def download(chunks: Iterable[bytes], file_name: str, content_type: str) -> StreamingHttpResponse:
    printable = "".join(c if c.isprintable() and c not in "/\\" else "_" for c in file_name)
    disposition = content_disposition_header(as_attachment=True, filename=printable)
    return StreamingHttpResponse(
        chunks, content_type=content_type, headers={"Content-Disposition": disposition}
    )


def jsonl_download(rows: Iterable[Mapping[str, Any]], stem: str) -> StreamingHttpResponse:
    return download(
        stream_from_snapshot(jsonl_chunks(rows)), f"{stem}.jsonl", CONTENT_TYPES["jsonl"]
    )


def table_download(
    columns: Cells, rows: Iterable[Cells], stem: str, format: str
) -> StreamingHttpResponse:
    """`format` is csv or xlsx. None is an empty cell, and a list or dict is written as JSON."""
    if format not in _TABLE_WRITERS:
        raise InputError(gettext_noop("A table is downloaded as csv or xlsx."))
    # Lazy column names are translated now, while the request's language is still active.
    chunks = _TABLE_WRITERS[format]([str(column) for column in columns], rows)
    return download(stream_from_snapshot(chunks), f"{stem}.{format}", CONTENT_TYPES[format])
