import io
from dataclasses import replace

import pytest
from openpyxl import Workbook

from analysis.methods.resources import Lexicon
from analysis.methods.wordlists import (
    MAX_LEXICON_BYTES,
    builtin_lexicon,
    merged,
    read_lexicon,
    write_table,
)
from baobian.errors import InputError
from corpus.formats import Source
from corpus.formats.source import pack


def read(text, name="words.csv", encoding="utf-8", **options):
    return read_lexicon(Source(name, text.encode(encoding)), **options)


def workbook(*rows):
    book, data = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return Source("words.xlsx", data.getvalue())


def zipped(files):
    return Source("lists.zip", pack((name, io.BytesIO(data)) for name, data in files.items()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "物美价廉,1\n质量低劣,-1\n",
        ",物美价廉,1\n,质量低劣,-1\n",
        "物美价廉\t+1\r\n\r\n质量低劣\t-1.0",
        "# 我的词表\n物美价廉  褒义\n质量低劣　贬义\n物美价廉 1\n",
        '我的词表,,\n"Word","Polarity",\n"物美价廉","Positive",\n,,\n"质量低劣", "negative",\n',
        "極性;詞語;備註\n1;物美價廉;常用的一個成語，可以用在商品上\n-1;質量低劣\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, encoding):
    assert read(text, encoding=encoding).polarities == {"物美价廉": 1, "质量低劣": -1}


def test_a_table_may_give_strength_and_emotion():
    expected = Lexicon(
        "words", {"背刺": -1.4, "便宜": 0}, {"背刺": ("anger", 7), "哇": ("surprise", 5)}
    )
    assert read("背刺,-1,7,怒\n便宜,0\n哇,,,Surprise\n") == expected
    assert (
        read_lexicon(workbook(["背刺", -1, 7, "怒"], ["便宜", 0], ["哇", None, None, "惊"]))
        == expected
    )


def test_induced_words_are_a_table():
    line = '{"word": "出圈", "polarity": 1, "confidence": 0.9}\n'
    assert read(line, "induced.jsonl").polarities == {"出圈": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("好,1\n差\n", "line 2: Each row must hold a word"),
        ("好,很好\n差,-1\n", "line 1: A word's polarity must be"),
        ("好,1\n差,2\n", "line 2: A word's polarity must be"),
        ("好,1,nan\n", "line 1: A strength must be"),
        ("好,1,5,joy\n", "line 1: “joy” is not an emotion"),
        ("好,1,5,like,6\n", "line 1: This row has too many cells"),
        ("好,1\n\n好,-1\n", "line 3: “好” already has another polarity"),
        ("好" * 51 + ",1", "line 1: A word may have 50 characters"),
        ("词语,情感分类,强度,极性\n好,ZZ,5,1\n", "line 2: “ZZ” is not one of DUTIR's"),
        ("word,polarity\n", "has no words"),
        ("好看\n好吃\n", "Put “positive”, “negative” or “stop” in the file's name"),
        ("", "is empty"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=f"words.csv.*{message}"):
        read(text)


def test_a_huge_lexicon_is_refused():
    with pytest.raises(InputError, match="larger than 20 MB"):
        read_lexicon(Source("positive.txt", b"a" * (MAX_LEXICON_BYTES + 1)))


def test_dutir_gives_emotions_strengths_and_polarities():
    lexicon = read_lexicon(
        workbook(
            [
                "词语",
                "词性种类",
                "词义数",
                "词义序号",
                "情感分类",
                "强度",
                "极性",
                "辅助情感分类",
                "强度",
                "极性",
            ],
            ["邋遢", "adj", 1, 1, "NN", 7, 2, "PA", 1, 1],
            ["发火", "verb", 1, 1, "NA", 5, 0],
            ["骄傲", "adj", 2, 1, "PH ", 3, 1],
            ["骄傲", "adj", 2, 2, "NN", 9, 2],
        )
    )
    assert lexicon.polarities == {"邋遢": -1.4}
    assert lexicon.emotions == {
        "邋遢": ("disgust", 7),
        "发火": ("anger", 5),
        "骄傲": ("disgust", 9),
    }


def test_hownet_is_told_by_its_first_lines_and_two_sided_words_are_left_out():
    texts = {
        "a.txt": "中文正面评价词语\t3\r\n\r\n漂亮 \r\n骄傲 \r\n给 ... 留面子 \r\n",
        "b.txt": "中文负面情感词语\t2\r\n\r\n伤心 \r\n骄傲 \r\n",
        "c.txt": "中文程度级别词语\t\t1(个数)\r\n\r\n1. “很|very”\t1\r\n非常\r\n",
        "README.txt": "这是一份说明。",
        "说明.doc": "\0",
    }
    source = zipped({name: text.encode("gbk") for name, text in texts.items()})
    assert read_lexicon(source) == Lexicon("lists", {"漂亮": 1, "伤心": -1})


@pytest.mark.parametrize(
    ("name", "encoding", "text", "polarity"),
    [
        ("正面詞無重複_3詞.txt", "cp950", "成效顯著\r\n乾淨、體貼\r\n與..為友\r\n", 1),
        ("NTUSD_negative_simplified.txt", "utf-16", "成效显著\n干净\n体贴", -1),
        ("tsinghua.negative.gb.txt", "gbk", "成效显著\n干净\n##more\n体贴\n醇?\n", -1),
        ("褒义/1.csv", "utf-8", 'word,\n"成效显著",\n干净,\n体贴,\n', 1),
        ("list.txt", "utf-8", "# 贬义词\n成效显著\n干净\n体贴\n", -1),
    ],
)
def test_a_bare_list_is_told_by_its_name_and_simplified(name, encoding, text, polarity):
    expected = dict.fromkeys(["成效显著", "干净", "体贴"], polarity)
    assert read(text, name, encoding).polarities == expected


def test_a_caller_may_say_what_a_list_holds():
    assert read("漂亮\n", "negative.txt", holds="positive").polarities == {"漂亮": 1}


def test_a_stop_list_keeps_its_punctuation():
    assert read('的\n,\n"\n#\nThe\n', "hit_stopwords.txt").stop_words == {
        "的",
        ",",
        '"',
        "#",
        "the",
    }


def test_cilin_tells_synonyms_from_related_words():
    senses = read("Zz01A01= 高兴 开心\nZz01A02# 语文 数学\nZy02B01@ 开心\n", "c.txt", "gbk").senses
    assert senses["高兴"] == (("Z", "Zz", "Zz01", "Zz01A", "Zz01A01"),)
    assert senses["开心"] == (*senses["高兴"], ("Z", "Zy", "Zy02", "Zy02B", "Zy02B01"))
    [one], [other] = senses["语文"], senses["数学"]
    assert one[:4] == other[:4]
    assert one[4] != other[4]


def test_a_wordnet_gives_each_word_its_synsets():
    text = "# Wordnet\tcmn\n00000001-a\tcmn:lemma\t漂亮+的\n00000001-a\tcmn:lemma\t好看\n"
    assert read(text, "wn.tab").senses == dict.fromkeys(["漂亮", "好看"], (("00000001-a",),))


@pytest.mark.parametrize(
    "lexicon",
    [
        builtin_lexicon(),
        Lexicon(
            polarities={"=1+1": -0.25, "便宜": 0, "word": 1, "背刺": -1.4},
            emotions={"背刺": ("anger", 3), "便宜": ("like", 9)},
            stop_words={",", '"', "#", "'-", "'", "背刺"},
            senses={"开心": (("Z", "Zz"), ("00000001-a",))},
        ),
    ],
)
def test_a_written_table_reads_back_the_same_and_holds_no_formula(lexicon):
    table = write_table(lexicon)
    assert read_lexicon(Source("copy.csv", table)) == replace(lexicon, name="copy")
    assert b"\n=" not in table


def test_of_merged_lexicons_the_later_wins():
    first = Lexicon("a", {"便宜": 1, "好": 1}, {"哇": ("like", 5)}, {"的"})
    second = Lexicon("b", {"便宜": 0}, {"哇": ("surprise", 3)}, {"了"})
    expected = Lexicon("a + b", {"便宜": 0, "好": 1}, {"哇": ("surprise", 3)}, {"的", "了"})
    assert merged([first, second]) == expected
