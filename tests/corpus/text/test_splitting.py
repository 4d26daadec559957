import re
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.text import splitting
from corpus.text.splitting import MAX_SENTENCE_LENGTH, SPLIT_MODES, sentence_id, split_text

FAMILY = "👨\u200d👩\u200d👧"
EMOJI = [FAMILY, "👍🏽", "🇨🇳", "1\ufe0f\u20e3", "\u203c\ufe0f", "🏴\U000e0067\U000e0062\U000e007f"]
PARTS = [
    *"好的说a1A。！？!?.…，,；：“”\"'《》（）[]/~ \u3000\n\r\u2028\u200d\u0301𠮷",
    *("http://", "www.", "//@", "[笑]", "...", "Mr.", "长" * 160),
    *EMOJI,
]
texts = st.text() | st.lists(st.sampled_from(PARTS), max_size=40).map("".join)


def sentences(text, mode="auto"):
    return [text[start:end] for start, end in split_text(text, mode)]


@pytest.mark.parametrize(
    "marked",
    [
        "沪指报2587.81点，跌0.27%。|他说：“太差了！”",
        "他说：“太差了！”|我不同意。",
        '他说:"太差了!"|"是吗?"|我不信。',
        '到货了。|"屏幕"很好。',
        "“真好！”，他说。",
        "一句“真棒！”就够了。|好。",
        "真的吗？！？|太好了！！！",
        "等了整整三天……|还是没到。",
        "等了整整三天...|还是没到。",
        "这个……还行吧。",
        "不行。。。|退了",
        "升级到v2.3.1后很卡。|iOS 17.2也一样。",
        "见https://example.com/a?b=1&c=2.5。|很全。",
        "见www.example.com/a?b=1!|很全。",
        "见example.com/a?b=1的说明。|很全。",
        "见t.cn/A6x?y和img.cn/a.jpg!small的图!|很全。",
        "见example.com?b=1、index.php?id=3和/s/手机?page=2的说明。",
        "见192.168.0.1:8080/a?b、localhost:8000/#!/a和FTP://host/a?b的说明。",
        "见例子.中国/a?b的说明。",
        "写给mailto:a@b.cn?subject=hi或小王.88@qq.com吧。",
        "你去过example.com?|我没有。",
        "你看example.com/a了吗?|OK的。",
        "给4.5/5!|Great.",
        "请写信到a.b@example.com。|谢谢。",
        "我看了《你好！李焕英》两遍。|好看。",
        "我看了《没写完。|好看。",
        "房间很大（真的！）也很干净。|推荐。",
        "（这是赠品。）|质量一般。",
        "It works well.| Mr. Li paid 3.5 dollars in the U.S. store.| 很好。",
        "房间很大.|早餐一般.",
        "优点：1. 便宜；2. 耐用。",
        "太好了！👍|下次再来。[哈哈]|真的。",
        "同意| //@小王:不错。|//@小李:一般",
        "屏幕好|\r\n电池差",
    ],
)
def test_sentences_end_where_a_reader_would_stop(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_offsets_count_code_points_and_both_halves_of_crlf():
    assert split_text("屏幕好\r\n电池差") == [(0, 3), (5, 8)]
    assert split_text("𠮷👍好。 差") == [(0, 4), (5, 6)]


def test_lines_mode_cuts_only_at_line_breaks():
    assert sentences(" 好。差\u2028行 \r\n\n二\r三", "lines") == ["好。差\u2028行", "二", "三"]


def test_none_mode_keeps_the_text_untouched():
    assert split_text(" 好。\n差 ", "none") == [(0, 6)]


@pytest.mark.parametrize("mode", SPLIT_MODES)
@pytest.mark.parametrize("text", ["", " \r\n\u3000"])
def test_blank_text_has_no_sentences(text, mode):
    assert split_text(text, mode) == []


def test_an_unknown_mode_is_refused():
    with pytest.raises(ValueError, match="words"):
        split_text("好", "words")


def test_only_an_unsplit_document_keeps_its_own_id():
    assert [sentence_id("D1", 1, mode) for mode in SPLIT_MODES] == ["D1-1", "D1-1", "D1"]


def test_a_long_run_is_cut_at_its_pauses():
    pieces = sentences("房间很大也很干净，" * 100)
    assert len(pieces) == 4
    assert all(piece.endswith("，") and len(piece) <= MAX_SENTENCE_LENGTH for piece in pieces)


def test_a_run_without_pauses_is_cut_but_not_inside_a_number():
    assert sentences("好" * 297 + "2587.81" + "点" * 9) == ["好" * 297 + "2587.81", "点" * 9]


@pytest.mark.parametrize("unit", [*EMOJI, "好\u0301"])
@pytest.mark.parametrize("lead", ["", "好", "好。"])
def test_no_cut_falls_inside_an_emoji_or_before_a_mark(unit, lead):
    pieces = sentences(lead + unit * 700)
    assert len(pieces) > 1
    assert "".join(piece.replace(unit, "") for piece in pieces) == lead


@pytest.mark.parametrize(
    "unit", ["《", ".", "好", "。", " ", "（", '"', "\u0301", "http:", "！，", "。 ", "…", "a. "]
)
def test_monotonous_text_is_covered_without_stalling(unit):
    text = "好" + unit * (100_000 // len(unit)) + "好"
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@settings(max_examples=400)
@given(texts, st.sampled_from(["auto", "lines"]))
def test_sentences_cover_all_non_space_text_exactly_once(text, mode):
    spans, pieces = split_text(text, mode), sentences(text, mode)
    assert all(before[1] <= after[0] for before, after in pairwise(spans))
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


@settings(max_examples=400)
@given(texts)
def test_a_cut_never_parts_a_mark_or_joiner_from_its_neighbour(text):
    for (_, end), (start, _) in pairwise(split_text(text)):
        if end == start:
            assert not unicodedata.category(text[start]).startswith("M")
            assert "\u200d" not in text[end - 1 : end + 1]


def test_every_possessive_group_is_atomic(capsys):
    """Otherwise Python 3.11.2, which Debian 12 has, splits wrongly."""
    for pattern in (splitting._SENTENCE, splitting._FORCED_PIECE):
        re.compile(pattern.pattern, re.DEBUG)
        tree = capsys.readouterr().out.split("\n\n")[0]
        bodies = re.findall(
            r"^( *)POSSESSIVE_REPEAT .*\n(?= +(\w+).*\n((?:\1  .*\n)*))", tree, re.M
        )
        assert bodies
        for indent, first, rest in bodies:
            assert first in ("ATOMIC_GROUP", "IN", "LITERAL", "NOT_LITERAL")
            assert not re.search(rf"^{indent}  \S", rest, re.M)
