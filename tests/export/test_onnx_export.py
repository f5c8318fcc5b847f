import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
import torch

import hf_hybrid
from hf_hybrid import METHOD_OFF, BertForHybridRobustClassification, Example, InputError, load_classifier
from hf_hybrid.inference.transformer import TransformerClassifier

pytest.importorskip("onnxruntime")

from hf_hybrid.export.onnx_export import export_onnx
from hf_hybrid.inference import onnx_classifier

TEXTS = [
    "The food was not terrilbe, but the service was absolutely awful 😍",
    "Oh great, the sick food is never cheap and the staff are lovely",
    "food",
    "lovely staff, " * 60 + "but terrible food",
]
ISOLATED_SCRIPT = """
import json, sys
for name in ("torch", "transformers", "onnx", "scipy", "symspellpy", "vaderSentiment", "huggingface_hub", "tqdm"):
    sys.modules[name] = None
from hf_hybrid import load_classifier
print(json.dumps(load_classifier(sys.argv[1]).predict(sys.argv[2:])))
"""


def build_random_model(directory, **settings):
    torch.manual_seed(0)
    model = BertForHybridRobustClassification.from_pretrained(directory, **settings).eval()
    torch.nn.init.normal_(model.pre_classifier.up, std=0.05)
    if model.config.gamma:
        torch.nn.init.normal_(model.pre_classifier.gamma, mean=2)
    return model


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [
        ("bert", {"pooling": "mean"}),
        ("bert", {"pooling": "mean", "accepts_aspect": True}),
        ("bert", METHOD_OFF),
        ("distilbert", {"pooling": "first"}),
        ("roberta", {"pooling": "mean", "accepts_aspect": True}),
        ("xlm-roberta", {}),
        ("electra", {}),
        ("modernbert", {}),  # traced, not built directly
    ],
)
def test_graph_equals_the_model_and_contains_no_local_path(build_tiny_checkpoint, tmp_path, model_type, settings):
    model = build_random_model(build_tiny_checkpoint(model_type, head=True), **settings)
    examples = [Example(text, aspect=aspect) for text in TEXTS for aspect in (None, "food")]
    expected = TransformerClassifier(model, model.tokenizer).probabilities(examples)
    export_onnx(model, tmp_path)
    np.testing.assert_allclose(load_classifier(tmp_path).probabilities(examples), expected, atol=1e-5)
    assert not list(tmp_path.glob("*.py"))
    for local_path in (tmp_path.parent, Path(hf_hybrid.__file__).parent, Path(torch.__file__).parent):
        assert [path.name for path in tmp_path.iterdir() if os.fsencode(local_path) in path.read_bytes()] == []


def test_export_runs_without_torch_and_transformers(trained_model_directory, tmp_path):
    original = load_classifier(trained_model_directory)
    export_onnx(original.model, tmp_path)
    command = [sys.executable, "-c", ISOLATED_SCRIPT, tmp_path, *TEXTS]
    process = subprocess.run(command, cwd=Path(hf_hybrid.__file__).parents[1], capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    expected = [row | {"score": pytest.approx(row["score"], abs=1e-4)} for row in original.predict(TEXTS)]
    assert json.loads(process.stdout) == expected


def test_worker_threads_and_concurrent_callers_keep_the_row_order(
    trained_model_directory, reviews, tmp_path, monkeypatch
):
    original, examples = load_classifier(trained_model_directory, exact=True), [Example(row["text"]) for row in reviews]
    export_onnx(original.model, tmp_path)
    monkeypatch.setattr(onnx_classifier, "get_thread_limit", lambda: 2)
    with ThreadPoolExecutor(2) as pool:
        actual = list(pool.map(load_classifier(tmp_path).probabilities, [examples, examples[::-1]]))
    expected = original.probabilities(examples)
    np.testing.assert_allclose(actual, [expected, expected[::-1]], atol=1e-4)


@pytest.mark.parametrize("model_type", ["deberta-v2", "mpnet"])
def test_traced_graph_in_int8(build_tiny_checkpoint, tmp_path, model_type):
    model, examples = build_random_model(build_tiny_checkpoint(model_type, head=True)), list(map(Example, TEXTS))
    export_onnx(model, tmp_path, int8=True)
    expected = TransformerClassifier(model, model.tokenizer).probabilities(examples)
    np.testing.assert_allclose(load_classifier(tmp_path).probabilities(examples), expected, atol=0.01)


def test_export_keeps_the_tokenizer_limit_and_can_be_copied(build_tiny_checkpoint, tmp_path):
    model = build_random_model(build_tiny_checkpoint(head=True))
    model.tokenizer.model_max_length = 8
    export_onnx(model, tmp_path)
    classifier, examples = deepcopy(load_classifier(tmp_path)), list(map(Example, TEXTS))
    (tmp_path / "hybrid.onnx").unlink()
    expected = TransformerClassifier(model, model.tokenizer).probabilities(examples)
    np.testing.assert_allclose(classifier.probabilities(examples), expected, atol=1e-5)


def test_other_heads_are_rejected(build_tiny_checkpoint, tmp_path):
    with pytest.raises(InputError, match="head='bilstm'"):
        export_onnx(build_random_model(build_tiny_checkpoint(), head="bilstm"), tmp_path)


@pytest.mark.parametrize("model_type", ["bert", "roberta"])
def test_int8_result_does_not_depend_on_the_other_texts(build_tiny_checkpoint, tmp_path, model_type):
    model, examples = build_random_model(build_tiny_checkpoint(model_type), num_labels=3), list(map(Example, TEXTS))
    export_onnx(model, tmp_path, int8=True)
    classifier = load_classifier(tmp_path)
    actual = classifier.probabilities(examples)
    np.testing.assert_array_equal(actual, [classifier.probabilities([example])[0] for example in examples])
    np.testing.assert_allclose(actual, TransformerClassifier(model, model.tokenizer).probabilities(examples), atol=0.01)
