import numpy as np
import pytest
import torch

from hf_hybrid.errors import InputError
from hf_hybrid.explanation.layers import compute_query_correlation, explain_file
from hf_hybrid.explanation.subject import Subject
from hf_hybrid.linguistics.rules import Rule


class DoubleSpaces(Rule):
    name = "spaces"

    def rewrite(self, example, rng):
        return example._replace(text=example.text.replace(" ", "  "))


def test_correlation_is_pearsons_over_the_allowed_keys():
    attention, target = torch.rand(2, 5, 5, generator=torch.Generator().manual_seed(0))
    target[0] = 0.3  # a constant row has no correlation
    pairs = ~torch.eye(5, dtype=torch.bool)
    expected = [np.corrcoef(attention[row, pairs[row]], target[row, pairs[row]])[0, 1] for row in range(1, 5)]
    assert compute_query_correlation(attention[None], target, pairs).item() == pytest.approx(
        np.mean(expected), abs=1e-5
    )
    assert compute_query_correlation(attention[None], torch.ones(5, 5), pairs) is None


def test_a_strong_bias_shows_as_agreement_only_while_it_is_applied(trained_model_directory, rows_file):
    subject = Subject(trained_model_directory)
    subject.noise.gamma.data.fill_(3)
    agreement = explain_file(subject, rows_file, rules="typo", max_rows=10)["agreement"]
    assert min(agreement["all of H"]["by_layer"]) > 0.7 > max(agreement["all of H, bias off"]["by_layer"])


def test_variants_move_the_states_unless_the_model_cannot_see_them(subject, rows_file):
    explanation = explain_file(subject, rows_file, rules=[DoubleSpaces(), "negation"], max_rows=20)
    spaces, negation = explanation["shifts"]["spaces"], explanation["shifts"]["negation"]
    assert spaces["by_layer"] == pytest.approx([0, 0, 0], abs=1e-4) and spaces["predictions_changed"] == 0
    assert all(0.05 < shift < 2 for shift in negation["by_layer"])
    assert (explanation["data"]["sampled"], explanation["data"]["rows"], spaces["count"]) == (20, 40, 20)


def test_without_labels_only_rules_that_keep_the_label_run(subject, tmp_path):
    (tmp_path / "rows.csv").write_text("text\nthe food was wonderful\nthe service was terrible\n")
    explanation = explain_file(subject, tmp_path / "rows.csv", rules="typo,negation")
    assert list(explanation["shifts"]) == ["typo"] and "made no variant: negation" in explanation["notes"][-1]


def test_one_text_is_too_few(subject, tmp_path):
    (tmp_path / "rows.csv").write_text("text\ngood\ngood\n")
    with pytest.raises(InputError, match="two different texts"):
        explain_file(subject, tmp_path / "rows.csv")
