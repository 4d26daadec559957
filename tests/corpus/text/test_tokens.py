import marshal
import os
import subprocess
import sys
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.text.tokens import Tokenizer, WordToken, tokenizer_for, word_ends


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer()


def cut_in_new_process(home, temporary):
    code = (
        "import sys; from corpus.text.tokens import Tokenizer; assert 'jieba' not in sys.modules;"
        "print([len(token.text) for token in Tokenizer().tokenize('屏幕清晰')])"
    )
    environment = {**os.environ, "BAOBIAN_HOME": str(home), "TMPDIR": str(temporary)}
    command = [sys.executable, "-W", "error", "-c", code]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return done.stdout.strip(), done.stderr


def test_offsets_are_code_points_and_words_have_tags(tokenizer):
    assert tokenizer.tokenize("😀𠮷屏幕 iPhone15") == [
        WordToken("😀", 0, 1, "x"),
        WordToken("𠮷", 1, 2, "x"),
        WordToken("屏幕", 2, 4, "n"),
        WordToken(" ", 4, 5, "x"),
        WordToken("iPhone15", 5, 13, "eng"),
    ]


@given(st.text() | st.text("屏幕很清晰，a1.%- \r\n😀𠮷"))
def test_tokens_cover_the_text_exactly_once(tokenizer, text):
    tokens = tokenizer.tokenize(text)
    assert "".join(token.text for token in tokens) == text
    assert all(token.text == text[token.start : token.end] != "" for token in tokens)


def test_added_words_stay_private_to_their_tokenizer(tokenizer):
    assert [token.text for token in Tokenizer(["绝绝子"]).tokenize("绝绝子")] == ["绝绝子"]
    assert len(tokenizer.tokenize("绝绝子")) > 1


def test_without_a_data_folder_nothing_is_written_and_no_shared_cache_is_read(tmp_path):
    planted = tmp_path / "jieba.cache"
    planted.write_bytes(marshal.dumps(({"屏": 1}, 1)))
    assert cut_in_new_process(tmp_path / "home", tmp_path) == ("[2, 2]", "")
    assert list(tmp_path.iterdir()) == [planted]


def test_the_cache_is_kept_in_the_data_folder(tmp_path):
    (tmp_path / "cache").mkdir()
    assert cut_in_new_process(tmp_path, tmp_path) == ("[2, 2]", "")
    assert list(tmp_path.rglob("*.cache")) == [tmp_path / "cache" / "jieba.cache"]


def test_the_light_tokenizer_cuts_as_the_full_one_does():
    texts = [
        "这款iPhone 4s的屏幕很清晰，B超也不贵👍",
        "骁龙芯片绝绝子，一丝不苟地做完了\n第2.5版",
        "",
    ]
    for dictionary in ("", "骁龙芯片\n绝绝子\n一丝"):
        tokenizer = Tokenizer(dictionary.splitlines())
        ends = [[token.end for token in tokenizer.tokenize(text)] for text in texts]
        assert word_ends(texts, dictionary) == ends


@pytest.mark.parametrize(
    "words",
    ["三个 USB 接口", "看 NBA", "Facebook 很 ok", "USB 超好", "16660 元", "真 666", "买 T恤"],
)
def test_a_latin_word_or_a_number_is_not_cut_at_a_known_word(words):
    text, dictionary = words.replace(" ", ""), "SB\nNB\nok\n666\n超好"
    assert [token.text for token in tokenizer_for(dictionary).tokenize(text)] == words.split()
    assert word_ends([text], dictionary) == [list(accumulate(map(len, words.split())))]
