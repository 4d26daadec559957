"""The schemes that a new project can start from."""

from typing import NamedTuple

from annotation.kinds import EMOTION, KINDS, Kind, Row
from annotation.kinds.schemes import scheme_of, with_scheme
from baobian.errors import InputError, gettext_noop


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
        _preset(
            "comparison",
            "triple",
            {
                "spans": [
                    _NO_PHRASE,
                    *({"name": n, "outside": True} for n in ("entity", "target")),
                ],
                # Pairs the two sides of a comparison, and keeps equal marks apart.
                "mark_fields": [
                    {"name": "order", "type": "number", "min": 1, "max": 200, "required": False}
                ],
            },
            allow_neutral=True,
        ),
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


def choose_scheme(kind: str = "", preset: str = "", scheme: object = None) -> Preset:
    """A kind or a preset, with a scheme. Each key of the scheme replaces the preset's."""
    if isinstance(scheme, dict) and list(scheme) == ["preset"]:
        preset, scheme = preset or str(scheme["preset"]), None
    if not (preset or kind):
        raise InputError(gettext_noop("Give a kind or a preset."))
    where, known = ("preset", PRESETS) if preset else ("kind", KINDS)
    if (preset or kind) not in known:
        message = gettext_noop("%(where)s: use one of %(names)s.")
        raise InputError(message, where=where, names=", ".join(known))
    start = PRESETS[preset or kind]
    if kind and kind != start.kind.name:
        message = gettext_noop("The preset “%(preset)s” is of the kind “%(kind)s”.")
        raise InputError(message, preset=preset, kind=start.kind.name)
    if scheme is None or isinstance(scheme, dict):
        scheme = scheme_of(start.kind) | (scheme or {})
    chosen = with_scheme(start.kind.name, scheme)
    # Where polarity follows from a number, the middle of its range is neutral.
    return Preset(start.name, chosen, chosen.takes_neutral(start.allow_neutral))


def preset_of(kind: Kind) -> str:
    """The preset that the scheme began as, unless it has lost a part of it. Otherwise empty."""
    if kind.preset in KINDS or kind.preset not in PRESETS:
        return ""
    return kind.preset if _parts(PRESETS[kind.preset].kind) <= _parts(kind) else ""


def _parts(kind: Kind) -> set[str]:
    fields = (f"field {field.type}" for field in kind.fields)
    mark_fields = (f"mark {field.type}" for field in kind.mark_fields if field.required)
    spans = (f"span {span.name}" for span in kind.further_spans)
    switches = {
        "labels": kind.has_labels,
        "context": kind.context,
        "no phrase": kind.spans and kind.mark_spans[0].hidden,
    }
    return {kind.name, *fields, *mark_fields, *spans, *filter(switches.get, switches)}
