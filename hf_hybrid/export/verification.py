"""Compare an export with the model that it came from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..linguistics.labels import LabelScheme
from ..model.head_labels import match_labels


class Comparison(NamedTuple):
    """How an export differs from the original on one set of texts.

    Attributes:
        row_count: The number of texts.
        agreement: The fraction of texts that get the same label from both.
        mean_difference: The mean over texts of the largest difference in any probability.
        max_difference: The largest difference in any probability.
        accuracies: The accuracy of the original and of the export, or `None` without usable labels.
    """

    row_count: int
    agreement: float
    mean_difference: float
    max_difference: float
    accuracies: tuple[float, float] | None

    def format_summary(self) -> str:
        """Return the comparison as one line of text."""
        accuracy = "accuracy {:.1%} -> {:.1%}; ".format(*self.accuracies) if self.accuracies else ""
        return (
            f"{accuracy}{self.agreement:.1%} of {self.row_count:,} labels agree with the original's; probabilities "
            f"differ by {self.mean_difference:.2g} on average and {self.max_difference:.2g} at most"
        )


def compare_probabilities(
    expected: np.ndarray, actual: np.ndarray, label_ids: np.ndarray | None, model_labels: Sequence[str]
) -> Comparison:
    """Compare the original's `expected` and the export's `actual` probabilities, both of shape `(texts, labels)`.

    If `label_ids` are positive and negative only, the accuracies ignore a neutral label, as `evaluate` does.
    """
    differences, accuracies = np.abs(actual - expected).max(1), None
    if label_ids is not None:
        polarities = np.array(LabelScheme.from_names(model_labels).polarities)
        is_scored = (polarities != 0) | (set(polarities[label_ids]) != {-1, 1})
        original_ids, exported_ids = (np.where(is_scored, values, -1).argmax(1) for values in (expected, actual))
        accuracies = float(np.mean(original_ids == label_ids)), float(np.mean(exported_ids == label_ids))
    agreement = float(np.mean(expected.argmax(1) == actual.argmax(1)))
    return Comparison(len(expected), agreement, float(differences.mean()), float(differences.max()), accuracies)


def find_label_ids(labels: Sequence[str] | None, model_labels: list[str], predictions: np.ndarray) -> np.ndarray | None:
    """Map a file's labels to the model's ids: by name, or else each to its most frequent id in `predictions`.

    Returns:
        `np.ndarray` with one id for each of `labels`, or `None` without labels or if the mapping is not one to one.
    """
    if not labels:
        return None
    names, inverse = np.unique(labels, return_inverse=True)
    label_ids = match_labels(model_labels, names.tolist())
    if None in label_ids and len(names) <= len(model_labels):
        label_ids = [int(np.bincount(predictions[inverse == index]).argmax()) for index in range(len(names))]
    return np.array(label_ids)[inverse] if len(set(label_ids) - {None}) == len(names) else None
