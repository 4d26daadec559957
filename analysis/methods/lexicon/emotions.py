"""Classify a text's emotion as the one whose words have the greatest total weight."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from analysis.methods.interface import Prediction, Task
from analysis.methods.lexicon.clauses import ClauseSplitter
from analysis.methods.lexicon.phrases import is_modifier, widen
from analysis.methods.lexicon.vocabulary import load_vocabulary
from analysis.methods.wordlists import DEFAULT_STRENGTH, builtin_lexicon, merged
from annotation.kinds.answers import Answer
from corpus.text.folding import fold

# 不开心 is sad and 不喜欢 is disgust, but 不怕 is no emotion.
_NEGATED = {"happiness": "sadness", "like": "disgust"}
# Positive and negative words are common with every emotion, so they weigh less than 吓死.
_WEIGHTS = {"like": 0.8, "disgust": 0.8}
_POLARITY_ALONE = 0.4
_ENOUGH = 1
# A question or negation with no other evidence is more often negative than positive.
_OBJECTION = 0.15
# Ties go to the more frequent emotion.
_USUAL = ("like", "happiness", "disgust", "sadness", "anger", "surprise", "fear")


class EmotionModel:
    def __init__(self, task: Task) -> None:
        given = merged(task.lexicons)
        self._allows_none = "none" in task.labels
        self._labels = [label for label in _USUAL if label in task.labels]
        self._vocabulary = load_vocabulary(given)
        self._splitter = ClauseSplitter(self._vocabulary, task.dictionary)
        polar = self._vocabulary.hints | self._vocabulary.opinions
        self._words = {
            word: ("like" if polarity > 0 else "disgust", _POLARITY_ALONE * abs(polarity))
            for word, polarity in polar.items()
        }
        # A user's polarity, including 0, overrides a built-in emotion that contradicts it.
        builtin = builtin_lexicon()
        kept = {
            word: emotion
            for word, emotion in builtin.emotions.items()
            if word not in given.polarities
            or given.polarities[word] * builtin.polarities.get(word, 0) > 0
        }
        for word, (emotion, strength) in (kept | dict(given.emotions)).items():
            # A word that was made neutral in a copied lexicon still has its emotion there.
            if given.polarities.get(word) != 0 or emotion == "surprise":
                self._words[fold(word)] = emotion, strength / DEFAULT_STRENGTH

    def guess(self, texts: Sequence[str]) -> Iterator[Prediction]:
        return (self.answer(self.weigh(text)) for text in texts)

    def answer(self, weights: dict[str, float]) -> Prediction:
        total = sum(weights.values())
        label = max(self._labels, key=weights.__getitem__, default="none")
        if label == "none" or (self._allows_none and weights[label] < _ENOUGH):
            return Prediction(Answer("none"), 0.5 / (1 + total))
        return Prediction(Answer(label), weights[label] / (total + 0.5))

    def weigh(self, text: str) -> defaultdict[str, float]:
        weights: defaultdict[str, float] = defaultdict(float)
        words, vocabulary = self._words, self._vocabulary
        for clause in self._splitter.cut(text):
            if clause.is_question or any(token.text in vocabulary.negators for token in clause):
                weights["disgust"] = weights["disgust"] or _OBJECTION
            for index, token in enumerate(clause):
                if token.text not in words or is_modifier(clause, index, words, vocabulary):
                    continue
                emotion, size = words[token.text]
                factor = widen(clause, index, 0, vocabulary).factor
                if felt := emotion if factor > 0 else _NEGATED.get(emotion):
                    weights[felt] += size * abs(factor) * _WEIGHTS.get(felt, 1)
        return weights
