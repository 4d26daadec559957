"""Find the items that a file's rows are about: by id where the text agrees, or else by text."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from annotation.formats.interface import LabelRecord
from annotation.formats.offsets import without_spaces
from annotation.kinds import Row


class ProjectSentence(NamedTuple):
    """A sentence of a project, with where it starts in its document."""

    item: int
    text: str
    start: int = 0


class ProjectText(NamedTuple):
    """What a row may be about: one sentence, or a document and its sentences."""

    key: str
    text: str
    places: Sequence[ProjectSentence]
    subject: str = ""
    context: tuple[str, ...] = ()


def subject_of(row: Row) -> str:
    """What distinguishes the items of one text: its topic, or its candidate word."""
    return str(row.get("topic") or row.get("candidate") or "")


def context_of(columns: Mapping[str, object], names: Sequence[str]) -> tuple[str, ...]:
    if not names:
        return ()
    return tuple("" if (cell := columns.get(name)) is None else str(cell).strip() for name in names)


def stated_context(entry: LabelRecord, names: Sequence[str]) -> tuple[str, ...] | None:
    """None if the row does not give it."""
    if not names:
        return ()
    given = {**entry.row, **entry.columns}
    return context_of(given, names) if all(name in given for name in names) else None


def match(
    entries: Sequence[LabelRecord],
    passes: Iterable[Callable[[Collection[LabelRecord]], Iterable[ProjectText]]],
    *,
    has_subjects: bool = False,
    context: Sequence[str] = (),
) -> list[ProjectText | None]:
    """What each entry is about. Only the file is held in memory, not the project."""
    found: dict[int, ProjectText] = {}
    for wholes in passes:
        if unmatched := {n: entry for n, entry in enumerate(entries) if n not in found}:
            found |= _match(unmatched, wholes(unmatched.values()), has_subjects, context)
    return [found.get(number) for number in range(len(entries))]


def _match(
    entries: dict[int, LabelRecord],
    wholes: Iterable[ProjectText],
    has_subjects: bool,
    context: Sequence[str],
) -> dict[int, ProjectText]:
    by_id: dict[Hashable, list[int]] = defaultdict(list)
    by_text: dict[Hashable, list[int]] = defaultdict(list)
    texts = {number: without_spaces(entry.text) for number, entry in entries.items()}
    for number, entry in entries.items():
        subject = subject_of(entry.row) if has_subjects else ""
        for key in (entry.id, entry.row.get("other_id")):
            if key:
                by_id[subject, key].append(number)
        if entry.text:
            by_text[subject, texts[number]].append(number)
    found: dict[int, ProjectText] = {}
    same_text: dict[Hashable, dict[int, ProjectText]] = defaultdict(dict)
    for whole in wholes:
        text = without_spaces(whole.text)
        for number in by_id.get((whole.subject, whole.key), ()):
            is_same = stated_context(entries[number], context) in (None, whole.context)
            if is_same and texts[number] in ("", text):
                found[number] = whole
        if (whole.subject, text) in by_text:
            same_text[whole.subject, text].setdefault(whole.places[0].item, whole)
    for identity, copies in same_text.items() if len(found) < len(entries) else ():
        rest = {number: entries[number] for number in by_text[identity] if number not in found}
        found |= _assign_in_context(rest, list(copies.values()), context)
    return found


def _assign_in_context(
    entries: dict[int, LabelRecord], copies: list[ProjectText], context: Sequence[str]
) -> dict[int, ProjectText]:
    """A row that does not give its context is clear only if its text has just one."""
    by_context: dict[Hashable, list[ProjectText]] = defaultdict(list)
    for copy in copies:
        by_context[copy.context].append(copy)
    if len(by_context) == 1:
        by_context[None] = copies
    rows: dict[Hashable, dict[int, LabelRecord]] = defaultdict(dict)
    for number, entry in entries.items():
        rows[stated_context(entry, context)][number] = entry
    assigned: dict[int, ProjectText] = {}
    for stated in rows.keys() & by_context.keys():
        assigned |= _assign_copies(rows[stated], by_context[stated])
    return assigned


def _assign_copies(
    entries: dict[int, LabelRecord], copies: list[ProjectText]
) -> dict[int, ProjectText]:
    """A person's second row about a text goes to its second copy. Equal spacing comes first."""
    exact = defaultdict(list)
    for copy in copies:
        exact[copy.text].append(copy)
    used: Counter[Hashable] = Counter()
    assigned = {}
    for number, entry in entries.items():
        person = str(entry.row.get("annotator") or entry.row.get("file_owner")), entry.text
        choice = exact.get(entry.text, copies)
        assigned[number] = choice[min(used[person], len(choice) - 1)]
        used[person] += 1
    return assigned
