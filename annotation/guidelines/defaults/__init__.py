"""The default guideline of each kind, assembled from the Markdown files in this folder."""

from importlib.resources import files

LANGUAGES = ("zh-hans", "en")
_PARTS = {
    "word": ("word", "void"),
    "sentence": ("sentence", "facts", "void"),
    "triple": ("triple", "sentence", "facts", "void"),
    "retrieval": ("retrieval", "facts"),
    "emotion": ("emotion",),
}


def default_texts(kind: str) -> dict[str, str]:
    return {
        language: "\n\n".join(
            (files(__name__) / language / f"{part}.md").read_text("utf-8").strip()
            for part in _PARTS[kind]
        )
        for language in LANGUAGES
    }
