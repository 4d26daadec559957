"""What each key of Baobian's own rows, or each column of a table, is for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from annotation.formats.inference import USUAL_MARK_FIELDS, USUAL_SPANS, usual_fields
from annotation.formats.interface import ReadOptions
from annotation.kinds import RETRIEVAL, WORD
from annotation.kinds.fields import Names
from baobian.errors import InputError, gettext_noop
from corpus.formats.columns import NO_COLUMN, ROW_ROLES, Columns

# The roles that keep their names in an export.
_OWN: dict[str, Sequence[Sequence[str]]] = {
    **ROW_ROLES,
    "label": [ROW_ROLES["label"][0], ["stance", "立场", "立場"]],
    "triples": [[*ROW_ROLES["triples"][0], "phrases"]],
    "annotator": [["标注员", "标注者", "标注人"]],
    "note": [["备注"]],
    **dict.fromkeys(("reason", "basis", "seat", "seconds", "counted"), ()),
    **dict.fromkeys(
        ("suggested", "suggestion", "machine_labelled", "model_vote", "who_answers"), ()
    ),
}
_FLAT_MARK: dict[str, Sequence[Sequence[str]]] = {
    "target": [["aspectterms", "aspectterm", "评价对象"]],
    "target_start": [["astart"]],
    "target_end": [["aend"]],
    "phrase": [["opinionterms", "opinionterm", "word", "评价短语"]],
    "phrase_start": [["ostart", "wordstart"]],
    "phrase_end": [["oend", "wordend"]],
}
_POLARITY = {"polarity": [[*ROW_ROLES["label"][1], "polarities"]]}
# The keys that an export's reader gives a meaning, and those that only a history has.
OWN_KEYS, HISTORY_KEYS = frozenset(_OWN), ("round", "at")


@dataclass
class Layout:
    """Each part maps a name here to the file's key."""

    roles: dict[str, str]
    fields: dict[str, str]
    # The further keys of a table with a mark on each row. None for any other.
    mark: dict[str, str] | None
    columns: dict[str, str]


class Layouts:
    def __init__(self, options: ReadOptions) -> None:
        self.options, kind = options, options.kind
        self.roles = {**_OWN, **_FLAT_MARK, **_POLARITY}
        if kind.has_targets:
            self.roles["triples"] = [*_OWN["triples"], ["targets"]]
        if subject := {RETRIEVAL.name: "topic", WORD.name: "candidate"}.get(kind.name):
            self.roles[subject] = ()
        chosen = {
            "text": options.text_field,
            "id": options.id_column,
            "label": options.label_column,
        }
        self.chosen = {role: name for role, name in chosen.items() if name}
        required = ["text"] if options.text_field else []
        self.finder = Columns(self.roles, required, self.chosen, renames=False)
        self.is_export = self.is_table = self.has_label = self.has_list = False

    def survey(self, keys: Collection[str], *, is_export: bool, is_table: bool) -> None:
        """Some choices hold for the whole file, whose JSON rows may leave keys out."""
        found = {self.finder.role_of(key) for key in keys if key not in self.options.fields}
        for role in self.chosen.keys() - found:
            if self.chosen[role] != NO_COLUMN:
                raise self.finder.missing(role, keys)
        if not found & {"id", "text"}:
            message = gettext_noop("No column or key holds the text. Choose it among: %(columns)s.")
            raise InputError(message, columns=", ".join(keys), option="text_column")
        self.is_export, self.has_label = is_export, "label" in found
        self.has_list = bool(found & {"triples", "words"})
        self.is_table = is_table

    def of(self, keys: Sequence[str]) -> Layout:
        options, kind = self.options, self.options.kind
        if self.is_export and "counted" in keys:
            keys = [key for key in keys if key not in HISTORY_KEYS]
        names = [field.name for field in kind.fields]
        if not (options.infers or self.is_export):
            names += usual_fields(kind)
        fields = self._named(names, keys)
        context = self._named([n for n in kind.context if n not in ("domain", "medium")], keys)
        taken = {*fields.values(), *context.values(), *options.fields, *options.ignored}
        roles = self._roles([key for key in keys if key not in taken])
        # Each sheet of a workbook has its own header.
        has_label = self.has_label and (
            "label" in roles or not self.is_table or "sheet" not in keys
        )
        is_flat = not (self.has_list or roles.keys().isdisjoint(_FLAT_MARK)) and bool(
            kind.marks_field or ("polarity" in roles and not has_label)
        )
        if not is_flat:
            roles = {role: key for role, key in roles.items() if role not in _FLAT_MARK}
            if "polarity" in roles and not has_label and kind.has_labels:
                roles["label"] = roles.pop("polarity")
        used = {key for role, key in roles.items() if is_flat or role != "polarity"}
        used |= {*fields.values(), *context.values()}
        if has_label and options.infers:
            named = [key for key in keys if key in options.fields and key.lower() == "polarity"]
            roles |= {"polarity field": named[0]} if named else {}
        mark = None
        if is_flat:
            further = dict.fromkeys((*kind.mark_keys, *USUAL_SPANS, *USUAL_MARK_FIELDS))
            mark = self._named(further, [key for key in keys if key not in used | taken])
            used |= {*mark.values()}
        return Layout(roles, fields, mark, {key: key for key in keys if key not in used} | context)

    def _roles(self, keys: Sequence[str]) -> dict[str, str]:
        """In an export, any other name is a column of the corpus, however it looks."""
        if self.is_export:
            own = self.roles.keys() - _FLAT_MARK.keys() - _POLARITY.keys()
            found = {key: key for key in keys if key in own}
            return found | {role: key for role, key in self.chosen.items() if key in keys}
        names = Columns(self.roles, [], self.chosen).name(keys)
        return {
            name: key
            for name, key in zip(names, keys, strict=True)
            if self.finder.role_of(key) == name
        }

    def _named(self, names: Collection[str], keys: Sequence[str]) -> dict[str, str]:
        """A table may write a name in another case."""
        wanted = Names(names)
        found: Mapping[str, object] = {key: wanted.find(key) for key in keys}
        return {
            str(name): key
            for key, name in found.items()
            if name == key or (name and name not in keys and self.finder.role_of(key) not in _OWN)
        }
