"""What the label names in someone else's file mean here."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache

from annotation.kinds import Kind
from annotation.kinds.fields import Names
from baobian.errors import InputError, gettext_noop

POLARITIES = {"positive": 1, "negative": -1, "neutral": 0}
POLARITY_NAMES = {polarity: name for name, polarity in POLARITIES.items()}
SPAN_MEANINGS = ("target", "phrase", *POLARITIES, *(f"target-{name}" for name in POLARITIES))
OPINIONS = ("positive", "negative", "mixed")
IGNORE = "ignore"
# In a new project, the name itself becomes a label.
KEEP = "keep"
# Stands for a text without spans, where the tool does not say whether anyone read it.
NO_MARKS = "(no marks)"
MAX_NAMES = 200
_BETWEEN = re.compile(r"[-_/:：\s]+")
_NO_OPINION = ("none", "neutral", "neither")
_NEARLY = 0.8
STRAY_LABELS = gettext_noop(
    "Most of the file's labels are this kind's, but not: %(names)s. Correct them, or keep them "
    "as labels with --own-labels."
)

_USUAL_NAMES = {
    "positive": "1 +1 pos 正向 正面 褒义 褒 积极 好评 褒義",
    "negative": "-1 neg 负向 负面 贬义 贬 消极 差评 負向 負面 貶義",
    "neutral": "neu 中性 中立",
    "mixed": "混合 褒贬混合",
    "none": "无观点 无情绪 無觀點",
    "favor": "favour 支持 赞成",
    "against": "反对 反對",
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
    labels = kind.labels if kind.has_labels else (*kind.labels, "none")
    return list(dict.fromkeys((*labels, *SPAN_MEANINGS, KEEP, IGNORE)))


class LabelNames:
    """Gathers every name that needs a meaning, so that the user is asked once for all."""

    def __init__(
        self,
        kind: Kind,
        mapping: Mapping[str, str] | None = None,
        *,
        may_keep: bool = False,
        keeps: bool = False,
    ) -> None:
        self.kind, self.may_keep = kind, may_keep
        given = (mapping or {}).items()
        self.mapping = {_fold(name): meaning for name, meaning in given if meaning != KEEP}
        # Whether the user or the file has shown that its codes are not polarities.
        self.keeps = keeps or any(meaning == KEEP for _, meaning in given)
        # The names that were met as labels, and whether the format gave their meaning.
        self._labels: dict[str, bool] = {}
        # What each name would be called among the file's own labels.
        self._own: dict[str, str] = {}
        # For each name seen: its meaning, if it has one, and the meanings that it could have.
        self.met: dict[str, tuple[str | None, tuple[str, ...]]] = {}

    def label(self, name: object, usual: str | None = None) -> str | None:
        folded = _fold(name)
        self._labels[folded] = bool(usual)
        labels, stated = self.kind.labels, self.mapping.get(folded) or usual
        meaning = stated or _names(labels).find(name) or _usual(name)
        if meaning in ("neutral", "none") and meaning not in labels:
            meaning = "neither" if "neither" in labels else "none"
        if name == NO_MARKS and not self.kind.has_labels:
            return self._record(name, str(meaning or ""), ("none",))
        if self.may_keep and name != NO_MARKS:
            own = "none" if stated == "neutral" else stated
            self._own[str(name)] = own or str(name).strip().removesuffix(".0")
        if "usable" in self.kind.labels and meaning in (*OPINIONS, "none"):
            usable = self._record(name, "usable", self.kind.labels)
            # An opinion is usable only together with its words, which `Fitter` looks for.
            return meaning if meaning in OPINIONS else usable
        can_keep = self.may_keep and name != NO_MARKS and "usable" not in labels
        return self._record(name, str(meaning or ""), (*labels, KEEP) if can_keep else labels)

    def own_labels(self) -> list[str]:
        """The file's labels, if they are not the kind's. A 0 among the kind's is asked about."""
        unknown = {_fold(name) for name in self._own} & set(self.unknown)
        own = [name for name in dict.fromkeys(self._own.values()) if name != IGNORE]
        if "usable" in self.kind.labels or not (self.keeps or unknown - {"0"}) or self.strays():
            return []
        is_enough = len(own) > 1 or self.kind.marks_field or self.kind.fields
        are_numbers = all(name.removeprefix("-").isdecimal() for name in own)
        return sorted(own, key=int if are_numbers else own.index) if is_enough else []

    def strays(self) -> list[str]:
        """Unknown labels that may be slips: few among the kind's, or spelt nearly like one."""
        given = [name for name in self._labels if name not in (NO_MARKS, "0", *self.mapping)]
        known = [name for name in given if self.met[name][0]]
        unknown = [name for name in given if name not in known]
        if self.keeps or not self.may_keep:
            return []
        if len(known) > len(unknown):
            return unknown
        near = [*known, *(self.kind.labels if len(unknown) == 1 else ())]
        return [name for name in unknown if get_close_matches(name, near, cutoff=_NEARLY)]

    def doubt_codes(self) -> None:
        """Beside a 0 for no opinion and no -1, a 1 may mean any opinion, and is asked about."""
        is_binary = self.mapping.get("0") in _NO_OPINION and "-1" not in self._labels
        is_guessed = self._labels.get("1") is False and "1" not in (
            *self.mapping,
            *self.kind.labels,
        )
        if is_binary and is_guessed:
            self.met["1"] = None, self.met["1"][1]

    def span(self, name: object) -> str | None:
        meaning = self.mapping.get(_fold(name)) or _usual(name) or _compound(name)
        return self._record(name, meaning, SPAN_MEANINGS)

    def ask(self, number: object, *, is_span: bool) -> None:
        """A tool's number for a label is no name: its 1 does not mean positive."""
        if not (_fold(number) in self.mapping or str(number) in self.kind.labels):
            labels = (*self.kind.labels, KEEP) if self.may_keep else self.kind.labels
            self._record(number, None, SPAN_MEANINGS if is_span else labels)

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
        if strays := self.strays():
            raise InputError(STRAY_LABELS, names=", ".join(strays))
        require_meanings(self.met)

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


