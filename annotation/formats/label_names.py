"""What the label names in someone else's file mean here."""

from collections.abc import Mapping

from annotation.kinds import Kind
from baobian.errors import InputError, gettext_noop

POLARITIES = {"positive": 1, "negative": -1, "neutral": 0}
POLARITY_NAMES = {polarity: name for name, polarity in POLARITIES.items()}
SPAN_MEANINGS = ("target", "phrase", *POLARITIES, *(f"target-{name}" for name in POLARITIES))
OPINIONS = ("positive", "negative", "mixed")
IGNORE = "ignore"
# Stands for a text without spans, where the tool does not say whether anyone read it.
NO_MARKS = "(no marks)"
MAX_NAMES = 200

_USUAL_NAMES = {
    "positive": "1 +1 pos 正向 正面 褒义 褒 积极 好评 褒義",
    "negative": "-1 neg 负向 负面 贬义 贬 消极 差评 負向 負面 貶義",
    "neutral": "neu 中性 中立",
    "mixed": "混合 褒贬混合",
    "none": "无观点 无情绪 無觀點",
    "void": "无效 無效",
    "usable": "可用",
    "irrelevant": "不相关",
    "happiness": "高兴 快乐",
    "like": "喜好 喜爱",
    "anger": "愤怒",
    "sadness": "悲伤",
    "fear": "恐惧",
    "disgust": "厌恶",
    "surprise": "惊讶",
    "target": "aspect 评价对象 评价维度 属性 評價對象",
    "phrase": "opinion word expression 观点词 情感词 评价短语 评价词 觀點詞",
}
_USUAL = {name: key for key, names in _USUAL_NAMES.items() for name in (key, *names.split())}


def meanings_for(kind: Kind) -> list[str]:
    return list(dict.fromkeys((*kind.labels, *SPAN_MEANINGS, IGNORE)))


class LabelNames:
    """Gathers every name that needs a meaning, so that the user is asked once for all."""

    def __init__(self, kind: Kind, mapping: Mapping[str, str] | None = None) -> None:
        self.kind = kind
        self.mapping = {_fold(name): meaning for name, meaning in (mapping or {}).items()}
        # For each name seen: its meaning, if it has one, and the meanings that it could have.
        self.met: dict[str, tuple[str | None, tuple[str, ...]]] = {}

    def label(self, name: object, usual: str | None = None) -> str | None:
        meaning = self.mapping.get(_fold(name)) or usual or _usual(name)
        if meaning == "neutral":
            meaning = "none"
        if "usable" in self.kind.labels and meaning in (*OPINIONS, "none"):
            usable = self._record(name, "usable", self.kind.labels)
            # An opinion is usable only together with its words, which `fit_to_kind` looks for.
            return meaning if meaning in OPINIONS else usable
        return self._record(name, meaning, self.kind.labels)

    def span(self, name: object) -> str | None:
        role, _, polarity = str(name).partition("##")
        usual = _usual(role)
        if polarity and (side := _usual(polarity)) in POLARITIES:
            usual = side if usual == "phrase" else f"target-{side}"
        return self._record(name, self.mapping.get(_fold(name)) or usual, SPAN_MEANINGS)

    def polarity(self, name: object) -> str | None:
        meaning = self.mapping.get(_fold(name)) or _usual(name)
        return self._record(name, meaning, tuple(POLARITIES))

    def coded(self, name: str) -> dict[str, object]:
        """A mark's polarity from a column that holds nothing else, where 0 is plainly neutral."""
        meaning = "neutral" if _fold(name) == "0" else self.polarity(name)
        return {"polarity": POLARITIES.get(meaning or ""), "ignored": meaning == IGNORE}

    def is_polarity(self, name: object) -> bool:
        return (self.mapping.get(_fold(name)) or _usual(name)) in POLARITIES

    def are_opposite(self, *names: object) -> bool:
        meanings = {self.mapping.get(_fold(name)) or _usual(name) for name in names}
        return meanings == {"positive", "negative"}

    @property
    def unknown(self) -> list[str]:
        return [name for name, (meaning, _) in self.met.items() if meaning is None]

    def require_all(self) -> None:
        if self.unknown:
            choices = dict.fromkeys(each for name in self.unknown for each in self.met[name][1])
            raise InputError(
                gettext_noop(
                    "Say what these names in the file mean: %(names)s. "
                    "Map each to one of: %(meanings)s."
                ),
                names=", ".join(self.unknown),
                meanings=", ".join(choices),
            )

    def _record(self, name: object, meaning: str | None, choices: tuple[str, ...]) -> str | None:
        if meaning != IGNORE and meaning not in choices:
            meaning = None
        shown = _fold(name)
        if shown not in self.met or meaning is None:
            self.met[shown] = meaning, (*choices, IGNORE)
            if len(self.met) > MAX_NAMES:
                raise InputError(
                    gettext_noop("The file has over %(most)s label names. Is it the right one?"),
                    most=MAX_NAMES,
                )
        return meaning


def _usual(name: object) -> str | None:
    return _USUAL.get(_fold(name))


def _fold(name: object) -> str:
    """Spreadsheets write 1 as 1.0, and people vary case and spacing."""
    return str(name).strip().lower().removesuffix(".0").replace("\0", "")[:100]
