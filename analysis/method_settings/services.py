"""Method settings, shared by studies and pre-annotation: parameters, seed and lexicons."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple, NoReturn

from django.utils.translation import gettext

from analysis.lexicons.access import lexicons_of
from analysis.lexicons.words import deleted_error, describe_lexicon, load_lexicon
from analysis.method_settings.families import STUDY_METHODS
from analysis.methods import METHODS, Method
from analysis.methods.llm import LLM
from analysis.methods.neural import NEURAL
from analysis.methods.parameters import Parameter, parameters_of, read_parameters
from analysis.methods.resources import NO_LEXICON, Lexicon, Part
from analysis.methods.schemes import added_parts
from analysis.methods.surveys import StudyMethod
from analysis.methods.wordlists import builtin_lexicon, write_table
from analysis.models.lexicons import StoredLexicon
from analysis.models.studies import MethodSettings, Study
from annotation.kinds import KINDS, Kind
from annotation.titles import field_title
from baobian.errors import InputError, gettext_noop
from baobian.jobs import registry
from baobian.models import User

MethodsByName = Mapping[str, Method] | Mapping[str, StudyMethod]

MAX_SEED, MAX_LEXICONS = 2**31 - 1, 20
# For each part of a lexicon, the word categories that belong to it.
_SORTS: dict[Part, tuple[str, ...]] = {
    "polarities": ("positive", "negative", "neutral"),
    "emotions": ("emotion",),
    "stop_words": ("stop",),
    "senses": ("senses",),
}


@dataclass(frozen=True)
class _NoParameters:
    pass


def _refuse_to_fit(*_: object) -> NoReturn:
    raise TypeError("The language model is not fitted. `analysis.llm.asking` asks it.")


# How forms, the API and records list it. Its settings are those of the project's prompt.
LLM_METHOD = Method(
    LLM,
    gettext_noop("Language model"),
    tuple(KINDS),
    _NoParameters,
    _refuse_to_fit,
    NO_LEXICON,
    learns_schemes=True,
)
SUGGESTING_METHODS = METHODS | {LLM: LLM_METHOD}


class UsedLexicons(NamedTuple):
    lexicons: list[Lexicon]
    # For `MethodSettings.lexicons`.
    record: list[dict[str, Any]]


def check_settings(
    actor: User,
    available: MethodsByName,
    method: str,
    parameters: Mapping[str, object] | None = None,
    seed: int = 0,
    lexicons: Sequence[int] = (),
) -> dict[str, Any]:
    """Validate and return the fields of a `MethodSettings`, including all defaults."""
    if method not in available:
        message = gettext_noop("There is no method “%(name)s”. Use one of: %(methods)s.")
        raise InputError(message, name=method, methods=", ".join(available))
    values = asdict(read_parameters(available[method].parameters, parameters or {}))
    chosen = choose_lexicons(actor, lexicons, available[method].lexicon_use.parts)
    return {
        "method": method,
        "parameters": values,
        "seed": seed,
        "lexicons": [{"id": each.pk, "name": each.name} for each in chosen],
    }


def choose_lexicons(
    actor: User, ids: Sequence[int], parts: Sequence[Part], in_use: Sequence[StoredLexicon] = ()
) -> list[StoredLexicon]:
    """Refuse a lexicon with none of the `parts`, so that no result claims to have used it.

    Lexicons that are `in_use` may be kept, even if they belong to someone else.
    """
    if len(ids) > MAX_LEXICONS:
        raise InputError(gettext_noop("Choose %(most)s lexicons at most."), most=MAX_LEXICONS)
    own = {each.pk: each for each in (*lexicons_of(actor), *in_use)} if ids else {}
    for pk in ids:
        if pk not in own:
            raise InputError(gettext_noop("You have no lexicon with the id %(id)s."), id=pk)
        if not _is_usable(own[pk], parts):
            message = gettext_noop(
                "This method cannot use anything in “%(name)s”. Remove it from the selection."
            )
            raise InputError(message, name=own[pk].name)
    return [own[pk] for pk in dict.fromkeys(ids)]


def lexicon_choices(actor: User, methods: Iterable[Method | StudyMethod]) -> list[tuple[int, str]]:
    """A form's choices: the lexicons that at least one of the methods can use."""
    parts = [part for method in methods for part in method.lexicon_use.parts]
    return [(each.pk, each.name) for each in lexicons_of(actor) if _is_usable(each, parts)]


