"""The method's words, grouped by role. They come from `wordlists/data/`."""

from collections import defaultdict
from dataclasses import dataclass

from analysis.methods.resources import Lexicon
from analysis.methods.wordlists.builtin import sections
from corpus.text.folding import fold

Words = dict[str, float]
_READ_AS = {"feelings": "hints", "events": "hints", "emphases": "turns"}


@dataclass(frozen=True)
class Vocabulary:
    opinions: Words
    hints: Words
    scales: Words
    trends: Words
    plain: Words
    targets: Words
    non_targets: Words
    negators: Words
    degrees: Words
    excesses: Words
    links: Words
    endings: Words
    turns: Words
    suppositions: Words
    fillers: Words
    verbs: Words
    stances: Words

    def words(self) -> list[str]:
        """In a fixed order, because a word added to a tokenizer affects those added after it."""
        parts = (words for name, words in vars(self).items() if name != "stances")
        known = {word for part in parts for word in part}
        # 很多 is an ending in 好很多 but two words in 料很多, so it is not added to the tokenizer.
        known -= {word for word in self.endings if word[0] in self.degrees and word[1:] in known}
        return sorted(known, key=lambda word: (len(word), word))

    def modifies(self, word: str) -> bool:
        return word in self.degrees or word in self.negators

    def is_polar(self, word: str) -> bool:
        return word in self.opinions or word in self.scales or word in self.hints


def load_vocabulary(lexicon: Lexicon) -> Vocabulary:
    """The built-in words, overridden by those of `lexicon`. All are folded, like the texts."""
    parts: defaultdict[str, Words] = defaultdict(dict)
    for part, value, _, words in sections():
        if part != "stop_words":
            parts[_READ_AS.get(part, part)] |= dict.fromkeys(map(fold, words), value)
    for written, polarity in lexicon.polarities.items():
        word = fold(written)
        if polarity * parts["scales"].get(word, 0) > 0:
            continue  # Published lists call 高 positive, but 价格高 is still negative.
        for part in ("opinions", "hints", "scales", "trends"):
            parts[part].pop(word, None)
        parts["opinions" if polarity else "plain"][word] = polarity
    parts["plain"] |= dict.fromkeys(map(fold, lexicon.emotions), 0)
    return Vocabulary(**parts)
