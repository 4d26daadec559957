from argparse import ArgumentParser
from collections import Counter
from typing import Any

from baobian import commands
from corpus.formats import SUFFIXES, ReadState, Source, read_documents
from corpus.formats.rows import no_rows_error
from corpus.imports.filters import UNREAD, read_choices
from corpus.imports.preview import sentences_of
from corpus.management.arguments import add_reading_arguments, choices_in


class Command(commands.Command):
    help = "Split a file's documents into sentences, and print them as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help=f"a folder, or {', '.join(SUFFIXES)}")
        add_reading_arguments(parser)

    def handle(self, *args: Any, file: str, split: str | None, **given: Any) -> None:
        source = Source.from_path(file)
        options, filters = read_choices(choices_in(given))
        # Read it all once, so that a bad file prints nothing.
        reading = ReadState.of_documents(options)
        reasons = Counter(
            filters.reason_to_drop(row.text) for row in read_documents(source, reading)
        )
        reasons[UNREAD] = len(reading.passed_over)
        reasons.update(each.reason for each in reading.left_out)
        for reason, count in reasons.items():
            if reason and count:
                self.stderr.write(f"Left out as {reason}: {count}", style_func=str)
        if not reasons[None]:
            raise no_rows_error(source)
        self.write_rows(
            {
                "id": key,
                "document": entry.id,
                "number": number,
                "start": start,
                "end": end,
                "text": entry.text[start:end],
            }
            for entry in read_documents(source, ReadState.of_documents(options))
            if not filters.reason_to_drop(entry.text)
            for number, (key, start, end) in enumerate(sentences_of(entry, split or "auto"), 1)
        )
