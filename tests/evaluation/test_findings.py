import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from hf_hybrid.cli.main import main
from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.evaluation.auditing import audit
from hf_hybrid.evaluation.commands import CommandBuilder, compose_label_mappings, format_path_argument
from hf_hybrid.ngram import NgramClassifier


@pytest.fixture(autouse=True)
def change_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_command(command):
    return main(shlex.split(command)[1:])


def test_weak_column_value_leads_three_findings_on_different_topics(build_classifier, easy_rows, write_file):
    rows = [row | {"channel": "web"} for row in easy_rows]
    rows += [{"text": f"Great, delay {n}.", "label": "negative", "channel": "email"} for n in range(8)]
    findings = audit(build_classifier(), write_file(rows), slice_by="channel")["findings"]
    expected = "The model is wrong on 100% of the 8 rows whose channel is “email”, against 0% of the others."
    assert findings[0]["sentence"] == expected
    assert findings[0]["example"]["text"].startswith("Great, delay")
    assert findings[0]["command"] == "hf-hybrid train --train rows.jsonl audit/failures.csv --output retrained"
    assert len({finding["topic"] for finding in findings}) == len({row["example"]["text"] for row in findings}) == 3


def test_chance_difference_between_values_is_not_a_finding(build_classifier, easy_rows, write_file):
    rows = [
        row | {"shop": index % 10} for index, row in enumerate([*easy_rows, {"text": "Great", "label": "negative"}])
    ]
    findings = audit(build_classifier(), write_file(rows), slice_by="shop", rules=[], challenge=False)["findings"]
    assert {finding["topic"] for finding in findings} == {"accuracy", "labels"}


def test_model_without_failures_has_no_findings(build_classifier, easy_rows, write_file):
    assert audit(build_classifier(), write_file(easy_rows), "audit", rules=[], challenge=False)["findings"] == []


def test_more_accurate_model_is_the_first_finding(build_classifier, easy_rows, write_file):
    models = {"constant": build_classifier(weights=(0, 0)), "lexicon": build_classifier()}
    [finding, *_] = audit(models, write_file(easy_rows), challenge=False)["findings"]
    assert finding["sentence"] == "lexicon is more accurate than constant: 100.0% against 50.0%."


def test_command_for_swapped_labels_fixes_them(easy_rows, write_file):
    swapped = {"negative": "positive", "positive": "negative"}
    NgramClassifier.fit([row["text"] for row in easy_rows], [swapped[row["label"]] for row in easy_rows]).save("ngram")
    write_file([{"my words": row["text"], "label": row["label"]} for row in easy_rows], "my rows.csv")
    report = audit("ngram", "my rows.csv", "audit", text_column="my words", challenge=False)
    assert report["accuracy"] == 0
    assert run_command(report["findings"][0]["command"]) == 0
    assert json.loads(Path("second-audit/report.json").read_text())["accuracy"] == 1


def test_recommended_training_and_prediction_commands_run(build_tiny_checkpoint, easy_rows, write_file, capsys):
    shutil.copytree(build_tiny_checkpoint(head=True), "my model")
    stars = {"negative": (1, 2), "positive": (4, 5)}
    rows = [{"words": row["text"], "stars": stars[row["label"]][index % 2]} for index, row in enumerate(easy_rows)]
    write_file(rows, "it's $(here).csv")
    report = audit("my model", "it's $(here).csv", "audit", text_column="words", label_column="stars", challenge=False)
    command = report["findings"][0]["command"]
    assert "--map-labels=1=negative,2=negative,4=positive,5=positive" in command
    assert run_command(f"{command} --epochs 1") == 0
    assert json.loads(Path("retrained/config.json").read_text())["id2label"] == {"0": "negative", "1": "positive"}

    builder = CommandBuilder("it's $(here).csv", "audit", {"text_column": "words", "label_column": "stars"}, {}, {})
    assert run_command(builder.build_predict_command("retrained")) == 0
    assert len(read_corpus("predictions.csv", text_column="words", label_column="prediction").examples) == 40


def test_shell_passes_every_argument_unchanged():
    name = '-a b\'; echo `x` $HOME "é".csv'
    builder = CommandBuilder(format_path_argument(name), "audit", {"text_column": name}, {"-1": "a,b"}, {})
    command = builder.build_train_command(None).replace("hf-hybrid", r"printf '%s\n'", 1)
    arguments = subprocess.run(["sh", "-c", command], capture_output=True, text=True, check=True).stdout.splitlines()
    assert arguments[1:6] == [
        "--train",
        f"./{name}",
        "audit/failures.csv",
        f"--text-column={name}",
        "--map-labels=-1=a,b",
    ]


def test_label_mappings_compose():
    assert compose_label_mappings({3: "", "x": "1"}, {"1": "negative", "5": "positive"}) == {
        "3": "",
        "x": "negative",
        "5": "positive",
    }
