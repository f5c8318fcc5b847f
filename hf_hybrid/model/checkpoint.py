"""Read and write the files that a checkpoint contains beside its weights."""

import gzip
import json
from pathlib import Path
from typing import Any

from safetensors import safe_open
from transformers import AutoTokenizer
from transformers.utils import ADAPTER_CONFIG_NAME, ADAPTER_SAFE_WEIGHTS_NAME, CONFIG_NAME, cached_file

from .card import NOTICE, NOTICE_FILE
from .input_preprocessor import Preprocessor
from .input_vocabulary import ADDED_TOKENS_FILE, WORD_COUNTS_FILE, read_word_counts
from .spelling import english_words

VOCABULARY_FILES = ("tokenizer.json", "vocab.txt", "vocab.json", "sentencepiece.bpe.model", "spm.model", "spiece.model")


def find_file(source: Any, name: str, hub_options: dict[str, Any]) -> str | None:
    """Return the local path of a file in a directory or Hub repository, or `None` if there is no such file."""
    return cached_file(source, name, _raise_exceptions_for_missing_entries=False, **hub_options)


def read_adapter(source: Any, hub_options: dict[str, Any]) -> tuple[str, dict[str, Any] | None] | None:
    """Describe the PEFT adapter in `source`.

    Returns:
        `None` if `source` is not an adapter. Otherwise the name or path of its base model, and the hybrid config that
        it was trained with, which is `None` for an adapter of a standard model.
    """
    if find_file(source, CONFIG_NAME, hub_options) or not (path := find_file(source, ADAPTER_CONFIG_NAME, hub_options)):
        return None
    base = json.loads(Path(path).read_bytes())["base_model_name_or_path"]
    with safe_open(cached_file(source, ADAPTER_SAFE_WEIGHTS_NAME, **hub_options), "np") as weights:
        names = weights.keys()
        key = next((name for name in names if name.endswith("pre_classifier._extra_state")), None)
        return base, json.loads(weights.get_tensor(key).tobytes()) if key else None


def load_tokenizer(source: Any, backbone_config: Any, **hub_options: Any) -> Any:
    """Return the tokenizer saved in `source`, or `None` where `AutoTokenizer` would create an empty one."""
    if not any(find_file(source, name, hub_options) for name in VOCABULARY_FILES):
        return None
    return AutoTokenizer.from_pretrained(source, config=backbone_config, trust_remote_code=False, **hub_options)


def load_word_counts(source: Any, hub_options: dict[str, Any]) -> dict[str, int]:
    """Return the spelling dictionary saved in `source`, or else the default one."""
    path = find_file(source, WORD_COUNTS_FILE, hub_options)
    return read_word_counts(path) if path else english_words()


def save_preprocessor(directory: str | Path, tokenizer: Any, preprocessor: Preprocessor) -> None:
    """Write the files that `Preprocessor.from_directory` reads, except config.json, and their licence notice."""
    tokenizer.save_pretrained(directory)
    # `Trainer` saves the user's tokenizer over this one. This file is not overwritten, and restores the emoji tokens.
    Path(directory, ADDED_TOKENS_FILE).write_text(json.dumps(tokenizer.get_added_vocab()), encoding="utf-8")
    word_counts = json.dumps(preprocessor.word_counts).encode()
    Path(directory, WORD_COUNTS_FILE).write_bytes(gzip.compress(word_counts, compresslevel=3, mtime=0))
    Path(directory, NOTICE_FILE).write_text(NOTICE, encoding="utf-8")
