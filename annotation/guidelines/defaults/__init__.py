"""The default guideline of each scheme, assembled from the Markdown files in this folder."""

from importlib.resources import files

from annotation.kinds import Kind
from annotation.kinds.answers import VOID
from annotation.kinds.presets import PRESETS, preset_of

LANGUAGES = ("zh-hans", "en")
_FOR_LABELS = ("sentence", "facts", "void")
_PARTS = {
    "word": ("word", "void"),
    "sentence": ("sentence", "facts", "void"),
    "triple": ("triple", "sentence", "facts", "void"),
    "retrieval": ("retrieval", "facts"),
    "emotion": ("emotion",),
    "quadruple": ("triple", "quadruple", "sentence", "facts", "void"),
    "dimensional": ("dimensional", "sentence", "facts", "void"),
    "grid": ("grid",),
    "targets": ("targets", "sentence", "facts", "void"),
    "comparison": ("comparison", "void"),
    "stance": ("stance",),
    "emotions": ("emotion", "emotions"),
    "holder": ("triple", "holder", "sentence", "facts", "void"),
}


def default_texts(kind: Kind) -> dict[str, str]:
    return {
        language: "\n\n".join(
            (files(__name__) / language / f"{part}.md").read_text("utf-8").strip()
            for part in _parts_of(kind)
        )
        for language in LANGUAGES
    }


def _parts_of(kind: Kind) -> tuple[str, ...]:
    """With other labels, only the rules for marks and for void still hold."""
    name = preset_of(kind) or kind.name
    parts = _PARTS[name]
    if set(kind.labels) == set(PRESETS[name].kind.labels):
        return parts
    marks = [part for part in parts if part not in _FOR_LABELS] if kind.marks_field else []
    return (*marks, "general", *(["void"] if VOID in kind.labels else []))
