"""Small files that unfold into huge ones are refused by a process that has little memory."""

import io
import os
import subprocess
import sys
import zipfile

from tests.corpus.files import rss, workbook, zipped

_READ = """
import resource, sys
from analysis.scoring import TRACKS, Collection, check_run
from analysis.methods.wordlists import read_lexicon
from annotation.formats import LabelNames, ReadOptions, read_labels
from annotation.kinds import TRIPLE
from baobian.errors import UserError
from corpus.formats import Source, read_rows

resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for path in sys.argv[1:]:
    for read in (
        read_rows,
        lambda source: read_labels(source, "", ReadOptions(TRIPLE, LabelNames(TRIPLE))),
        lambda source: check_run(TRACKS["triple"], source, Collection({"1": "a"})).parsed(),
        read_lexicon,
    )[: 1 if path.endswith(".xlsx") else None]:
        try:
            assert not list(read(Source.from_path(path))), path
        except UserError as error:
            print(error)
"""
_SHEET = "xl/worksheets/sheet1.xml"
_OPEN_DOCUMENT = """<office:document-content><office:body><office:spreadsheet>
<table:table table:name="s"><table:table-row table:number-rows-repeated="1000000">
<table:table-cell table:number-columns-repeated="90" office:value-type="float" office:value="1"/>
</table:table-row></table:table></office:spreadsheet></office:body></office:document-content>"""


def edited_workbook(*edits):
    with zipfile.ZipFile(io.BytesIO(workbook(表=[["text"], ["好"]]))) as book:
        files = {name: book.read(name) for name in book.namelist()}
    for old, new in edits:
        assert old in files[_SHEET]
        files[_SHEET] = files[_SHEET].replace(old, new)
    return zipped(files)


def test_bombs_are_refused_under_a_memory_cap(tmp_path):
    entities = (b'<!ENTITY %c "%s">' % (98 + n, b"&%c;" % (97 + n) * 10) for n in range(10))
    bombs = {
        "far.xlsx": (edited_workbook((b'r="A2"', b'r = "XFD6000"')), "span more"),
        "unnamed.xlsx": (
            edited_workbook((b'<c r="A2"', b"<c/>" * 5000 + b"<c"), (b'r="2"', b'r="15000"')),
            "span more",
        ),
        "repeated.xlsx": (
            zipped(
                {
                    "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
                    "META-INF/manifest.xml": "<a/>",
                    "content.xml": _OPEN_DOCUMENT,
                }
            ),
            "span more",
        ),
        "commas.zip": (zipped({"a.csv": b"," * 2**25}), "100 times as large"),
        "deep.json": (b"[" * 10**6, "not valid"),
        "deep.jsonl": (b'{"text":' * 10**5, "not valid"),
        "deep.xml": (b"<a>" * 10**6, "nested too deeply"),
        "deep.rss": (rss(("1", "&lt;div&gt;" * 10**4)).encode(), "no rows"),
        "laughs.xml": (b'<!DOCTYPE a [<!ENTITY a "a">%s]><a>&k;</a>' % b"".join(entities), "entit"),
    }
    for name, (data, _) in bombs.items():
        (tmp_path / name).write_bytes(data)
    done = subprocess.run(
        [sys.executable, "-c", _READ, *(str(tmp_path / name) for name in bombs)],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for name, (_, cause) in bombs.items():
        assert cause in next(line for line in done.stdout.splitlines() if name in line)
