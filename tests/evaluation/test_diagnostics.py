import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

from hf_hybrid.evaluation.diagnostics import (
    compute_calibration,
    compute_class_scores,
    compute_confusion_matrix,
    run_paired_tests,
)


def test_confusion_has_true_classes_as_rows():
    assert compute_confusion_matrix(np.array([1, 1, 0]), np.array([0, 1, 1]), 3).tolist() == [
        [0, 1, 0],
        [1, 1, 0],
        [0, 0, 0],
    ]


def test_calibration_error_weighs_bins_by_their_rows():
    result = compute_calibration(np.array([1.0, 0.9, 0.55]), np.array([True, False, True]))
    assert [row["count"] for row in result["bins"]] == [1, 2]
    assert result["expected_error"] == pytest.approx((0.45 + 2 * 0.45) / 3)


def test_paired_tests_count_only_disagreements_and_correct_for_the_slices():
    first = {"typo": [True] * 7, "clean": [True, False], "empty": []}
    second = {"typo": [False] * 6 + [True], "clean": [True, False], "empty": []}
    masks = ({name: np.array(rows, bool) for name, rows in model.items()} for model in (first, second))
    assert run_paired_tests(*masks) == {
        "typo": pytest.approx({"fixed": 6, "broken": 0, "p_value": 2 / 64, "adjusted_p_value": 4 / 64}),
        "clean": {"fixed": 0, "broken": 0, "p_value": 1, "adjusted_p_value": 1},
    }


def test_class_scores_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    predictions, references = rng.integers(3, size=50), rng.integers(1, 4, size=50)
    scores = compute_class_scores(compute_confusion_matrix(predictions, references, 4), list("abcd"))
    actual = [[scores[name][key] for name in "abcd"] for key in ("precision", "recall", "f1", "count")]
    np.testing.assert_allclose(
        actual, precision_recall_fscore_support(references, predictions, average=None, zero_division=np.nan)
    )
