import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from hf_hybrid.errors import InputError
from hf_hybrid.evaluation.error_rates import Proportion, robustness_scores


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1))
def test_accuracy_and_f1_agree_with_scikit_learn(pairs):
    predictions, references = zip(*pairs, strict=True)
    scores = robustness_scores(predictions, references, [[]] * len(pairs))
    assert scores == pytest.approx(
        {
            "accuracy": accuracy_score(references, predictions),
            "f1": f1_score(references, predictions, average="macro"),
            "weighted_f1": f1_score(references, predictions, average="weighted"),
        }
    )


@pytest.mark.parametrize(
    ("success_count", "total", "expected"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_interval_is_the_wilson_score_interval(success_count, total, expected):
    assert Proportion(success_count, total).interval == pytest.approx(expected, abs=1e-4)


def test_an_empty_slice_has_no_rate():
    assert all(map(math.isnan, [Proportion().rate, *Proportion().interval]))


def test_a_row_counts_once_for_each_of_its_tags():
    tags = [["negation", "sarcasm", "negation"], "negation", "clean", None]
    scores = robustness_scores([1, 1, 1, 0], [0, 1, 0, 0], tags)
    assert (scores["negation_error_rate"], scores["negation_count"]) == (0.5, 2)
    assert (scores["worst_phenomenon"], scores["worst_error_rate"]) == ("sarcasm", 1)
    assert "polysemy_error_rate" not in scores
    assert "stability" not in scores


def test_stability_compares_label_keeping_variants_with_their_original_in_any_order():
    rows = [(0, 1, "typo", 7), (1, 1, "clean", 7), (1, 0, "negation", 7), (1, 0, "clean", 2), (1, 0, "synonym", 2)]
    scores = robustness_scores(*zip(*rows, strict=True))
    assert (scores["stability"], scores["typo_stability"], scores["synonym_stability"]) == (0.5, 0, 1)
    assert "negation_stability" not in scores


@pytest.mark.parametrize(
    ("predictions", "references", "phenomena", "cause"),
    [
        ([0.9], [1], ["a"], "argmax"),
        ([math.inf], [1], ["a"], "one integer"),
        (np.eye(2), [1, 0], ["a", "a"], "argmax"),
        (["positive"], [1], ["a"], "one integer"),
        ([1], [-1], ["a"], "unlabelled"),
        ([1], [1], ["a", "b"], "lengths differ"),
        ([1], [1], [3], "list of tags"),
        ([1], [1], ["worst"], "reserved"),
        ([], [], [], "no rows"),
    ],
)
def test_bad_input_is_rejected(predictions, references, phenomena, cause):
    with pytest.raises(InputError, match=cause):
        robustness_scores(predictions, references, phenomena)


def test_tags_may_be_joined_by_commas_as_augment_writes_them():
    scores = robustness_scores([0, 1], [0, 0], ["typo", "negation,typo"])
    assert (scores["typo_count"], scores["negation_error_rate"]) == (2, 1)


@pytest.mark.parametrize("no_source", [None, -1, math.nan])
def test_rows_without_a_source_never_count_toward_stability(no_source):
    tags = ["clean", "typo", "exemplar", "exemplar"]
    scores = robustness_scores([1, 1, 0, 1], [1] * 4, tags, [0, 0, no_source, no_source])
    assert (scores["stability"], scores["exemplar_error_rate"]) == (1, 0.5)
    assert "exemplar_stability" not in scores
