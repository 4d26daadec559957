import pytest

from baobian.errors import InputError
from corpus.formats import Options, ReadState, Source, unpack
from corpus.formats.decoding import encoding_named, open_text
from tests.corpus.files import zipped

SIMPLIFIED = "这家店的菜很好吃，就是上菜太慢了。\n"
TRADITIONAL = "這家店的菜很好吃，就是上菜太慢了。\n"


def page(data, **options):
    return ReadState.of_documents(Options(**options)).read_page(Source("a.html", data))


@pytest.mark.parametrize(
    ("codec", "line", "raw", "meant"),
    [
        ("gbk", SIMPLIFIED, b"\x8025\x80", "€25€"),
        ("gb18030", SIMPLIFIED, "€𠮷".encode("gb18030"), "€𠮷"),
        ("cp950", TRADITIONAL, "€～￥‧裏".encode("cp950"), "€～￥‧裏"),
        ("cp950", TRADITIONAL, "佢嘅①".encode("big5hkscs"), "佢嘅①"),
    ],
)
@pytest.mark.parametrize("rows", [2, 5000])
def test_gbk_and_big5_are_read_as_windows_and_browsers_do(codec, line, raw, meant, rows):
    assert open_text((line * rows).encode(codec) + raw).read() == line * rows + meant


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "gbk", "big5"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("line", [1, 3, 5000])
def test_a_bad_byte_names_its_own_line(codec, end, line):
    row = TRADITIONAL.replace("\n", end)
    start = (row * (line - 1) + row[:-3]).encode(codec)
    with pytest.raises(InputError, match="not readable") as raised:
        open_text(start + b"\xe5" + (end + row * 3).encode(codec.removesuffix("-sig")))
    assert raised.value.line == line


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("小说", "gbk"), ("刘德华好帅气", "gbk"), ("網絡", "big5"), ("深", "big5")],
)
def test_a_file_too_short_to_tell_asks_for_its_encoding(text, encoding):
    with pytest.raises(InputError, match="Choose the encoding"):
        Source("a.txt", text.encode(encoding)).open()
    assert Source("a.txt", text.encode(encoding), encoding).open().read() == text


@pytest.mark.parametrize("text", ["好", "café", "ok", "👍"])
def test_short_utf8_needs_no_question(text):
    assert open_text(text.encode()).read() == text


@pytest.mark.parametrize("codec", ["gbk", "big5", "utf-8"])
def test_half_a_character_in_a_page_stops_nothing(codec):
    head = f'<meta http-equiv="Content-Type" content="text/html; charset={codec}"><a>'
    data = head.encode() + "相關".encode(codec)[:-1] + f"</a><p>{TRADITIONAL}".encode(codec)
    assert page(data) == f"{head}相\ufffd</a><p>{TRADITIONAL}"


def test_a_declared_charset_settles_a_doubt_but_not_a_file_saved_again():
    assert page('<meta charset="big5">網絡'.encode("big5")).endswith("網絡")
    assert page(f'<meta charset="gbk">{SIMPLIFIED}'.encode()).endswith(SIMPLIFIED)
    with pytest.raises(InputError, match="not readable as utf-8"):
        page((SIMPLIFIED * 9).encode("gbk"), encoding="utf-8")


def test_charsets_have_the_names_of_the_encoding_option():
    charsets = ["GB2312", "x-gbk", "Big5-HKSCS", "UTF8", "ISO-8859-1", "rot13", "\0"]
    assert list(map(encoding_named, charsets)) == ["gb18030"] * 2 + ["big5", "utf-8"] + [""] * 3


def test_a_zips_other_texts_settle_only_a_doubt():
    texts = [(SIMPLIFIED * 9, "gbk"), ("小说", "gbk"), (TRADITIONAL, "big5")]
    files = {f"{n}.txt": text.encode(codec) for n, (text, codec) in enumerate(texts)}
    packed = Source("a.zip", zipped(files))
    assert [file.open().read() for file in unpack(packed)] == [text for text, _ in texts]


@pytest.mark.parametrize(("codec", "euro"), [("gbk", b"\x80"), ("big5", b"\xa3\xe1")])
def test_a_euro_in_every_row_rules_no_encoding_out(codec, euro):
    row = b"25" + euro + b"," + TRADITIONAL.encode(codec)
    assert open_text(row * 40).read() == f"25€,{TRADITIONAL}" * 40


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_no_byte_order_mark(codec):
    text = f'<?xml version="1.0"?>\n<weibo id="1"><sentence>{SIMPLIFIED}</sentence></weibo>'
    assert open_text(text.encode(codec)).read() == text


def test_a_bad_byte_in_a_word_list_names_its_line():
    words = "好吃 满意 推荐 喜欢 干净 方便 失望 难吃 ".replace(" ", "\n").encode("gbk")
    with pytest.raises(InputError, match="not readable") as raised:
        open_text(words * 2 + b"\xe5\n" + words)
    assert raised.value.line == 17
