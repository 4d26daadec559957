"""Fit a method on a project's texts and gold. The caller has checked permission."""

from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from analysis.methods import METHODS, LabelledText, Prediction, Predictor, fit_method
from analysis.methods.parameters import read_parameters
from analysis.methods.resources import Lexicon
from analysis.progress import ProgressReporter
from analysis.samples import DEFAULT_TEXTS, item_rows, sample, teaching_rows
from annotation.models import Project
from baobian.errors import InputError, gettext_noop

_UNSURE = 0.5


def fit_on_project(
    project: Project,
    method: str,
    progress: ProgressReporter,
    *,
    parameters: Mapping[str, Any] | None = None,
    lexicons: Sequence[Lexicon] = (),
    seed: int = 0,
    is_seated: bool = False,
) -> Predictor:
    """Texts and gold are read only if the method asks for them."""

    def sampled(rows: Iterator[Any]) -> Iterator[Any]:
        yield from sample(rows, itemgetter(0), DEFAULT_TEXTS, seed)[0]

    def examples() -> Iterator[LabelledText]:
        if project.has_candidates:
            # A candidate's gold covers one word, so a model would learn that the rest are neutral.
            raise InputError(
                gettext_noop(
                    "This method learns from whole sentences, not candidate words. Save the "
                    "gold as a lexicon instead, and use it with the lexicon method."
                )
            )
        read = teaching_rows if is_seated else item_rows
        gold = read(project, "text", "gold__answer", progress=progress.pulse, gold__isnull=False)
        for text, row in sampled(gold):
            if row.get("label") not in project.hidden_labels:
                yield LabelledText(text, project.scheme.load(row))

    return fit_method(
        method,
        project.scheme,
        texts=(text for (text,) in sampled(item_rows(project, "text", progress=progress.pulse))),
        examples=examples(),
        labels=project.labels,
        lexicons=lexicons,
        seed=seed,
        parameters=read_parameters(METHODS[method].parameters, parameters or {}),
        dictionary=project.corpus.dictionary,
        progress=progress,
        allow_neutral=project.allow_neutral,
    )


def of_candidate(prediction: Prediction, candidate: Sequence[int] | None) -> Prediction:
    """If no mark is on the candidate, the answer is that it is not an opinion word here."""
    answer, confidence = prediction
    if not (candidate and answer.marks):
        return prediction
    marks = tuple(mark for mark in answer.marks if mark.span == tuple(candidate))
    return Prediction(answer._replace(marks=marks), confidence if marks else _UNSURE)
