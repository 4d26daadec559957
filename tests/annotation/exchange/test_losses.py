"""A format loses exactly what the export page says that it does."""

import pytest

from annotation.formats import FORMATS, Writing, write_rows
from annotation.formats.losses import at_stake
from annotation.formats.reading import clean_rows, read_file
from annotation.kinds import KINDS, TRIPLE
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import with_scheme
from corpus.formats import Source

TEXT = "屏幕很亮，屏幕太贵"
BY_SOMEONE = {"annotator": "wang"}
# The keys of a row, for each loss that is not of the answer.
KEYS = {
    "breaks": {"text": f"{TEXT}\n啊"},
    "domains": {"domain": "数码"},
    "columns": {"shop": "甲店"},
    "bases": {"basis": "agreed"},
    "seats": BY_SOMEONE | {"seat": 2},
    "notes": BY_SOMEONE | {"note": "拿不准"},
    "suggestions": BY_SOMEONE | {"suggestion": {"label": "none"}},
}


def value_of(field):
    if field.type == "number":
        return field.min if field.name == "order" else field.max
    return {field.rows[0].name: field.options[0].name} if field.rows else field.options[0].name


def answers_of(kind):
    """A plain answer that the format should hold, and one for each loss."""
    plain = {field.name: value_of(field) for field in kind.fields if field.required}
    if kind.has_labels and not kind.fixed_labels:
        plain["label"] = kind.labels[0]
    found = {"void": {"label": "void"}, "reasons": {"label": "void", "reason": "advert"}}
    if not kind.has_targets:
        return plain, found
    mark = {"target_span": [0, 2], "polarity": 1} | {f.name: value_of(f) for f in kind.mark_fields}
    phrased = mark | {"phrase_span": [2, 4]}
    mark = phrased if kind.needs_phrase else mark
    found["phrases"] = {"triples": [phrased]}
    found["implicit"] = {"triples": [mark | {"target_span": None}]}
    found["labels"] = {"label": "mixed", "triples": [mark]}
    far = {"phrase_span": [7, 9]} if kind.needs_phrase else {"target_span": [5, 7]}
    found["offsets"] = {"triples": [mark | far]}
    return {"triples": [mark]}, found


def trip(name, kind, answer, more):
    """What comes back, if it has this answer and these keys."""
    row = {"id": "k-1", "text": TEXT} | dict.fromkeys(kind.context, "限行") | more
    clean = kind.clean(row["text"], answer, allow_neutral=True)
    row |= kind.dump(clean)
    content = b"".join(write_rows(name, [row], Writing(kind, list(row))))
    source = Source(f"a.{FORMATS[name].suffix}", content)
    file = read_file(source, kind, infer=False, format=name if FORMATS[name].read else "")
    for record, back in zip(
        file.records, clean_rows(file, texts={"k-1": row["text"]}), strict=True
    ):
        given = {**back.columns, **back.about, "text": back.text} | BY_SOMEONE
        if back.answer == clean and all(given.get(key) == more[key] for key in more):
            return record
    return None


def kind_for(format):
    if format.name == "dimabsa-triplet":
        numbers = [
            {"name": n, "type": "number", "min": 1, "max": 9} for n in ("valence", "arousal")
        ]
        return with_scheme("triple", {"mark_fields": numbers, "polarity_from": "valence"})
    if format.preset:
        return PRESETS[format.preset].kind
    return TRIPLE if "triple" in format.kinds else KINDS[format.kinds[0]]


@pytest.mark.parametrize(
    "name", [name for name, each in FORMATS.items() if "gold" in each.holds and name != "qrels"]
)
def test_a_format_loses_what_it_declares_and_no_more(name):
    format = FORMATS[name]
    kind = kind_for(format)
    possible = {loss for what in format.holds for loss in at_stake(what, kind)}
    plain, answers = answers_of(kind)
    probes = {loss: (answer, {}) for loss, answer in answers.items()}
    probes |= {loss: (plain, more) for loss, more in KEYS.items()}
    lost = {loss for loss in possible & probes.keys() if not trip(name, kind, *probes[loss])}
    record = trip(name, kind, plain, {})
    lost |= {loss for loss, value in (("ids", record.id), ("texts", record.text)) if not value}
    # A reason goes with its sentence.
    lost -= {"reasons"} if "void" in lost else set()
    assert lost == possible & set(format.loses)


@pytest.mark.parametrize("name", ["jsonl", "label-studio-zip", "doccano", "brat"])
def test_texts_alone_keep_their_context_and_come_back_unlabelled(name):
    kind = with_scheme("triple", {"context": ["event"]})
    row = {"id": "1", "text": TEXT, "event": "限行"}
    content = b"".join(write_rows(name, [row], Writing(None, list(row), scheme=kind)))
    source = Source(f"a.{FORMATS[name].suffix}", content)
    [back] = clean_rows(read_file(source, kind, infer=False, mapping={"(no marks)": "ignore"}))
    assert (back.answer, back.columns) == (None, {"event": "限行"})