def require_meanings(met: Mapping[str, tuple[str | None, tuple[str, ...]]]) -> None:
    if unknown := [name for name, (meaning, _) in met.items() if meaning is None]:
        choices = dict.fromkeys(each for name in unknown for each in met[name][1])
        message = gettext_noop(
            "Say what these names in the file mean: %(names)s. Map each to one of: %(meanings)s."
        )
        if unknown == ["1"] and met.get("0", (None,))[0] in _NO_OPINION:
            message = gettext_noop(
                "0 means no opinion, so 1 may mean any opinion, and not praise. "
                "Map 1 to one of: %(meanings)s."
            )
        raise InputError(
            message,
            names=", ".join(unknown),
            meanings=", ".join(choices),
            option="mapping",
        )


@lru_cache(maxsize=64)
def _names(labels: tuple[str, ...]) -> Names:
    return Names(labels)


def _usual(name: object) -> str | None:
    return _USUAL.get(_fold(name))


def _compound(name: object) -> str | None:
    """A role with a polarity, as in 评价维度##正向 or Pos-Aspect."""
    role, _, polarity = str(name).partition("##")
    if polarity and (side := _usual(polarity)) in POLARITIES:
        return side if _usual(role) == "phrase" else f"target-{side}"
    # The 1 of Aspect-1 is seldom a polarity.
    parts = [None if each.isdecimal() else _usual(each) for each in _BETWEEN.split(str(name))]
    if len(parts) == 2 and (side := next((p for p in parts if p in POLARITIES), None)):
        return f"target-{side}" if "target" in parts else side if "phrase" in parts else None
    return None


def _fold(name: object) -> str:
    """Spreadsheets write 1 as 1.0, and people vary case and spacing."""
    return str(name).strip().lower().removesuffix(".0").replace("\0", "")[:100]
