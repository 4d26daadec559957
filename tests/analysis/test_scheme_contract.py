"""What holds for any scheme: cleaning, consensus, export and import, and scoring."""

import json
from itertools import permutations

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from analysis.scoring import Collection, check_run, read_gold, score, track_type, write_run
from annotation.agreement import AgreementCounts
from annotation.consensus import agree, settle
from annotation.formats import Writing, write_rows
from annotation.formats.reading import clean_rows, read_file
from annotation.formats.registry import FORMATS
from annotation.kinds.answers import VOID
from annotation.kinds.fields import CHOICE, CHOICES, GRID, NUMBER, TYPES
from annotation.kinds.schemes import check_change, scheme_of, with_scheme
from corpus.formats import Source

TEXT = "她说😀屏幕很亮，就是太贵了"
SPANS = [[0, 1], [3, 5], [5, 7], [6, 7], [10, 12]]
OPTIONS = [["食物#品质", "a, b", "=1+1"], [1, -1, 0], ["yes", "no"]]
quick = settings(max_examples=60, suppress_health_check=list(HealthCheck))


@st.composite
def fields(draw, names):
    found = []
    for name in draw(st.lists(st.sampled_from(names), max_size=3, unique=True)):
        field = {
            "name": name,
            "type": draw(st.sampled_from(TYPES)),
            "required": draw(st.booleans()),
        }
        if field["type"] == NUMBER:
            field |= {"min": -2, "max": 6, "tolerance": draw(st.sampled_from([0, 1]))}
        else:
            field["options"] = draw(st.sampled_from(OPTIONS))
        found.append(field | ({"rows": ["口味", "price"]} if field["type"] == GRID else {}))
    return found


@st.composite
def kinds(draw):
    name = draw(st.sampled_from(["triple", "triple", "word", "sentence", "emotion"]))
    scheme = {"fields": draw(fields(["sarcasm", "强度", "the aspects"]))}
    labels = draw(st.sampled_from([None, None, [], ["支持", "Against", VOID]]))
    if labels or (labels == [] and (scheme["fields"] or name == "triple")):
        scheme["labels"] = labels
    if name in ("triple", "word"):
        scheme["mark_fields"] = draw(fields(["category", "程度", "grade"]))
        numbers = [f for f in scheme["mark_fields"] if f["type"] == NUMBER and f["required"]]
        if numbers and draw(st.booleans()):
            scheme["polarity_from"] = numbers[0]["name"]
    if name == "triple":
        spans = [{"name": "phrase"}, {"name": "holder"}, {"name": "target", "outside": True}]
        scheme["spans"] = [span for span in spans if draw(st.booleans())]
    return with_scheme(name, scheme)


def values(draw, among):
    row = {}
    for field in among:
        option = st.sampled_from([each.name for each in field.options] or [None])
        value = {
            CHOICE: option,
            CHOICES: st.lists(option, max_size=3),
            GRID: st.dictionaries(st.sampled_from(["口味", "price"]), option),
            NUMBER: st.sampled_from([-2, 0, 0.1, 1.25, 2, 2.75, 6]),
        }[field.type]
        row[field.name] = draw(value if field.required else st.none() | value)
    return row


def mark(draw, kind):
    row = values(draw, kind.mark_fields)
    for number, span in enumerate(kind.mark_spans):
        is_needed = number == 0 and kind.needs_phrase
        row[f"{span.name}_span"] = draw(st.sampled_from(SPANS + [None] * 3 * (not is_needed)))
        if span.outside and not row[f"{span.name}_span"]:
            row[span.name] = draw(st.sampled_from([None, "那家店"]))
    return row | ({} if kind.polarity_from else {"polarity": draw(st.sampled_from([1, -1, 0]))})


