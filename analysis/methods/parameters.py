"""A method's parameters are a dataclass. Forms, the API and the commands are all built from it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from baobian.errors import InputError, gettext_noop

Value = bool | int | float | str
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    """Its type is that of `default`. `title` and choice titles are marked with `gettext_noop`."""

    default: Value
    title: str
    least: float = -math.inf
    most: float = math.inf
    choices: Mapping[str, str] = field(default_factory=dict)

    def read(self, name: str, given: object) -> Value:
        text = str(given).strip()
        if isinstance(self.default, bool | str):
            allowed: Mapping[str, Value] = {choice: choice for choice in self.choices} or _TRUTHS
            if text.lower() not in allowed:
                message = gettext_noop("“%(name)s” must be one of: %(choices)s.")
                raise InputError(message, name=name, choices=", ".join(allowed))
            return allowed[text.lower()]
        try:
            number = type(self.default)(text)
        except ValueError:
            number = math.nan
        if not self.least <= number <= self.most:
            message = (
                gettext_noop("“%(name)s” must be a whole number from %(least)s to %(most)s.")
                if isinstance(self.default, int)
                else gettext_noop("“%(name)s” must be a number from %(least)s to %(most)s.")
            )
            raise InputError(message, name=name, least=self.least, most=self.most)
        return number


def parameter(default: Value, title: str, **limits: Any) -> Any:
    """A field of such a dataclass. A number states `least` and `most`, a string its `choices`."""
    return field(default=default, metadata={"parameter": Parameter(default, title, **limits)})


def trusted_text() -> Any:
    """A field for free text that names a file or a download. It is empty by default.

    Only someone who runs the program may set it, so forms and the API neither list nor accept it.
    """
    return field(default="")


def parameters_of(shape: type) -> dict[str, Parameter]:
    """The parameters that any user may set."""
    return {each.name: each.metadata["parameter"] for each in fields(shape) if each.metadata}


def read_parameters(shape: type, given: Mapping[str, object], *, is_trusted: bool = False) -> Any:
    """Values may be strings. Omitted ones take their defaults. Only commands are trusted."""
    known = parameters_of(shape)
    texts = [each.name for each in fields(shape) if each.name not in known]
    values: dict[str, Value] = {}
    for name, value in given.items():
        if name in known:
            values[name] = known[name].read(name, value)
        elif name not in texts:
            message = gettext_noop("This method has no parameter “%(name)s”. It has: %(names)s.")
            names = [*known, *texts] if is_trusted else known
            raise InputError(message, name=name, names=", ".join(names) or "—")
        elif is_trusted:
            values[name] = str(value).strip()
        elif value != "":
            raise InputError(gettext_noop("Only the server's admin can set “%(name)s”."), name=name)
    return shape(**values)
