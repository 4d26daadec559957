"""The stated limits on input. docs/reference/importing.md repeats them."""

from baobian.errors import InputError, gettext_noop

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 500 * MEGABYTE
MAX_UNPACKED_BYTES = 2000 * MEGABYTE
# Above this size, a zip may unpack to only this many times its own size.
ALWAYS_UNPACKED_BYTES, MAX_UNPACKED_RATIO = 20 * MEGABYTE, 100
MAX_PAGE_BYTES = 20 * MEGABYTE
MAX_PACKED_FILES = 200_000
MAX_SHEET_CELLS = 20_000_000
MAX_DOCUMENT_CHARACTERS = 1_000_000
MAX_ID_LENGTH = 200
MAX_DOMAIN_LENGTH = 100
MAX_TITLE_LINES = 50
MAX_NESTING = 250


def size_error(file: str | None, limit: int = MAX_FILE_BYTES) -> InputError:
    return InputError(
        gettext_noop("The file is larger than %(limit)s MB. Divide it into smaller files."),
        limit=limit // MEGABYTE,
        file=file,
    )


def nesting_error(line: int | None) -> InputError:
    return InputError(
        gettext_noop("This row's values are nested too deeply. Flatten them."), line=line
    )


def nul_error(line: int) -> InputError:
    return InputError(
        gettext_noop("This row holds a NUL character, which cannot be stored. Remove it."),
        line=line,
    )
