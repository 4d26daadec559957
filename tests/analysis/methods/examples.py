from analysis.methods import LabelledText
from annotation.kinds.answers import Answer, Mark, label_from_polarities


def example_of(kind, text, triples, emotions):
    """The answer that these triples imply in any kind. `emotions` names one for each side."""
    label = label_from_polarities(mark.polarity for mark in triples)
    answers = {
        "triple": Answer(label, tuple(triples)),
        "word": Answer("usable", tuple(Mark(*mark[:3]) for mark in triples)),
        "sentence": Answer(label),
        "emotion": Answer(emotions.get(label, "none")),
    }
    return LabelledText(text, answers[kind.name])
