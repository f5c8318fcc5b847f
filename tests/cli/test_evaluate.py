import json

import pytest
import torch
from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

from hf_hybrid.cli.main import main

LABEL_FLAGS = ["--map-model-labels", "LABEL_0=negative,LABEL_1=positive"]


@pytest.fixture(scope="module")
def constant_classifier_directory(tmp_path_factory):
    """A saved standard model that always predicts LABEL_1."""
    directory = tmp_path_factory.mktemp("constant")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = BertForSequenceClassification(BertConfig(vocab_size=5, **sizes))
    model.classifier.bias.data = torch.tensor([0.0, 5.0])
    model.save_pretrained(directory)
    BertTokenizer().save_pretrained(directory)
    return str(directory)


@pytest.fixture
def run_evaluate(constant_classifier_directory, tmp_path):
    file = tmp_path / "reviews.csv"
    file.write_text("Review;Label\nGreat food.;Positive\nLovely room.;positive\nGood tea.;positive\nAwful.;negative\n")
    options = [str(file), "--output", str(tmp_path / "out"), "--text-column", "review", "--no-challenge"]
    return lambda *flags, copies=1: main(["evaluate", *[constant_classifier_directory] * copies, *options, *flags])


def test_evaluate_prints_a_table_and_writes_the_report(run_evaluate, tmp_path, capsys):
    assert run_evaluate(*LABEL_FLAGS, "--min-accuracy", "0.75", copies=2) == 0
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert (report["accuracy"], len(report["models"])) == (0.75, 2)
    assert "Errors by phenomenon" in (tmp_path / "out/report.html").read_text()
    assert "75.0%" in capsys.readouterr().out


@pytest.mark.parametrize("threshold", [("--min-accuracy", "0.8"), ("--max-error", "clean=0.2"), ("--max-error", "0")])
def test_a_missed_threshold_sets_the_status_and_keeps_the_report(run_evaluate, threshold, tmp_path, capsys):
    assert run_evaluate(*LABEL_FLAGS, *threshold) == 1
    assert "Failed: " in capsys.readouterr().err
    assert (tmp_path / "out/report.json").exists()


def test_unmatched_labels_stop_with_the_flag_to_use(run_evaluate, tmp_path, capsys):
    assert run_evaluate() == 2
    assert "--map-model-labels LABEL_0=NAME,LABEL_1=NAME" in capsys.readouterr().err
    assert not (tmp_path / "out/report.json").exists()


@pytest.mark.parametrize("flags", [("--min-accuracy", "90"), ("--max-error", "typo=nan"), ("--map-labels", "neutral")])
def test_bad_flags_are_rejected(run_evaluate, flags):
    with pytest.raises(SystemExit, match="2"):
        run_evaluate(*flags)


def test_column_slices_and_the_attack_can_have_thresholds(run_evaluate, tmp_path, capsys):
    flags = ["--slice-by", "label", "--slice-by", "review", "--attack", "--max-error", "attack=0"]
    assert run_evaluate(*LABEL_FLAGS, *flags, "--max-error", "Review=Awful.=0.5") == 1
    assert capsys.readouterr().err.count("Failed: ") == 1
    [model] = json.loads((tmp_path / "out/report.json").read_text())["models"]
    assert (model["attack"]["count"], model["attack"]["success_rate"]) == (3, 0)
    assert model["slices"]["Label=negative"]["rate"] == 1


def test_map_labels_drops_rows(run_evaluate, tmp_path):
    assert run_evaluate(*LABEL_FLAGS, "--map-labels", "negative=", "--min-accuracy", "1") == 0
    assert json.loads((tmp_path / "out/report.json").read_text())["data"]["rows"] == 3
