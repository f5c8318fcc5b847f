"""Statistics beyond error rates: per-class scores, calibration, group accuracy and paired tests."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.stats import binomtest

from ..linguistics.rules.base import Example
from .error_rates import Proportion, compute_f1_by_class

CALIBRATION_BIN_COUNT = 10


def compute_confusion_matrix(predictions: np.ndarray, references: np.ndarray, class_count: int) -> np.ndarray:
    """Return the row counts, with one row per true class and one column per predicted class."""
    return np.bincount(references * class_count + predictions, minlength=class_count**2).reshape(class_count, -1)


def compute_class_scores(confusion: np.ndarray, class_names: Sequence[str]) -> dict[str, dict[str, float]]:
    """Return each class's `count`, `precision`, `recall` and `f1`. A ratio with a denominator of 0 is NaN."""
    counts = zip(confusion.diagonal().tolist(), confusion.sum(0).tolist(), confusion.sum(1).tolist(), strict=True)
    return {
        name: {
            "count": true_count,
            "precision": Proportion(correct_count, predicted_count).rate,
            "recall": Proportion(correct_count, true_count).rate,
            "f1": Proportion(2 * correct_count, predicted_count + true_count).rate,
        }
        for name, (correct_count, predicted_count, true_count) in zip(class_names, counts, strict=True)
    }


def compute_calibration(confidence: np.ndarray, is_correct: np.ndarray) -> dict[str, Any]:
    """Return the accuracy in equal-width bins of `confidence`, and the expected calibration error."""
    bin_ids = np.minimum((confidence * CALIBRATION_BIN_COUNT).astype(int), CALIBRATION_BIN_COUNT - 1)
    bins = [
        {
            "count": int(mask.sum()),
            "confidence": float(confidence[mask].mean()),
            "accuracy": float(is_correct[mask].mean()),
        }
        for mask in (bin_ids == bin_id for bin_id in np.unique(bin_ids))
    ]
    error = sum(row["count"] * abs(row["confidence"] - row["accuracy"]) for row in bins) / len(is_correct)
    return {"expected_error": error, "bins": bins}


def compute_group_accuracy(is_correct: Sequence[bool], groups: Sequence[Hashable]) -> Proportion:
    """Return the proportion of groups whose rows are all correct: the aspect robustness score of Xing et al. 2020."""
    outcomes: dict[Hashable, bool] = defaultdict(lambda: True)
    for is_row_correct, group in zip(is_correct, groups, strict=True):
        outcomes[group] &= is_row_correct
    return Proportion.from_outcomes(list(outcomes.values()))


def run_paired_tests(first: Mapping[str, np.ndarray], second: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """Run McNemar's exact test on each slice that two models share, with Holm's correction across the slices.

    Args:
        first (`Mapping[str, np.ndarray]`): For each slice, whether the baseline model fails each row.
        second (`Mapping[str, np.ndarray]`): The same for the model that is compared with it.

    Returns:
        `dict[str, Any]`: For each slice, the rows that `second` has `fixed` and `broken`, `p_value` and
        `adjusted_p_value`.
    """
    tests: dict[str, Any] = {}
    for name in first:
        if len(first[name]) and name in second:
            fixed, broken = int((first[name] & ~second[name]).sum()), int((~first[name] & second[name]).sum())
            p_value = float(binomtest(fixed, fixed + broken).pvalue) if fixed + broken else 1.0
            tests[name] = {"fixed": fixed, "broken": broken, "p_value": p_value}
    adjusted = 0.0
    for rank, test in enumerate(sorted(tests.values(), key=lambda test: test["p_value"])):
        adjusted = test["adjusted_p_value"] = min(1.0, max(adjusted, (len(tests) - rank) * test["p_value"]))
    return tests


def sum_class_probabilities(probabilities: np.ndarray, class_ids: Sequence[int], class_count: int) -> np.ndarray:
    """Add up the columns of the labels that have the same class id. Labels with a negative class id are dropped."""
    return probabilities @ np.equal.outer(class_ids, range(class_count)).astype(float)


def compute_branch_scores(
    classifier: Any,
    examples: Sequence[Example],
    label_ids: Sequence[int],
    names: Sequence[str],
    class_ids: Sequence[int] | None = None,
) -> dict[str, dict[str, float]]:
    """Compute the per-class F1 of each branch of an ensemble head.

    Args:
        classifier (`Classifier`): The model. Only one with `branch_probabilities` can have branches.
        examples (`Sequence[Example]`): The rows to score.
        label_ids (`Sequence[int]`): Their class ids.
        names (`Sequence[str]`): The class names.
        class_ids (`Sequence[int]`, *optional*): The class id of each of the model's labels, if they differ.

    Returns:
        `dict[str, dict[str, float]]`: F1 by class name for each branch and for `"all"`; empty without branches.
    """
    branches = classifier.branch_probabilities(examples) if hasattr(classifier, "branch_probabilities") else {}
    scores = {}
    for branch, probabilities in branches.items():
        by_class = probabilities if class_ids is None else sum_class_probabilities(probabilities, class_ids, len(names))
        f1 = compute_f1_by_class(by_class.argmax(1).tolist(), label_ids)
        scores[branch] = {names[label]: f1[label] for label in sorted(set(label_ids))}
    return scores
