"""The methods by name, and the one way to fit them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from analysis.methods.interface import (
    LabelledText,
    Method,
    Predictor,
    Progress,
    Task,
    ignore_progress,
)
from analysis.methods.learned import LEARNED
from analysis.methods.lexicon import LEXICON
from analysis.methods.network import METHODS as NETWORK_METHODS
from analysis.methods.neural import NEURAL
from analysis.methods.resources import Lexicon
from analysis.methods.schemes import needs_examples, plain_labels
from analysis.methods.topics import TOPIC_METHODS
from annotation.kinds import Kind
from annotation.kinds.cleaning import clean_label
from baobian.errors import InputError, gettext_noop

METHODS = {
    method.name: method for method in (LEXICON, LEARNED, NEURAL, *NETWORK_METHODS, *TOPIC_METHODS)
}
DEFAULT_METHOD = LEXICON.name


def fit_method(
    name: str,
    kind: Kind,
    *,
    texts: Iterable[str] = (),
    examples: Iterable[LabelledText] = (),
    labels: Sequence[str] | None = None,
    lexicons: Sequence[Lexicon] = (),
    seed: int = 0,
    parameters: object = None,
    dictionary: str = "",
    progress: Progress = ignore_progress,
    allow_neutral: bool = False,
) -> Predictor:
    """Fit once, then predict in chunks. Every answer gets one of `labels`, if any are given."""
    if (method := METHODS.get(name)) is None:
        raise InputError(
            gettext_noop("There is no method “%(name)s”. Use one of: %(methods)s."),
            name=name,
            methods=", ".join(METHODS),
        )
    if refusal := method.refusal(kind):
        raise refusal
    wanted = {clean_label(label, kind.labels) for label in labels or kind.labels}
    allowed = tuple(label for label in kind.labels if label in wanted)
    if needs_examples(kind) and not (examples := list(examples)):
        message = gettext_noop(
            "The method “%(name)s” needs labelled texts to learn this scheme, and there are none."
        )
        raise InputError(message, name=name)
    task = Task(kind, allowed, texts, examples, lexicons, seed, dictionary, progress, allow_neutral)
    if not method.learns_schemes:
        task = replace(task, kind=kind.base, labels=plain_labels(kind, allowed))
    return Predictor(kind, method.fit(task, parameters or method.parameters()))


def methods_serving(kind: Kind) -> dict[str, Method]:
    """The best one to start with comes first."""
    return {name: method for name, method in METHODS.items() if method.serves(kind)}
