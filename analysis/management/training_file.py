"""A training file as a scheme and examples."""

from collections.abc import Sequence
from typing import NamedTuple

from analysis.methods import LabelledText, in_context
from analysis.methods.schemes import has_parts
from annotation.formats import TransferReport
from annotation.formats.reading import clean_rows, possible_fields, read_file
from annotation.kinds import Kind, Row
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source

_PLACES = ("document", "domain", "medium", "split")


class Training(NamedTuple):
    kind: Kind
    examples: list[LabelledText]
    allow_neutral: bool
    report: TransferReport
    # The rows' other keys that could have been fields.
    unused: Sequence[str] = ()
    # Each example's other columns, such as its topic.
    columns: Sequence[Row] = ()


def read_training(
    path: str, start: Kind, fields: Sequence[str] = (), *, own_labels: bool = False
) -> Training:
    """Rows that have no answer, or lose part of it, are left out, and counted in the report."""
    source = Source.from_path(path)
    file = read_file(
        source,
        start,
        fields=fields,
        own_labels=own_labels,
        guess_fields=True,
        wants_predictions=True,
    )
    kind, examples, columns = file.kind, [], []
    del file.report.counts["ignored"]  # Those rows are counted below.
    for record in file.records:
        if not record.text:
            message = gettext_noop("This record has no text.")
            raise InputError(message, file=record.file, line=record.line)
        if not record.is_answer:
            file.report.add("unlabelled", record.place)
    for row in clean_rows(file):
        if row.answer:
            columns.append({**row.about, **row.columns})
            examples.append(LabelledText(in_context(kind, row.text, columns[-1]), row.answer))
    others = possible_fields(file).items()
    unused = [name for name, field in others if field and name not in (*kind.context, *_PLACES)]
    if not examples and unused:
        message = gettext_noop(
            "No row has a label. If its answers are fields, add --field with one of: %(names)s."
        )
        raise InputError(message, file=source.name, names=", ".join(unused))
    if not examples:
        message = gettext_noop("No row has a label that is valid for this kind.")
        raise InputError(message, file=source.name)
    # The plain kinds are scored without neutral marks.
    allow_neutral = file.allow_neutral and has_parts(kind)
    return Training(kind, examples, allow_neutral, file.report, unused, columns)
