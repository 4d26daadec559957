"""Write a release's files to a folder, and pack them into its archive."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from shutil import copyfileobj
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import orjson

from baobian.writing import jsonl_chunks

Row = dict[str, Any]
_SUMS = "SHA256SUMS"
_ROWS_PER_BATCH = 500


class Folder:
    """A file is created only if it has rows, because `datasets` rejects an empty file."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def has(self, name: str) -> bool:
        return (self.path / name).exists()

    def write(self, name: str, text: str) -> None:
        self._append(name, [text.encode()])

    def add_rows(self, name: str, rows: Iterable[Row]) -> None:
        self.route_rows((name, row) for row in rows)

    def route_rows(self, named_rows: Iterator[tuple[str, Row]]) -> None:
        while batch := list(islice(named_rows, _ROWS_PER_BATCH)):
            for name in {name for name, _ in batch}:
                self._append(name, jsonl_chunks(row for file, row in batch if file == name))

    def rows(self, name: str) -> Iterator[Row]:
        if self.has(name):
            with (self.path / name).open("rb") as lines:
                yield from map(orjson.loads, lines)

    def checksum(self, name: str) -> str:
        with (self.path / name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def pack(self, archive: Path, made_at: datetime) -> list[Row]:
        """Add the checksums and zip the folder. Returns each file's name, size and checksum."""
        files = [self._describe(path) for path in sorted(self.path.rglob("*")) if path.is_file()]
        self.write(_SUMS, "".join(f"{file['sha256']}  {file['name']}\n" for file in files))
        files.append(self._describe(self.path / _SUMS))
        with ZipFile(archive, "w") as packed:
            for file in files:
                info = ZipInfo(f"{self.path.name}/{file['name']}", made_at.timetuple()[:6])
                info.compress_type, info.file_size = ZIP_DEFLATED, file["size"]
                info.external_attr = 0o644 << 16
                with (self.path / file["name"]).open("rb") as source, packed.open(info, "w") as out:
                    copyfileobj(source, out)
        return files

    def _append(self, name: str, chunks: Iterable[bytes]) -> None:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        with (self.path / name).open("ab") as file:
            file.writelines(chunks)

    def _describe(self, path: Path) -> Row:
        name = path.relative_to(self.path).as_posix()
        return {"name": name, "size": path.stat().st_size, "sha256": self.checksum(name)}
