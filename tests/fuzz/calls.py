"""Requests made from the OpenAPI schema, with real ids that take them past 404."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from tests.fuzz.odd import TEXTS, variants
from tests.fuzz.pages import FILE, send
from tests.fuzz.world import ANSWERS, DOCUMENTS, TOPICS, urls_of

_TYPES = {"array": list, "object": dict, "integer": int, "string": str}
_WAYS = {"application/json": "json", "multipart/form-data": "form"}
# The schema calls these optional, but few calls get far without them.
_HELPFUL = ("label", "family", "text", "username", "password")
_IDS = {
    *("corpus", "subset", "scan", "project", "item", "items", "judgment"),
    *("lexicons", "phase", "runs", "training"),
}
PATHS_OF = {
    "annotator": "assignments/|/next/|/me/",
    "team": "/terms/|/official/|tracks/.*/submissions/",
    "anonymous": "token/|teams/join|campaigns/.*/teams/",
}


def role_for(path):
    return next((role for role, paths in PATHS_OF.items() if re.search(paths, path)), "organizer")


def addresses(path, ids):
    return list(urls_of(path[1:].replace("{", "<").replace("}", ">"), ids))


def known_values(world):
    """By field, what a call would accept."""
    ids = {name.removesuffix("_id"): values[0] for name, values in world.ids.items()}
    names = [world.people[role].username for role in ("annotator", "second")]
    return (
        ids
        | ANSWERS["triple"][0]
        | {"name": "名", "annotators": names, "items": [ids["item"]], "lexicons": [ids["lexicon"]]}
        | {"runs": [ids["submission"]], "phase": world.ids["phase_id"][-1], "based_on": 2}
        | {"password": "a-new-long-one", "kind": "emotion", "family": "induce", "label": "positive"}
        | {
            "topics": TOPICS,
            "pairs": [{"topic": "1", "document": "D3"}],
            "documents": DOCUMENTS[:1],
        }
        | {"rows": [{"id": "D3", "confidence": 1} | ANSWERS["triple"][0]], "filters": {"q": "1"}}
        | {"texts": {"en": "a"}, "titles": {"none": "a"}, "mapping": {"a": "none"}, "size": 2}
        | {"training": {"project": ids["project"], "release": 1}, "parameters": {"seed": 1}}
    )


def odd_calls(world, schema):
    """A plausible request for each call, with each of its values in turn made odd."""
    maker, chance = _Maker(schema, known_values(world)), Random(0)
    for path, operations in schema["paths"].items():
        urls = addresses(path, world.ids)
        for method, operation in operations.items():
            for how, values in maker.odd_values(operation):
                if how != "form" or method == "post":
                    # The first project has marks, so most of a body matters there.
                    url = chance.choice([urls[0], chance.choice(urls)])
                    yield role_for(path), method.upper(), url, how, values


def foreign_calls(world, strangers, schema):
    """A plausible request, and the address and values of the same with one id of a stranger's."""
    mine, theirs = _Maker(schema, known_values(world)), known_values(strangers)
    for path, operations in schema["paths"].items():
        url, inner = addresses(path, world.ids)[0], re.findall(r"{(\w+_id)}", path)[1:]
        for method, operation in operations.items():
            call = role_for(path), method.upper(), url
            for name in inner:
                mixed = addresses(path, world.ids | {name: strangers.ids[name]})[0]
                yield *call, "query", {}, (mixed, {})
            for how, required, full in mine.shapes(operation):
                # A new project or track needs these, or else a preset or a project.
                usual = ("kind", "corpus") if method == "post" and "preset" in full else ()
                least = required | {name: full[name] for name in usual if name in full}
                for name in (
                    sorted(full.keys() & _IDS) if (how, method) != ("form", "patch") else ()
                ):
                    if isinstance(full[name], type(theirs[name])):
                        own, foreign = least | {name: full[name]}, least | {name: theirs[name]}
                        yield *call, how, own, (url, foreign)


@dataclass
class _Maker:
    schema: dict
    known: dict

    def shapes(self, operation):
        """Each way to send values, with the fewest that will do and with all."""
        named = [each for each in operation.get("parameters", ()) if each["in"] == "query"]
        query = {
            "properties": {each["name"]: each["schema"] for each in named},
            "required": [each["name"] for each in named if each.get("required")],
        }
        bodies = operation.get("requestBody", {}).get("content", {})
        ways = {_WAYS[media]: self._resolved(body["schema"]) for media, body in bodies.items()}
        for how, shape in ({"query": query} | ways).items():
            full, wanted = self._plausible("", shape), {*_HELPFUL, *shape.get("required", ())}
            yield how, {name: full[name] for name in full if name in wanted}, full

    def odd_values(self, operation):
        for how, least, full in self.shapes(operation):
            for name, value in full.items():
                odd = variants(value) if how == "json" else TEXTS
                yield from ((how, least | {name: each}) for each in odd)
                # DRF reads lists and objects from a form in its own way.
                if how == "json" and isinstance(value, list | dict):
                    yield from (("form", least | {name: each}) for each in TEXTS)

    def _resolved(self, shape):
        shape = next(iter(shape.get("oneOf") or shape.get("allOf") or [shape]))
        name = shape.get("$ref", "").rpartition("/")[2]
        return self.schema["components"]["schemas"].get(name, shape)

    def _plausible(self, name, shape):
        kind, known = (shape := self._resolved(shape)).get("type"), self.known.get(name)
        if shape.get("format") == "binary":
            return FILE
        if type(known) is _TYPES.get(kind) and known in shape.get("enum", [known]):
            return known
        if kind == "array":
            item = self._plausible("", shape["items"])
            return item if item is FILE else [item]
        if "properties" in shape:
            return {key: self._plausible(key, inner) for key, inner in shape["properties"].items()}
        if "date" in shape.get("format", ""):
            return "2099-06-01"
        return shape.get("enum", [{"string": "a", "boolean": True}.get(kind, 1)])[0]


def send_call(visitor, method, url, how, values):
    if how == "json":
        return visitor.generic(method, url, json.dumps(values), "application/json")
    flat = {name: v if v is FILE else _flat(v) for name, v in values.items()}
    return send(visitor, method, url, flat, in_query=how == "query")


def _flat(value):
    with suppress(LookupError, TypeError):
        value = value if isinstance(value, str) else value[0]
    return str(value)
