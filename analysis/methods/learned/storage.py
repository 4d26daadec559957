"""Serialize a model: NumPy's zip of plain arrays, one of which is JSON, and then a checksum."""

import io
import zlib
from collections.abc import Mapping, Sequence
from zipfile import BadZipFile

import numpy as np
import orjson

from analysis.methods.interface import Predictor, Task
from analysis.methods.learned.calibration import UNCHANGED
from analysis.methods.learned.features import Array
from analysis.methods.learned.linear import empty_table
from analysis.methods.learned.marks import MarkWeights
from analysis.methods.learned.model import LearnedModel
from analysis.methods.learned.pairs import POLARITIES
from analysis.methods.learned.prior import prior_for
from analysis.methods.learned.spans import empty_weights
from analysis.methods.resources import Lexicon
from annotation.kinds import KINDS
from baobian.errors import InputError, gettext_noop

# Weights are valid only for the same features, so increase this whenever the features change.
VERSION = 2
_CHECKSUM_BYTES = 4
_DAMAGE = (ValueError, LookupError, TypeError, EOFError, BadZipFile, zlib.error)


def dump(predictor: Predictor) -> bytes:
    model = predictor.model
    if not isinstance(model, LearnedModel):
        raise TypeError("Only a model of the learned method can be dumped.")
    header = {
        "version": VERSION,
        "kind": model.kind.name,
        "labels": model.labels,
        "dictionary": model.dictionary,
        "odds": model.prior.odds,
    }
    arrays = {"header": np.frombuffer(orjson.dumps(header), np.uint8)}
    if model.label_weights is not None:
        arrays["labels"] = model.label_weights
    if model.mark_weights:
        arrays |= model.mark_weights._asdict()
    out = io.BytesIO()
    np.savez_compressed(out, allow_pickle=False, calibration=model.calibration, **arrays)
    return with_checksum(out.getvalue())


def with_checksum(packed: bytes) -> bytes:
    """Append a checksum. A zip's own omit its index, where damage could hide an array."""
    return packed + zlib.crc32(packed).to_bytes(_CHECKSUM_BYTES)


def load(data: bytes, lexicons: Sequence[Lexicon]) -> Predictor:
    try:
        if with_checksum(packed := data[:-_CHECKSUM_BYTES]) != data:
            raise ValueError("checksum")
        with np.lib.npyio.NpzFile(io.BytesIO(packed), allow_pickle=False) as arrays:
            model = _restore(arrays, lexicons)
    except _DAMAGE as error:
        message = gettext_noop("This model is damaged or from another version. Train it again.")
        raise InputError(message) from error
    return Predictor(model.kind, model)


def _restore(arrays: Mapping[str, Array], lexicons: Sequence[Lexicon]) -> LearnedModel:
    header = orjson.loads(arrays["header"].tobytes())
    if header["version"] != VERSION:
        raise ValueError("version")
    task = Task(
        KINDS[header["kind"]], tuple(header["labels"]), (), (), lexicons, 0, header["dictionary"]
    )
    model = LearnedModel(task.kind, task.labels, task.dictionary, prior_for(task))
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
