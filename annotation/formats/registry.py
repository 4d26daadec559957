"""Every format for exporting or importing labels."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from annotation.formats import brat, coae, doccano, label_studio, rows, tokenized
from annotation.formats.files import filled_lines, json_objects
from annotation.formats.interface import SENTENCE_KINDS, Format, LabelRecord, ReadOptions, Writing
from annotation.kinds import Row
from baobian.errors import gettext_noop, located
from corpus.formats import SUFFIXES, Source, unpack

LABEL_SUFFIXES = (*(each for each in SUFFIXES if not each.startswith(".htm")), ".aste")
_ALL_EXPORTS = ("gold", "judgments", "history", "everything", "sentences", "documents")
_LABELS_AND_TEXTS = ("gold", "judgments", "sentences", "documents")
_SEMEVAL_LACKS = gettext_noop("Sentence labels, void sentences, domains and bases.")

FORMATS = {
    each.name: each
    for each in (
        Format("jsonl", "JSON Lines", "jsonl", "", rows.write_jsonl, rows.read, holds=_ALL_EXPORTS),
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
            holds=_ALL_EXPORTS,
        ),
        Format(
            "xlsx",
            "Excel",
            "xlsx",
            gettext_noop("Rows with a cell of over 32,767 characters."),
            rows.write_xlsx,
            rows.read,
            holds=_ALL_EXPORTS,
        ),
        Format(
            "coae-text",
            gettext_noop("COAE-style sentences"),
            "txt",
            gettext_noop("Anything but ids and texts, each on one line."),
            coae.write_sentences,
            holds=("sentences", "documents"),
        ),
        Format(
            "coae",
            gettext_noop("COAE-style answer key"),
            "txt",
            gettext_noop("Offsets, void and irrelevant items, and sentences with no opinion word."),
            coae.write_key,
            coae.read_key,
            kinds=("word", "sentence", "triple", "retrieval"),
            holds=("gold", "judgments"),
        ),
        Format(
            "qrels",
            "TREC qrels",
            "txt",
            gettext_noop("Texts, and ids that hold a space."),
            coae.write_qrels,
            kinds=("retrieval",),
            holds=("gold",),
        ),
        Format(
            "label-studio",
            "Label Studio",
            "json",
            gettext_noop("Bases, seats, notes, suggestions and a corpus's own columns."),
            label_studio.write,
            label_studio.read,
            holds=_LABELS_AND_TEXTS,
        ),
        Format(
            "doccano",
            "doccano",
            "jsonl",
            gettext_noop("Bases, suggestions and a corpus's own columns."),
            doccano.write,
            doccano.read,
            holds=_LABELS_AND_TEXTS,
        ),
        Format(
            "uie",
            "PaddleNLP UIE",
            "json",
            gettext_noop(
                "Implicit targets, and labels other than positive and negative. "
                "UIE expects one polarity for each target."
            ),
            doccano.write_uie,
            doccano.read,
            kinds=("sentence", "triple"),
            holds=("gold",),
        ),
        Format(
            "brat",
            "brat",
            "zip",
            gettext_noop("Line breaks in a sentence, domains, reasons for void, bases and notes."),
            brat.write,
            brat.read,
            kinds=SENTENCE_KINDS,
        ),
        Format(
            "aste",
            "ASTE",
            "txt",
            gettext_noop("Ids, sentence labels, void sentences and implicit targets."),
            tokenized.write_aste,
            tokenized.read_aste,
            kinds=("triple",),
            holds=("gold",),
        ),
        Format(
            "semeval",
            "SemEval-2022",
            "json",
            _SEMEVAL_LACKS,
            tokenized.write_semeval,
            tokenized.read_semeval,
            kinds=("triple",),
            holds=("gold",),
        ),
        Format(
            "semeval-unspaced",
            gettext_noop("SemEval-2022, unspaced"),
            "json",
            gettext_noop("As above, and the official scorer cannot read it."),
            partial(tokenized.write_semeval, spaced=False),
            tokenized.read_semeval,
            kinds=("triple",),
            holds=("gold",),
        ),
    )
}
READABLE = [name for name, each in FORMATS.items() if each.read]


def formats_for(what: str, kind: str | None, *, candidates: bool = False) -> list[Format]:
    """brat has nowhere to say which word of a sentence was the candidate."""
    return [
        each
        for each in FORMATS.values()
        if what in each.holds
        and (kind is None or kind in each.kinds or what == "sentences")
        and not (candidates and each.name == "brat")
    ]


def write_rows(name: str, rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    """`writing.tally` says what was left out once the last chunk has been taken."""

    def counted() -> Iterator[Row]:
        count = 0
        for count, row in enumerate(rows, 1):  # noqa: B007
            yield row
        writing.tally.add("rows", count=count)

    return FORMATS[name].write(counted(), writing)


def read_labels(source: Source, name: str, options: ReadOptions) -> Iterator[LabelRecord]:
    """A zip may hold a file for each person. Without a `name`, each file's format is detected."""
    with located(file=source.name):
        files = list(unpack(source))
        if name == "brat" or (not name and any(each.suffix == ".ann" for each in files)):
            yield from brat.read(source, options)
            return
    for file in files:
        if file.data and file.suffix in LABEL_SUFFIXES:
            with located(file=file.name):
                if file.suffix == ".xml":
                    yield from rows.read_published(file, options)
                elif read := FORMATS[name or _format_of(file)].read:
                    yield from read(file, options)


def _format_of(source: Source) -> str:
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        for _, record in islice(json_objects(source), 100):
            if isinstance(record.get("data"), dict):
                return "label-studio"
            if "opinions" in record:
                return "semeval"
            if "entities" in record or isinstance(record.get("label", record.get("labels")), list):
                return "doccano"
    elif source.suffix in (".txt", ".tsv"):
        _, line = next(filled_lines(source), (0, ""))
        if tokenized.ASTE_LINE.fullmatch(line):
            return "aste"
        if coae.KEY_LINE.fullmatch(line):
            return "coae"
    return "aste" if source.suffix == ".aste" else "jsonl"
