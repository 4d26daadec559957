"""The schemes that a new project can start from."""

from typing import NamedTuple

from annotation.kinds import EMOTION, KINDS, Kind, Row
from annotation.kinds.schemes import with_scheme


class Preset(NamedTuple):
    name: str
    kind: Kind
    allow_neutral: bool = False


def _preset(name: str, kind: str, scheme: Row, *, allow_neutral: bool = False) -> Preset:
    return Preset(name, with_scheme(kind, scheme | {"preset": name}), allow_neutral)


_CATEGORY = {
    "name": "category",
    "type": "choice",
    "options": ["整体", "质量", "功能", "外观", "价格", "包装", "物流", "服务", "其他"],
}
_SCALE = {"type": "number", "min": 1, "max": 9, "tolerance": 1, "step": 0.25}
_NO_PHRASE = {"name": "phrase", "hidden": True}
_ASPECTS = ["位置", "服务", "价格", "环境", "口味", "分量"]
_EMOTIONS = [label for label in EMOTION.labels if label != "none"]

PRESETS = {
    preset.name: preset
    for preset in (
        *(Preset(name, kind) for name, kind in KINDS.items()),
        _preset(
            "quadruple",
            "triple",
            {"spans": ["phrase"], "mark_fields": [_CATEGORY]},
            allow_neutral=True,
        ),
        _preset(
            "dimensional",
            "triple",
            {
                "spans": ["phrase"],
                "mark_fields": [
                    _CATEGORY,
                    {"name": "valence", **_SCALE},
                    {"name": "arousal", **_SCALE, "required": False},
                ],
                "polarity_from": "valence",
            },
            allow_neutral=True,
        ),
        _preset(
            "grid",
            "sentence",
            {
                "labels": [],
                "fields": [
                    {"name": "aspects", "type": "grid", "rows": _ASPECTS, "options": [1, -1, 0]}
                ],
            },
        ),
        _preset(
            "targets",
            "triple",
            {"spans": [_NO_PHRASE, {"name": "target", "outside": True}]},
            allow_neutral=True,
        ),
        _preset("comparison", "triple", {"spans": [_NO_PHRASE, "entity"]}, allow_neutral=True),
        _preset(
            "stance", "sentence", {"labels": ["favor", "against", "neither"], "context": ["target"]}
        ),
        _preset(
            "emotions",
            "emotion",
            {
                "fields": [
                    {"name": "label2", "type": "choice", "options": _EMOTIONS, "required": False}
                ]
            },
        ),
        _preset("holder", "triple", {"spans": ["holder"]}),
    )
}
