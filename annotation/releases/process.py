"""The data card's account of who made the gold. Each sentence follows from a count."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.releases.sections import Section, Summary, counted
from annotation.titles import BASIS_NAMES, source_title

_BASIS_NOTES = {
    "single": gettext_lazy("Single: one answer is the gold, and nobody checked it."),
    "agreed": gettext_lazy("Agreed: the item's answers, two or more, all agree."),
    "majority": gettext_lazy("Majority: more than half of the item's answers agree."),
    "merged": gettext_lazy("Merged: more than half of the answers agree on each of its parts."),
    "ruled": gettext_lazy("Ruled: an arbiter or an organizer decided."),
    "imported": gettext_lazy("Imported gold was made elsewhere, and was not changed."),
}


def process_sections(summary: Summary) -> list[Section]:
    return [_bases(summary), _answers(summary), _models(summary)]


def model_titles(summary: Summary) -> list[str]:
    """The models whose votes helped to make some of the gold."""
    return list(dict.fromkeys(_title(each) for each in summary.get("models", ()) if each["helped"]))


def helped_rows(summary: Summary) -> int:
    return sum(each["helped"] for each in summary.get("models", ()))


def _bases(summary: Summary) -> Section:
    notes = [str(note) for basis, note in _BASIS_NOTES.items() if basis in summary["bases"]]
    rows = counted(BASIS_NAMES, summary["bases"])
    return Section(_("How the gold was settled"), notes, [_("Basis"), _("Rows")], rows)


def _answers(summary: Summary) -> Section:
    """An older release has no such counts."""
    rows = [
        [_voters(people, has_model), f"{count:,}"]
        for people, has_model, count in summary.get("voters", ())
    ]
    notes, untimed = [], summary.get("untimed")
    if rows and untimed != summary["answers"]:
        notes.append(_("The editor never shows an annotator anyone else's answer."))
    if untimed:
        note = _(
            "At least %(count)s of the annotators' %(all)s answers were imported or sent by a "
            "program. Baobian cannot tell whether people gave them, or whether they were blind."
        )
        notes.append(note % {"count": f"{untimed:,}", "all": f"{summary['answers']:,}"})
    return Section(_("Who answered"), notes, [_("Counted answers"), _("Rows")], rows)


def _voters(people: int, has_model: bool) -> str:
    if has_model:
        return _("Annotators: %(count)s, and a model") % {"count": people}
    return _("Annotators: %(count)s") % {"count": people} if people else _("No counted answer")


def _models(summary: Summary) -> Section:
    if not (models := summary.get("models")):
        return Section("")
    rows = [[_title(each), f"{each['answers']:,}", f"{each['helped']:,}"] for each in models]
    counts = {"count": f"{helped_rows(summary):,}", "all": f"{summary['rows']:,}"}
    note = _(
        "A model's vote helped to make the gold of %(count)s of the %(all)s rows. Each names it "
        "under model_vote. This gold may favour similar models. No model settled an item alone."
    )
    audit = _("Rows that were kept for people alone, as an audit of the model: %(count)s.")
    notes = [note % counts, audit % {"count": f"{summary['audited']:,}"}]
    return Section(_("Models"), notes, [_("Model"), _("Counted answers"), _("Helped")], rows)


def _title(model: Mapping[str, Any]) -> str:
    return source_title(model) or str(model["name"])
