import numpy as np
import pytest

from hf_hybrid.export.verification import compare_probabilities


@pytest.mark.parametrize(("label_ids", "expected"), [([0, 2, 2], (1, 2 / 3)), ([0, 2, 1], (2 / 3, 1 / 3))])
def test_accuracy_ignores_neutral_only_if_no_row_is_neutral(label_ids, expected):
    original = np.array([[0.3, 0.6, 0.1], [0.1, 0.2, 0.7], [0.1, 0.6, 0.3]])
    exported = np.array([[0.3, 0.6, 0.1], [0.7, 0.2, 0.1], [0.1, 0.6, 0.3]])
    comparison = compare_probabilities(original, exported, np.array(label_ids), ["negative", "neutral", "positive"])
    assert comparison.accuracies == pytest.approx(expected)
    assert comparison.agreement == pytest.approx(2 / 3)
