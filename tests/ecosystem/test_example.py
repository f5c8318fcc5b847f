import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import torch
from datasets import ClassLabel, Dataset

from hf_hybrid import load_classifier
from hf_hybrid.evaluation import auditing
from hf_hybrid.evaluation.textflint import bridge
from hf_hybrid.evaluation.textflint.environment import DIRECTORY_VARIABLE
from hf_hybrid.training.script import restore_thread_count

TEXTFLINT_FILES = Path(__file__).parents[1] / "evaluation" / "textflint_files"


@pytest.fixture
def run_script(example_path, build_tiny_checkpoint, rows_file, tmp_path, monkeypatch):
    """`run_script(*flags)`: the example, in this process. A later flag overrides an earlier one."""

    def run_example(*flags):
        default_flags = [
            "--model_name_or_path",
            build_tiny_checkpoint(),
            "--train_file",
            rows_file,
            "--output_dir",
            tmp_path / "out",
        ]
        monkeypatch.setattr(sys, "argv", [example_path, *map(str, [*default_flags, "--max_steps", 2, *flags])])
        runpy.run_path(example_path, run_name="__main__")

    return run_example


def test_accelerate_launch_reads_sst2_by_default(run_python, example_path, build_tiny_checkpoint, reviews, tmp_path):
    """A directory under the Hub's name stands in for the data set, with its columns and splits."""
    for split, rows in {"train": reviews[:64], "validation": reviews[64:84], "test": reviews[84:90]}.items():
        rows = [{"idx": 0, "sentence": row["text"], "label": -1 if split == "test" else row["label"]} for row in rows]
        data = Dataset.from_list(rows).cast_column("label", ClassLabel(names=["negative", "positive"]))
        data.to_parquet(tmp_path / "stanfordnlp" / "sst2" / "data" / f"{split}-00000-of-00001.parquet")
    flags = ["--model_name_or_path", build_tiny_checkpoint(), "--output_dir", "out", "--num_train_epochs", 1]
    printed = run_python("-m", "accelerate.commands.launch", "--num_processes", 1, example_path, *flags, cwd=tmp_path)
    assert "Errors on" in printed
    assert json.loads((tmp_path / "out" / "eval_results.json").read_text())["eval_clean_count"] == 20
    assert load_classifier(tmp_path / "out").labels == ["negative", "positive"]


def test_local_files_with_training_arguments_and_resuming(run_script, reviews, tmp_path):
    lines = ["sentence\tlabel", *(f"{row['text']}\t{row['label']}" for row in reviews[100:112])]
    (tmp_path / "dev.tsv").write_text("\n".join(lines), encoding="utf-8")
    flags = ["--validation_file", tmp_path / "dev.tsv", "--do_train", "--do_eval", "--max_steps", 4, "--sigma", 0.1]
    flags += ["--eval_strategy", "steps", "--eval_steps", 2, "--save_steps", 2, "--neftune_noise_alpha", 5]
    run_script(*flags)
    out, resumed = tmp_path / "out", tmp_path / "resumed"
    assert json.loads((out / "config.json").read_text())["sigma"] == 0.1
    assert json.loads((out / "eval_results.json").read_text())["eval_clean_count"] == 12
    run_script(*flags, "--output_dir", resumed, "--resume_from_checkpoint", out / "checkpoint-2")
    assert (resumed / "model.safetensors").read_bytes() == (out / "model.safetensors").read_bytes()


def test_the_best_model_is_kept(run_script, tmp_path):
    best = ["--load_best_model_at_end", "--metric_for_best_model", "mean_error_rate"]
    run_script("--eval_strategy", "epoch", "--max_steps", 6, "--learning_rate", 0.01, *best)
    state = json.loads((tmp_path / "out" / "checkpoint-6" / "trainer_state.json").read_text())
    rates = [entry["eval_mean_error_rate"] for entry in state["log_history"] if "eval_mean_error_rate" in entry]
    assert json.loads((tmp_path / "out" / "eval_results.json").read_text())["eval_mean_error_rate"] == min(rates)


def test_textflint_variants_are_added_to_the_report(run_script, tmp_path, monkeypatch, capsys):
    """Files that TextFlint wrote from these rows stand in for its process."""
    requested = []

    def replay(texts, names, seed):
        requested.extend(names)
        return bridge.read_output(TEXTFLINT_FILES)

    monkeypatch.setattr(bridge, "is_installed", lambda: True)
    monkeypatch.setattr(auditing, "run_textflint", replay)
    rows = map(json.loads, (TEXTFLINT_FILES / "input.json").read_bytes().splitlines())
    rows = [{"text": row["x"], "label": int(row["y"] == "positive")} for row in rows]
    (tmp_path / "dev.json").write_text(json.dumps(rows))
    run_script("--validation_file", tmp_path / "dev.json", "--textflint", "typos", "DoubleDenial")
    report = json.loads((tmp_path / "out" / "_report" / "report.json").read_text())
    assert requested == ["Typos", "DoubleDenial"]
    assert report["data"]["rows"] == len(rows)
    assert report["models"][0]["slices"]["textflint_DoubleDenial"]["count"] > 0
    assert "DoubleDenial (textflint)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--textflint", "hf-hybrid textflint setup"),
        ("--textflint Tpyos", "Tpyos"),
        ("--alpha 2", "alpha"),
        ("--do_predict", "do_predict"),
        ("--map_labels positive", "OLD=NEW"),
        ("--model_name_or_path ngram --push_to_hub", "never pushed"),
        ("--train_file absent.tsv", "absent.tsv"),
        ("--warmup_steps -1", "warmup_steps"),
    ],
)
def test_invalid_input_is_one_error_line_before_training(run_script, tmp_path, monkeypatch, capsys, flags, cause):
    monkeypatch.setenv(DIRECTORY_VARIABLE, str(tmp_path / "textflint"))
    capsys.readouterr()
    with pytest.raises(SystemExit, match="2"):
        run_script(*flags.split())
    error = capsys.readouterr().err
    assert error.count("\n") == 1 and cause in error
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize(
    ("environment", "flags", "expected"),
    [({}, [], [3]), ({"OMP_NUM_THREADS": "1"}, [], []), ({}, ["--num_cpu_threads_per_process", "1"], [])],
)
def test_thread_count_is_raised_only_if_the_user_set_no_limit(monkeypatch, environment, flags, expected):
    """A waiting process stands in for the launcher, on a machine with 8 cores of which 3 are available."""
    thread_counts = []
    monkeypatch.setenv("ACCELERATE_DYNAMO_BACKEND", "NO")
    monkeypatch.setattr(torch, "set_num_threads", thread_counts.append)
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: 8)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 3)
    command = [sys.executable, "-S", "-c", "import sys; print(flush=True); sys.stdin.read()", *flags]
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as launcher:
        launcher.stdout.readline()
        monkeypatch.setattr(os, "getppid", lambda: launcher.pid)
        restore_thread_count()
    assert thread_counts == expected
