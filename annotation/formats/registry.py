"""Every format for exporting or importing labels."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from annotation.formats import (
    brat,
    brat_writing,
    coae,
    doccano,
    doccano_writing,
    label_studio,
    label_studio_min,
    label_studio_writing,
    rows,
    tokenized,
)
from annotation.formats.fitting import without
from annotation.formats.holding import GROUPS
from annotation.formats.interface import SENTENCE_KINDS, Format, LabelRecord, ReadOptions, Writing
from annotation.formats.losses import ABOUT
from annotation.formats.preset_formats import PRESET_FORMATS
from annotation.formats.report import TransferReport
from annotation.formats.sample import Sample
from annotation.kinds import KINDS, Kind, Row
from baobian.errors import gettext_noop, located
from corpus.formats import SUFFIXES, Source, unpack

LABEL_SUFFIXES = (*(each for each in SUFFIXES if not each.startswith(".htm")), ".aste")
_ALL_EXPORTS = ("gold", "judgments", "history", "everything", "sentences", "documents")
_LABELS_AND_TEXTS = ("gold", "judgments", "sentences", "documents")
_SEMEVAL_PARTS = ("spans.holder", "mark_fields.intensity", "no_phrase")


def _starts_like(line: re.Pattern[str]) -> Callable[[Sample], bool]:
    return lambda sample: bool(sample.lines and line.fullmatch(sample.lines[0]))


FORMATS = {
    each.name: each
    for each in (
        Format(
            "jsonl",
            "JSON Lines",
            "jsonl",
            "",
            rows.write_jsonl,
            rows.read,
            holds=_ALL_EXPORTS,
            parts=GROUPS,
            recognizes=rows.is_export,
        ),
        Format(
            "csv",
            "CSV",
            "csv",
            gettext_noop(
                "Cell types: Excel shows 007 as 7. "
                "Text that looks like a formula gets an apostrophe."
            ),
            rows.write_csv,
            rows.read,
            parts=GROUPS,
            holds=_ALL_EXPORTS,
        ),
        Format(
            "xlsx",
            "Excel",
            "xlsx",
            gettext_noop("Rows with a cell of over 32,767 characters."),
            rows.write_xlsx,
            rows.read,
            parts=GROUPS,
            holds=_ALL_EXPORTS,
        ),
        *PRESET_FORMATS,
        Format(
            "coae-text",
            gettext_noop("COAE-style sentences"),
            "txt",
            "",
            coae.write_sentences,
            holds=("sentences", "documents"),
            loses=("breaks", "domains", "columns"),
        ),
        Format(
            "coae",
            gettext_noop("COAE-style answer key"),
            "txt",
            gettext_noop("Irrelevant items, and in a word project the sentences with no word."),
            coae.write_key,
            coae.read_key,
            parts=("outside",),
            recognizes=_starts_like(coae.KEY_LINE),
            kinds=("word", "sentence", "triple", "retrieval"),
            holds=("gold", "judgments"),
            loses=("texts", "offsets", "void", *ABOUT, "seats", "notes", "suggestions"),
        ),
        Format(
            "qrels",
            "TREC qrels",
            "txt",
            gettext_noop("Ids that hold a space."),
            coae.write_qrels,
            kinds=("retrieval",),
            holds=("gold",),
            loses=("texts", *ABOUT),
        ),
        Format(
            "label-studio-zip",
            gettext_noop("Label Studio, with its config"),
            "zip",
            "",
            label_studio_writing.write_with_config,
            parts=GROUPS,
            needs_scheme=True,
            advice=lambda kind: gettext_noop(
                "Paste labeling-config.xml under Labeling Setup, Code. Then import tasks.json."
            ),
            loses=("columns", "bases", "seats", "suggestions"),
        ),
        Format(
            "label-studio",
            "Label Studio",
            "json",
            "",
            label_studio_writing.write,
            label_studio.read,
            parts=GROUPS,
            recognizes=label_studio.recognizes,
            holds=_LABELS_AND_TEXTS,
            loses=("columns", "bases", "seats", "suggestions"),
        ),
        Format(
            "label-studio-min",
            "Label Studio JSON-MIN",
            "json",
            "",
            label_studio_writing.write,
            label_studio_min.read,
            recognizes=label_studio_min.recognizes,
            holds=(),
        ),
        Format(
            "doccano",
            "doccano",
            "jsonl",
            "",
            doccano_writing.write,
            doccano.read,
            parts=tuple(group for group in GROUPS if group != "outside"),
            recognizes=doccano.recognizes,
            advice=doccano_writing.advice,
            holds=_LABELS_AND_TEXTS,
            loses=("columns", "bases", "suggestions"),
        ),
        Format(
            "uie",
            "PaddleNLP UIE",
            "json",
            gettext_noop(
                "Labels other than positive and negative in a sentence project. "
                "UIE expects one polarity for each target."
            ),
            doccano_writing.write_uie,
            doccano.read,
            kinds=("sentence", "triple"),
            holds=("gold",),
            loses=("implicit", "labels", "void", *ABOUT),
        ),
        Format(
            "brat",
            "brat",
            "zip",
            "",
            brat_writing.write,
            brat.read,
            parts=GROUPS,
            reads_folder=True,
            kinds=SENTENCE_KINDS,
            loses=("reasons", "breaks", *ABOUT, "seats", "notes", "suggestions"),
        ),
        Format(
            "aste",
            "ASTE",
            "txt",
            "",
            tokenized.write_aste,
            tokenized.read_aste,
            recognizes=lambda sample: (
                sample.suffix == ".aste" or _starts_like(tokenized.ASTE_LINE)(sample)
            ),
            kinds=("triple",),
            holds=("gold",),
            loses=("ids", "implicit", "labels", "void", "breaks", *ABOUT),
        ),
        Format(
            "semeval",
            "SemEval-2022",
            "json",
            "",
            tokenized.write_semeval,
            tokenized.read_semeval,
            parts=_SEMEVAL_PARTS,
            recognizes=lambda sample: any("opinions" in each for each in sample.records),
            kinds=("triple",),
            holds=("gold",),
            loses=("labels", "void", "breaks", *ABOUT),
        ),
        Format(
            "semeval-unspaced",
            gettext_noop("SemEval-2022, unspaced"),
            "json",
            gettext_noop("The official scorer cannot read it."),
            partial(tokenized.write_semeval, spaced=False),
            tokenized.read_semeval,
            parts=_SEMEVAL_PARTS,
            kinds=("triple",),
            holds=("gold",),
            loses=("labels", "void", *ABOUT),
        ),
    )
}
READABLE = [name for name, each in FORMATS.items() if each.read]


def formats_for(what: str, kind: Kind | str | None, *, candidates: bool = False) -> list[Format]:
    """brat has nowhere to say which word of a sentence was the candidate."""
    scheme = KINDS[kind] if isinstance(kind, str) else kind
    return [
        each
        for each in FORMATS.values()
        if what in each.holds
        and (
            not scheme or what == "sentences" or (scheme.name in each.kinds and each.suits(scheme))
        )
        and (scheme or not each.needs_scheme)
        and not (candidates and each.name == "brat")
    ]


def write_rows(name: str, rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    """`writing.tally` says what was left out once the last chunk has been taken."""

    def counted() -> Iterator[Row]:
        count = 0
        for count, row in enumerate(rows, 1):  # noqa: B007
            yield row
        writing.tally.add("rows", count=count)

    format = FORMATS[name]
    if not format.marks_models:
        rows = _without_models(rows, writing.tally)
    lacked = format.lacks(writing.kind) if writing.kind else []
    return format.write(without(lacked, counted(), writing) if lacked else counted(), writing)


def _without_models(rows: Iterable[Row], tally: TransferReport) -> Iterator[Row]:
    for row in rows:
        if row.get("model_vote"):
            tally.add("model_answers" if "annotator" in row else "model_votes", row["id"])
            if "annotator" in row:
                continue
        yield row


def read_labels(source: Source, name: str, options: ReadOptions) -> Iterator[LabelRecord]:
    """A zip may hold a file for each person. Without a `name`, each file's format is detected."""
    with located(file=source.name):
        filled = [each for each in unpack(source) if each.data or each.suffix == ".ann"]
        files = [each for each in filled if each.suffix in (*LABEL_SUFFIXES, ".ann")]
        files = [each for each in files if each is source or not label_studio.is_config(each)]
        if any(each.suffix == ".ann" for each in files):
            name = name or "brat"
        formats = [FORMATS[name] if name else format_of(file) for file in files]
        if (whole := next((each for each in formats if each.reads_folder), None)) and whole.read:
            options.adopt(whole)
            yield from whole.read(source, options)
            return
    for file in (each for each in filled if each.suffix not in (*LABEL_SUFFIXES, ".ann")):
        options.report.add("files", file.name)
    is_published = any(each.preset for each in formats)
    for file, format in zip(files, formats, strict=True):
        if is_published and file.suffix == ".txt" and format.name == "jsonl":
            options.report.add("files", file.name)
            continue
        with located(file=file.name):
            if file.suffix == ".xml" and format.suffix != "xml":
                format = format_of(file)
            options.adopt(format)
            if file.suffix == ".xml" and format.suffix != "xml":
                yield from coae.read_xml(file, options)
            elif format.read and file.suffix != ".ann":
                yield from format.read(file, options)


def format_of(file: Source) -> Format:
    """By its content. Anything else is taken for rows in a table or JSON."""
    sample = Sample(file)
    with located(file=file.name):
        return next(
            (each for each in FORMATS.values() if each.recognizes(sample)), FORMATS["jsonl"]
        )
