"""The shell commands that an audit's findings recommend."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import PurePath
from typing import Any

from ..reporting.audit_report import FAILURES_FILE
from ..reporting.local_paths import to_public_path

PROGRAM = "hf-hybrid"
REFERENCE_MODEL = "sentiment-base"
INPUT_OPTIONS = ("text_column", "aspect_column", "no_header", "split", "encoding")
LABEL_OPTIONS = ("label_column", "label_file")


@dataclass
class CommandBuilder:
    """Builds commands for a POSIX shell that read the same data as the audit did.

    Attributes:
        data_path (`str`): The audited file, as `format_path_argument` returns it.
        output_directory (`str`): The audit's output directory, in the same form.
        read_options (`Mapping[str, Any]`): The options with which the file was read.
        map_labels (`Mapping[str, str]`): The mapping from the file's labels to the audit's classes.
        map_model_labels (`Mapping[str, str]`): The value of `--map-model-labels`.
    """

    data_path: str
    output_directory: str
    read_options: Mapping[str, Any]
    map_labels: Mapping[str, str]
    map_model_labels: Mapping[str, str]

    def build_train_command(self, model: str | None, *flags: str) -> str:
        """Return a command that fine-tunes `model`, or the default model for `None`, on the file and its failures."""
        failures_path = format_path_argument(PurePath(self.output_directory, FAILURES_FILE))
        model_flags = ["--model", model] if model else []
        files = ["--train", self.data_path, failures_path]
        return _format_command(
            "train", *model_flags, *files, *self._list_label_flags(), *flags, "--output", "retrained"
        )

    def build_evaluate_command(self, *models: str, swap_labels: Mapping[str, str] | None = None) -> str:
        """Return a command that audits `models` on the file, after also applying `swap_labels`."""
        flags = self._list_label_flags(swap_labels) + _list_mapping_flags("--map-model-labels", self.map_model_labels)
        return _format_command("evaluate", *models, self.data_path, *flags, "--output", "second-audit")

    def build_predict_command(self, model: str) -> str:
        """Return a command that writes the predictions and probabilities of `model` beside the file's columns."""
        flags = self._list_read_flags(INPUT_OPTIONS)
        return _format_command(
            "predict", model, self.data_path, *flags, "--probabilities", "--output", "predictions.csv"
        )

    def _list_label_flags(self, swap_labels: Mapping[str, str] | None = None) -> list[str]:
        mapping = compose_label_mappings(self.map_labels, swap_labels or {})
        return self._list_read_flags(INPUT_OPTIONS + LABEL_OPTIONS) + _list_mapping_flags("--map-labels", mapping)

    def _list_read_flags(self, names: tuple[str, ...]) -> list[str]:
        flags = []
        for name in names:
            flag, value = f"--{name.replace('_', '-')}", self.read_options.get(name)
            if value is True:
                flags.append(flag)
            elif value is not None and value is not False:
                flags.append(f"{flag}={to_public_path(value) if name == 'label_file' else value}")
        return flags


def format_path_argument(path: str | PathLike[str]) -> str:
    """Return the public form of `path`, such that a parser does not take it for a flag."""
    public_path = to_public_path(path)
    return f"./{public_path}" if public_path.startswith("-") else public_path


def compose_label_mappings(first: Mapping[str, str], second: Mapping[str, str]) -> dict[str, str]:
    """Return one mapping with the effect of `first` followed by `second`."""
    first = {str(old): str(new) for old, new in first.items()}
    untouched = {old: new for old, new in second.items() if old not in first and old not in first.values()}
    return {old: second.get(new, new) for old, new in first.items()} | untouched


def _list_mapping_flags(flag: str, mapping: Mapping[str, str]) -> list[str]:
    pairs = [f"{old}={new}" for old, new in mapping.items()]
    if any("," in pair for pair in pairs):  # a comma would separate two pairs
        return [f"{flag}={pair}" for pair in pairs]
    return [f"{flag}={','.join(pairs)}"] if pairs else []


def _format_command(*arguments: str) -> str:
    return shlex.join([PROGRAM, *arguments])
