import evaluate
import numpy as np
import pytest

from hf_hybrid.errors import InputError
from hf_hybrid.evaluation import METRIC_PATH
from hf_hybrid.evaluation.error_rates import robustness_scores

ROWS = {"predictions": [1, 0, 0], "references": [1, 1, 0], "phenomena": ["clean", ["typo", "negation"], []]}


@pytest.fixture
def metric(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return evaluate.load(METRIC_PATH, cache_dir=str(tmp_path))


def test_compute_equals_robustness_scores_on_each_call(metric):
    assert metric.compute(**ROWS) == robustness_scores(**ROWS)
    assert metric.compute(**ROWS, source_index=np.array([0, 0, 1]))["stability"] == 0


def test_rows_can_be_added_in_batches_and_singly(metric):
    metric.add_batch(predictions=np.array([1.0, 0.0]), references=[1, 1], phenomena=ROWS["phenomena"][:2])
    metric.add(prediction=0, reference=0, phenomena=[])
    assert metric.compute() == robustness_scores(**ROWS)


def test_probabilities_are_not_truncated(metric):
    with pytest.raises(InputError, match="argmax"):
        metric.compute(**ROWS | {"predictions": [0.9, 0.2, 0.1]})


def test_source_index_is_for_all_rows_or_none(metric):
    metric.add_batch(**ROWS)
    with pytest.raises(InputError, match="some rows only"):
        metric.compute(**ROWS, source_index=[0, 0, 1])


def test_generated_rows_do_not_count_toward_stability(metric):
    rows = {"predictions": [1, 1, 0, 1], "references": [1] * 4, "phenomena": ["clean", "typo", "exemplar", "exemplar"]}
    assert metric.compute(**rows, source_index=[0, 0, None, None])["stability"] == 1
