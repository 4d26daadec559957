"""The data card, made from a release's summary. It is shown on its page and as its README."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import orjson
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from annotation.kinds import Kind
from annotation.kinds.fields import NUMBER, Field
from annotation.models import Item, Project
from annotation.models.releases import Release
from annotation.releases.process import process_sections
from annotation.releases.sections import Section, Summary, counted, named
from annotation.releases.splits import GIVEN
from annotation.titles import KIND_NAMES, field_title, option_title

_SPLIT_NAMES = {
    "train": pgettext_lazy("split", "Train"),
    "dev": pgettext_lazy("split", "Dev"),
    "test": pgettext_lazy("split", "Test"),
    "withheld": pgettext_lazy("split", "Withheld"),
}
OVERLAP_NAMES = {
    "same": gettext_lazy("The same as a held-out text"),
    "contains": gettext_lazy("Contains a held-out text"),
    "part": gettext_lazy("Part of a held-out text"),
    "sentence": gettext_lazy("Shares a sentence with a held-out text"),
    "near": gettext_lazy("Near-duplicate of a held-out text"),
}
_POLARITY_NAMES = {
    "1": gettext_lazy("Positive"),
    "-1": gettext_lazy("Negative"),
    "0": gettext_lazy("Neutral"),
}
_LAYER_NAMES = {
    "triples": gettext_lazy("Triples"),
    "targets": gettext_lazy("Targets"),
    "phrases": gettext_lazy("Phrases"),
    "words": gettext_lazy("Opinion words"),
    "words_with_polarity": gettext_lazy("Words with polarity"),
}
_MARKUP = re.compile(r"[\\`*_\[\]<>|~$&]|^[-+=#]")
# Row counts by split, under a name.
Counts = Sequence[tuple[Any, Mapping[str, int]]]


def sections_of(release: Release) -> list[Section]:
    """In the active language."""
    summary, kind = release.summary, release.scheme
    sections = [
        _sizes(release),
        _given_splits(summary),
        _withheld(summary),
        _by_split(_("Labels"), _label_counts(summary), summary),
        _by_split(_("Marks"), named(_POLARITY_NAMES, summary["polarities"]), summary),
        _spans(kind, summary),
        *(_field(each, summary["fields"][each.name], summary) for each in kind.fields),
        *(_field(each, summary["mark_fields"][each.name], summary) for each in kind.mark_fields),
        _by_split(_("Domains"), _or_other(summary["domains"]), summary),
        _by_split(_("Media"), _or_other(summary["media"]), summary),
        *process_sections(summary),
        _agreement(kind, summary),
        _suggestions(summary),
        _ordering(summary),
        _left_out(summary),
        _changes(summary),
        _source(summary),
    ]
    return [section for section in sections if section.notes or section.rows]


def splits_of(summary: Summary) -> dict[str, Any]:
    """The titles of the splits that have rows."""
    return {name: title for name, title in _SPLIT_NAMES.items() if name in summary["sizes"]["rows"]}


def _label_counts(summary: Summary) -> Counts:
    scheme = summary.get("scheme", {})
    project = Project(kind=summary["kind"], scheme_json=scheme, titles=summary["titles"])
    return named(
        {name: project.title_of(name) for name in project.scheme.labels}, summary["labels"]
    )


def readme(release: Release, front_matter: Mapping[str, Any], has: Callable[[str], bool]) -> str:
    summary = release.summary
    # JSON is YAML too.
    lines = ["---"]
    lines += [f"{key}: {orjson.dumps(value).decode()}" for key, value in front_matter.items()]
    title = _("%(name)s, release %(number)s") % {"name": summary["name"], "number": release.number}
    day = timezone.localdate(release.created_at).isoformat()
    lines += ["---", "", f"# {_escape(title)}", "", f"{KIND_NAMES[summary['kind']]} · {day}", ""]
    for paragraph in filter(str.strip, release.description.splitlines()):
        lines += [_escape(paragraph), ""]
    lines += ["```python", "from datasets import load_dataset", ""]
    lines += [f'gold = load_dataset("./{release.folder}")', "```", ""]
    for section in sections_of(release):
        lines += _markdown(section)
    lines += ["## " + _("Files"), ""]
    lines += [f"- `{name}`: {text}" for name, text in _file_meanings(summary).items() if has(name)]
    lines.append("- `SHA256SUMS`: " + _("Checksums, for `sha256sum -c`."))
    return "\n".join(lines) + "\n"


def _escape(text: str) -> str:
    """Escapes as little as possible, because a README is often read as plain text."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _markdown(section: Section) -> Iterator[str]:
    yield from (f"## {_escape(section.title)}", "")
    if section.rows:
        yield f"| {' | '.join(_escape(str(cell)) for cell in section.head)} |"
        yield "| --- |" + " ---: |" * (len(section.head) - 1)
        for name, *cells in section.rows:
            yield f"| {_escape(str(name))} | {' | '.join(cells)} |"
        yield ""
    for note in section.notes:
        yield from (_escape(note), "")


