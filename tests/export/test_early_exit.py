import numpy as np
import pytest

from hf_hybrid import BertForHybridRobustClassification, Example, load_classifier

pytest.importorskip("onnxruntime")

from hf_hybrid.export import exporting, onnx_export
from hf_hybrid.export.early_exit import fit_exit_head, fit_exit_heads
from hf_hybrid.export.export_data import ExportData, read_export_data
from hf_hybrid.export.onnx_export import export_onnx
from hf_hybrid.inference.graph_encoder import ExitHead


@pytest.fixture
def constant_exit_head(monkeypatch):
    """Make every export's exit head give every text the label "positive"."""
    zeros = np.zeros((32, 32), np.float32)
    head = ExitHead(zeros[0], zeros[:2], np.float32([0, 50]), zeros, 0.0)
    monkeypatch.setattr(onnx_export, "fit_exit_heads", lambda model, examples: {1: head} if examples else {})


def test_threshold_bounds_the_changed_labels_on_new_rows():
    rng = np.random.default_rng(0)
    features = rng.standard_normal((24_000, 8), np.float32)
    logits = features[:, :3] * 3 + rng.standard_normal((24_000, 3), np.float32) / 2
    head = fit_exit_head(features[:4000], logits[:4000])
    actual = (features[4000:] - head.mean) @ head.weight.T + head.bias
    exits = np.diff(np.sort(actual)[:, -2:])[:, 0] > head.threshold
    assert exits.mean() > 0.5
    assert 0 < np.mean(exits & (actual.argmax(1) != logits[4000:].argmax(1))) < 0.003


def test_early_exits_keep_the_labels_and_exact_disables_them(trained_model_directory, tmp_path_factory):
    model, data = load_classifier(trained_model_directory).model, read_export_data()
    with_exits, without_exits = tmp_path_factory.mktemp("exits"), tmp_path_factory.mktemp("plain")
    export_onnx(model, with_exits, int8=True, examples=data.fitting_examples[:2000])
    export_onnx(model, without_exits, int8=True)
    expected = load_classifier(without_exits).probabilities(data.held_out_examples)
    np.testing.assert_allclose(load_classifier(with_exits, True).probabilities(data.held_out_examples), expected, 1e-5)

    classifier = load_classifier(with_exits)
    actual = classifier.probabilities(data.held_out_examples)
    assert np.mean(np.abs(actual - expected).max(1) > 1e-3) > 0.1
    assert np.mean(actual.argmax(1) == expected.argmax(1)) >= 0.99
    alone = np.concatenate([classifier.probabilities([example]) for example in data.held_out_examples])
    np.testing.assert_array_equal(alone, actual)


def test_too_few_texts_give_no_exit_head(trained_model_directory):
    assert fit_exit_heads(load_classifier(trained_model_directory).model, [Example("good")] * 100) == {}


def test_texts_that_miss_a_label_give_no_exit_head(trained_model_directory, reviews):
    model = load_classifier(trained_model_directory).model
    model.classifier.out_proj.bias.data[0] += 50
    assert fit_exit_heads(model, [Example(row["text"]) for row in reviews] * 2) == {}


def test_aspect_model_is_not_fitted_on_texts_without_aspects(trained_model_directory, reviews):
    model = BertForHybridRobustClassification.from_pretrained(trained_model_directory, accepts_aspect=True).eval()
    assert fit_exit_heads(model, [Example(row["text"]) for row in reviews] * 2) == {}


@pytest.mark.usefixtures("constant_exit_head")
def test_exits_of_an_aspect_model_skip_texts_without_an_aspect(trained_model_directory, tmp_path):
    model = BertForHybridRobustClassification.from_pretrained(trained_model_directory, accepts_aspect=True).eval()
    examples = [Example("terrible food"), Example("terrible food", aspect="food")]
    export_onnx(model, tmp_path, int8=True, examples=examples)
    expected = [load_classifier(tmp_path, exact=True).probabilities(examples)[0], [0, 1]]
    np.testing.assert_allclose(load_classifier(tmp_path).probabilities(examples), expected, atol=1e-6)


@pytest.mark.usefixtures("constant_exit_head")
def test_exits_that_change_held_out_labels_are_removed(trained_model_directory, reviews, tmp_path):
    examples, messages = [Example(row["text"]) for row in reviews[:50]], []
    data = ExportData(examples, examples, None, [])
    comparisons = exporting.export_model(
        trained_model_directory, tmp_path / "out", data, int8=True, log=messages.append
    )
    assert "no early exits: they changed" in messages[0]
    assert comparisons["clean"].agreement >= 0.98
    classifier = load_classifier(tmp_path / "out")
    assert not classifier.has_approximate_scores
    assert {row["label"] for row in classifier.predict(examples)} == {"negative", "positive"}
