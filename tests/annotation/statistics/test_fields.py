from collections import Counter
from statistics import fmean

import pytest
from sklearn.metrics import cohen_kappa_score

from annotation.agreement import AgreementCounts, interval_alpha, krippendorff_alpha
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import scheme_of, with_scheme
from tests.annotation.statistics.helpers import browse, get
from tests.factories import make_project, send, take

GRID, DIMENSIONAL = PRESETS["grid"].kind, PRESETS["dimensional"].kind
TEXT = "汤很鲜，就是太贵"


def units(*coders):
    return [[int(each) for each in unit if each != "."] for unit in zip(*coders, strict=True)]


def counted(kind, firsts, seconds):
    counts = AgreementCounts(kind)
    for rows in zip(firsts, seconds, strict=True):
        counts.add(*(kind.clean(TEXT, row) for row in rows))
    return counts


def rated(valence, category="质量", phrase="很鲜"):
    return {"triples": [{"phrase": phrase, "category": category, "valence": valence}]}


def test_interval_alpha_matches_the_published_examples():
    # Krippendorff (2011), “Computing Krippendorff's Alpha-Reliability”: four observers.
    four = units("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
    assert interval_alpha(four) == pytest.approx(0.849, abs=5e-4)
    # Wikipedia, “Krippendorff's alpha”: three coders.
    three = units(".....34121133.3", "1.213343.......", "..21344.21133.4")
    assert interval_alpha(three) == pytest.approx(0.811, abs=5e-4)


def test_interval_alpha_is_undefined_for_equal_numbers_and_ignores_their_size():
    assert interval_alpha([[0.1, 0.1, 0.1]] * 50) is None
    small = [[1, 2], [3, 3], [5, 4]]
    large = [[number + 1e9 for number in unit] for unit in small]
    assert interval_alpha(large) == pytest.approx(interval_alpha(small))


def test_a_marks_fields_are_compared_where_the_spans_are_the_same():
    firsts = [rated(7), rated(3, "价格"), rated(8), rated(2)]
    seconds = [rated(6), rated(3, "价格"), rated(5, "价格"), rated(9, phrase="太贵")]
    found = counted(DIMENSIONAL, firsts, seconds).of_pair()
    valence, category = found["mark_fields"]["valence"], found["mark_fields"]["category"]
    assert (valence["n"], valence["raw"]) == (3, 2 / 3)
    assert valence["alpha"] == pytest.approx(interval_alpha([[7, 6], [3, 3], [8, 5]]))
    assert category["kappa"] == pytest.approx(cohen_kappa_score([*"aba"], [*"abb"]))
    assert found["identical"] == found["marks"]["triples"]["exact"] == 0.5


def test_a_grids_row_counts_the_items_that_mention_it_nowhere():
    firsts = [{"aspects": each} for each in ({"服务": 1}, {"服务": -1, "价格": 0}, {}, {})]
    seconds = [{"aspects": each} for each in ({"服务": 1}, {"价格": 0}, {}, {})]
    found = counted(GRID, firsts, seconds).of_team()["fields"]["aspects"]
    service = krippendorff_alpha(Counter(zip("+-..", "+...", strict=True)))
    assert found["cells"] == [
        {"name": "服务", "n": 2, "alpha": service},
        {"name": "价格", "n": 1, "alpha": 1},
    ]
    assert (found["raw"], found["alpha"]) == (0.75, fmean([service, 1]))


def test_a_void_answer_has_no_say_on_fields():
    field = {"name": "tags", "type": "choices", "options": ["a", "b"]}
    kind = with_scheme("sentence", {"fields": [field]})
    tagged = {"label": "none", "tags": ["a"]}
    found = counted(kind, [tagged, tagged], [tagged, {"label": "void"}]).of_team()
    assert (found["n"], found["fields"]["tags"]["n"], found["fields"]["tags"]["raw"]) == (2, 1, 1)


def test_the_pages_show_a_scheme_without_labels(db):
    team = make_project(["第一句", "第二句"], "sentence", scheme=scheme_of(GRID))
    for user in team.annotators[:2]:
        for _ in range(2):
            held = take(user, team.project)
            aspects = {"服务": 1} if held["text"] == "第一句" else {}
            assert send(user, held, {"aspects": aspects}).status_code == 200
    found = get(team, "agreement/")["all"]
    assert (found["raw"], found["identical"], found["fields"]["aspects"]["alpha"]) == (None, 1, 1)
    page = browse(team, "agreement/").text
    assert "› 服务" in page
    assert 'class="confusion"' not in page
    assert get(team, "progress/")["labels"] == {}
    for where in ("", "people/"):
        browse(team, where)


def test_fields_have_krippendorffs_alpha_for_any_number_of_people():
    number = {"name": "number", "type": "number", "min": 1, "max": 5}
    choice = {"name": "choice", "type": "choice", "options": [1, 2, 3, 4, 5]}
    kind = with_scheme("triple", {"fields": [number, choice], "mark_fields": [number, choice]})
    counts = AgreementCounts(kind)
    # The example above. Whoever gave no value there says void here.
    for unit in units("123321412...", "1233224125.3", ".3332342251.", "12332441251."):
        values = [{"number": each, "choice": each} for each in unit]
        rows = [each | {"triples": [each | {"phrase": "很鲜", "polarity": 1}]} for each in values]
        rows += [{"label": "void"}] * (4 - len(rows))
        counts.add(*(kind.clean(TEXT, row) for row in rows))
    for part in ("fields", "mark_fields"):
        found = {name: (f["n"], round(f["alpha"], 3)) for name, f in counts.of_team()[part].items()}
        assert found == {"number": (11, 0.849), "choice": (11, 0.743)}


@pytest.mark.parametrize(
    "field", [{"type": "choice", "options": ["a", "b"]}, {"type": "number", "min": 1, "max": 5}]
)
def test_a_field_that_nobody_filled_has_no_agreement(field):
    kind = with_scheme("sentence", {"fields": [field | {"name": "more", "required": False}]})
    found = counted(kind, [{"label": "none"}], [{"label": "none"}]).of_team()["fields"]["more"]
    assert (found["raw"], found["alpha"]) == (None, None)
