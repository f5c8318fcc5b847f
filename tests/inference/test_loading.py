import json
import shutil

import pandas as pd
import pytest
from transformers import pipeline

from hf_hybrid import BertForHybridRobustClassification, Example, InputError, NgramClassifier, load_classifier
from hf_hybrid.inference.loading import load_as_hybrid, load_transformer
from hf_hybrid.inference.model_formats import ModelFormat, detect_model_format
from hf_hybrid.inference.transformer import TransformerClassifier

TEXTS = ["not bad at all", "the food was terrible", "good " + "the " * 200 + "bad"]


@pytest.mark.parametrize("is_hybrid", [True, False])
def test_predict_equals_pipeline(trained_model_directory, build_tiny_checkpoint, is_hybrid):
    directory = trained_model_directory if is_hybrid else build_tiny_checkpoint(head=True)
    rows = pipeline("text-classification", directory)(
        TEXTS, **{} if is_hybrid else {"truncation": True, "max_length": 130}
    )
    expected = [{"label": row["label"], "score": pytest.approx(row["score"], abs=1e-5)} for row in rows]
    classifier = load_classifier(directory)
    assert classifier.predict(TEXTS) == expected
    assert classifier.predict(TEXTS[0]) == expected[:1]
    assert classifier.predict([]) == []
    assert classifier.probabilities([]).shape == (0, 2)


def test_standard_model_keeps_its_predictions_as_a_hybrid(build_tiny_checkpoint):
    directory, examples = build_tiny_checkpoint(head=True), list(map(Example, TEXTS))
    model = load_as_hybrid(directory)
    actual = TransformerClassifier(model, model.tokenizer).probabilities(examples)
    assert actual == pytest.approx(load_classifier(directory).probabilities(examples), abs=1e-5)


def test_bundled_name_is_resolved(trained_model_directory, monkeypatch):
    monkeypatch.setattr("hf_hybrid.pretrained.registry.get_pretrained_path", lambda name: trained_model_directory)
    assert load_classifier("sentiment-small").predict(TEXTS) == load_classifier(trained_model_directory).predict(TEXTS)


@pytest.mark.parametrize("is_hybrid", [True, False])
def test_return_dict_false_in_the_config(trained_model_directory, build_tiny_checkpoint, tmp_path, is_hybrid):
    source = trained_model_directory if is_hybrid else build_tiny_checkpoint(head=True)
    path = shutil.copytree(source, tmp_path / "model") / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"return_dict": False}))
    assert load_classifier(path.parent).predict(TEXTS) == load_classifier(source).predict(TEXTS)


@pytest.mark.parametrize("is_hybrid", [True, False])
def test_sentence_level_model_ignores_aspects(trained_model_directory, build_tiny_checkpoint, is_hybrid):
    classifier = load_classifier(trained_model_directory if is_hybrid else build_tiny_checkpoint(head=True))
    assert not classifier.uses_aspect
    assert classifier.predict({"text": TEXTS[1], "aspect": "food"}) == classifier.predict(TEXTS[1])
    with pytest.raises(InputError, match="classifies whole texts"):
        classifier.predict(TEXTS[1], aspects="food")


def test_use_aspect_passes_pairs_to_a_standard_model(trained_model_directory, build_tiny_checkpoint):
    directory = build_tiny_checkpoint(head=True)
    expected = pipeline("text-classification", directory)([{"text": TEXTS[1], "text_pair": "food"}])[0]["score"]
    (actual,) = load_classifier(directory, use_aspect=True).predict(TEXTS[1], aspects="food")
    assert actual["score"] == pytest.approx(expected, abs=1e-5)
    with pytest.raises(InputError, match="cannot classify an aspect"):
        load_classifier(trained_model_directory, use_aspect=True)


def test_aspects_argument(build_tiny_checkpoint):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(head=True), needs_aspect=True)
    classifier, text = TransformerClassifier(model.eval(), model.tokenizer), "good food, bad service"
    food, service = expected = classifier.predict([Example(text, aspect=aspect) for aspect in ("food", "service")])
    assert food["score"] != service["score"]
    assert classifier.predict(text, ["food", "service"]) == expected
    assert classifier.predict([text, text], ["food", "service"]) == expected
    assert [row["score"] for row in classifier.predict([text, text], "food")] == pytest.approx([food["score"]] * 2)
    for aspects, cause in [(None, "requires an aspect"), (["a"] * 3, "3 items"), (["a", 1], r"aspects\[1\]")]:
        with pytest.raises(InputError, match=cause):
            classifier.predict([text, text], aspects)


def test_load_errors_name_the_cause(build_tiny_checkpoint, tmp_path):
    (tmp_path / "hybrid.onnx").write_text("")
    for path, cause in [
        (tmp_path / "absent", "no such directory"),
        (tmp_path / "hybrid.onnx", "it is a file"),
        (tmp_path, "config.json|onnxruntime"),
        (build_tiny_checkpoint(), "not a trained classifier"),
    ]:
        with pytest.raises(InputError, match=cause):
            load_classifier(path)
    with pytest.raises(InputError, match="onnx model, but a transformer checkpoint is required"):
        load_transformer(tmp_path)


def test_format_is_detected(trained_model_directory, tmp_path):
    NgramClassifier.fit(["good fun", "dull mess"], ["up", "down"], alpha=0.1).save(tmp_path / "counts")
    assert detect_model_format(tmp_path / "counts") == ModelFormat.NGRAM
    assert detect_model_format(trained_model_directory) == detect_model_format("org/name") == ModelFormat.TRANSFORMERS


def test_predict_takes_a_column_but_not_a_data_frame(trained_model_directory):
    classifier, table = load_classifier(trained_model_directory), pd.DataFrame({"text": ["great", "awful"]})
    assert classifier.predict(table["text"]) == classifier.predict(["great", "awful"])
    with pytest.raises(InputError, match="one column of the DataFrame"):
        classifier.predict(table)
