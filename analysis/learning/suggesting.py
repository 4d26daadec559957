"""Store suggestions for open items, from the project's model or from an external one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction

from analysis.learning.priority import lock_open_items
from analysis.methods import METHODS, Prediction
from analysis.methods.neural import NEURAL
from annotation.access import project_to_organize, require_prepared
from annotation.models import Project, Suggestion
from baobian.audit import record
from baobian.db import as_json, insert_rows
from baobian.errors import InputError, gettext_noop, located
from baobian.models import User

MAX_ROWS = 1000
# The methods whose suggestions the project's model may replace. Others may be better than it.
_REPLACEABLE_METHODS = METHODS.keys() - {NEURAL.name}


class Posted(NamedTuple):
    added: int
    ignored: int
    # An error's line is its row's number, from 1.
    invalid: list[InputError]


def store_suggestions(
    project: Project, method: str, by_item: Mapping[int, Prediction], *, gives_way: bool = False
) -> int:
    """Return the number of new suggestions for open items. The caller is in a transaction.

    With `gives_way`, suggestions from external models and from `neural` are not replaced.
    """
    open_items = lock_open_items(by_item)
    earlier = Suggestion.objects.filter(item__in=open_items).order_by("pk")
    newest = {
        item: rest for item, *rest in earlier.values_list("item", "method", "answer", "confidence")
    }
    rows = []
    for item in open_items:
        if gives_way and item in newest and newest[item][0] not in _REPLACEABLE_METHODS:
            continue
        answer, confidence = by_item[item]
        if newest.get(item) != [method, row := project.scheme.dump(answer), confidence]:
            rows.append((item, method, as_json(row), confidence))
    insert_rows(Suggestion, ("item_id", "method", "answer", "confidence"), rows)
    return len(rows)


def post_suggestions(
    actor: User, project_id: int, *, method: str, rows: Sequence[Any], skip_invalid: bool = False
) -> Posted:
    """One invalid row keeps all from being stored, unless `skip_invalid`."""
    project = project_to_organize(actor, project_id)
    require_prepared(project)
    if project.holds_pairs:
        raise InputError(gettext_noop("For this kind of project, import suggestions as a file."))
    if method in METHODS:
        message = gettext_noop("“%(name)s” is the name of a built-in method. Choose another name.")
        raise InputError(message, name=method)
    items = _items_by_id(project, [str(row.get("id", "")) for row in rows if isinstance(row, dict)])
    by_item, invalid = {}, []
    for number, row in enumerate(rows, 1):
        try:
            with located(line=number):
                item, text = _item_of(items, row)
                by_item[item] = _cleaned(project, text, row)
        except InputError as error:
            invalid.append(error)
    if invalid and not skip_invalid:
        return Posted(0, 0, invalid)
    with transaction.atomic():
        if added := store_suggestions(project, method, by_item):
            message = gettext_noop("Posted suggestions from %(method)s: %(count)s.")
            record(actor, message, project=project.pk, method=method, count=added)
    return Posted(added, len(rows) - len(invalid) - added, invalid)


def _items_by_id(project: Project, ids: Sequence[str]) -> dict[str, tuple[int, str]]:
    storable = [key for key in ids if "\0" not in key]
    rows = project.occurrences.filter(sentence__key__in=storable)
    found = rows.values_list("sentence__key", "item", "item__text")
    return {key: (item, text) for key, item, text in found}


def _item_of(items: Mapping[str, tuple[int, str]], row: object) -> tuple[int, str]:
    if not isinstance(row, dict):
        raise InputError(gettext_noop("A row must be a JSON object."))
    if not (found := items.get(key := str(row.get("id", "")))):
        raise InputError(gettext_noop("No item has the id “%(id)s”."), id=key)
    return found


def _cleaned(project: Project, text: str, row: Mapping[str, Any]) -> Prediction:
    if row.get("text") not in (None, text):
        raise InputError(
            gettext_noop("The row's text differs from the text of the item with this id.")
        )
    confidence = row.get("confidence", 1)
    if type(confidence) not in (int, float) or not 0 <= confidence <= 1:
        raise InputError(gettext_noop("“confidence” must be a number from 0 to 1."))
    return Prediction(project.clean_answer(text, row, partial=True, guess=True), confidence)
