"""Small corpora with gold, and short ways to write runs for them."""

import json

import pytest

from analysis.scoring import TRACKS, Collection, CollectionDocument, check_run, read_gold, score
from corpus.formats import Source


def jsonl(*rows, name="run.jsonl"):
    return Source(name, "\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode())


def lines(*rows, name="run.txt"):
    return Source(name, "".join("\t".join(row.split()) + "\n" for row in rows).encode())


def triples(*marks):
    return {"triples": [dict(zip(("target", "phrase", "polarity"), m, strict=True)) for m in marks]}


def words(*marks):
    return {"words": [{"word": word, "polarity": polarity} for word, polarity in marks]}


def figures(measures, criterion, names=("precision", "recall", "f1")):
    return pytest.approx([measures[f"{criterion}_{name}".lstrip("_")] for name in names])


def sentence(key, text, answer):
    return {"id": key, "text": text, "domain": "电子" if key[0] == "D" else "影视", **answer}


def candidate(key, word, polarity):
    text = DOCUMENTS[key].text
    span = [text.index(word), text.index(word) + len(word)]
    marks = words((word, polarity)) if polarity else words()
    return sentence(f"{key}-1", text, {"candidate": span, "label": "usable", **marks})


SENTENCES = [
    sentence(
        "D1-1", "屏幕很亮，但屏幕太费电", triples(("屏幕", "很亮", 1), ("屏幕", "太费电", -1))
    ),
    sentence("D1-2", "音质好，就是太贵", triples(("音质", "好", 1), (None, "太贵", -1))),
    sentence("E1-1", "剧情拖沓，配乐一般", triples(("剧情", "拖沓", -1), ("配乐", "一般", 0))),
    sentence("E2-1", "特效很棒", triples(("特效", "很棒", 1))),
    sentence("E3", "票价最低，快来抢购", {"label": "void", "reason": "advert"}),
]
DOCUMENTS = {
    "D1": CollectionDocument("屏幕清晰，做工粗糙，价格便宜，包装简单", "电子"),
    "D2": CollectionDocument("音质清晰，手感舒适", "电子"),
    "E1": CollectionDocument("剧情拖沓，配乐动人", "影视"),
    "E2": CollectionDocument("周五上映", "影视"),
}
TEXTS = Collection({row["id"]: row["text"] for row in SENTENCES} | {"X-1": "键盘差"})
COLLECTIONS = {
    "word": Collection(documents=DOCUMENTS),
    "retrieval": Collection(documents=DOCUMENTS, topics={"101": "电子", "102": "影视"}),
    **dict.fromkeys(("sentence", "triple", "emotion"), TEXTS),
}
GOLD = {
    "sentence": SENTENCES,
    "triple": SENTENCES,
    "word": [
        candidate("D1", "清晰", 1),
        candidate("D1", "粗糙", -1),
        candidate("D1", "包装", None),
        candidate("D2", "清晰", 1),
        candidate("E1", "拖沓", -1),
    ],
    "retrieval": [
        {"id": key, "text": DOCUMENTS[key].text, "topic": topic, "label": label}
        for topic, key, label in [
            ("101", "D1", "mixed"),
            ("101", "D2", "none"),
            ("101", "E1", "irrelevant"),
            ("102", "E1", "negative"),
        ]
    ],
    "emotion": [
        {**row, "triples": None, "label": label}
        for row, label in zip(SENTENCES, ["anger", "anger", "like", "like", "none"], strict=True)
    ],
}


def checked(track, source):
    return check_run(TRACKS[track], source, COLLECTIONS[track])


def gold_of(track, unresolved=()):
    return read_gold(TRACKS[track], GOLD[track], unresolved, topics=COLLECTIONS[track].topics)


def summary(track, source, unresolved=(), **options):
    return score(checked(track, source).parsed(), gold_of(track, unresolved), **options).summary
