"""Accuracy and speed of word polarity induction: python benchmarks/induction.py DATA

DATA holds a folder of JSON Lines for each corpus, and the HowNet and Tsinghua lists in
`lexicons/hownet` and `lexicons/tsinghua`. No method is given those lists.
"""

import argparse
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from analysis.management.options import read_lexicons
from analysis.methods.interface import ignore_progress
from analysis.methods.network import SURVEYS
from analysis.methods.network.blend import BlendInducer
from analysis.methods.network.inducers import Inducer, PaperInducer
from analysis.methods.network.mentions import adjectives, find_mentions
from analysis.methods.network.pyramid import thresholds
from analysis.methods.network.settings import Ansorn, Blend, Bsorn, Hm
from analysis.methods.network.stream import Stream, StreamTokenizer
from analysis.methods.surveys import Material, Text
from analysis.methods.wordlists import builtin_lexicon
from corpus.text.splitting import split_text
from corpus.text.tokens import tokenizer_for

TUNING_CORPUS = "polarity-hotel"
CORPORA = ("film-maoyan-2017", "film-wolf-warrior-2", "polarity-books", "emotion-weibo-nlpcc2014")
CLAIMS = {"ansorn": "0.70–0.74", "bsorn": "0.66–0.69", "hm": "0.61–0.62"}
TIMED_SENTENCES = 30_000

Figure = tuple[str, str, str, float, str]


def read_texts(folder: Path) -> list[Text]:
    lines = (line for file in sorted(folder.glob("*.jsonl")) for line in file.open("rb"))
    return [Text(row["id"], row["text"]) for row in map(orjson.loads, lines)]


def reference(data: Path, tuning: bool = False) -> dict[str, int]:
    """Words on which the lists do not disagree: one half for tuning, the other for reporting."""
    sides: dict[str, set[int]] = {}
    for lexicon in read_lexicons(str(data / "lexicons" / name) for name in ("hownet", "tsinghua")):
        for word, polarity in lexicon.polarities.items():
            sides.setdefault(word, set()).add(1 if polarity > 0 else -1)
    return {
        word: min(found)
        for word, found in sides.items()
        if len(found) == 1 and zlib.crc32(word.encode()) % 2 == tuning
    }


def listed_adjectives(texts: list[Text], truth: Mapping[str, int]) -> dict[str, int]:
    """By plain jieba, so that a method cannot choose the words that it is scored on."""
    tokenize = tokenizer_for("").tokenize
    tokens = (token for text in texts for token in tokenize(text.text))
    return {t.text: truth[t.text] for t in tokens if t.tag[0] == "a" and t.text in truth}


def share_right(found: Mapping[str, int], truth: Mapping[str, int]) -> float:
    """A word given no polarity is an error."""
    return sum(found.get(word) == polarity for word, polarity in truth.items()) / len(truth)


def accuracy(data: Path, tuning: bool = False) -> list[Figure]:
    """Rows of method, data set, measure, value and the paper's claim."""
    listed = reference(data, tuning)
    corpora = (TUNING_CORPUS,) if tuning else CORPORA
    return [row for name in corpora for row in _score(name, read_texts(data / name), listed)]


def _score(corpus: str, texts: list[Text], listed: Mapping[str, int]) -> Iterator[Figure]:
    truth = listed_adjectives(texts, listed)
    builtin = builtin_lexicon().polarities
    unlisted = {word: side for word, side in truth.items() if not builtin.get(word)}
    measure = f"accuracy on {len(truth)} adjectives"
    claims = CLAIMS if corpus.startswith("film") else {}
    for survey in SURVEYS:
        rows = survey.run(Material(texts), survey.parameters()).rows
        found = {row["word"]: row["polarity"] for row in rows}
        yield survey.name, corpus, measure, share_right(found, truth), claims.get(survey.name, "")
        if survey.name in CLAIMS:
            reached = {word: side for word, side in truth.items() if word in found}
            part = f"accuracy on the {len(reached)} given a polarity"
            yield survey.name, corpus, part, share_right(found, reached), ""
        else:
            part = f"accuracy on the {len(unlisted)} not in the built-in lexicon"
            yield survey.name, corpus, part, share_right(found, unlisted), ""
    best = max(share_right(found, truth) for found in _with_each_lowest_bar(texts))
    chosen = "accuracy with the best of 11 (θα, θβ), chosen on these words as in the paper"
    yield "ansorn", corpus, chosen, best, claims.get("ansorn", "")
    yield "all positive", corpus, measure, share_right(dict.fromkeys(truth, 1), truth), ""


def _with_each_lowest_bar(texts: list[Text]) -> Iterator[dict[str, int]]:
    stream = StreamTokenizer().cut([text.text for text in texts])
    mentions = find_mentions(stream, adjectives(stream))
    for alpha, beta in thresholds(6, 4, 2, 1):
        inducer = PaperInducer(Ansorn(least_alpha=alpha, least_beta=beta), "", 0)
        polarity = inducer.induce(mentions, ignore_progress).polarity
        yield dict(zip(mentions.words, polarity.tolist(), strict=True))


def speed(data: Path) -> None:
    """Processor time on film comments, as in the paper. The later step is the best of three."""
    texts = (text.text for name in CORPORA[:2] for text in read_texts(data / name))
    sentences = [text[a:b] for text in texts for a, b in split_text(text)][:TIMED_SENTENCES]
    print(f"\n| {len(sentences):,} sentences | Tokenizing, s | After it, s |\n| --- | --- | --- |")
    inducers: dict[str, Inducer] = {
        "blend": BlendInducer(Blend(), "", ()),
        "ansorn": PaperInducer(Ansorn(), "", 0),
        "bsorn": PaperInducer(Bsorn(), "", 0),
        "hm": PaperInducer(Hm(), "", 0),
    }
    for name, inducer in inducers.items():
        cutting, stream = _timed(partial(inducer.tokenizer.cut, sentences))
        inducing = min(_timed(partial(_induce, inducer, stream))[0] for _ in range(3))
        print(f"| {name} | {cutting:.2f} | {inducing:.3f} |")


def _induce(inducer: Inducer, stream: Stream) -> None:
    inducer.induce(find_mentions(stream, inducer.candidates(stream)), ignore_progress)


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("accuracy", "speed"))
    parser.add_argument("--tuning", action="store_true", help="score the tuning corpus and words")
    options = parser.parse_args()
    if options.only != "speed":
        print(f"| Method | Corpus | Measure | Value | Paper |\n|{' --- |' * 5}")
        for method, corpus, measure, value, claim in accuracy(options.data, options.tuning):
            print(f"| {method} | {corpus} | {measure} | {value:.3f} | {claim} |")
    if options.only != "accuracy":
        speed(options.data)


if __name__ == "__main__":
    main()
