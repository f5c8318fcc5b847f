"""Aspects and code-mixed text, from a published file format to a saved model's predictions."""

import json
import runpy
import sys
from itertools import pairwise, product
from pathlib import Path
from random import Random

import pytest
from transformers import pipeline

from hf_hybrid import Example, load_classifier
from hf_hybrid.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "examples"
OPINIONS = {"great": 1, "good": 1, "bad": -1, "slow": -1}
ASPECTS = ("food", "service", "room")
WORDS = {"positive": "bahut accha", "negative": "bahut bura", "neutral": "kal aayega"}


@pytest.fixture
def run_example(build_tiny_checkpoint, tmp_path, monkeypatch, capsys):
    """`run_example(script, file, *flags)`: the saved model's directory, and what was printed."""

    def run(script, file, *flags):
        directory = tmp_path / "model"
        default_flags = [
            "--model_name_or_path",
            build_tiny_checkpoint(),
            "--train_file",
            file,
            "--validation_file",
            file,
        ]
        monkeypatch.setattr(sys, "argv", [script, *map(str, [*default_flags, "--output_dir", directory, *flags])])
        runpy.run_path(str(EXAMPLES / script), run_name="__main__")
        return str(directory), capsys.readouterr().out

    return run


@pytest.fixture
def aspect_file(tmp_path):
    """Each sentence twice, once for each of its aspects."""
    items = []
    for (one, other), first, second in product(pairwise(ASPECTS), OPINIONS, OPINIONS):
        items.append(f"the $T$ was {first} and the {other} was {second}\n{one}\n{OPINIONS[first]}\n")
        items.append(f"the {one} was {first} and the $T$ was {second}\n{other}\n{OPINIONS[second]}\n")
    (tmp_path / "train.seg").write_text("".join(items))
    return tmp_path / "train.seg"


@pytest.fixture
def vector_file(tmp_path):
    rng, words = Random(0), [*OPINIONS, *ASPECTS, "the", "was", "and", "accha", "bura"]
    lines = [" ".join([word, *(f"{rng.gauss():.3f}" for _ in range(12))]) for word in words]
    (tmp_path / "vectors.txt").write_text("\n".join(lines))
    return tmp_path / "vectors.txt"


def test_one_sentence_gets_a_prediction_for_each_aspect(run_example, aspect_file):
    flags = ["--max_steps", 150, "--learning_rate", 5e-3, "--rules", "none", "--aim", 0]
    directory, _ = run_example("run_aspects.py", aspect_file, *flags)
    text = "the food was great and the service was slow"
    predictions = pipeline("text-classification", directory)(
        [{"text": text, "text_pair": aspect} for aspect in ASPECTS[:2]]
    )
    assert [prediction["label"] for prediction in predictions] == ["positive", "negative"]


@pytest.mark.parametrize("over_vectors", [False, True])
def test_aen_is_saved_and_audited_on_arts(run_example, aspect_file, vector_file, tmp_path, over_vectors):
    flags = ["--head", "aen", "--max_steps", 2, *["--vectors", vector_file] * over_vectors]
    directory, printed = run_example("run_aspects.py", aspect_file, *flags)
    assert "other_aspects" in printed

    items = {"1_0": ("great", "positive"), "1_0_adv1": ("bad", "negative"), "2_0": ("slow", "negative")}
    arts = {key: {"sentence": f"the food was {w}", "term": "food", "polarity": y} for key, (w, y) in items.items()}
    (tmp_path / "arts.json").write_text(json.dumps(arts))
    assert main(["evaluate", directory, str(tmp_path / "arts.json"), "--output", str(tmp_path / "report")]) == 0
    classifier = load_classifier(directory, exact=True)
    predicted_ids = classifier.probabilities(
        [Example(item["sentence"], aspect="food") for item in arts.values()]
    ).argmax(1)
    is_correct = [
        classifier.labels[predicted_id] == label
        for predicted_id, (_, label) in zip(predicted_ids, items.values(), strict=True)
    ]
    report = json.loads((tmp_path / "report" / "report.json").read_text())
    assert report["models"][0]["aspect_robustness"]["rate"] == (all(is_correct[:2]) + is_correct[2]) / 2


@pytest.mark.parametrize("with_vectors", [False, True])
def test_each_branch_learns_sentimix_rows(run_example, vector_file, tmp_path, with_vectors):
    rows = [(f"yeh {aspect} {words} hai yaar", label) for aspect in ASPECTS * 4 for label, words in WORDS.items()]
    blocks = [
        f"meta\t{number}\t{label}\r\n" + "".join(f"{word}\tHin\r\n" for word in text.split())
        for number, (text, label) in enumerate(rows)
    ]
    (tmp_path / "train.conll").write_text("\r\n".join(blocks), newline="")
    flags = ["--max_steps", 30, "--learning_rate", 1e-3, *["--vectors", vector_file] * with_vectors]
    directory, printed = run_example("run_code_mixed.py", tmp_path / "train.conll", *flags)
    assert "romanisation" in printed
    table = printed[printed.index("F1 on") :].splitlines()
    assert [line.split()[1:] for line in table if line.startswith(tuple(WORDS))] == [["100.0%"] * 4] * 3
    predictions = pipeline("text-classification", directory)([text for text, _ in rows])
    assert [prediction["label"] for prediction in predictions] == [label for _, label in rows]

    if not with_vectors:
        assert main(["evaluate", directory, str(tmp_path / "train.conll"), "--output", str(tmp_path / "audit")]) == 0
        report = json.loads((tmp_path / "audit" / "report.json").read_text())
        assert report["models"][0]["branches"]["n-grams"] == dict.fromkeys(WORDS, 1)
        assert "code-mixed" in report["not_run"]["challenge suite"]
        assert "F1 of each branch" in (tmp_path / "audit" / "report.html").read_text()


def test_no_english_rule_rewrites_a_code_mixed_file(tmp_path):
    rows = [f"yeh {words} hai yaar,{label}" for label, words in WORDS.items()] + ["the movie was great,positive"]
    (tmp_path / "in.csv").write_text("\n".join(["text,label", *rows]))
    assert main(["augment", str(tmp_path / "in.csv"), "--output", str(tmp_path / "out.jsonl")]) == 0
    tags = {json.loads(line)["phenomenon"] for line in (tmp_path / "out.jsonl").read_text().splitlines()}
    assert tags == {"clean", "typo", "romanisation", "mixed_negation"}
