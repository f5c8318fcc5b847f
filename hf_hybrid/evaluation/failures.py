"""A model's individual failures: the examples in the report, possible label errors and the rows of failures.csv."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..data.records import CLEAN, normalize_column_name
from ..data.rows import Row
from ..linguistics.rules.base import Example

EXAMPLES_PER_SLICE = 3
MIN_LABEL_ERROR_PROBABILITY = 0.8
MAX_UNCERTAINTY_RATIO = 3
MAX_LABEL_ERROR_FRACTION = 0.05
MIN_LABEL_ERROR_LIMIT = 25  # rows; replaces the fraction in a small file
PROBABILITY_TOLERANCE = 1e-6  # the rounding error of float32 probabilities
FAILURE_COLUMNS = ("slice", "variant", "variant_aspect_start", "expected_label", "prediction", "score", "model")
RESERVED_COLUMNS = {normalize_column_name(name) for name in (*FAILURE_COLUMNS, "possible_label_error")}
COLLISION_PREFIX = "input_"


class Failure(NamedTuple):
    """One wrong prediction. `source` is the index of its clean row, or `None` for a sentence that has none."""

    slice_name: str
    example: Example
    source: int | None
    original_text: str | None  # None unless `example` is a variant
    expected: int
    predicted: int
    score: float
    is_inherited: bool = False  # the model also fails the variant's original
    is_possible_label_error: bool = False

    def to_dict(self, class_names: Sequence[str]) -> dict[str, Any]:
        """Return the form that report.json uses for an example."""
        return {
            "phenomenon": self.slice_name,
            "text": self.example.text,
            "original": self.original_text,
            "aspect": self.example.aspect,
            "expected": class_names[self.expected],
            "predicted": class_names[self.predicted],
            "confidence": self.score,
        }


def find_possible_label_errors(probabilities: np.ndarray, references: np.ndarray) -> np.ndarray:
    """Flag the rows on which a model confidently predicts a class other than the label.

    An overconfident model gives most of its own mistakes a probability near 1, so the threshold is relative. The
    uncertainty of a row, 1 minus its highest probability, must be at most `MAX_UNCERTAINTY_RATIO` times the median of
    the correct predictions of that class. The probability must also be at least `MIN_LABEL_ERROR_PROBABILITY`.
    Of those rows, the most confident are flagged, up to `MAX_LABEL_ERROR_FRACTION` of all rows.

    Args:
        probabilities (`np.ndarray` of shape `(row_count, class_count)`): The class probabilities.
        references (`np.ndarray` of shape `(row_count,)`): The class id of each row's label.

    Returns:
        `np.ndarray` of shape `(row_count,)`: A boolean mask.
    """
    predictions, uncertainty = probabilities.argmax(axis=1), 1 - probabilities.max(axis=1)
    is_correct = predictions == references
    limits = np.full(probabilities.shape[1], 1 - MIN_LABEL_ERROR_PROBABILITY)
    for class_id in np.unique(predictions[is_correct]):
        median = np.median(uncertainty[is_correct & (predictions == class_id)])
        limits[class_id] = min(limits[class_id], MAX_UNCERTAINTY_RATIO * median)
    candidates = np.flatnonzero(~is_correct & (uncertainty <= limits[predictions] + PROBABILITY_TOLERANCE))
    max_count = max(MIN_LABEL_ERROR_LIMIT, int(MAX_LABEL_ERROR_FRACTION * len(references)))
    most_confident = candidates[np.argsort(uncertainty[candidates], kind="stable")[:max_count]]
    return np.isin(np.arange(len(references)), most_confident)


def select_worst_failures(failures: Iterable[Failure]) -> list[Failure]:
    """Return the most confident distinct failures of each slice, without variants whose original also fails."""
    selected, counts, seen = [], Counter[str](), set()
    for failure in sorted(failures, key=lambda failure: -failure.score):
        is_full = counts[failure.slice_name] >= EXAMPLES_PER_SLICE
        if not (is_full or failure.is_inherited or failure.example in seen):
            counts[failure.slice_name] += 1
            seen.add(failure.example)
            selected.append(failure)
    return selected


def list_failure_columns(rows: Sequence[Row]) -> dict[str, str]:
    """Map each column of the user's file to its name in failures.csv, which is prefixed if it would collide."""
    columns = list(dict.fromkeys(column for row in rows for column in row.cells))
    taken = RESERVED_COLUMNS | set(map(normalize_column_name, columns))
    names = {}
    for column in columns:
        name = column
        if normalize_column_name(column) in RESERVED_COLUMNS:
            while normalize_column_name(name) in taken:
                name = COLLISION_PREFIX + name
            taken.add(normalize_column_name(name))
        names[column] = name
    return names


def build_failure_rows(
    failures: Iterable[tuple[str, Failure]], rows: Sequence[Row], labels: Sequence[str], has_aspects: bool
) -> tuple[list[str], Iterator[dict[str, Any]]]:
    """Build the content of failures.csv.

    Args:
        failures (`Iterable[tuple[str, Failure]]`): Pairs of a model name and a failure.
        rows (`Sequence[Row]`): The file's row for each clean row, or nothing if there is no file.
        labels (`Sequence[str]`): The label to write for each class id.
        has_aspects (`bool`): Whether to write the aspect columns.

    Returns:
        `tuple[list[str], Iterator[dict]]`: The header, and one row per failure. The user's columns are empty in the
        row of a generated sentence.
    """
    names = list_failure_columns(rows)
    aspect_column = next((name for name in names.values() if normalize_column_name(name) == "aspect"), "aspect")
    aspect_columns = [aspect_column, "variant_aspect_start"] if has_aspects else []
    result_columns = ["expected_label", "prediction", "score", "model", "possible_label_error"]
    header = list(dict.fromkeys(["slice", *names.values(), "variant", *aspect_columns, *result_columns]))

    def build_row(model_name: str, failure: Failure) -> dict[str, Any]:
        cells = rows[failure.source].cells if rows and failure.source is not None else {}
        row = dict.fromkeys(header) | {names[column]: cell for column, cell in cells.items()}
        row |= zip(aspect_columns, (failure.example.aspect, failure.example.aspect_start), strict=False)
        return row | {
            "slice": failure.slice_name,
            "variant": failure.example.text,
            "expected_label": labels[failure.expected],
            "prediction": labels[failure.predicted],
            "score": round(failure.score, 6),
            "model": model_name,
            "possible_label_error": failure.is_possible_label_error if failure.slice_name == CLEAN else None,
        }

    return header, (build_row(model_name, failure) for model_name, failure in failures)
