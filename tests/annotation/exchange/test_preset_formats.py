"""The formats in which the presets' data sets are published. The sentences are made up."""

import csv
import io
import json
import tracemalloc
import zipfile
from xml.etree import ElementTree

import pytest

from annotation.formats import FORMATS, Writing, formats_for, write_rows
from annotation.formats.reading import clean_rows, read_file
from annotation.formats.registry import format_of
from annotation.kinds import EMOTION, SENTENCE, TRIPLE
from annotation.kinds.presets import PRESETS
from baobian.errors import InputError
from corpus.formats import Source
from tests.annotation.exchange.helpers import as_bytes, zipped

DIMABSA = [
    {
        "ID": "r7:S01",
        "Text": "湯頭很鮮，就是太貴",
        "Quadruplet": [
            {"Aspect": "湯頭", "Category": "FOOD#QUALITY", "Opinion": "很鮮", "VA": "6.75#6.00"},
            {"Aspect": "NULL", "Category": "FOOD#PRICES", "Opinion": "太貴", "VA": "3.50#5.88"},
        ],
    },
    {"ID": "r7:S02", "Text": "週五去的", "Quadruplet": []},
]
REVIEWS = "id,Reviews\n1,瓶子漏了，不过很香\n2,周五到的\n3,还没人标\n"
LABELS = (
    "id,AspectTerms,A_start,A_end,OpinionTerms,O_start,O_end,Categories,Polarities\n"
    "1,瓶子,0,2,漏了,2,4,包装,负面\n1,_, , ,很香,7,9,气味,正面\n2,_, , ,_, , ,_,_\n"
)
ASAP = "id,review,star,位置,口味,排队\n7,好吃但难找,4.0,-1,1,-2\n8,周五去的,3.0,-2,-2,-2\n"
STANCE = 'ID\tTARGET\tTEXT\tSTANCE\n1\t限行\t"早该"如此\tFAVOR\n2\t涨价\t"再说吧\tNONE\n'
CORPUS = "D1\t比旧款轻，也比旧款薄\t1\nD2\t昨天到货\t0\n"
ANSWERS = (
    "2.2\tD1\tXXX\tNULL\tNULL\t1\n2.2\tD1\tXXX\t旧款\t重量\t-1\n"
    "2.2\tD1\tXXX\tNULL\tNULL\t1\n2.2\tD1\tXXX\t旧款\tNULL\t-1\n"
)
TARGETS = """<Result><weibo id="4">
<sentence id="1" opinionated="N">#新机#新机 &amp; 壳到了</sentence>
<sentence id="2" opinionated="Y" polarity="NEU"
 target_word_1="电池 " target_begin_1="16" target_end_1="18" target_polarity_1="NEG"
 target_word_2="新机" target_begin_2="1" target_end_2="2" target_polarity_2="POS"
>很好看，电池 差</sentence>
<sentence id="3" opinionated="Y" polarity="OTHER">难说</sentence>
</weibo></Result>"""
EMOTIONS = """<TestData><weibo id="9" emotion-type1="anger" emotion-type2="none">
<sentence id="1" opinionated="N" keyexpression1="null">车没来。</sentence>
<sentence id="2" opinionated="Y" emotion-1-type="anger" emotion-2-type="sadness"
 keyexpression1="气人" keyexpression2="想哭">真气人，想哭</sentence>
</weibo></TestData>"""
PUBLISHED = {
    "dimabsa": ("a.jsonl", DIMABSA, TRIPLE),
    "zhijiang": ("a.zip", zipped({"T_reviews.csv": REVIEWS, "T_labels.csv": LABELS}), TRIPLE),
    "asap": ("a.csv", ASAP, SENTENCE),
    "nlpcc2016": ("a.txt", STANCE, SENTENCE),
    "coae2013": ("a.zip", zipped({"语料.txt": CORPUS, "答案.txt": ANSWERS}), TRIPLE),
    "nlpcc2012": ("a.xml", TARGETS.encode("utf-16"), TRIPLE),
    "nlpcc2014": ("a.xml", EMOTIONS, EMOTION),
}