def _file_meanings(summary: Summary) -> dict[str, str]:
    return {
        "data": _(
            "The gold, one file for each split. Offsets count code points, and the end is excluded."
        ),
        "judgments": _("The annotators' answers, under pseudonyms (config “judgments”)."),
        "scheme.json": _("The kind and the scheme, with each field's type and options."),
        "overlaps.jsonl": _("The rows that keep their given split, but overlap a held-out text."),
        "topics.jsonl": _("The topics."),
        "documents.jsonl": _("The split of each document."),
        "unresolved.jsonl": _("The ids that have no gold yet."),
        "changes.jsonl": _("Each difference from the last release."),
        "GUIDELINE.md": _("The guideline, version %(version)s.")
        % {"version": summary["guideline"]},
    }


def _sizes(release: Release) -> Section:
    sizes = release.summary["sizes"]
    counts = [
        (_("Rows"), sizes["rows"]),
        (_("Documents"), sizes["documents"]),
        (_("Characters"), sizes["characters"]),
    ]
    section = _by_split(_("Sizes"), counts, release.summary)
    # A document with withheld rows is counted in two columns, so their sum would be too large.
    section.rows[1][-1] = f"{release.summary['documents']:,}"
    choices = {"seed": release.seed, "dev": release.dev_percent, "test": release.test_percent}
    if (given := release.summary.get("given_splits")) and given["kept"]:
        note = _(
            "Where no split is given: seed %(seed)s, and up to %(dev)s percent for dev and "
            "%(test)s percent for test."
        )
        section.notes = [note % choices] if given["blank"] else []
        return section
    section.notes = [
        _(
            "Whole documents are assigned to splits within each domain, with seed %(seed)s. The "
            "target is %(dev)s percent of the rows for dev and %(test)s percent for test."
        )
        % choices
    ]
    return section


def split_notes(summary: Summary) -> list[str]:
    """What became of the corpus's own splits."""
    if not (given := summary.get("given_splits")):
        return []
    values = {name: f"{given[name]:,}" for name in ("kept", "blank", "unknown")}
    values |= {
        "values": ", ".join(given["unknown_values"]),
        "overlapping": f"{sum(summary['overlapping'].values()):,}",
    }
    if not given["kept"]:
        note = _(
            "The corpus's split column is not used, because none of its values is train, dev or "
            "test. It has: %(values)s."
        )
        return [note % values]
    notes = {
        _("Rows that keep the split given in the corpus: %(kept)s."): True,
        _(
            "Rows with no value: %(blank)s. The seed assigns them, but never to a dev or test "
            "split that the corpus gives."
        ): given["blank"],
        _(
            "Rows with an unknown value (%(values)s): %(unknown)s. They are withheld, because "
            "they may be test rows."
        ): given["unknown"],
        _(
            "Train or dev rows that overlap a held-out text: %(overlapping)s. They stay as given, "
            "and overlaps.jsonl lists them. They may reveal test answers, so a campaign does not "
            "hand them out."
        ): summary["overlapping"],
    }
    return [note % values for note, is_due in notes.items() if is_due]


def _given_splits(summary: Summary) -> Section:
    rows = counted(OVERLAP_NAMES, summary.get("overlapping", {}))
    return Section(_("The corpus's own splits"), split_notes(summary), ["", _("Rows")], rows)


def _withheld(summary: Summary) -> Section:
    if not (count := summary["sizes"]["rows"].get("withheld")):
        return Section("")
    note = _(
        "Withheld rows come from training or dev documents, but overlap with a held-out text. Do "
        "not train on them."
    )
    # An older release has no reasons. It withheld only identical texts.
    reasons = summary.get("withheld", {"same": count})
    rows = counted(OVERLAP_NAMES | {GIVEN: _("Its value in the split column")}, reasons)
    notes = [note] if reasons.keys() - {GIVEN} else []
    return Section(_("Why rows are withheld"), notes, ["", _("Rows")], rows)


def _spans(kind: Kind, summary: Summary) -> Section:
    titles = {span.name: field_title(span) for span in kind.mark_spans}
    return _by_split(_("Marks with each span"), named(titles, summary.get("spans", {})), summary)


def _field(field: Field, counts: Mapping[str, Any], summary: Summary) -> Section:
    title = field_title(field)
    options = {str(each.name): option_title(field, each) for each in field.options}
    if not counts:
        return Section(title, [_("No gold answer has a value.")])
    if field.type == NUMBER:
        return _number(title, counts, summary)
    if not field.rows:
        return _by_split(title, named(options, counts), summary)
    rows = [
        [name, *(f"{sum(each.get(option, {}).values()):,}" for option in options)]
        for name, each in named({str(r.name): option_title(field, r) for r in field.rows}, counts)
    ]
    return Section(title, head=["", *options.values()], rows=rows)


