"""Whatever a file holds is stored or reported, and a row that lost a part is never gold."""

import csv
import io
import json
import random
import re
import zipfile
from functools import cache, partial
from itertools import chain

import pytest

from annotation.formats import FORMATS, READABLE, Writing, write_rows
from annotation.formats.label_names import POLARITY_NAMES
from annotation.formats.matching import match
from annotation.formats.new_texts import as_wholes
from annotation.formats.planning import ImportPlanner
from annotation.formats.reading import identified, labelled, read_file, report_columns
from annotation.kinds import KINDS, SENTENCE, TRIPLE
from annotation.kinds.answers import label_from_polarities
from baobian.errors import InputError
from corpus.formats import Source
from tests.annotation.exchange.helpers import TEXT, zipped
from tests.annotation.exchange.test_preset_formats import PUBLISHED, load
from tests.factories import triple

SEEDS = range(8)
ODD = "zzz"
CLEAR, WEAK = triple(TEXT, "屏幕", "很清晰", 1), triple(TEXT, "电池", "不耐用", -1)
PLAIN = [
    {"text": TEXT, "label": "mixed", "triples": [CLEAR, WEAK]},
    {"text": TEXT, "label": "negative", "triples": [WEAK]},
]
SHAPED_AS = {"dimabsa-triplet": "dimabsa", "acos": "zhijiang"}
# Each accounts for one whole row of a file.
ROW_CODES = (
    *("empty", "unlabelled", "unmatched", "duplicate", "shared", "outranked", "contradicted"),
    *("withheld", "uncounted", "ignored", "unplaced", "no_words"),
)


@cache
def models_of(name):
    """A scheme that the format holds wholly, and rows of it."""
    if name == "label-studio-min":  # It has no relations, and so no targets.
        implicit = {"target": None, "target_span": None}
        return TRIPLE, [row | {"triples": [m | implicit for m in row["triples"]]} for row in PLAIN]
    if not (published := PUBLISHED.get(SHAPED_AS.get(name, name))):
        return TRIPLE, PLAIN
    kind, rows = load(*published)
    rows = [row for row in rows if row.get("triples") or not kind.marks_field]
    return load(file_name(name), written(name, kind, numbered(rows)), kind.base)


def numbered(rows):
    return [
        row | {"id": f"{number}-1", "text": row["text"] + chr(0x4E00 + 7 * number)}
        for number, row in enumerate(rows, 1)
    ]


def some_rows(name, chance):
    kind, rows = models_of(name)
    return kind, numbered(chance.choices(rows, k=chance.randint(3, 9)))


def file_name(name):
    return f"a.{FORMATS[name].suffix}"


def written(name, kind, rows):
    if name == "label-studio-min":  # Only Label Studio writes it.
        return json.dumps(list(map(as_json_min, rows)), indent=1).encode()
    columns = list(dict.fromkeys(chain.from_iterable(rows)))
    return b"".join(write_rows(name, rows, Writing(kind, columns)))


def as_json_min(row):
    spans = [
        dict(zip(("start", "end"), mark["phrase_span"], strict=True))
        | {"text": mark["phrase"], "labels": [POLARITY_NAMES[mark["polarity"]]]}
        for mark in row["triples"]
    ]
    return {"text": row["text"], "label": spans, "annotator": "a", "annotation_id": 1}


def imported(name, content, kind, rows, path="", **choices):
    """The gold by id, the report's counts, and its lines, as for a project of these rows."""
    file = read_file(
        Source(path or file_name(name), content), kind, infer=False, format=name, **choices
    )
    report, accepted = file.report, choices.get("ignored", ())
    records = labelled(identified(file.records, report), report)
    report_columns(records, kind, report)
    clean = partial(kind.clean, allow_neutral=True)
    planner = ImportPlanner(kind, clean, True, "gold", report, accepted=accepted)
    wholes = as_wholes(rows, kind.context)
    plan = planner.plan(records, match(records, [lambda _: wholes], context=kind.context))
    gold = {rows[number]["id"]: kind.dump(given.answer) for number, [given] in plan.items()}
    lines = list(chain.from_iterable(report.listing.take_pages()))
    assert all(re.search(r":\d+$", place) for _, place, _, _ in lines), lines
    return gold, report.counts, lines


def rows_reported(counts):
    return sum(counts[code] for code in ROW_CODES)


def answer_of(row, kind):
    return kind.dump(kind.load(row))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", READABLE)
def test_each_row_is_stored_or_reported(name, seed):
    chance = random.Random(seed)
    kind, rows = some_rows(name, chance)
    strangers = numbered(rows * 9)[-chance.randint(1, 3) :]
    copies = chance.sample(rows, chance.randint(0, 2))
    gold, counts, _ = imported(name, written(name, kind, rows + strangers), kind, rows)
    assert gold == {row["id"]: answer_of(row, kind) for row in rows}
    assert counts["unmatched"] == rows_reported(counts) == len(strangers)

    files = {f"{number}/{file_name(name)}": each for number, each in enumerate((rows, copies))}
    if FORMATS[name].suffix != "zip" and copies:
        content = zipped({path: written(name, kind, each) for path, each in files.items()})
        again, counts, _ = imported(name, content, kind, rows, "a.zip")
        assert (again, rows_reported(counts)) == (gold, len(copies))


