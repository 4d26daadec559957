"""Load an encoder and its tokenizer from a folder or the Hugging Face hub. No code is run."""

from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from transformers import AutoTokenizer, BertModel, PretrainedConfig, RobertaModel, XLMRobertaModel
from transformers.utils import logging

from baobian.errors import InputError, UserError, gettext_noop

_FAMILIES: dict[str, Any] = {
    "bert": BertModel,
    "roberta": RobertaModel,
    "xlm-roberta": XLMRobertaModel,
}
_WEIGHTS = "model.safetensors"
_NEEDED = ("config.json", _WEIGHTS)
_TOKENIZER_FILES = ("tokenizer*.json", "special_tokens_map.json", "vocab.*", "merges.txt")


def load_encoder(name: str) -> tuple[Any, Any]:
    # Otherwise it warns about the pretraining heads, which are left out on purpose.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    folder = _folder_of(name)
    for file in _NEEDED:
        if not (folder / file).is_file():
            message = gettext_noop("The encoder “%(name)s” has no file %(missing)s.")
            raise InputError(message, name=name, missing=file)
    try:
        return _read(name, folder)
    except UserError:
        raise
    except Exception as error:  # The tokenizer's library raises nothing narrower.
        raise _damaged(name) from error


def _folder_of(name: str) -> Path:
    try:
        if (folder := Path(name).expanduser()).is_dir():
            return folder
        return Path(snapshot_download(name, allow_patterns=[*_NEEDED, *_TOKENIZER_FILES]))
    except Exception as error:  # Which errors the hub's client raises depends on its version.
        message = gettext_noop(
            "The encoder “%(name)s” is not a folder, and could not be downloaded: %(cause)s"
        )
        raise InputError(message, name=name, cause=error) from error


def _read(name: str, folder: Path) -> tuple[Any, Any]:
    settings, _ = PretrainedConfig.get_config_dict(folder)
    if not (family := _FAMILIES.get(settings.get("model_type", ""))):
        message = gettext_noop("The encoder “%(name)s” is not of a supported type: %(types)s.")
        raise InputError(message, name=name, types=", ".join(_FAMILIES))
    config = family.config_class.from_dict(settings)
    # Passing the weights directly ensures that the library never opens a pickle.
    encoder, report = family.from_pretrained(
        None,
        config=config,
        state_dict=load_file(folder / _WEIGHTS),
        add_pooling_layer=False,
        attn_implementation="sdpa",
        dtype=torch.float32,
        output_loading_info=True,
    )
    tokenizer = AutoTokenizer.from_pretrained(folder, config=config, trust_remote_code=False)
    # The library would initialize missing weights at random, and accept an empty vocabulary.
    has_words = len(tokenizer.all_special_ids) < len(tokenizer) <= config.vocab_size
    if report["missing_keys"] or not has_words or not tokenizer.is_fast:
        raise _damaged(name)
    return encoder, tokenizer


def _damaged(name: str) -> InputError:
    message = gettext_noop("The weights or the tokenizer of “%(name)s” are damaged or incomplete.")
    return InputError(message, name=name)
