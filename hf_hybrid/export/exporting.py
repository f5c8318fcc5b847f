"""Write an export, compare it with the original, and keep it only if it passes."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ..errors import InputError, require_libraries
from ..inference.loading import load_as_hybrid, load_classifier
from ..linguistics.rules.base import Example
from ..model.atomic_write import check_output_directory, replace_directory
from .export_data import ExportData, misspell_examples
from .verification import Comparison, compare_probabilities, find_label_ids

MAX_FP32_DIFFERENCE = 1e-3  # in any probability
MAX_INT8_DIFFERENCE = 0.03  # in the mean over the texts, without early exits
MAX_EXIT_CHANGED_FRACTION = 0.01  # of the held-out labels; above it, the export is written without early exits


def export_model(
    name_or_path: str | os.PathLike[str],
    output_directory: str | os.PathLike[str],
    data: ExportData,
    export_format: Literal["onnx", "transformers"] = "onnx",
    *,
    int8: bool = False,
    overwrite: bool = False,
    log: Callable[[str], None] = lambda message: None,
) -> dict[str, Comparison]:
    """Export a classifier. `output_directory` receives the whole export or stays as it was.

    Args:
        name_or_path (`str` or `os.PathLike`): A hybrid model or adapter, or a standard classifier.
        output_directory (`str` or `os.PathLike`): The directory to write. Unrelated files in it are not changed.
        data (`ExportData`): The result of `read_export_data`.
        export_format (`str`): `"onnx"`, or `"transformers"` for a checkpoint of the standard architecture.
        int8 (`bool`): Whether an ONNX export is quantized and has early exits.
        overwrite (`bool`): Whether to replace a model in `output_directory`.
        log (`Callable[[str], None]`): Receives a message if an int8 export has no early exits.

    Returns:
        `dict[str, Comparison]`: The comparison with the original on `"clean"` and on `"misspelt"` held-out texts.

    Raises:
        InputError: If the model does not support the options, or an ONNX export differs too much from it.
        FileExistsError: If the export would replace another program's file, or a model without `overwrite`.
    """
    if export_format == "onnx":
        require_libraries("onnxruntime", "onnx")
    elif int8:
        raise InputError(f"--int8 applies only to --format onnx, not to --format {export_format}")
    if os.path.realpath(name_or_path) == os.path.realpath(output_directory):
        raise InputError(f"the output directory {output_directory} is the model's own directory: name another")
    check_output_directory(output_directory, "model", overwrite=overwrite)
    model = load_as_hybrid(name_or_path)
    from ..inference.transformer import TransformerClassifier

    original = TransformerClassifier(model, model.tokenizer)
    if original.uses_aspect and not any(example.aspect for example in data.held_out_examples):
        if export_format == "transformers":
            raise InputError("distilling an aspect model requires aspects: pass --check with a file that has them")
        # Arbitrary aspects can verify a graph, but are not representative enough to fit early exits on.
        examples = [row._replace(aspect=max(row.text.split(), key=len)) for row in data.held_out_examples]
        data = ExportData([], examples, None, data.notes)
    examples = [*data.held_out_examples, *misspell_examples(data.held_out_examples, seed=1)]
    with replace_directory(output_directory, "model") as staging_directory:
        expected = original.probabilities(examples)
        if export_format == "onnx":
            from .onnx_export import export_onnx

            export_onnx(model, staging_directory, int8, data.fitting_examples)
            actual = load_classifier(staging_directory, exact=True).probabilities(examples)
            _check_difference(actual[: len(examples) // 2], expected[: len(examples) // 2], int8)
            actual = _verify_early_exits(model, staging_directory, examples, actual, log) if int8 else actual
        else:
            from .distillation import export_transformers

            export_transformers(model, staging_directory, data.fitting_examples)
            actual = load_classifier(staging_directory, exact=True).probabilities(examples)
    (clean_expected, misspelt_expected), (clean_actual, misspelt_actual) = np.split(expected, 2), np.split(actual, 2)
    label_ids = find_label_ids(data.held_out_labels, original.labels, clean_expected.argmax(1))
    return {
        "clean": compare_probabilities(clean_expected, clean_actual, label_ids, original.labels),
        "misspelt": compare_probabilities(misspelt_expected, misspelt_actual, label_ids, original.labels),
    }


def _verify_early_exits(
    model: Any, directory: Path, examples: Sequence[Example], without_exits: np.ndarray, log: Callable[[str], None]
) -> np.ndarray:
    """Remove an int8 export's early exits if they change too many labels, and return its final probabilities."""
    from .onnx_export import export_onnx

    classifier = load_classifier(directory)
    if not getattr(classifier, "has_approximate_scores", False):
        log("The export has no early exits: they need a BERT-like model and enough texts of each label (see --check)")
        return without_exits
    with_exits = classifier.probabilities(examples)
    changed_fraction = np.mean(with_exits.argmax(1) != without_exits.argmax(1))
    if changed_fraction <= MAX_EXIT_CHANGED_FRACTION:
        return with_exits
    log(f"The export has no early exits: they changed {changed_fraction:.1%} of the held-out labels")
    export_onnx(model, directory, int8=True)
    return without_exits


def _check_difference(actual: np.ndarray, expected: np.ndarray, int8: bool) -> None:
    differences = np.abs(actual - expected).max(1)
    difference, limit = (differences.mean(), MAX_INT8_DIFFERENCE) if int8 else (differences.max(), MAX_FP32_DIFFERENCE)
    if not difference <= limit:
        raise InputError(
            f"the export differs too much from the original: its probabilities differ by {difference:.2g} "
            f"{'on average' if int8 else 'at most'}, and the limit is {limit}"
        )
