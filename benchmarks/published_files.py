"""Published files for round_trip.py, and their values as read without Baobian's own readers."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

Row = dict[str, Any]
Values = Iterator[object]
_POLARITIES = {1: "positive", -1: "negative", 0: "neutral"}


def _table(content: bytes) -> Values:
    """Without the apostrophe that an export puts before what looks like a formula."""
    for cells in csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")):
        yield tuple(re.sub(r"^'(?=\s*[=+@-])", "", cell) for cell in cells)


def _lines(content: bytes) -> Values:
    """Each with its place among the lines about one sentence, since they come in pairs."""
    last, number = None, 0
    for line in content.decode("utf-8-sig").splitlines():
        start = line.split("\t")[:2]
        last, number = start, number + 1 if start == last else 0
        yield line, number


def _sentences(content: bytes) -> Values:
    text = content.decode("utf-16" if b"\0" in content else "utf-8")
    for post in ElementTree.fromstring(text.partition("?>")[2]):
        for each in post:
            yield *sorted(post.items()), *sorted(each.items()), each.text


def _tuples(content: bytes) -> Values:
    """Without spaces at a string's edges, which an import removes and reports."""
    for record in map(json.loads, content.splitlines()):
        marks = record.pop("Quadruplet" if "ID" in record else "labels")
        yield str(record)
        yield from ((str(record), *sorted((k, v.strip()) for k, v in m.items())) for m in marks)


def _rows(data: Path, name: str) -> Iterator[Row]:
    for part in ("train", "dev"):
        yield from map(json.loads, (data / name / f"{part}.jsonl").read_bytes().splitlines())


def _dimabsa(data: Path) -> str:
    """DimABSA's own data may not be passed on. The set has no arousal, so one is made up."""

    def record(row: Row) -> Row:
        listed = [
            {"Aspect": each["target"] or "NULL", "Category": each["category"]}
            | {"Opinion": each["phrase"], "VA": f"{each['valence']:.2f}#{10 - each['valence']:.2f}"}
            for each in row["triples"]
        ]
        return {"ID": row["id"], "Text": row["text"], "Quadruplet": listed}

    return "\n".join(json.dumps(record(row)) for row in _rows(data, "triples-restaurant"))


def _acos(data: Path) -> str:
    def label(mark: Row) -> Row:
        strings = {"aspect": mark["target"] or "NULL", "opinion": mark["phrase"] or "NULL"}
        return strings | {"polarity": _POLARITIES[mark["polarity"]], "category": mark["category"]}

    rows = _rows(data, "triples-cosmetics")
    return "\n".join(
        json.dumps({"text": row["text"], "labels": [*map(label, row["triples"])]}) for row in rows
    )


def _asap(data: Path) -> str:
    rows, text = list(_rows(data, "aspects-restaurant-asap")), io.StringIO()
    aspects = sorted({name for row in rows for name in row["aspects"]})
    csv.writer(text).writerows(
        [["id", "review", "star", *aspects]]
        + [
            [row["id"], row["text"], row["stars"], *(row["aspects"].get(a, -2) for a in aspects)]
            for row in rows
        ]
    )
    return text.getvalue()


class Published(NamedTuple):
    format: str
    kind: str
    values: Callable[[bytes], Values]
    # Under DATA, or else the name of the file that `make` gives the text of.
    path: str
    make: Callable[[Path], str] | None = None

    def values_in(self, path: Path) -> Values:
        if path.is_dir():
            contents = [file.read_bytes() for file in path.iterdir() if self._is_data(file)]
        elif path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                contents = list(map(archive.read, archive.namelist()))
        else:
            contents = [path.read_bytes()]
        return (value for content in contents for value in self.values(content))

    def _is_data(self, file: Path) -> bool:
        return self.values is not _sentences or file.suffix == ".xml"


PUBLISHED = {
    each.format: each
    for each in (
        Published("zhijiang", "triple", _table, "as-published/zhijiang2019"),
        Published("coae2013", "triple", _lines, "as-published/coae2013"),
        Published("nlpcc2012", "triple", _sentences, "as-published/nlpcc2012"),
        Published("nlpcc2014", "emotion", _sentences, "as-published/nlpcc2014"),
        Published("nlpcc2016", "sentence", _lines, "../cases/quotation-in-tabs.txt"),
        Published("dimabsa", "triple", _tuples, "dimabsa.jsonl", _dimabsa),
        Published("acos", "triple", _tuples, "acos.jsonl", _acos),
        Published("asap", "sentence", _table, "asap.csv", _asap),
    )
}
