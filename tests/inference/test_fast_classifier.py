import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hf_hybrid import Example, load_classifier
from hf_hybrid.inference import fast_classifier
from hf_hybrid.inference.transformer import TransformerClassifier


@pytest.fixture
def examples(reviews, monkeypatch):
    monkeypatch.setattr(fast_classifier, "MIN_FAST_TOKENS", 1000)
    return [Example(row["text"]) for row in reviews[:300]]


@pytest.mark.parametrize("precision", ["int8", "bf16"])
def test_reduced_precision_gives_the_exact_labels(trained_model_directory, examples, monkeypatch, precision):
    monkeypatch.setattr(fast_classifier, "has_fast_bf16", lambda device: precision == "bf16")
    if precision == "int8":
        pytest.importorskip("onnxruntime")
    else:
        monkeypatch.setattr(fast_classifier, "find_spec", lambda name: None)
    expected = load_classifier(trained_model_directory, exact=True).probabilities(examples)
    actual = load_classifier(trained_model_directory).probabilities(examples)
    np.testing.assert_array_equal(actual.argmax(1), expected.argmax(1))
    assert 1e-5 < np.abs(actual - expected).max() < 0.05


def test_large_error_falls_back_to_full_precision(trained_model_directory, examples):
    classifier = load_classifier(trained_model_directory)
    classifier._compute_approximate_logits = lambda rows: np.tile(np.float32([9, -9]), (len(rows), 1))
    expected = load_classifier(trained_model_directory, exact=True).probabilities(examples)
    # The rows are repeated in other batches, so fp32 rounding can differ.
    np.testing.assert_allclose(classifier.probabilities(examples), expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("label_count", [2, 3])
def test_rows_within_the_observed_error_are_repeated(trained_model_directory, monkeypatch, label_count):
    # As in a trained DistilBERT, the error is small on average, and far above 0.2 on a few uncertain rows.
    exact_logits = np.zeros((256, label_count), np.float32)
    exact_logits[:, -1] = 8
    approximate_logits = exact_logits + np.eye(label_count, dtype=np.float32)[-1] / 100
    exact_logits[1:9, -1], approximate_logits[1:9, -1] = -0.9, np.linspace(0.5, 4, 8)
    rows, repeated_indices = [{"input_ids": [index] * 100} for index in range(256)], []

    def compute_exact_logits(self, rows):
        repeated_indices.extend(indices := [row["input_ids"][0] for row in rows])
        return exact_logits[indices]

    monkeypatch.setattr(TransformerClassifier, "compute_logits", compute_exact_logits)
    classifier = load_classifier(trained_model_directory)
    classifier._compute_approximate_logits = lambda rows: approximate_logits
    np.testing.assert_array_equal(classifier.compute_logits(rows).argmax(1), exact_logits.argmax(1))
    assert sorted(repeated_indices) == [*range(9), 128]


def test_concurrent_first_calls_convert_the_model_once(trained_model_directory, examples, monkeypatch):
    devices = []
    monkeypatch.setattr(fast_classifier, "find_spec", lambda name: None)
    monkeypatch.setattr(fast_classifier, "has_fast_bf16", lambda device: devices.append(device) or time.sleep(0.5))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(load_classifier(trained_model_directory).probabilities, [examples[:100]] * 3))
    assert len(devices) == 1