def load(name, content, kind=TRIPLE, **choices):
    """The file's scheme, and its rows as an export has them."""
    file = read_file(Source(name, as_bytes(content)), kind, **choices)
    return file.kind, [
        {**row.columns, "id": row.id, "text": row.text, **file.kind.dump(row.answer)}
        for row in clean_rows(file)
        if row.answer
    ]


def written(name, kind, rows):
    writing = Writing(kind, list(dict.fromkeys(key for row in rows for key in row)))
    content = b"".join(write_rows(name, rows, writing))
    return content, {code: n for code, n in writing.tally.counts.items() if code != "rows"}


def again(name):
    content, lost = written(name, *load(*PUBLISHED[name]))
    assert not lost
    return content


def lines(content):
    return [json.loads(line) for line in content.splitlines()]


def table(content):
    return list(csv.reader(io.StringIO(as_bytes(content).decode("utf-8-sig"))))


def elements(content):
    root = ElementTree.fromstring(content)
    return [(each.tag, each.attrib, (each.text or "").strip()) for each in root.iter()]


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_file_starts_its_preset_which_is_then_offered_its_format(name):
    kind, _ = load(*PUBLISHED[name])
    assert kind.preset == FORMATS[name].preset
    assert FORMATS[name] in formats_for("gold", kind)
    assert FORMATS[name] in formats_for("gold", PRESETS[kind.preset].kind)
    assert not FORMATS[name].lacks(PRESETS[kind.preset].kind)


def test_dimabsa():
    kind, rows = load("a.jsonl", DIMABSA)
    price = rows[0]["triples"][1]
    assert (price["target"], price["phrase_span"], price["polarity"]) == (None, [7, 9], -1)
    assert (price["valence"], price["arousal"]) == (3.5, 5.88)
    assert lines(again("dimabsa")) == DIMABSA
    triplets, lost = written("dimabsa-triplet", kind, rows)
    assert lost == {"parts": 2}
    assert lines(triplets)[0]["Triplet"][0] == {
        "Aspect": "湯頭",
        "Opinion": "很鮮",
        "VA": "6.75#6.00",
    }
    assert written("dimabsa", *load("a.jsonl", triplets)) == (triplets, {})
    price["valence"] = 3.125
    assert written("dimabsa", kind, rows)[1] == {"rounded": 1}
    price["arousal"] = None
    assert written("dimabsa", kind, rows)[1] == {"no_va": 1}


def test_acos():
    mark = {"aspect": "NULL", "opinion": "太 吵", "category": "环境", "polarity": "negative"}
    bare = {"aspect": "门 口", "opinion": "NULL", "category": "NULL", "polarity": "neutral"}
    given = [{"text": "太 吵 ， 门 口 也 是", "labels": [mark, bare]}, {"text": "到", "labels": []}]
    content, lost = written("acos", *load("a.jsonl", given))
    assert (lines(content), lost) == (given, {})


def test_zhijiang():
    archive = zipfile.ZipFile(io.BytesIO(again("zhijiang")))
    assert table(archive.read("Train_labels.csv")) == table(LABELS)
    assert table(archive.read("Train_reviews.csv")) == table(REVIEWS)[:-1]


def test_zhijiangs_test_reviews_do_not_take_the_training_labels():
    files = {"Test_reviews.csv": "id,Reviews\n1,别的话", "Train_reviews.csv": REVIEWS}
    _, rows = load("a.zip", zipped(files | {"Train_labels.csv": LABELS}))
    assert [row["text"] for row in rows] == ["瓶子漏了，不过很香", "周五到的"]


@pytest.mark.parametrize(
    "files",
    [{"a.xml": TARGETS}, {"r.csv": REVIEWS, "l.csv": LABELS}, {"c.txt": CORPUS, "k.txt": ANSWERS}],
)
def test_a_folders_notes_are_reported_and_stop_nothing(files):
    file = read_file(Source("a.zip", zipped(files | {"说明.txt": "一. 格式\n见，下文"})), TRIPLE)
    assert len(file.records) > 1
    assert file.report.places == {"files": ["说明.txt"]}


