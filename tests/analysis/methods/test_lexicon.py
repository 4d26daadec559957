import pytest

from analysis.methods import fit_method
from analysis.methods.lexicon import LexiconParameters
from analysis.methods.resources import Lexicon
from annotation.kinds import EMOTION, SENTENCE, TRIPLE, WORD


@pytest.fixture(scope="module")
def triples():
    return fit_method("lexicon", TRIPLE)


@pytest.fixture(scope="module")
def words():
    return fit_method("lexicon", WORD)


@pytest.fixture(scope="module")
def two_sided():
    return fit_method("lexicon", SENTENCE, labels=["1", "-1"])


def answer_to(predictor, text):
    return predictor.predict([text])[0].answer


def marks_in(predictor, text):
    return [(mark.target, mark.text, mark.polarity) for mark in answer_to(predictor, text).marks]


@pytest.mark.parametrize(
    ("text", "phrase", "polarity"),
    [
        ("非常非常好", "非常非常好", 1),
        ("我不是很满意", "不是很满意", -1),
        ("一点也不贵", "一点也不贵", 1),
        ("不是不好", "不是不好", 1),
        ("好贵", "好贵", -1),
        ("不好用", "不好用", -1),
        ("不难吃", "不难吃", 1),
        ("没有想象中那么好", "没有想象中那么好", -1),
        ("不是一般的慢", "不是一般的慢", -1),
        ("好不到哪去", "好不到哪去", -1),
        ("稍贵了一点", "稍贵了一点", -1),
        ("不能再差了", "不能再差", -1),
        ("不如以前好吃", "不如", -1),
        ("太甜", "太甜", -1),
        ("ＮＩＣＥ", "ＮＩＣＥ", 1),
    ],
)
def test_a_phrase_holds_its_modifiers_and_has_their_polarity(triples, text, phrase, polarity):
    assert marks_in(triples, text) == [(None, phrase, polarity)]


@pytest.mark.parametrize(
    ("text", "target", "polarity"),
    [
        ("价格高", "价格", -1),
        ("性价比高", "性价比", 1),
        ("价格不高", "价格", 1),
        ("性价比太高了", "性价比", 1),
        ("噪音很小", "噪音", 1),
        ("房间很小", "房间", -1),
        ("发货很快", "发货", 1),
        ("耗电很快", "耗电", -1),
    ],
)
def test_a_word_on_a_scale_takes_its_polarity_from_its_target(triples, text, target, polarity):
    assert [(mark[0], mark[2]) for mark in marks_in(triples, text)] == [(target, polarity)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("屏幕很亮，就是太贵", [("屏幕", "很亮", 1), (None, "太贵", -1)]),
        ("屏幕好电池差", [("屏幕", "好", 1), ("电池", "差", -1)]),
        ("酒店位置不错", [("酒店位置", "不错", 1)]),
        ("很干净的房间", [("房间", "很干净", 1)]),
        ("推荐牛排", [("牛排", "推荐", 1)]),
        ("价格方面，很实惠", [("价格", "很实惠", 1)]),
        ("键盘虽然漂亮，但是不耐用", [("键盘", "漂亮", 1), ("键盘", "不耐用", -1)]),
    ],
)
def test_targets_are_found_or_left_implicit(triples, text, expected):
    assert marks_in(triples, text) == expected


@pytest.mark.parametrize(
    ("text", "word", "polarity"),
    [
        ("做工不精细", "精细", 1),
        ("布局很不合理", "合理", 1),
        ("实在太贵了", "贵", -1),
        ("音质很不错", "不错", 1),
        ("信号不好", "不好", -1),
        ("价格不高", "高", -1),
        ("主角机智勇敢", "机智勇敢", 1),
    ],
)
def test_a_word_is_marked_bare_with_its_own_polarity(words, text, word, polarity):
    assert marks_in(words, text) == [(None, word, polarity)]


@pytest.mark.parametrize(
    "text",
    ["明天开会", "指数今天跌0.3%", "房价上涨很快", "如果便宜就好了", "好用吗？", "他好像很伤心"],
)
def test_facts_wishes_questions_and_feelings_are_no_opinion(triples, text):
    assert answer_to(triples, text) == ("none", (), "", ())


def test_spans_survive_emoji_and_rare_characters(triples):
    [mark] = answer_to(triples, "👨‍👩‍👧İ𠮷，屏幕很清晰").marks
    assert (mark.target_span, mark.span) == ((8, 10), (10, 13))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("虽然贵，但是好用", "positive"),
        ("虽然好用，但是贵", "negative"),
        ("净利润大幅下滑", "negative"),
        ("亏损扩大", "negative"),
        ("公司中标新项目", "positive"),
    ],
)
def test_a_forced_choice_follows_turns_and_hints(two_sided, text, label):
    assert answer_to(two_sided, text).label == label


def test_clear_evidence_gives_more_confidence(two_sided):
    clear, torn, blank = two_sided.predict(["非常好，很满意", "好用，有点贵", "明天开会"])
    assert clear.confidence > torn.confidence > blank.confidence == 0.5


