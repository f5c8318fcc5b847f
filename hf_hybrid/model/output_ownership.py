"""Decide which files in a directory this package wrote: by manifest digest, or else by content."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any, Literal

OutputType = Literal["model", "report", "explanation", "tuning"]

CARD_FILE = "README.md"
CARD_SECTION = re.compile(rb"<!-- hf_hybrid -->.*?<!-- /hf_hybrid -->", re.DOTALL)
# The tokenizer files that Transformers 5 writes.
TOKENIZER_FILES = frozenset(
    {"added_tokens.json", "tokenizer.json", "tokenizer_config.json"}
    | {"sentencepiece.bpe.model", "spiece.model", "spm.model", "tokenizer.model"}
)
_PREPROCESSOR_FILES = TOKENIZER_FILES | {"word_counts.json.gz"}
_CHECKPOINT_FILES = _PREPROCESSOR_FILES | {"config.json", "model.safetensors", "hybrid.onnx", "hybrid.onnx.data"}
_ADAPTER_FILES = frozenset({"adapter_config.json", "adapter_model.safetensors"})
# Transformers loads a model and an adapter in the same directory together.
CONFIG_FILES = frozenset({"config.json", "adapter_config.json"})
_NGRAM_FILES = frozenset({"ngram.json", "ngram.npz"})
_SHARD_INDEX_FILE = "model.safetensors.index.json"
# Output type -> its file names, JSON first, and top-level keys that identify that JSON file.
_RESULT_SIGNATURES = {
    "report": (("report.json", "report.html"), {"format_version", "accuracy", "data", "models", "notes"}),
    "explanation": (("explanation.json", "explanation.html"), {"model", "notes"}),
    "tuning": (("trials.json", "best.json"), {"setup", "trials"}),
}
_RELATIVE_IMPORT = re.compile(rb"^\s*from \.(\w+) import", re.MULTILINE)


def get_manifest_name(output_type: OutputType) -> str:
    """Return the name of the JSON file that maps each file of an output to its SHA-256 digest."""
    return f".hf_hybrid-{output_type}.json"


def get_reserved_names(output_type: OutputType) -> set[str]:
    """Return the file names that an output of `output_type` may write, or that its loader may read."""
    if output_type == "report":  # failures.csv is meant to be edited, so only its digest proves ownership
        return {*_RESULT_SIGNATURES[output_type][0], "failures.csv"}
    if output_type != "model":
        return set(_RESULT_SIGNATURES[output_type][0])
    code_files = _find_code_files(Path(__file__).parent)
    return {*_CHECKPOINT_FILES, *_ADAPTER_FILES, *_NGRAM_FILES, _SHARD_INDEX_FILE, *code_files}


def get_replaceable_names(directory: str | Path) -> frozenset[str]:
    """Return the foreign files that a save from Python may replace: a tokenizer, and a model that a Trainer saved.

    A script that is changed to use this package writes to the same directories as its earlier runs.
    """
    has_trainer_output = Path(directory, "training_args.bin").is_file()
    return _CHECKPOINT_FILES | _ADAPTER_FILES if has_trainer_output else TOKENIZER_FILES


def compute_file_digest(path: Path) -> str:
    """Return the hexadecimal SHA-256 digest of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def matches_manifest(directory: Path, output_type: OutputType, name: str) -> bool:
    """Return whether the file `name` is byte for byte what the manifest of `output_type` recorded."""
    digest = _read_json_object(directory / get_manifest_name(output_type)).get(name)
    path = directory / name
    is_inside = path.parent.resolve().is_relative_to(directory.resolve())  # a downloaded manifest is untrusted
    return digest is not None and is_inside and path.is_file() and compute_file_digest(path) == digest


def find_owned_files(directory: Path, output_type: OutputType) -> set[str]:
    """Return the relative paths of the existing files of the `output_type` output in `directory`.

    Recognition by content covers release 0.2 (no manifest), Hub downloads, a hand-edited `config.json`, the tokenizer
    files that `Trainer` saves over the model's, and a hybrid model's adapter, which PEFT saves without a manifest.
    """
    listed = _read_json_object(directory / get_manifest_name(output_type)).keys()
    if output_type == "model":
        recognized = _recognize_model_files(directory)
        if listed:
            recognized &= {*listed, CARD_FILE, *_ADAPTER_FILES}
    else:
        names, keys = _RESULT_SIGNATURES[output_type]
        recognized = set(names) if keys <= _read_json_object(directory / names[0]).keys() else set()
    unchanged = {name for name in listed - recognized if matches_manifest(directory, output_type, name)}
    return unchanged | {name for name in recognized if (directory / name).is_file()}


def _recognize_model_files(directory: Path) -> set[str]:
    names: set[str] = set()
    if _read_json_object(directory / "config.json").get("model_type") == "hybrid_noise":
        shards = {path.name for path in directory.glob("model-?????-of-?????.safetensors")}
        names |= {*_CHECKPOINT_FILES, _SHARD_INDEX_FILE, *shards, *_find_code_files(directory)}
    if "pre_classifier" in (_read_json_object(directory / "adapter_config.json").get("modules_to_save") or ()):
        names |= _ADAPTER_FILES | _PREPROCESSOR_FILES
    if {"format_version", "text_counts", "split_punctuation"} <= _read_json_object(directory / "ngram.json").keys():
        names |= _NGRAM_FILES
    if (directory / CARD_FILE).is_file() and CARD_SECTION.search((directory / CARD_FILE).read_bytes()):
        names.add(CARD_FILE)
    return names


def _find_code_files(directory: Path) -> set[str]:
    """Follow relative imports from the two entry modules, as Transformers does when it copies them."""
    names: set[str] = set()
    pending = {"configuration_hybrid.py", "modeling_hybrid.py"}
    while pending:
        names.add(name := pending.pop())
        if (directory / name).is_file():
            modules = _RELATIVE_IMPORT.findall((directory / name).read_bytes())
            pending |= {f"{module.decode()}.py" for module in modules} - names
    return names


def _read_json_object(path: Path) -> dict[str, Any]:
    """Return the JSON object in `path`, or an empty one if the file is missing or contains anything else."""
    try:
        content = json.loads(path.read_bytes()) if path.is_file() else None
    except (ValueError, RecursionError):
        return {}
    return content if isinstance(content, dict) else {}