def _number(title: str, counts: Mapping[str, Any], summary: Summary) -> Section:
    def cells(parts: Sequence[Mapping[str, float]]) -> list[str]:
        if not (count := sum(part["count"] for part in parts)):
            return ["0", "–", "–", "–"]
        mean = sum(part["sum"] for part in parts) / count
        ends = min(part["min"] for part in parts), max(part["max"] for part in parts)
        return [f"{count:,}", *(f"{each:.2f}" for each in (mean, *ends))]

    splits = splits_of(summary)
    columns = [cells([counts[split]] if split in counts else []) for split in splits]
    names = [_("Number of values"), _("Mean"), _("Lowest"), _("Highest")]
    rows = map(list, zip(names, *columns, cells(list(counts.values())), strict=True))
    return Section(title, head=["", *splits.values(), _("Total")], rows=list(rows))


def _by_split(title: str, counts: Counts, summary: Summary) -> Section:
    splits = splits_of(summary)
    rows = [
        [name, *(f"{each.get(split, 0):,}" for split in splits), f"{sum(each.values()):,}"]
        for name, each in counts
    ]
    return Section(title, head=["", *splits.values(), _("Total")], rows=rows)


def _or_other(counts: Counts) -> Counts:
    return [(name or _("Other"), each) for name, each in counts] if any(dict(counts)) else []


def _agreement(kind: Kind, summary: Summary) -> Section:
    agreement = summary["agreement"]
    if not agreement["all"]["n"]:
        return Section(_("Agreement"), [_("No item has answers from two annotators.")])
    titles = {"all": _("All items")}
    if agreement["suggested"]["n"]:
        titles |= {"unaided": _("Without a suggestion"), "suggested": _("With a suggestion")}
    groups = [agreement[name] for name in titles]
    rows = [[_("Items"), *(f"{group['n']:,}" for group in groups)]]
    for title, name in (
        (_("Same label"), "raw"),
        (_("Krippendorff's α of the labels"), "alpha"),
        (_("Same whole answer"), "identical"),
    ):
        if kind.has_labels or name == "identical":
            rows.append([title, *(_share(group[name]) for group in groups)])
    layers = _LAYER_NAMES | {f"{span.name}_spans": field_title(span) for span in kind.further_spans}
    for layer in sorted(agreement["all"]["marks"]):
        for title, name in (
            (_("%(marks)s: F1, exact"), "exact"),
            (_("%(marks)s: F1, overlapping"), "overlap"),
        ):
            shares = (_share(group["marks"][layer][name]) for group in groups)
            rows.append([title % {"marks": layers[layer]}, *shares])
    for key in ("fields", "mark_fields"):
        for field in getattr(kind, key):
            title = _("%(field)s: Krippendorff's α") % {"field": field_title(field)}
            rows.append([title, *(_share(group[key][field.name]["alpha"]) for group in groups)])
    note = _(
        "Among annotators, in the whole project, settled or not. Answers that broke a tie and "
        "models' answers are left out."
    )
    return Section(_("Agreement"), [note], ["", *titles.values()], rows)


def _share(value: float | None) -> str:
    return _("undefined") if value is None else f"{value:.3f}"


def _suggestions(summary: Summary) -> Section:
    if not summary["answers"]:
        return Section("")
    people = _("Annotators: %(people)s. Answers: %(answers)s.") % {
        "people": summary["annotators"],
        "answers": f"{summary['answers']:,}",
    }
    shown = _("None of these answers was given with a suggestion on screen.")
    if summary["suggested"]:
        shown = _(
            "Answers given with a program's suggestion on screen: %(count)s. A suggestion never "
            "votes, but the gold may be biased towards its method: %(methods)s."
        ) % {"count": f"{summary['suggested']:,}", "methods": ", ".join(summary["methods"])}
    return Section(_("Annotators and suggestions"), [people, shown])


def _ordering(summary: Summary) -> Section:
    note = _(
        "A model chose which items were labelled first, starting with the most uncertain. Unless "
        "every item is settled, this is not a random sample of the corpus."
    )
    return Section(_("Active ordering"), [note] if summary["reordered"] else [])


def _left_out(summary: Summary) -> Section:
    notes = [
        _("Names, notes, times, and answers that were revised, late or withdrawn are left out.")
    ]
    if rows := counted(dict(Item.State.choices), summary["unresolved"]):
        notes.insert(0, _("These had no gold yet. Leave them out when scoring."))
    return Section(_("What is left out"), notes, ["", _("Rows")], rows)


def _changes(summary: Summary) -> Section:
    if not (changes := summary["changes"]):
        return Section("")
    names = {
        "added": _("Added"),
        "removed": _("No longer settled"),
        "changed": _("Different answer"),
        "moved": _("In another split"),
    }
    title = _("Changes since release %(number)s") % {"number": changes["since"]}
    return Section(title, head=["", _("Rows")], rows=counted(names, changes))


def _source(summary: Summary) -> Section:
    notes = [_("Corpus: %(name)s") % {"name": summary["corpus"]}]
    if summary["subset"]:
        notes.append(_("Subset: %(name)s") % {"name": summary["subset"]})
    notes += filter(str.strip, summary["credit"].splitlines())
    return Section(_("Source"), notes)
