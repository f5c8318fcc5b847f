"""Files that a release wrote must load through the documented interfaces and give the same outputs.

Never regenerate a fixture. Each release adds a directory to `releases/`, with write_fixtures.py.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForSequenceClassification, AutoTokenizer, TrainingArguments, pipeline

from hf_hybrid import BertForHybridRobustClassification, Example, HybridTrainer, NgramClassifier, load_classifier
from hf_hybrid.cli.main import main
from hf_hybrid.evaluation.thresholds import breaches

STORED_DIRECTORY = Path(__file__).parent
TOLERANCE = 2e-5
INT8_TOLERANCE = 5e-3  # integer kernels and activation rounding differ between CPUs

REMOTE_CODE_SCRIPT = """
import json, sys
sys.modules["hf_hybrid"] = None  # makes `import hf_hybrid` raise ImportError
from transformers import pipeline

results = []
for directory, texts in json.load(sys.stdin):
    classifier = pipeline("text-classification", directory, trust_remote_code=True, device="cpu")
    assert type(classifier.model).__module__.startswith("transformers_modules.")
    max_length = classifier.model.config.text_config.max_position_embeddings
    results.append(classifier(texts, top_k=None, truncation=True, max_length=max_length))
print(json.dumps(results))
"""


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


MANIFESTS = {path.parent.name: read_json(path) for path in sorted(STORED_DIRECTORY.glob("releases/*/manifest.json"))}


def parametrize_fixtures(*kinds, names=None):
    """Parametrize `release` and `name` with the fixtures of the given `kinds`, optionally restricted to `names`."""
    cases = [
        (release, name)
        for release, manifest in MANIFESTS.items()
        for name, entry in manifest["fixtures"].items()
        if entry["kind"] in kinds and (names is None or name in names)
    ]
    assert cases, f"no fixture has kind in {kinds} and name in {names}"
    return pytest.mark.parametrize(("release", "name"), cases)


def extract_fixture(release, name, output_directory="."):
    """Extract a fixture and its dependencies, each to `output_directory/<name>`, and return its manifest entry."""
    entry = MANIFESTS[release]["fixtures"][name]
    for dependency in entry.get("requires", ()):
        extract_fixture(release, dependency, output_directory)
    for archive_name in filter(None, (f"{name}.zip", entry.get("tokenizer"))):
        with ZipFile(STORED_DIRECTORY / "releases" / release / archive_name) as archive:
            archive.extractall(Path(output_directory, name))
    return entry


def get_examples(release, entry):
    return [Example(**example) for example in MANIFESTS[release]["examples"][entry["examples"]]]


def assert_probabilities_match(actual, expected, tolerance=TOLERANCE):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def convert_pipeline_output(rows, labels):
    """Return the scores in the order of `labels`: a pipeline sorts them by value."""
    return [[next(item["score"] for item in row if item["label"] == label) for label in labels] for row in rows]


def flatten_json(value, path=()):
    """Return a mapping from the key path of each scalar in `value` to that scalar."""
    if not isinstance(value, dict | list):
        return {path: value}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for index, child in children for key, leaf in flatten_json(child, (*path, index)).items()}


def collect_key_paths(document):
    """Return the key paths of `document`, without list indices."""
    return {tuple(key for key in path if isinstance(key, str)) for path in flatten_json(document)}


def rebuild_pickles(directory):
    """Write optimizer.pt and scheduler.pt from the safetensors and JSON files that replace them in a fixture."""
    state = {}
    for key, tensor in load_file(directory / "optimizer.safetensors").items():
        parameter_index, _, field = key.partition(".")
        state.setdefault(int(parameter_index), {})[field] = tensor
    torch.save({"state": state, "param_groups": read_json(directory / "optimizer.json")}, directory / "optimizer.pt")
    torch.save(read_json(directory / "scheduler.json"), directory / "scheduler.pt")


@pytest.fixture(autouse=True)
def change_working_directory(tmp_path, monkeypatch):
    """Adapters and stored commands refer to their dependencies by relative path."""
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "name", sorted(f"{path.parent.name}/{path.name}" for path in STORED_DIRECTORY.glob("format_*/*/"))
)
def test_unarchived_model_reproduces_probabilities(name, monkeypatch):
    directory, kind = name.split("/")
    monkeypatch.chdir(STORED_DIRECTORY / directory)
    expected = read_json("expected.json")
    classifier = load_classifier(kind, exact=True)
    assert classifier.labels == ["negative", "positive"]
    actual = classifier.probabilities([Example(text) for text in expected["texts"]])
    np.testing.assert_allclose(actual, expected["probabilities"][kind], atol=1e-4)


@parametrize_fixtures("checkpoint", "adapter", "trainer", "ngram")
def test_load_classifier_reproduces_probabilities(release, name):
    entry = extract_fixture(release, name)
    classifier = load_classifier(name, exact=True)
    assert classifier.labels == MANIFESTS[release]["labels"]
    assert_probabilities_match(classifier.probabilities(get_examples(release, entry)), entry["probabilities"])


@parametrize_fixtures("checkpoint", names=("pooled", "aen_merged", "bilstm_cnn_vectors"))
def test_saving_a_loaded_checkpoint_preserves_probabilities(release, name):
    entry = extract_fixture(release, name)
    BertForHybridRobustClassification.from_pretrained(name).save_pretrained("saved")
    actual = load_classifier("saved", exact=True).probabilities(get_examples(release, entry))
    assert_probabilities_match(actual, entry["probabilities"])


@parametrize_fixtures("checkpoint", names=("bilstm_cnn", "modernbert", "remote_code"))
def test_auto_classes_and_pipeline_reproduce_probabilities(release, name):
    entry = extract_fixture(release, name)
    model = AutoModelForSequenceClassification.from_pretrained(name, trust_remote_code=False)
    assert isinstance(model, BertForHybridRobustClassification)
    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    classifier = pipeline("text-classification", model, tokenizer=tokenizer, device="cpu")
    texts = [example.text for example in get_examples(release, entry)]
    rows = classifier(texts, top_k=None, truncation=True, max_length=model.config.text_config.max_position_embeddings)
    assert_probabilities_match(convert_pipeline_output(rows, MANIFESTS[release]["labels"]), entry["probabilities"])


def test_remote_code_reproduces_probabilities_without_the_package(tmp_path):
    """One subprocess loads every release's checkpoint, because importing transformers takes several seconds."""
    entries = {release: extract_fixture(release, "remote_code", release) for release in MANIFESTS}
    requests = [
        (f"{release}/remote_code", [example.text for example in get_examples(release, entry)])
        for release, entry in entries.items()
    ]
    process = subprocess.run(
        [sys.executable, "-c", REMOTE_CODE_SCRIPT],
        input=json.dumps(requests),
        env={**os.environ, "HF_MODULES_CACHE": str(tmp_path / "modules"), "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert process.returncode == 0, process.stderr
    for (release, entry), rows in zip(entries.items(), json.loads(process.stdout.splitlines()[-1]), strict=True):
        assert_probabilities_match(convert_pipeline_output(rows, MANIFESTS[release]["labels"]), entry["probabilities"])


@parametrize_fixtures("onnx")
def test_onnx_export_reproduces_probabilities(release, name):
    pytest.importorskip("onnxruntime")
    entry = extract_fixture(release, name)
    classifier = load_classifier(name, exact=True)
    assert classifier.labels == MANIFESTS[release]["labels"]
    # Batch size 1, because int8 activation ranges depend on the whole batch.
    actual = np.concatenate([classifier.probabilities([example]) for example in get_examples(release, entry)])
    assert_probabilities_match(actual, entry["probabilities"], INT8_TOLERANCE if "int8" in name else TOLERANCE)


@parametrize_fixtures("ngram")
def test_ngram_classifier_load_reproduces_probabilities(release, name):
    entry = extract_fixture(release, name)
    actual = NgramClassifier.load(name).probabilities(get_examples(release, entry))
    assert_probabilities_match(actual, entry["probabilities"])


@parametrize_fixtures("trainer")
def test_resumed_training_matches_uninterrupted_training(release, name):
    """The optimizer state is indexed by position, so this fails if the parameter order or grouping changes."""
    entry = extract_fixture(release, name)
    rebuild_pickles(Path(name))
    model = BertForHybridRobustClassification.from_pretrained(name)
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0  # as in the stored run, so that the result does not depend on the RNG state
    labels = MANIFESTS[release]["labels"]
    rows = map(json.loads, Path("data/rows.jsonl").read_text(encoding="utf-8").splitlines())
    dataset = [{**row, "label": labels.index(row["label"])} for row in rows]
    arguments = TrainingArguments("run", save_strategy="no", **entry["training_arguments"])
    HybridTrainer(model, arguments, train_dataset=dataset, rules=()).train(resume_from_checkpoint=name)
    model.save_pretrained("final")
    actual = load_classifier("final", exact=True).probabilities(get_examples(release, entry))
    assert_probabilities_match(actual, entry["final_probabilities"], tolerance=5e-4)


@parametrize_fixtures("search")
def test_tune_resumes_search_and_keeps_completed_folds(release, name):
    pytest.importorskip("optuna")
    entry = extract_fixture(release, name)
    stored_trials = read_json(f"{name}/trials.json")["trials"]
    stored_best = read_json(f"{name}/best.json") if name == "search_stopped" else stored_trials[0]["settings"]
    assert main(entry["command"].split()) == 0
    trials = read_json(f"{name}/trials.json")["trials"]
    assert [len(trial["clean"]) for trial in trials] == [2] * entry["trial_count"]
    assert flatten_json(stored_trials).items() <= flatten_json(trials).items()
    best = read_json(f"{name}/best.json")
    assert best.keys() >= stored_best.keys()
    assert best in [trial["settings"] for trial in trials]


@parametrize_fixtures("report")
def test_breaches_accepts_stored_report(release, name):
    entry = extract_fixture(release, name)
    report = read_json(f"{name}/report.json")
    for case in entry["thresholds"]:
        assert len(list(breaches(report, case["minima"], case["maxima"]))) == case["breach_count"], case


@parametrize_fixtures("report")
def test_evaluate_preserves_report_keys_and_accuracy(release, name):
    entry = extract_fixture(release, name)
    assert main([*entry["command"].split(), "--output", "output"]) == 0
    expected, actual = read_json(f"{name}/report.json"), read_json("output/report.json")
    assert not collect_key_paths(expected) - collect_key_paths(actual)
    for expected_model, actual_model in zip(expected["models"], actual["models"], strict=True):
        assert actual_model["accuracy"] == pytest.approx(expected_model["accuracy"])


@parametrize_fixtures("explanation")
def test_explain_preserves_explanation_keys_and_values(release, name):
    entry = extract_fixture(release, name)
    assert main([*entry["arguments"], "--output", "output"]) == 0
    expected, actual = read_json(f"{name}/explanation.json"), read_json("output/explanation.json")
    del expected["notes"]  # messages for the user, whose wording may change
    assert not collect_key_paths(expected) - collect_key_paths(actual)
    if "--file" not in entry["arguments"]:  # a file's values depend on the rules, which may change
        expected_numbers = {path: value for path, value in flatten_json(expected).items() if isinstance(value, float)}
        actual_values = flatten_json(actual)
        assert {path: actual_values[path] for path in expected_numbers} == pytest.approx(expected_numbers, abs=1e-3)