@pytest.mark.parametrize(
    ("name", "file", "content"),
    [
        ("asap", "a.csv", ASAP.replace(",-", ",−")),
        (
            "coae2013",
            "a.zip",
            zipped({"c.txt": "语料\n\n" + CORPUS, "k.txt": "答案\t\t\n" + ANSWERS}),
        ),
        (
            "zhijiang",
            "a.zip",
            zipped({"r.csv": REVIEWS, "l.csv": LABELS.replace("1,瓶子", "1.0, 瓶子")}),
        ),
    ],
)
def test_a_file_as_people_save_it(name, file, content):
    assert load(file, content, PUBLISHED[name][2]) == load(*PUBLISHED[name])


def test_asap_and_ai_challenger():
    assert table(again("asap")) == table(ASAP)
    kind, rows = load("a.csv", ASAP.replace("id,review", "index,content"), SENTENCE)
    assert [(row["id"], row["aspects"]) for row in rows] == [
        ("7", {"位置": -1, "口味": 1}),
        ("8", {}),
    ]
    assert {option.name for option in kind.fields[0].options} == {1, 0, -1}


@pytest.mark.parametrize("third", ["sentiment", "basis"])
def test_scales_beside_a_label_or_in_an_export_are_not_aspects(third):
    content = f"id,text,joy,anger,{third}\n1,好,-2,1,1\n".encode()
    assert format_of(Source("a.csv", content)).name == "jsonl"


def test_stance_keeps_quotation_marks():
    assert again("nlpcc2016").decode() == STANCE
    _, [row] = load("a.csv", 'Id,Target,Text,Stance\n1,限行,"好,支持",favor', SENTENCE)
    assert row == {"id": "1", "text": "好,支持", "target": "限行", "label": "favor"}


def test_comparisons_keep_equal_lines_and_their_order():
    archive = zipfile.ZipFile(io.BytesIO(again("coae2013")))
    assert [archive.read(name).decode() for name in archive.namelist()] == [CORPUS, ANSWERS]


def test_nlpcc2012_counts_offsets_over_the_post():
    kind, rows = load(*PUBLISHED["nlpcc2012"])
    marks = {(mark["target"], str(mark["target_span"])) for mark in rows[1]["triples"]}
    assert (rows[1]["label"], marks) == ("mixed", {("电池", "[4, 6]"), ("新机", "None")})
    assert elements(again("nlpcc2012")) == elements(TARGETS)
    # Without the published offsets, a target outside is its last mention before the sentence.
    del rows[1]["target_offsets"]
    attributes = elements(written("nlpcc2012", kind, rows)[0])[3][1]
    places = [attributes[f"target_{side}_{n}"] for n in (1, 2) for side in ("begin", "end")]
    assert places == ["4", "5", "16", "17"]


def test_nlpcc2014_keeps_second_emotions_expressions_and_the_posts_emotions():
    assert load(*PUBLISHED["nlpcc2014"])[1][1]["label2"] == "sadness"
    assert elements(again("nlpcc2014")) == elements(EMOTIONS)
    older = '<a><weibo id="1"><sentence id="1" emotion_tag="N">到货。</sentence></weibo></a>'
    assert load("a.xml", older, EMOTION)[1][0]["label"] == "none"


