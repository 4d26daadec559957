"""Study methods, which describe a whole corpus instead of predicting for each text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from analysis.methods.interface import Progress, ignore_progress
from analysis.methods.resources import OPINION_WORDS, Lexicon, LexiconUse


class Text(NamedTuple):
    id: str
    text: str
    domain: str = ""


@dataclass(frozen=True)
class Material:
    """A study's input. If no lexicon has the part that a method needs, it uses the built-in one."""

    texts: Sequence[Text]
    lexicons: Sequence[Lexicon] = ()
    # The corpus's words for jieba, one a line.
    dictionary: str = ""
    seed: int = 0
    progress: Progress = ignore_progress


class Findings(NamedTuple):
    # Plain JSON, limited to what the result page shows.
    summary: dict[str, Any]
    # What the command prints and the page offers as a download.
    rows: Iterable[dict[str, Any]]


@dataclass(frozen=True)
class StudyMethod:
    """`title` is marked with `gettext_noop`. `run` gets an instance of `parameters`."""

    name: str
    family: Literal["induce", "topics", "cluster"]
    title: str
    parameters: type
    run: Callable[[Material, Any], Findings]
    lexicon_use: LexiconUse = OPINION_WORDS