@st.composite
def answers(draw, kind):
    if VOID in kind.labels and draw(st.integers(0, 9)) == 9:
        return kind.clean(TEXT, {"label": VOID})
    row = values(draw, kind.fields)
    if kind.has_labels and not kind.fixed_labels:
        row["label"] = draw(st.sampled_from([label for label in kind.labels if label != VOID]))
    if kind.marks_field:
        row[kind.marks_field] = [mark(draw, kind) for _ in range(draw(st.integers(0, 2)))]
    return kind.clean(TEXT, row, allow_neutral=True)


def answered(count):
    return kinds().flatmap(
        lambda kind: st.tuples(
            st.just(kind), st.lists(answers(kind), min_size=count, max_size=count)
        )
    )


def rows_of(kind, given):
    return [{"id": f"s{n}", "text": TEXT, **kind.dump(each)} for n, each in enumerate(given)]


@quick
@given(answered(1))
def test_a_scheme_and_its_answers_are_stored_without_loss(case):
    kind, [answer] = case
    assert with_scheme(kind.name, scheme_of(kind)) == kind
    check_change(kind, kind)
    row = json.loads(json.dumps(kind.dump(answer), sort_keys=True))
    assert kind.load(row) == kind.clean(TEXT, row, allow_neutral=True) == answer
    assert kind.unknown_keys(row | {"other": 1}) == ["other"]


@quick
@given(answered(3))
def test_gold_is_a_valid_answer_that_two_people_support(case):
    kind, three = case
    assert settle(kind, [three[0], three[0]]) == (three[0], "agreed")
    assert agree(kind, *three[:2]) == agree(kind, three[1], three[0])
    assert bool(settle(kind, three[:2])) == agree(kind, *three[:2])
    assert settle(kind, [three[1], three[0], three[0]])
    outcomes = [settle(kind, order) for order in permutations(three)]
    assert len({outcome is None for outcome in outcomes}) == 1
    for gold, _ in filter(None, outcomes):
        assert kind.clean(TEXT, kind.dump(gold), allow_neutral=True) == gold
        for each in gold.marks:
            assert sum(each.spans_key in {m.spans_key for m in a.marks} for a in three) >= 2
    counts = AgreementCounts(kind)
    counts.add(three[0], three[0])
    counts.add(*three[:2])
    found = counts.of_team()
    assert found["identical"] == (1 + agree(kind, *three[:2])) / 2
    assert [*found["fields"], *found["mark_fields"]] == [
        field.name for field in (*kind.fields, *kind.mark_fields)
    ]


@pytest.mark.parametrize("name", ["jsonl", "csv", "label-studio", "doccano", "brat"])
@settings(quick, max_examples=40)
@given(case=answered(2))
def test_an_export_comes_back_equal_or_says_what_it_lost(name, case):
    kind, written = case
    writing = Writing(kind, ["id", "text", *kind.row_keys])
    data = b"".join(write_rows(name, rows_of(kind, written), writing))
    if writing.tally.describe()["left_out"] and name not in ("jsonl", "csv"):
        return
    source = Source(f"a.{FORMATS[name].suffix}", data)
    file = read_file(source, kind, infer=False, format=name, offsets="utf16")
    assert [row.answer for row in clean_rows(file)] == written


@quick
@given(answered(3))
def test_only_a_right_run_has_the_best_main_measure(case):
    kind, (first, second, other) = case
    assume(VOID not in (first.label, second.label, other.label))
    track = track_type(kind.name, kind)

    def main_measure(*run):
        rows = write_run(rows_of(kind, run))
        parsed = check_run(track, rows, Collection({"s0": TEXT, "s1": TEXT})).parsed()
        overall = score(parsed, read_gold(track, rows_of(kind, [first, second]))).summary["overall"]
        return track.measures[track.primary].sign * (overall[track.primary] or 0)

    best = main_measure(first, second)
    assert main_measure(other, second) <= best
    wrong = first._replace(values=other.values)
    if best and any(field.required for field in kind.fields if differs(field, first, other)):
        assert main_measure(wrong, second) < best


def differs(field, one, other):
    return dict(one.values).get(field.name) != dict(other.values).get(field.name)
