import math

import pytest

from hf_hybrid.errors import InputError
from hf_hybrid.evaluation.probes import build_probes, score_augmented_rows, score_probes
from hf_hybrid.linguistics.labels import LabelScheme
from hf_hybrid.linguistics.registry import get_evaluation_rules
from hf_hybrid.linguistics.rules import Example

EXAMPLES = [Example("The food was great."), Example("The room was not good.")]
SCHEME = LabelScheme.from_names(["negative", "positive"])


def test_accuracy_is_on_clean_rows_and_found_slices_are_apart_from_made_ones():
    probes = build_probes(EXAMPLES, [1, 0], SCHEME)
    scores = score_probes(probes, [1, 0] + [1 - label for label in probes.label_ids[2:]])
    assert (scores["accuracy"], scores["found_negation_error_rate"], scores["found_negation_count"]) == (1, 0, 1)
    assert scores["negation_error_rate"] == scores["mean_error_rate"] == scores["worst_error_rate"] == 1
    assert scores["stability"] == 0
    assert all(isinstance(value, float | int) for value in scores.values())


def test_every_rule_has_a_rate_even_where_it_made_nothing():
    probes = build_probes(EXAMPLES, [1, 0], LabelScheme.from_names(["0", "1"]))
    scores = score_probes(probes, probes.label_ids)
    assert all(f"{rule.name}_error_rate" in scores for rule in get_evaluation_rules(EXAMPLES))
    assert math.isnan(scores["negation_error_rate"])
    assert scores["negation_count"] == scores["mean_error_rate"] == 0


def test_given_phenomena_replace_found_ones():
    probes = build_probes(EXAMPLES, [1, 0], SCHEME, rules=[], phenomena=["sarcasm", "clean"])
    assert probes.phenomena == [["clean", "found_sarcasm"], ["clean"]]


def test_without_labels_there_is_only_stability():
    probes = build_probes(EXAMPLES, None, SCHEME, rules=["typo", "negation"])
    assert score_probes(probes, [1, 0, 1, 1]) == {"stability": 0.5, "typo_stability": 0.5}


@pytest.mark.parametrize("labels", [[1, -1], [1, 2], [1]])
def test_unusable_labels_are_rejected(labels):
    with pytest.raises(InputError):
        build_probes(EXAMPLES, labels, SCHEME)


def test_generated_sentences_have_no_source_and_affect_only_their_own_keys():
    probes = build_probes(EXAMPLES, [1, 0], SCHEME, rules=["typo", "exemplar"])
    assert probes.source_index == [0, 1, 0, 1, -1, -1]
    scores = score_probes(probes, probes.label_ids[:4] + [1 - label for label in probes.label_ids[4:]])
    assert scores["generated_exemplar_error_rate"] == scores["stability"] == 1
    assert scores["mean_error_rate"] == scores["worst_error_rate"] == 0


def test_generated_rows_from_augment_are_scored_apart():
    scores = score_augmented_rows([1, 1, 0], [1, 1, 1], ["clean", "typo", "exemplar"], [0, 0, None])
    assert (scores["generated_exemplar_error_rate"], scores["stability"], scores["mean_error_rate"]) == (1, 1, 0)
