"""What each preset holds, in words and in an example."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from annotation.kinds import Row
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import scheme_of
from annotation.models import Project


class Example(NamedTuple):
    hint: Any
    text: str
    row: Row
    columns: dict[str, str] | None = None


def _triples(*marks: tuple[str | None, str | None, int, Row]) -> Row:
    return {
        "triples": [
            {"target": target, "phrase": phrase, "polarity": polarity} | more
            for target, phrase, polarity, more in marks
        ]
    }


# In the order of the cards: marks first, and then answers for a whole item.
EXAMPLES = {
    "triple": Example(
        _("Opinion targets, opinion phrases and their polarity"),
        "镜头很锐，但对焦太慢",
        _triples(("镜头", "很锐", 1, {}), ("对焦", "太慢", -1, {})),
    ),
    "quadruple": Example(
        _("A triple and its category"),
        "快递真快，就是有点贵",
        _triples(
            ("快递", "真快", 1, {"category": "物流"}), (None, "有点贵", -1, {"category": "价格"})
        ),
    ),
    "dimensional": Example(
        _("For each opinion, a category and two numbers from 1 to 9"),
        "这家的客服简直太贴心了",
        _triples(("客服", "太贴心", 1, {"category": "服务", "valence": 8, "arousal": 7})),
    ),
    "holder": Example(
        _("A triple and who holds the opinion"),
        "老顾客都说汤底很鲜",
        _triples(("汤底", "很鲜", 1, {"holder": "老顾客"})),
    ),
    "targets": Example(
        _("What is judged and its polarity, with no phrase"),
        "剧本扎实，可惜特效太假",
        _triples(("剧本", None, 1, {}), ("特效", None, -1, {})),
    ),
    "comparison": Example(
        _("For each side, its entity, aspect and polarity"),
        "新款的续航比旧款长",
        _triples(("续航", None, 1, {"entity": "新款"}), ("续航", None, -1, {"entity": "旧款"})),
    ),
    "word": Example(
        _("The positive and negative words in a sentence"),
        "房间干净，走廊却很嘈杂",
        {"words": [{"word": "干净", "polarity": 1}, {"word": "嘈杂", "polarity": -1}]},
    ),
    "sentence": Example(
        _("Whether a sentence is positive, negative, mixed or has no opinion"),
        "这副耳机戴着很舒服",
        {"label": "positive"},
    ),
    "grid": Example(
        _("A polarity for each of many aspects"),
        "出地铁就到，菜好吃，就是量少",
        {"aspects": {"位置": 1, "口味": 1, "分量": -1}},
    ),
    "stance": Example(
        _("For or against a target, which a column of the corpus gives"),
        "早该这样了，车厢里全是包子味",
        {"label": "favor"},
        {"target": "地铁禁止饮食"},
    ),
    "emotion": Example(
        _("Which of seven emotions a sentence shows, if any"),
        "老屋拆了，心里空落落的",
        {"label": "sadness"},
    ),
    "emotions": Example(
        _("A first and a second emotion"),
        "居然中奖了，开心死了",
        {"label": "happiness", "label2": "surprise"},
    ),
    "retrieval": Example(
        _("Whether a document is relevant to a topic, and its opinion on it"),
        "用了半年，折叠屏的折痕越来越深……",
        {"label": "negative"},
    ),
}


def preset_card(name: str) -> dict[str, Any]:
    """The example is cleaned and drawn as a real answer is, for a project that is not saved."""
    kind, example = PRESETS[name].kind, EXAMPLES[name]
    return example._asdict() | {
        "project": Project(kind=kind.name, scheme_json=scheme_of(kind)),
        "row": kind.dump(kind.clean(example.text, example.row)),
        "has_label": not kind.marks_field,
    }
