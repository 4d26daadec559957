"""Serialize a model: NumPy's zip of plain arrays, one of which is JSON, and then a checksum."""

import io
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from zipfile import BadZipFile

import numpy as np
import orjson

from analysis.methods.interface import Model, Predictor, Task
from analysis.methods.learned.calibration import UNCHANGED
from analysis.methods.learned.features import Array
from analysis.methods.learned.linear import empty_table
from analysis.methods.learned.marks import MarkWeights
from analysis.methods.learned.model import LearnedModel
from analysis.methods.learned.pairs import POLARITIES
from analysis.methods.learned.parts.estimator import Estimator, Head
from analysis.methods.learned.parts.finders import Finder, Roles
from analysis.methods.learned.parts.model import SchemeModel
from analysis.methods.learned.prior import prior_for
from analysis.methods.learned.spans import empty_weights
from analysis.methods.resources import Lexicon
from annotation.kinds import Kind, Row
from annotation.kinds.schemes import check_change, scheme_of, with_scheme
from baobian.errors import InputError, gettext_noop

# Weights are valid only for the same features, so increase this whenever the features change.
VERSION = 2
_CHECKSUM_BYTES = 4
_ESTIMATORS = ("of_items", "of_marks")
_DAMAGE = (ValueError, LookupError, TypeError, EOFError, BadZipFile, zlib.error)


def dump(predictor: Predictor) -> bytes:
    header, arrays = _pack(predictor.model)
    arrays["header"] = np.frombuffer(orjson.dumps({"version": VERSION, **header}), np.uint8)
    out = io.BytesIO()
    np.savez_compressed(out, allow_pickle=False, **arrays)
    return with_checksum(out.getvalue())


def _pack(model: Model) -> tuple[Row, dict[str, Array]]:
    if not isinstance(model, LearnedModel | SchemeModel):
        raise TypeError("Only a model of the learned method can be dumped.")
    header: Row = {
        "kind": model.kind.name,
        "scheme": scheme_of(model.kind),
        "labels": model.labels,
        "dictionary": model.dictionary,
    }
    if isinstance(model, SchemeModel):
        return _pack_parts(model, header)
    arrays = {"calibration": model.calibration}
    if model.label_weights is not None:
        arrays["labels"] = model.label_weights
    if model.mark_weights:
        arrays |= model.mark_weights._asdict()
    return header | {"odds": model.prior.odds, "neutral": model.allow_neutral}, arrays


def _pack_parts(model: SchemeModel, header: Row) -> tuple[Row, dict[str, Array]]:
    header["finders"] = []
    arrays: dict[str, Array] = {}
    for number, finder in enumerate(model.finders):
        inner, tables = _pack(finder.model)
        header["finders"].append(inner | {"roles": list(finder.roles)})
        arrays |= {f"{number}.{name}": table for name, table in tables.items()}
    for name in _ESTIMATORS:
        if estimator := getattr(model, name):
            header[name] = list(map(list, estimator.heads))
            arrays |= {f"{name}.keys": estimator.keys, f"{name}.table": estimator.table}
    return header, arrays


def with_checksum(packed: bytes) -> bytes:
    """Append a checksum. A zip's own omit its index, where damage could hide an array."""
    return packed + zlib.crc32(packed).to_bytes(_CHECKSUM_BYTES)


def load(data: bytes, lexicons: Sequence[Lexicon], kind: Kind | None) -> Predictor:
    try:
        if with_checksum(packed := data[:-_CHECKSUM_BYTES]) != data:
            raise ValueError("checksum")
        with np.lib.npyio.NpzFile(io.BytesIO(packed), allow_pickle=False) as arrays:
            header = orjson.loads(arrays["header"].tobytes())
            if header["version"] != VERSION:
                raise ValueError("version")
            restore = _restore_parts if "finders" in header else _restore
            model = restore(header, arrays, lexicons)
    except _DAMAGE as error:
        message = gettext_noop("This model is damaged or from another version. Train it again.")
        raise InputError(message) from error
    try:
        check_change(model.kind, kind := kind or model.kind)
    except InputError as error:
        raise InputError(
            gettext_noop("This model's scheme has changed. Train it again.")
        ) from error
    return Predictor(kind, replace(model, kind=kind) if isinstance(model, SchemeModel) else model)


def _task(header: Row, lexicons: Sequence[Lexicon]) -> Task:
    kind = with_scheme(header["kind"], header.get("scheme"))
    return Task(kind, tuple(header["labels"]), (), (), lexicons, 0, header["dictionary"])


def _restore_parts(
    header: Row, arrays: Mapping[str, Array], lexicons: Sequence[Lexicon]
) -> SchemeModel:
    task, finders = _task(header, lexicons), []
    for number, inner in enumerate(header["finders"]):
        prefix = f"{number}."
        own = {
            name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)
        }
        finders.append(Finder(Roles(*inner["roles"]), _restore(inner, own, lexicons)))
    model = SchemeModel(task.kind, task.labels, lexicons, task.dictionary, finders)
    for name in _ESTIMATORS:
        if heads := [Head(*head) for head in header.get(name, ())]:
            setattr(model, name, Estimator(heads, arrays[f"{name}.keys"], arrays[f"{name}.table"]))
    return model


def _restore(header: Row, arrays: Mapping[str, Array], lexicons: Sequence[Lexicon]) -> LearnedModel:
    task, allow_neutral = _task(header, lexicons), header.get("neutral", False)
    model = LearnedModel(task.kind, task.labels, task.dictionary, prior_for(task), allow_neutral)
    model.prior.odds.update(header["odds"])
    [model.calibration] = _shaped(arrays, {"calibration": UNCHANGED})
    if "labels" in arrays:
        [model.label_weights] = _shaped(arrays, {"labels": empty_table(len(model.classes))})
    if "pairs" in arrays:
        scored = MarkWeights(*empty_weights(), empty_table(2), empty_table(POLARITIES))
        model.mark_weights = MarkWeights(*_shaped(arrays, scored._asdict()))
    return model


def _shaped(arrays: Mapping[str, Array], patterns: Mapping[str, Array]) -> list[Array]:
    """Compiled loops do not check bounds, so every array must have the expected shape."""
    found = [arrays[name].astype(like.dtype, "C", "no") for name, like in patterns.items()]
    if [array.shape for array in found] != [like.shape for like in patterns.values()]:
        raise ValueError("shape")
    return found
