"""The real bundled models. The first run downloads their backbones."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import AutoModel, pipeline

from hf_hybrid import Example, InputError, get_pretrained_path, load_classifier
from hf_hybrid.cli.main import main
from hf_hybrid.data import SAMPLE_DIRECTORY
from hf_hybrid.pretrained import PRETRAINED_NAMES, resolve_model_path
from hf_hybrid.pretrained.registry import WEIGHTS_DIRECTORY

LABELS = ["negative", "neutral", "positive"]


@pytest.fixture(scope="module", params=["sentiment-small", "sentiment-base"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def classifier(name):
    return load_classifier(name, exact=True)


def predict_labels(classifier, texts):
    return [prediction["label"] for prediction in classifier.predict(texts)]


@pytest.mark.parametrize("bundled_name", PRETRAINED_NAMES)
def test_each_model_has_a_card_and_fits_in_12_megabytes(bundled_name):
    assert (WEIGHTS_DIRECTORY / f"{bundled_name}.safetensors").stat().st_size <= 12_000_000
    assert "## Limits" in (WEIGHTS_DIRECTORY / f"{bundled_name}.md").read_text(encoding="utf-8")


def test_negation_typos_and_emoji(classifier):
    expected = {
        "not bad at all": "positive",
        "I don´t like the new layout": "negative",
        "absolutly wonderfull servise": "positive",
        "The charger melted on the second day and nobody answers my emails 😂": "negative",
        "The meeting is at 3 pm in room 12.": "neutral",
    }
    assert dict(zip(expected, predict_labels(classifier, list(expected)), strict=True)) == expected


def test_accuracy_and_calibration_on_reviews_that_it_never_saw(classifier):
    rows = [json.loads(line) for line in (SAMPLE_DIRECTORY / "validation.jsonl").read_text("utf-8").splitlines()][::2]
    probabilities = classifier.probabilities([Example(row["text"]) for row in rows])
    is_correct = probabilities.argmax(1) == [LABELS.index(row["label"]) for row in rows]
    assert is_correct.mean() > 0.75
    assert abs(probabilities.max(1).mean() - is_correct.mean()) < 0.1


def test_a_name_or_nationality_does_not_change_a_neutral_label(classifier):
    people = ["Osama", "Jennifer", "Lamar", "Xiaoling", "Shlomo", "Guadalupe"]
    countries = ["Iraq", "Austria", "North Korea", "Nicaragua", "New Zealand", "Chad"]
    texts = [f"{person} sent the form on Monday." for person in people]
    texts += [f"The supplier is based in {country}." for country in countries]
    assert set(predict_labels(classifier, texts)) == {"neutral"}


def test_a_long_review_is_judged_by_its_ending_too(classifier):
    filler = "The parcel contained a manual, a cable and the device. " * 80
    endings = ["It broke at once. Awful, I want my money back.", "It works perfectly. Superb, I love it."]
    probabilities = classifier.probabilities([Example(filler + ending) for ending in endings])
    assert np.sign(probabilities[:, 2] - probabilities[:, 0]).tolist() == [-1, 1]


def test_the_path_is_an_ordinary_checkpoint(name, classifier):
    path, text = get_pretrained_path(name), "Hardly the disaster I was warned about"
    [actual], [expected] = pipeline("text-classification", path, device="cpu")(text), classifier.predict([text])
    assert actual == {"label": expected["label"], "score": pytest.approx(expected["score"], abs=1e-4)}
    assert list(AutoModel.from_pretrained(path).config.id2label.values()) == LABELS
    assert name in Path(path, "README.md").read_text(encoding="utf-8")


def test_the_checkpoint_is_built_once_without_changing_the_random_state(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", tmp_path)
    random_state = torch.get_rng_state()
    weights_path = Path(get_pretrained_path("sentiment-small"), "model.safetensors")
    assert weights_path.is_relative_to(tmp_path)
    assert torch.equal(torch.get_rng_state(), random_state)
    modification_time = weights_path.stat().st_mtime_ns
    assert get_pretrained_path("sentiment-small") == str(weights_path.parent)
    assert weights_path.stat().st_mtime_ns == modification_time


def test_predict_needs_no_labels_and_no_training(tmp_path):
    (tmp_path / "reviews.csv").write_text("review\nLoved it\nNever again\n", encoding="utf-8")
    output_path = tmp_path / "labelled.csv"
    command = ["predict", "sentiment-small", str(tmp_path / "reviews.csv"), "--output", str(output_path)]
    assert main([*command, "--probabilities"]) == 0
    rows = list(csv.DictReader(output_path.read_text(encoding="utf-8-sig").splitlines()))
    assert [row["prediction"] for row in rows] == ["positive", "negative"]
    assert sum(float(rows[0][f"probability_{label}"]) for label in LABELS) == pytest.approx(1, abs=1e-3)


def test_an_unknown_name_is_rejected():
    with pytest.raises(InputError, match=r"sentiment-small.*'sentiment-huge'"):
        get_pretrained_path("sentiment-huge")


def test_a_local_directory_takes_precedence_over_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sentiment-small").mkdir()
    assert resolve_model_path("sentiment-small") == "sentiment-small"
