"""What a format says that it holds comes back the same."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.formats import FORMATS, READABLE, Writing, write_rows
from annotation.kinds import EMOTION, SENTENCE, TRIPLE, WORD
from annotation.kinds.answers import Answer, Mark, in_reading_order
from tests.annotation.exchange.helpers import read

PIECES = [
    "屏幕",
    "很亮",
    "👍",
    "𠮷",
    "👨‍👩‍👧",
    " ",
    "iPhone 4",
    "，",
    "####",
    '"',
    "=",
    "\n",
    "\t",
    "'",
]
COLUMNS = ["id", "text", "label", "triples", "words", "reason", "annotator"]
PLAIN = [name for name in READABLE if not FORMATS[name].preset]
NO_IMPLICIT = ("uie", "aste")
NO_LABELS = (*NO_IMPLICIT, "semeval", "semeval-unspaced")
CASES = [
    pytest.param(name, kind, id=f"{name}-{kind.name}")
    for name in PLAIN
    for kind in (TRIPLE, WORD, SENTENCE, EMOTION)
    if kind.name in FORMATS[name].kinds and (kind is TRIPLE or name not in ("csv", "xlsx"))
]


@st.composite
def answers(draw, text, name, kind):
    def span():
        starts = [n for n, character in enumerate(text) if not character.isspace()]
        start, last = sorted(draw(st.sampled_from(starts)) for _ in range(2))
        return text[start : last + 1], (start, last + 1)

    marks = []
    for _ in range(draw(st.integers(name == "coae", 3)) if kind.marks_field else 0):
        stated = kind.has_targets and (name in NO_IMPLICIT or draw(st.booleans()))
        marks.append(Mark(*span(), draw(st.sampled_from([1, -1, 0])), *(span() if stated else ())))
    if name == "coae" and marks:  # Strings alone must point at one place.
        marks = [m for m in marks if text.find(m.text) == text.rfind(m.text)]
        marks = [m for m in marks if (m.text + (m.target or "")).isprintable()]
        marks = marks or [Mark(text[0], (0, 1), 1)]
    labels = [label for label in kind.labels if label != "void" or not (marks or name == "coae")]
    if name in NO_LABELS:
        labels = [kind.implied_label(marks)] if kind.marks_field else ["positive", "negative"]
    label = draw(st.sampled_from(labels))
    return Answer(label, in_reading_order(marks), "advert" * (label == "void" and name != "brat"))


@pytest.mark.parametrize(("name", "kind"), CASES)
@settings(max_examples=15)
@given(data=st.data())
def test_a_written_file_reads_back_the_same(name, kind, data):
    texts = data.draw(
        st.lists(st.lists(st.sampled_from(PIECES), max_size=8), min_size=1, max_size=3)
    )
    by_people = "judgments" in FORMATS[name].holds and data.draw(st.booleans())
    rows, expected = [], {}
    for number, pieces in enumerate(texts):
        key, text = f"00{number}-1", "甲乙丙"[number] + "".join(pieces)
        for person in ("小明", "b@x.cn") if by_people else ("",):
            answer = data.draw(answers(text, name, kind))
            rows.append({"id": key, "text": text, **kind.dump(answer)})
            rows[-1] |= {"annotator": person} if person else {}
            expected.setdefault(key, []).append((person, answer))
    offsets = data.draw(st.sampled_from(["utf16", "codepoints"]))
    content = b"".join(write_rows(name, rows, Writing(kind, COLUMNS, offsets)))
    found, _ = read(
        f"file.{FORMATS[name].suffix}",
        content,
        kind,
        texts=list({row["id"]: row for row in rows}.values()),
        use="judgments" if by_people else "gold",
        offsets=offsets,
        mapping={"(no marks)": "none"},
    )

    def compared(given):
        pick = (lambda answer: answer.key) if name == "coae" else tuple
        return {key: {(p, pick(answer)) for p, answer in said} for key, said in given.items()}

    assert compared(found) == compared(expected)


@pytest.mark.parametrize("name", [name for name in PLAIN if name != "coae"])
def test_the_second_mention_of_a_target_survives_without_the_corpus(name):
    text = "👍 屏幕很亮，但屏幕太费电"
    answer = Answer("negative", (Mark("太费电", (10, 13), -1, "屏幕", (8, 10)),))
    rows = [{"id": "1", "text": text, **TRIPLE.dump(answer)}]
    content = b"".join(write_rows(name, rows, Writing(TRIPLE, COLUMNS, "utf16")))
    found, _ = read(f"file.{FORMATS[name].suffix}", content, offsets="utf16")
    assert found == {"1": [("", answer)]}
