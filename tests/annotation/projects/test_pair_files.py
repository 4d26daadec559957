import pytest

from annotation.pairs import check_topics, pair_key
from annotation.pairs.files import read_pairs, read_topics, read_words
from baobian.errors import InputError
from corpus.formats import Source

CLASSIC = """<top>
<num> Number: 007
<dom> Domain: 金融
<title> 房产税 &amp; 房价
<desc> Description:
找出对征收房产税
表明态度的文章。
<narr> Narrative:
只转述政策的不算。
</top>

<top>
<num> Number: 102 <title> iPhone 4
</top>"""
XML = """<?xml version="1.0"?><webtrack><!-- <topic number="0"> -->
<topic number="007" domain="金融"><query><![CDATA[房产税 & 房价]]></query>
<subtopic number="1">税率</subtopic></topic>
<topic number='102'><query>iPhone 4</query></topic></webtrack>"""


def source(name, text, encoding="utf-8"):
    return Source(name, text.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("topics.101-150", CLASSIC.replace("\n", "\r\n")),
        ("topics.xml", XML),
        ("topics.txt", "007\t房产税 & 房价\t金融\n\n102\tiPhone 4\t\n"),
        ("topics.tsv", '"007"\t"房产税 & 房价"\t"金融"\n102.0\tiPhone 4'),
        ("topics.txt", "007|房产税 & 房价|金融\n102|iPhone 4\n"),
        ("topics.csv", "007,房产税 & 房价,金融\n102,iPhone 4,\n,,\n"),
        ("topics.csv", "检索主题一览\n编号;查询;领域\n007;房产税 & 房价;金融\n102;iPhone 4;\n"),
        ("topics", "Domain\tQID\tQuery\n金融\t007\t房产税 & 房价\n\t102\tiPhone 4\n"),
    ],
)
def test_topics_read_alike_in_every_form(name, text, encoding):
    assert [topic[:3] for topic in read_topics(source(name, text, encoding))] == [
        ("007", "房产税 & 房价", "金融"),
        ("102", "iPhone 4", ""),
    ]


@pytest.mark.parametrize("separator", [" ", "，", "\t"])
def test_a_query_may_hold_other_separators(separator):
    [topic] = read_topics(source("topics.txt", f"1{separator}苹果|iPhone；手机"))
    assert topic[:2] == ("1", "苹果|iPhone；手机")


def test_an_endless_character_reference_is_read_as_no_character():
    [topic] = read_topics(source("topics.txt", f"<top><num>1<title>税&#{'9' * 5000};</top>"))
    assert topic.query == "税\ufffd"


def test_a_classic_topic_keeps_its_description_and_narrative():
    first, second = read_topics(source("topics.txt", CLASSIC))
    assert first.description == "找出对征收房产税 表明态度的文章。"
    assert (first.narrative, second.line) == ("只转述政策的不算。", 12)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "lists nothing"),
        ("2011 topics\n1\t房产税", "line 1: Write the topic's id"),
        ("1\t房产税\n\n1\t房价", "line 3: The topic 1 is given twice"),
        ("\n<top><num>1</top>", "line 2: A topic needs an id and a query"),
        ("1\t房产税\n2\t房\0价", "line 2: .*NUL"),
        ("第 1 题\t房产税", "has a space"),
        ("1\t" + "长" * 201, "longer than 200"),
        ("query\tdomain\n房产税\t金融", 'named "id"'),
    ],
)
def test_bad_topics_are_refused_with_their_line(text, cause):
    with pytest.raises(InputError, match=cause):
        check_topics(read_topics(source("topics.txt", text)))


@pytest.mark.parametrize(
    "text", ["101 D7", "101\tD7\n", "101 0 D7 4", "101 Q0 D7 1 9.5 fzu", "文档,主题\nD7,101"]
)
def test_pairs_come_from_lists_runs_qrels_and_tables(text):
    assert [pair[:2] for pair in read_pairs(source("pool", text))] == [("101", "D7")]


@pytest.mark.parametrize(
    "text", ["清晰\n词语\tD7", "清晰\n词语 D7", "清晰|\n词语|D7", "word,doc\n清晰,\n词语,D7"]
)
def test_a_word_comes_alone_or_with_a_document(text):
    assert [pair[:2] for pair in read_words(source("a.txt", text))] == [
        ("清晰", ""),
        ("词语", "D7"),
    ]


def test_no_two_pairs_have_one_key():
    long = "文" * 199
    pairs = [("a:b", "c"), ("a", "b:c"), ("a%3Ab", "c"), ("词" * 50, long + "1"), ("词" * 50, long)]
    keys = {pair_key(*pair) for pair in pairs}
    assert (len(keys), max(map(len, keys))) == (5, 220)


@pytest.mark.parametrize(
    "fields",
    [
        "<E-title> plate limits <C-title> 限行 <E-desc> Views <C-desc> Description: 看法",
        "<ZH-title>限行</ZH-title><EN-title>plate limits</EN-title><desc>看法</desc>",
        "<TITLE>限行</TITLE><DESC><BACK>看</BACK><REL>法</REL></DESC>",
    ],
)
def test_a_topic_in_two_languages_is_read_in_chinese(fields):
    [topic] = read_topics(Source("a.txt", f"<top><num> Number: CH7 {fields}</top>".encode()))
    assert (topic.id, topic.query, topic.description) == ("CH7", "限行", "看法")