@pytest.mark.parametrize(("listed", "expected"), [(1, [-1, 1]), (-1, [-1, -1])])
def test_a_scale_word_listed_with_its_usual_side_still_goes_by_its_target(listed, expected):
    predictor = fit_method("lexicon", TRIPLE, lexicons=[Lexicon(polarities={"高": listed})])
    assert [polarity for *_, polarity in marks_in(predictor, "价格高，性价比高")] == expected


def test_lexicons_add_to_and_override_the_built_in_one_in_order():
    lexicons = [{"蚌埠住": -1, "便宜": 1, "好看": 0}, {"便宜": -1}]
    predictor = fit_method(
        "lexicon", TRIPLE, lexicons=[Lexicon(polarities=each) for each in lexicons]
    )
    assert marks_in(predictor, "很蚌埠住，便宜，好看") == [
        (None, "很蚌埠住", -1),
        (None, "便宜", -1),
    ]


@pytest.mark.parametrize("text", ["这台电脑有三个USB接口", "今晚看ＮＢＡ", "他在用Facebook"])
def test_a_latin_word_holds_no_opinion_word(triples, text):
    assert marks_in(triples, text) == []


@pytest.mark.parametrize(("emotion", "label"), [("happiness", "none"), ("surprise", "surprise")])
def test_a_word_made_neutral_keeps_no_emotion_but_surprise(emotion, label):
    copy = Lexicon(polarities={"开心": 0}, emotions={"开心": (emotion, 9)})
    [prediction] = fit_method("lexicon", EMOTION, lexicons=[copy]).predict(["今天很开心"])
    assert prediction.answer.label == label


def test_traditional_script_is_read_and_quoted_as_written(triples):
    assert marks_in(triples, "房間很乾淨，服務不怎麼樣") == [
        ("房間", "很乾淨", 1),
        ("服務", "不怎麼樣", -1),
    ]


def test_a_hashtag_is_not_the_writers_opinion(triples):
    assert marks_in(triples, "#三亚宰客#风景很美") == [("风景", "很美", 1)]


def test_the_corpus_dictionary_keeps_names_whole_and_makes_them_targets(triples):
    predictor = fit_method("lexicon", TRIPLE, dictionary="真香锅\n好丽友派")
    assert marks_in(triples, "真香锅很难吃")[0] == (None, "真香", 1)
    assert marks_in(predictor, "真香锅很难吃") == [("真香锅", "很难吃", -1)]


@pytest.fixture(scope="module")
def sentences():
    return fit_method("lexicon", SENTENCE)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("干净", "positive"),
        ("用了3天，质量很好", "positive"),
        ("屏幕很亮，就是太贵", "mixed"),
        ("这种人难道不该管管", "negative"),
        ("据报道，该公司3月5日成功发射卫星", "none"),
        ("明天开会", "none"),
        ("好用吗？", "none"),
        ("他好像很伤心", "none"),
        ("", "none"),
    ],
)
def test_a_sentence_is_an_opinion_by_its_stance_as_well_as_its_words(sentences, text, label):
    assert answer_to(sentences, text).label == label


PRAISED = [f"第{number}次来，很好，有蓝莓" for number in range(20)]
BLAMED = [f"第{number}次来，很差，有榴莲" for number in range(20)]


@pytest.mark.parametrize(
    ("texts", "adapt", "label"),
    [
        (PRAISED + BLAMED, True, "negative"),
        (PRAISED + BLAMED, False, "positive"),
        (BLAMED, True, "positive"),
    ],
)
def test_a_forced_choice_learns_from_a_corpus_that_has_both_sides(texts, adapt, label):
    parameters = LexiconParameters(adapt=adapt)
    predictor = fit_method(
        "lexicon", SENTENCE, texts=iter(texts), labels=["1", "-1"], parameters=parameters
    )
    assert answer_to(predictor, "榴莲").label == label
    assert answer_to(predictor, "蓝莓").label == "positive"


@pytest.fixture(scope="module")
def emotions():
    return fit_method("lexicon", EMOTION)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("今天好开心", "happiness"),
        ("今天不开心", "sadness"),
        ("非常喜欢这本书", "like"),
        ("氣死我了", "anger"),
        ("吓死我了", "fear"),
        ("我不害怕", "none"),
        ("真恶心", "disgust"),
        ("没想到他居然来了", "surprise"),
        ("明天开会", "none"),
    ],
)
def test_the_emotion_is_that_of_the_weightiest_words(emotions, text, label):
    assert answer_to(emotions, text).label == label


def test_emotions_follow_the_labels_and_lexicons_given():
    lexicon = Lexicon(polarities={"开心": 0}, emotions={"蚌埠住": ("surprise", 5)})
    predictor = fit_method(
        "lexicon", EMOTION, labels=["fear", "surprise", "happiness", "none"], lexicons=[lexicon]
    )
    answers = predictor.predict(["蚌埠住了", "开心", "气死了，也有些害怕和不安"])
    assert [answer.label for answer, _ in answers] == ["surprise", "none", "fear"]
