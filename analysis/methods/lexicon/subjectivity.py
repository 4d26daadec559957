"""Subjectivity detection. Many opinions have no opinion word, and many factual texts have one."""

import re
from math import copysign, sqrt

from analysis.methods.lexicon.opinions import ParsedText
from analysis.methods.lexicon.vocabulary import Vocabulary

# The weights were chosen to be near those of a logistic regression on Weibo, news and review
# sentences. One opinion word, or stance words worth 1.5, just pass the threshold.
_THRESHOLD = 1.05
_FIRM, _BARE, _STRONG, _HINT, _STANCE = 1.5, 1.1, 0.8, 0.2, 0.9
_QUESTION, _DATE, _NUMBER = -0.6, -0.7, -0.3
_STRONG_WORD = 1.5
_DATE_OR_SHARE = re.compile(r"\d[年月日%％]")


def subjectivity(text: str, parsed: ParsedText, vocabulary: Vocabulary) -> float:
    """Above 0 for an opinion. Repeated cues of one type count by their square root."""
    opinions = parsed.opinions
    words = {token.text for clause in parsed.clauses for token in clause}
    firm = sum(bool(each.target) or each.word != each.phrase for each in opinions)
    strong = sum(abs(each.own_score) > _STRONG_WORD for each in opinions)
    stance = sum(vocabulary.stances[word] for word in vocabulary.stances.keys() & words)
    return (
        _FIRM * sqrt(firm)
        + _BARE * sqrt(len(opinions) - firm)
        + _STRONG * sqrt(strong)
        + _HINT * sqrt(len(vocabulary.hints.keys() & words))
        + _STANCE * copysign(sqrt(abs(stance)), stance)
        + _QUESTION * any(clause.is_question for clause in parsed.clauses)
        + _DATE * sqrt(len(_DATE_OR_SHARE.findall(text)))
        + _NUMBER * sqrt(sum(word[0].isdigit() for word in words))
        - _THRESHOLD
    )