def test_semevals_source_is_the_holder():
    opinion = {"Source": [["妈 妈"], ["0:3"]], "Target": [[], []], "Polarity": "Positive"}
    opinion |= {"Polar_expression": [["说 好"], ["4:7"]], "Intensity": "Strong"}
    given = [{"sent_id": "s1", "text": "妈 妈 说 好", "opinions": [opinion]}]
    kind, rows = load("a.json", json.dumps(given))
    assert rows[0]["triples"][0]["holder"] == "妈妈"
    content, lost = written("semeval", kind, rows)
    assert (json.loads(content), lost) == (given, {})


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.jsonl", [{"ID": "1", "Text": "很鮮"}], TRIPLE),
        ("a.jsonl", [{"ID": "1", "Text": "很鮮", "Quadruplet": None}], TRIPLE),
        ("a.txt", STANCE.replace("FAVOR", "UNKNOWN").replace("NONE", ""), SENTENCE),
        ("a.zip", zipped({"a.txt": "D9\t比旧款轻\t1", "b.txt": ANSWERS}), TRIPLE),
        (
            "a.xml",
            '<a><weibo><sentence polarity="POS" targer_word_1="好">好</sentence></weibo></a>',
            TRIPLE,
        ),
    ],
)
def test_what_is_unlabelled_or_unread_is_not_taken_for_no_marks(name, content, kind):
    file = read_file(Source(name, as_bytes(content)), kind)
    file = file._replace(records=[each for each in file.records if each.text])
    assert [row.answer for row in clean_rows(file)] in ([None], [None, None])


@pytest.mark.parametrize(
    ("name", "content", "kind", "line", "message"),
    [
        ("a.jsonl", json.dumps(DIMABSA[0]).replace("#6.00", ""), TRIPLE, 1, "valence#arousal"),
        ("a.csv", ASAP + "9,还行,3.0,5,1,1\n", SENTENCE, 4, "-2 for unmentioned"),
        ("a.csv", ASAP + "9,还行,3.0,,1,1\n", SENTENCE, 4, "-2 for unmentioned"),
        ("a.txt", STANCE + "3\t限行\t好\t真的\tFAVOR\n", SENTENCE, 4, "5 cells"),
        ("a.txt", ANSWERS + "2.2\tD1\t1\n", TRIPLE, 5, "not laid out"),
    ],
)
def test_a_bad_line_is_named(name, content, kind, line, message):
    with pytest.raises(InputError, match=message) as caught:
        load(name, content, kind)
    assert caught.value.line == line


@pytest.mark.parametrize("tool", ["label-studio", "doccano", "brat"])
@pytest.mark.parametrize("source", ["asap", "nlpcc2016", "dimabsa"])
def test_a_new_project_from_another_tools_file_has_the_same_answers(source, tool):
    kind, rows = load(*PUBLISHED[source])
    content, _ = written(tool, kind, rows)
    found, back = load(f"a.{FORMATS[tool].suffix}", content, kind.base)
    assert found.context == kind.context
    assert [kind.clean(row["text"], row) for row in back] == list(map(kind.load, rows))
    assert [row.get("aspects") for row in back] == [row.get("aspects") for row in rows]


@pytest.mark.parametrize("name", PUBLISHED)
def test_memory_does_not_grow_with_the_rows(name):
    kind, [row, *_] = load(*PUBLISHED[name])

    def peak(count):
        rows = (row | {"id": str(n), "post": n, "text": row["text"] * 9} for n in range(count))
        tracemalloc.start()
        for _ in write_rows(name, rows, Writing(kind)):
            pass
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(2200) < peak(1100) + 150_000


@pytest.mark.parametrize("source", PUBLISHED)
def test_every_format_on_offer_gives_the_answers_back_or_reports_a_loss(source):
    kind, rows = load(*PUBLISHED[source])
    answers = [kind.load(row).key for row in rows]
    for each in formats_for("gold", kind):
        content, lost = written(each.name, kind, rows)
        if each.name in ("label-studio", "brat"):
            assert not lost
        if not lost and each.name != "coae":
            _, back = load(f"a.{each.suffix}", content, kind, infer=False)
            assert [kind.load(row).key for row in back] == answers, each.name


def test_asaps_columns_need_no_texts():
    file = read_file(Source("a.csv", b"id,a,b\n7,1,-2\n"), SENTENCE)
    assert [(each.id, each.fields) for each in file.records] == [
        ("7", {"aspects": {"a": 1, "b": None}})
    ]
