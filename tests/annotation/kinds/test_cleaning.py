import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.kinds import KINDS, SENTENCE, TRIPLE, WORD
from baobian.errors import InputError
from tests.factories import triple

TEXT = "👍屏幕很亮， 但屏幕太费电"
GOOD = triple(TEXT, "屏幕", "很亮", 1)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 20)
    | st.floats()
    | st.sampled_from(["", "屏幕", "亮"]),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_every_kind_reads_back_what_it_writes(kind):
    for label in kind.labels:
        row = {"label": label}
        if label != "void":
            row |= {"triples": [GOOD], "words": [{"word": "亮", "polarity": 1}]}
        answer = kind.clean(TEXT, row)
        assert kind.load(kind.dump(answer)) == answer == kind.clean(TEXT, kind.dump(answer))


@given(st.dictionaries(st.sampled_from(list(GOOD)), JSON))
def test_any_mark_is_either_refused_or_matches_its_text(changes):
    try:
        [mark] = TRIPLE.clean(TEXT, {"triples": [GOOD | changes]}).marks
    except InputError:
        return
    assert TEXT[slice(*mark.span)] == mark.text
    assert mark.polarity in (1, -1)


def test_spans_count_code_points():
    [mark] = TRIPLE.clean(TEXT, {"triples": [GOOD]}).marks
    assert mark.target_span == (1, 3)


def test_a_span_in_utf16_units_is_refused():
    with pytest.raises(InputError, match="reads “幕很”, not “屏幕”"):
        TRIPLE.clean(TEXT, {"triples": [GOOD | {"target_span": [2, 4]}]})


def test_spaces_at_the_edges_of_a_span_are_dropped():
    [mark] = WORD.clean(TEXT, {"words": [{"word_span": [6, 8], "polarity": -1}]}).marks
    assert (mark.text, mark.span) == ("但", (7, 8))


def test_a_lone_string_that_occurs_twice_needs_its_span():
    with pytest.raises(InputError, match="more than once"):
        TRIPLE.clean("很好，真的很好", {"triples": [{"phrase": "很好", "polarity": 1}]})


@pytest.mark.parametrize(
    ("polarities", "label"),
    [([], "none"), ([0], "none"), ([1, 0], "positive"), ([-1], "negative"), ([1, -1], "mixed")],
)
def test_a_missing_label_follows_from_the_triples(polarities, label):
    row = {"triples": [GOOD | {"polarity": polarity} for polarity in polarities]}
    assert TRIPLE.clean(TEXT, row, allow_neutral=True).label == label


@pytest.mark.parametrize(
    ("raw", "label"), [(1, "positive"), ("-1", "negative"), (" Mixed ", "mixed")]
)
def test_labels_are_read_as_people_write_them(raw, label):
    assert SENTENCE.clean(TEXT, {"label": raw}).label == label


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({}, "no label"),
        ({"label": 0}, "different things"),
        ({"label": "usable"}, "not a label"),
        ({"label": "void", "triples": [GOOD]}, "cannot have marks"),
        ({"label": "void", "reason": "dull"}, "not a reason"),
        ({"triples": [GOOD | {"polarity": 0}]}, "no neutral marks"),
        ({"triples": [GOOD | {"phrase_span": [3, 99]}]}, "within 0 to 13"),
        ({"triples": [GOOD] * 201}, "200 marks at most"),
        ({"triples": "很亮"}, "list of objects"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(row, cause):
    with pytest.raises(InputError, match=cause):
        TRIPLE.clean(TEXT, row)
