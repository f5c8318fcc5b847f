import json
import os
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from transformers import AutoModelForSequenceClassification, pipeline

from hf_hybrid import BertForHybridRobustClassification, Example, load_classifier
from hf_hybrid.cli.main import main
from hf_hybrid.data.reading import read_rows
from hf_hybrid.export import export_data, exporting

TEXTS = ["the food was terrible", "the food was terrilbe", "Not bad at all 😍", "ok", "lovely staff, " * 60]
requires_onnxruntime = pytest.mark.skipif(not find_spec("onnxruntime"), reason="onnxruntime is not installed")


@pytest.fixture(autouse=True)
def use_small_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(export_data, "MAX_FITTING_CHARACTERS", 30_000)


def write_jsonl(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def read_files(directory):
    return {path.name: path.read_bytes() for path in Path(directory).iterdir()}


@requires_onnxruntime
@pytest.mark.parametrize(("flags", "tolerance"), [([], 1e-4), (["--int8"], 0.05)])
def test_predict_runs_an_export_with_spelling_repair(trained_model_directory, capsys, flags, tolerance):
    assert main(["export", trained_model_directory, "--output", "onnx", *flags]) == 0
    assert capsys.readouterr().out.count("of 400 labels agree") == 2
    write_jsonl("rows.jsonl", [{"text": text} for text in TEXTS])
    assert main(["predict", "onnx", "rows.jsonl", "--output", "out.jsonl", "--exact"]) == 0
    scores = [row["score"] for row in read_rows("out.jsonl")]
    expected = [row["score"] for row in load_classifier(trained_model_directory, exact=True).predict(TEXTS)]
    assert scores == pytest.approx(expected, abs=tolerance)
    assert scores[0] == pytest.approx(scores[1], abs=1e-5)


@requires_onnxruntime
def test_failed_export_keeps_the_previous_one(trained_model_directory, monkeypatch, capsys):
    arguments = ["export", trained_model_directory, "--output", "onnx"]
    assert main(arguments) == 0
    expected = read_files("onnx")
    assert main(arguments) == 2
    assert "--overwrite" in capsys.readouterr().err
    monkeypatch.setattr(exporting, "MAX_INT8_DIFFERENCE", 0)
    assert main([*arguments, "--overwrite", "--int8"]) == 2
    assert "differs too much" in capsys.readouterr().err
    assert read_files("onnx") == expected


def test_transformers_export_is_a_standard_checkpoint(trained_model_directory, reviews, tmp_path, capsys):
    rows = [{"text": f"{row['text']} zqxjv", "label": row["label"]} for row in reviews]
    flags = ["--format", "transformers", "--check", write_jsonl("rows.jsonl", rows)]
    assert main(["export", trained_model_directory, "--output", "standard", *flags]) == 0
    assert not list(Path("standard").glob("*.py"))
    for content in read_files("standard").values():
        assert not any(secret in content for secret in (b"zqxjv", b"auto_map", os.fsencode(tmp_path.parent)))

    classify, teacher = pipeline("text-classification", "standard"), load_classifier(trained_model_directory)
    assert type(classify.model).__name__ == "BertForSequenceClassification"
    assert classify.tokenizer.model_max_length == 130
    assert len(classify(TEXTS, truncation=True)) == len(TEXTS)
    embeddings = teacher.model.get_input_embeddings().weight
    assert classify.model.get_input_embeddings().weight[: len(embeddings)].equal(embeddings)

    data = export_data.read_export_data("rows.jsonl")
    assert {row.text for row in data.fitting_examples}.isdisjoint(row.text for row in data.held_out_examples)
    expected, actual = (
        model.probabilities(data.held_out_examples).argmax(1) for model in (teacher, load_classifier("standard"))
    )
    assert np.mean(actual == expected) > 0.9
    accuracies = (np.mean(ids == np.array(data.held_out_labels, int)) for ids in (expected, actual))
    output = capsys.readouterr().out
    assert "On clean text: accuracy {:.1%} -> {:.1%}".format(*accuracies) in output
    assert "On misspelt text: accuracy" in output


@pytest.mark.parametrize(
    "model_type", ["bert", "distilbert", "roberta", "modernbert", "deberta-v2", "electra", "mpnet"]
)
def test_transformers_export_starts_from_the_weights_of_the_model(build_tiny_checkpoint, tmp_path, model_type):
    source, examples = build_tiny_checkpoint(model_type, head=True), list(map(Example, TEXTS))
    exporting.export_model(source, "standard", export_data.ExportData([], examples, None, []), "transformers")
    expected = load_classifier(source).probabilities(examples)
    np.testing.assert_allclose(load_classifier("standard").probabilities(examples), expected, atol=1e-6)


def test_transformers_export_of_an_aspect_model(build_tiny_checkpoint, reviews, capsys):
    BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), head="aen").save_pretrained("aen")
    arguments = ["export", "aen", "--output", "standard", "--format", "transformers"]
    assert main(arguments) == 2
    assert "requires aspects" in capsys.readouterr().err
    rows = [{"text": row["text"], "aspect": row["text"].split()[1]} for row in reviews[:40]]
    assert main([*arguments, "--check", write_jsonl("rows.jsonl", rows)]) == 0
    assert load_classifier("standard").requires_aspect
    assert AutoModelForSequenceClassification.from_pretrained("standard").config.model_type == "bert"


def test_model_with_optional_aspects_is_not_distilled_without_them(build_tiny_checkpoint, capsys):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), accepts_aspect=True)
    model.save_pretrained("model")
    assert main(["export", "model", "--output", "standard", "--format", "transformers"]) == 2
    assert "requires aspects" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--int8"], "--int8 applies only"), (["--split", "a"], "--split applies"), (["--output", "m"], "own directory")],
)
def test_inapplicable_options_are_rejected(capsys, flags, cause):
    assert main(["export", "m", "--output", "out", "--format", "transformers", *flags]) == 2
    assert cause in capsys.readouterr().err
