"""Run a method on a corpus, or on each of its domains, and collect the results."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from analysis.methods.interface import Progress
from analysis.methods.network.blend import BlendInducer
from analysis.methods.network.inducers import Induced, Inducer, PaperInducer
from analysis.methods.network.mentions import Mentions, find_mentions
from analysis.methods.network.settings import AnsornSurvey, BlendSurvey, BsornSurvey, HmSurvey
from analysis.methods.network.summary import DomainLexicon, summarize
from analysis.methods.surveys import Findings, Material, Text
from baobian.errors import InputError, gettext_noop

# Tokenizing takes nearly all the time.
READING_SHARE = 0.9


def survey(
    material: Material, settings: BlendSurvey | AnsornSurvey | BsornSurvey | HmSurvey
) -> Findings:
    progress = material.progress
    progress(0)
    if not any(text.text.strip() for text in material.texts):
        raise InputError(gettext_noop("There is no text to find opinion words in."))
    if settings.by_domain and not any(text.domain for text in material.texts):
        raise InputError(gettext_noop("No text has a domain, so there is no lexicon for each."))
    inducer: Inducer = (
        BlendInducer(settings, material.dictionary, material.lexicons)
        if isinstance(settings, BlendSurvey)
        else PaperInducer(settings, material.dictionary, material.seed)
    )
    texts = [text.text for text in material.texts]
    stream = inducer.tokenizer.cut(texts, stage(progress, 0, READING_SHARE))
    candidates = inducer.candidates(stream)
    progress(READING_SHARE)
    mentions = find_mentions(stream, candidates)
    groups = _by_domain(material.texts, mentions) if settings.by_domain else {None: mentions}

    parts, skipped = [], {}
    step = (1 - READING_SHARE) / len(groups)
    for done, (domain, group) in enumerate(groups.items()):
        report = stage(progress, READING_SHARE + done * step, READING_SHARE + (done + 1) * step)
        report(0)
        try:
            parts.append(DomainLexicon(domain, group, inducer.induce(group, report)))
        except InputError as error:
            skipped[domain or ""] = error
    if not parts:
        raise next(iter(skipped.values()))
    summary = summarize(parts, list(skipped), len(stream.texts))
    progress(1)
    return Findings(summary, [row for part in parts for row in _rows(*part)])


def stage(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(min(start + share * (end - start), 1))


def _by_domain(texts: Sequence[Text], mentions: Mentions) -> dict[str | None, Mentions]:
    """The domain with the most mentions comes first."""
    numbers: dict[str, int] = {}
    owner = np.array([numbers.setdefault(text.domain, len(numbers)) for text in texts])
    domain = owner[mentions.text]
    sizes = np.bincount(domain, minlength=len(numbers))
    rows = np.split(np.argsort(domain, kind="stable"), np.cumsum(sizes)[:-1])
    names = sorted(numbers, key=lambda name: -sizes[numbers[name]])
    return {name: mentions.take(rows[numbers[name]]) for name in names}


def _rows(domain: str | None, mentions: Mentions, induced: Induced) -> Iterator[dict[str, Any]]:
    """The most frequent words come first."""
    counts = mentions.counts()
    for number in np.argsort(-counts, kind="stable"):
        if polarity := int(induced.polarity[number]):
            yield {
                "word": mentions.words[number],
                "polarity": polarity,
                "confidence": round(float(induced.confidence[number]), 3),
                "count": int(counts[number]),
                **({} if domain is None else {"domain": domain}),
            }
