"""Made-up reviews whose every part follows from their words."""

from random import Random

from analysis.methods import LabelledText, in_context

CATEGORIES = {"屏幕": "外观", "外壳": "外观", "快递": "物流", "配送": "物流", "客服": "服务"}
VALENCES = {"非常好": 8, "还不错": 6, "一般": 5, "有点差": 4, "非常差": 2}
HOLDERS = ["妈妈", "同事", "老板", None]
ASPECTS = {"服务员": "服务", "味道": "口味", "装修": "环境"}


def polarity(valence):
    return (valence > 5) - (valence < 5)


def review(draw):
    clauses, triples = [], []
    pairs = zip(draw.sample(list(CATEGORIES), 2), draw.sample(HOLDERS, 2), strict=True)
    for target, holder in pairs:
        phrase = draw.choice(list(VALENCES))
        start = len("，".join([*clauses, ""])) + (3 if holder else 0)
        clauses.append(f"{holder + '说' if holder else ''}{target}{phrase}")
        triples.append(
            {
                "target": target,
                "target_span": [start, start + 2],
                "phrase": phrase,
                "holder": holder,
                "entity": holder,
                "polarity": polarity(VALENCES[phrase]),
                "category": CATEGORIES[target],
                "valence": VALENCES[phrase],
                "arousal": 5 + abs(VALENCES[phrase] - 5),
            }
        )
    return {"text": "，".join(clauses), "triples": triples}


def meal(draw):
    said = {word: draw.choice([1, -1]) for word in draw.sample(list(ASPECTS), 2)}
    text = "，".join(word + ("很好" if side > 0 else "很差") for word, side in said.items())
    return {
        "text": f"{draw.randrange(1000)}号桌，{text}",
        "aspects": {ASPECTS[word]: side for word, side in said.items()},
        "topics": [ASPECTS[word] for word in said],
        "stars": 3 + sum(said.values()),
    }


def stance(draw):
    """The same words are for one target and against the other."""
    target, wish = draw.choice(["禁燃", "烟花"]), draw.choice(["空气", "年味"])
    label = "favor" if (target == "禁燃") == (wish == "空气") else "against"
    return {"text": f"第{draw.randrange(1000)}楼：我只要{wish}", "target": target, "label": label}


def rows(make, count, seed=0):
    draw = Random(seed)
    return [make(draw) for _ in range(count)]


def labelled(kind, found):
    if any(span.name == "phrase" and span.hidden for span in kind.spans):
        found = [r | {"triples": [t | {"phrase": None} for t in r["triples"]]} for r in found]
    return [
        LabelledText(
            in_context(kind, row["text"], row), kind.clean(row["text"], row, allow_neutral=True)
        )
        for row in found
    ]
