from collections import Counter

from analysis.demo import data
from annotation.kinds import TRIPLE, VOID_REASONS
from annotation.kinds.answers import Mark
from corpus.formats import read_rows
from corpus.text.splitting import split_text


def split_corpus():
    return {
        f"{row.id}-{number}": row.text[start:end]
        for row in read_rows(data.corpus_source())
        for number, (start, end) in enumerate(split_text(row.text), 1)
    }


def test_the_splitter_finds_exactly_the_written_sentences():
    written = [text for document in data.documents() for text, *_ in document["sentences"]]
    assert list(split_corpus().values()) == written


def test_all_sentences_are_distinct():
    texts = split_corpus().values()
    assert len(set(texts)) == len(texts) == 300


def test_every_sentence_has_an_answer_that_fits_its_text():
    sentences, answers = split_corpus(), data.answers()
    assert list(answers) == list(sentences)
    for name, answer in answers.items():
        assert TRIPLE.clean(sentences[name], TRIPLE.dump(answer)) == answer


def test_the_domains_take_turns():
    turns = [(row.id[0], row.domain) for row in read_rows(data.corpus_source())]
    assert turns == [("D", "电子产品"), ("E", "影视娱乐"), ("F", "金融证券")] * 25


def test_every_label_and_reason_for_void_is_shown():
    answers = data.answers().values()
    labels = Counter(answer.label for answer in answers)
    assert min(labels[label] for label in TRIPLE.labels) >= 10
    assert {answer.reason for answer in answers} == {"", *VOID_REASONS}


def test_each_phrase_takes_its_own_mention_of_a_repeated_target():
    assert data.answers()["D008-2"].marks == (
        Mark("很漂亮", (2, 5), 1, "表盘", (0, 2)),
        Mark("太容易沾指纹", (9, 15), -1, "表盘", (7, 9)),
    )
