"""Command-line options shared by the commands that read documents or use a corpus."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Mapping
from typing import Any

from django.core.management.base import CommandError, OutputWrapper
from django.http import Http404

from baobian.accounts.commands import acting_user, add_user_argument
from baobian.jobs.progress_bar import follow
from baobian.models import User
from corpus import access
from corpus.access import ready_corpus_for
from corpus.formats import Options
from corpus.formats.cells import QUOTINGS, SEPARATOR_NAMES
from corpus.formats.decoding import ENCODINGS
from corpus.formats.limits import MAX_DOMAIN_LENGTH
from corpus.formats.options import UNITS
from corpus.imports.filters import ImportFilters
from corpus.models import Corpus
from corpus.models.imports import Import
from corpus.text.splitting import SPLIT_MODES

COLUMN_OPTIONS = {
    "text_column": "--text-column NAME, with --no-header if those are not names",
    "id_column": "--id-column -",
}


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--split",
        choices=SPLIT_MODES,
        help="at sentence ends (auto, the default), at line breaks, or not at all",
    )
    group = parser.add_argument_group(
        "reading the file; each is detected automatically if left out"
    )
    group.add_argument("--encoding", choices=ENCODINGS, type=str.lower)
    group.add_argument("--separator", choices=SEPARATOR_NAMES, help="none: a table of one column")
    group.add_argument("--quoting", choices=QUOTINGS, help="none: quotation marks are text")
    group.add_argument("--text-column", metavar="NAME")
    for role in ("id", "domain", "medium"):
        group.add_argument(f"--{role}-column", metavar="NAME", help="or - for none")
    group.add_argument("--selector", metavar="CSS", help="reviews in web pages, or - for none")
    group.add_argument("--no-header", action="store_true", help='columns are "column 1", ...')
    group.add_argument("--sheet", metavar="NAME", help="default: every sheet that has text")
    group.add_argument("--unit", choices=UNITS, help="what makes a document in a .txt file")
    group = parser.add_argument_group("filters")
    group.add_argument("--min-length", type=int, metavar="N", help="drop shorter documents")
    group.add_argument("--chinese-only", action="store_true", help="drop other languages")
    group.add_argument(
        "--skip-bad-files", action="store_true", help="drop a zip's or folder's unreadable files"
    )


def add_corpus_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--corpus", type=int, metavar="ID", help="add to this corpus")
    parser.add_argument("--name", help="of a new corpus")
    parser.add_argument("--credit", help="where a new corpus's text comes from")
    for name in ("--domain", "--medium"):
        parser.add_argument(
            name, type=_max_length(MAX_DOMAIN_LENGTH), help="for rows that have none"
        )
    add_user_argument(parser)
    add_reading_arguments(parser)


def choices_in(options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: options[name] for name in Options._fields + ImportFilters._fields if options.get(name)
    }


def settings_in(actor: User, options: Mapping[str, Any]) -> dict[str, Any]:
    """The settings of a new corpus. An existing corpus keeps its own."""
    settings = {name: options[name] for name in ("name", "split", "credit") if options[name]}
    if (corpus_id := options["corpus"]) is not None:
        if settings:
            raise CommandError("--name, --split and --credit are for a new corpus, not --corpus.")
        if not access.corpora_of(actor).filter(pk=corpus_id).exists():
            raise CommandError(f"{actor.username} has no corpus {corpus_id}, or it is archived.")
    return settings


def outcome_of(import_: Import, progress: OutputWrapper) -> dict[str, Any]:
    """Wait until the import ends, and describe its result."""
    follow(import_.job, progress, COLUMN_OPTIONS)
    import_ = Import.objects.select_related("corpus").get(pk=import_.pk)
    return {
        "id": import_.corpus.pk,
        "name": import_.corpus.name,
        "documents": import_.corpus.document_count,
        "sentences": import_.corpus.sentence_count,
        "import": import_.pk,
        "added": import_.document_count,
        "dropped": import_.dropped,
    }


def _max_length(longest: int) -> Callable[[str], str]:
    def check(value: str) -> str:
        if len(value) > longest:
            raise ArgumentTypeError(f"at most {longest} characters")
        return value.strip()

    return check


def add_corpus_name(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=int, help="its id")
    add_user_argument(parser)


def find_corpus(options: Mapping[str, Any]) -> tuple[User, Corpus]:
    actor = acting_user(options["user"])
    try:
        return actor, ready_corpus_for(actor, options["corpus"])
    except Http404:
        raise CommandError(f"{actor} has no corpus with the id {options['corpus']}.") from None