def _is_usable(lexicon: StoredLexicon, parts: Sequence[Part]) -> bool:
    return any(lexicon.counts.get(sort) for part in parts for sort in _SORTS[part])


def read_lexicons(settings: MethodSettings) -> UsedLexicons:
    """The record starts with the built-in lexicon, if the method uses it."""
    stored = StoredLexicon.objects.filter(is_ready=True).in_bulk(settings.lexicon_ids)
    used = UsedLexicons([], [])
    for chosen in settings.lexicons:
        if chosen["id"]:
            if not (each := stored.get(chosen["id"])):
                raise deleted_error(chosen["name"])
            used.lexicons.append(lexicon := load_lexicon(each))
            used.record.append(_entry(each, lexicon))
    available: MethodsByName = STUDY_METHODS if isinstance(settings, Study) else METHODS
    if available[settings.method].lexicon_use.reads_builtin(used.lexicons):
        used.record.insert(0, _builtin_entry())
    return used


def describe_settings(settings: MethodSettings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in ("method", "parameters", "seed", "lexicons")}


def describe_method(method: Method | StudyMethod) -> dict[str, Any]:
    parameters = parameters_of(method.parameters).items()
    return {
        "name": method.name,
        "title": gettext(method.title),
        "parameters": {name: _describe_parameter(each) for name, each in parameters},
    }


def present_settings(
    available: MethodsByName, stored: Iterable[MethodSettings]
) -> list[dict[str, Any]]:
    """For pages: translated titles, and each lexicon's current revision."""
    stored = list(stored)
    ids = {pk for settings in stored for pk in settings.lexicon_ids}
    kept = StoredLexicon.objects.filter(pk__in=ids, is_ready=True)
    revisions = dict(kept.values_list("pk", "revision"))
    presented = []
    for settings in stored:
        method = available.get(settings.method)
        known = parameters_of(method.parameters) if method else {}
        shown = [
            (gettext(each.title), _shown(each, settings.parameters[name]))
            for name, each in known.items()
            if name in settings.parameters
        ]
        # A parameter that has since been removed still explains the result.
        shown += [item for item in settings.parameters.items() if item[0] not in known and item[1]]
        presented.append(
            {
                "of": settings,
                "title": gettext(method.title) if method else settings.method,
                "parameters": shown,
                "lexicons": [
                    each | {"now": revisions.get(each["id"])} for each in settings.lexicons
                ],
            }
        )
    return presented


def titles_of(kind: Kind, names: Collection[str]) -> list[str]:
    """Of the scheme's fields and further spans with these names."""
    return [field_title(part) for part in added_parts(kind) if part.name in names]


def _entry(stored: StoredLexicon | None, lexicon: Lexicon) -> dict[str, Any]:
    facts = describe_lexicon(stored)
    return {name: facts[name] for name in ("id", "name", "revision")} | {
        "words": facts["counts"]["words"],
        "checksum": sha256(write_table(lexicon)).hexdigest(),
    }


@cache
def _builtin_entry() -> dict[str, Any]:
    return _entry(None, builtin_lexicon())


def _describe_parameter(parameter: Parameter) -> dict[str, Any]:
    facts: dict[str, Any] = {"title": gettext(parameter.title), "default": parameter.default}
    if parameter.choices:
        return facts | {"choices": list(parameter.choices)}
    if isinstance(parameter.default, bool):
        return facts
    return facts | {"least": parameter.least, "most": parameter.most}


def _shown(parameter: Parameter, value: Any) -> str:
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    return gettext(parameter.choices[value]) if value in parameter.choices else str(value)


def queue_for(method: str) -> str:
    return {NEURAL.name: registry.NEURAL, LLM: registry.LLM}.get(method, registry.MODELS)