@pytest.mark.parametrize("narrow", ["triple", "word", "sentence", "emotion"])
@pytest.mark.parametrize("name", READABLE)
def test_a_scheme_that_cannot_hold_a_rows_answer_takes_no_gold_from_it(name, narrow):
    kind, rows = some_rows(name, random.Random(narrow))
    try:
        gold, _, lines = imported(name, written(name, kind, rows), KINDS[narrow], rows)
    except InputError:  # Nothing is stored.
        assert KINDS[narrow] != kind
        return
    for row in rows:
        if stored := gold.get(row["id"]):
            implied = label_from_polarities(each["polarity"] for each in stored.get("words", ()))
            assert values_in(answer_of(row, kind)) <= values_in(stored) | {implied}
    assert len(gold) + len({place for code, place, *_ in lines if code != "columns"}) >= len(rows)


def values_in(answer):
    if isinstance(answer, dict | list):
        parts = answer.values() if isinstance(answer, dict) else answer
        return set(chain.from_iterable(map(values_in, parts)))
    return {answer} - {None, ""}


@pytest.mark.parametrize("name", [name for name in READABLE if not FORMATS[name].preset])
def test_ignoring_the_marks_gives_the_labels_alone(name):
    _, rows = some_rows(name, random.Random(name))
    gold, counts, _ = imported(name, written(name, TRIPLE, rows), SENTENCE, rows, ignored=["marks"])
    assert gold == {row["id"]: {"label": row["label"]} for row in rows}
    assert counts["marks"] == sum(len(row["triples"]) for row in rows)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", READABLE)
def test_what_no_reader_knows_is_reported_and_keeps_its_row_open(name, seed):
    chance = random.Random(seed)
    kind, rows = some_rows(name, chance)
    if name == "xlsx":
        spoilt, is_answer = spoil_json(written("jsonl", kind, rows).decode(), chance)
        content = written(name, kind, [json.loads(line) for line in spoilt.splitlines()])
    else:
        content, is_answer = spoil(file_name(name), written(name, kind, rows), chance)
    try:
        gold, counts, lines = imported(name, content, kind, rows)
    except InputError as error:  # Nothing is stored, and the user is told where or what.
        assert error.line or ODD in str(error)  # noqa: PT017
        return
    assert lines
    assert all(stored == answer_of(rows[int(key[:-2]) - 1], kind) for key, stored in gold.items())
    assert len(gold) + rows_reported(counts) == len(rows)
    assert len(gold) == len(rows) - is_answer


def spoil(name, content, chance):
    """Add one unknown thing. Also says whether it is part of a row's answer."""
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            files = {each: archive.read(each) for each in archive.namelist()}
        answers = next(each for each in files if re.search(r"\.ann$|label|answer|答案", each))
        files[answers], is_answer = spoil(answers, files[answers], chance)
        return zipped(files), is_answer
    text = content.decode("utf-16" if content.startswith(b"\xff\xfe") else "utf-8-sig")
    spoiler = SPOILERS.get(name.rpartition(".")[2], spoil_lines)
    text, is_answer = spoiler(text, chance)
    return text.replace("UTF-16", "UTF-8").replace("utf-16", "utf-8").encode(), is_answer


def spoil_json(text, chance):
    is_array = text.startswith("[")
    records = json.loads(text) if is_array else list(map(json.loads, text.splitlines()))
    record = chance.choice(records)
    holder = record["annotations"][0] if "data" in record else record
    lists = [each for each in holder.values() if isinstance(each, list) and each]
    marks = next((each for each in lists if isinstance(each[0], dict)), None)
    change = chance.choice(["column", "key", "span"] if marks else ["column"])
    if change == "column":
        record.get("data", record)[ODD] = "甲"
    elif change == "key":
        marks[0].get("value", marks[0])[ODD] = "甲"
    elif "data" in record:
        marks.append({"id": ODD, "from_name": ODD, "type": ODD, "value": {ODD: ["甲"]}})
    else:
        marks[-1][f"{ODD}_span"] = [0, 1]
    lines = [json.dumps(each, ensure_ascii=False) for each in records]
    return "[" + ",\n".join(lines) + "]" if is_array else "\n".join(lines), change != "column"


def spoil_table(text, chance):
    table = list(csv.reader(io.StringIO(text)))
    row = chance.choice(table[1:])
    if is_answer := "triples" in table[0] and chance.random() < 0.5:
        column = table[0].index("triples")
        row[column] = row[column].replace("{", f'{{"{ODD}":1,', 1)
    else:
        for each in table:
            each.append(ODD if each is table[0] else "甲" if each is row else "")
    csv.writer(out := io.StringIO()).writerows(table)
    # In a table of marks, every column is about a mark.
    return out.getvalue(), is_answer or "Polarities" in table[0]


def spoil_xml(text, chance):
    at = chance.choice([found.end() for found in re.finditer("<sentence ", text)])
    is_answer = "target_word" in text and chance.random() < 0.5
    name = f"target_{ODD}_1" if is_answer else ODD
    return f'{text[:at]}{name}="甲" {text[at:]}', is_answer


def spoil_standoff(text, chance):
    key = chance.choice(re.findall(r"^(T\d+)\tPhrase", text, re.MULTILINE))
    line = chance.choice([f"A99\t{ODD} {key} 甲", f"N99\t{ODD} {key} Wiki:1\t甲"])
    return f"{text}{line}\n", True


def spoil_lines(text, chance):
    lines = text.splitlines()
    number = chance.randrange(1, len(lines))
    line = lines[number]
    lines[number] = line.replace("')", f"', '{ODD}')", 1) if "####" in line else f"{line}\t{ODD}"
    return "\n".join(lines), True


SPOILERS = {
    **dict.fromkeys(("json", "jsonl"), spoil_json),
    **{"csv": spoil_table, "xml": spoil_xml, "ann": spoil_standoff},
}
