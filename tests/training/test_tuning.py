import json
import shlex
import sys
from dataclasses import replace

import pytest

from hf_hybrid import HybridNoiseConfig
from hf_hybrid.cli.job_options import parse_job, parse_training_arguments
from hf_hybrid.cli.main import build_parser, main
from hf_hybrid.errors import InputError
from hf_hybrid.training.defaults import RECIPES, SEARCH_RANGES
from hf_hybrid.training.job import Job

pytest.importorskip("optuna")

from hf_hybrid.training import tuning
from hf_hybrid.training.search import Search, Trial

QUICK = {"folds": 2, "num_train_epochs": 1.0, "use_cpu": True}


@pytest.fixture
def job(build_tiny_checkpoint, reviews, tmp_path):
    path = tmp_path / "my rows.jsonl"
    rows = ({"text": row["text"], "label": ["negative", "positive"][row["label"]]} for row in reviews[::25])
    path.write_text("\n".join(map(json.dumps, rows)))
    return Job(build_tiny_checkpoint(), str(path), rules="typo", repair_spelling=False)


def read_trials(directory):
    return json.loads((directory / "trials.json").read_text())["trials"]


def test_command_starts_from_defaults_and_prints_train_command(job, tmp_path, capsys):
    flags = ["--model", job.model_name_or_path, "--train", job.train_file, "--rules", "typo", "--no-repair-spelling"]
    directory = tmp_path / "search"
    flags += ["--output", str(directory), "--epochs", "1", "--trials", "2", "--folds", "2", "--aim", "0"]
    flags += ["--map-labels", "negative=bad"]
    assert main(["tune", *flags]) == 0
    first, second = (Trial(**trial) for trial in read_trials(directory))
    assert first.settings == {name: getattr(HybridNoiseConfig(), name) for name in SEARCH_RANGES if name != "aim"}
    best = json.loads((directory / "best.json").read_text())
    assert first.settings != second.settings and best == min(first, second, key=Trial.compute_error).settings
    assert sorted(path.name for path in directory.glob("[!.]*")) == ["best.json", "trials.json"]
    program, *words = shlex.split(capsys.readouterr().out.splitlines()[-1])
    args = build_parser().parse_args(words)
    assert (program, words[0], parse_job(args)) == (
        "hf-hybrid",
        "train",
        replace(job, aim=0, map_labels={"negative": "bad"}, **best),
    )
    assert parse_training_arguments(args) == {"num_train_epochs": 1}


def test_interrupted_search_resumes_with_equal_results(job, tmp_path):
    def interrupt(line):
        if line.startswith("Trial 2, fold 1"):
            raise KeyboardInterrupt

    lines = []
    tuning.tune(job, tmp_path / "whole", trials=2, **QUICK)
    with pytest.raises(KeyboardInterrupt):
        tuning.tune(job, tmp_path / "broken", interrupt, trials=2, **QUICK)
    tuning.tune(job, tmp_path / "broken", lines.append, trials=2, **QUICK)
    assert [line[:15] for line in lines if line.startswith("Trial")] == ["Trial 2, fold 2"]
    assert read_trials(tmp_path / "broken") == read_trials(tmp_path / "whole")


def test_resuming_with_other_data_or_settings_raises(job, build_tiny_checkpoint, tmp_path):
    directory, other = tmp_path / "search", tmp_path / "other.jsonl"
    tuning.tune(job, directory, trials=1, **QUICK)
    before = read_trials(directory)
    other.write_text((tmp_path / "my rows.jsonl").read_text() + '\n{"text": "good", "label": "positive"}')
    for changed, options, cause in [
        (replace(job, train_file=str(other)), {}, "different data"),
        (replace(job, model_name_or_path=build_tiny_checkpoint("distilbert")), {}, "different model"),
        (replace(job, sigma=0.3), {}, "different sigma"),
        (job, {"learning_rate": 0.01}, "different learning_rate"),
    ]:
        with pytest.raises(InputError, match=cause):
            tuning.tune(changed, directory, trials=1, **QUICK, **options)
    assert read_trials(directory) == before and (directory / "best.json").exists()
    assert "sigma" not in tuning.tune(replace(job, sigma=0.3, overwrite=True), directory, trials=1, **QUICK)
    (directory / "trials.json").write_text('{"setup": {}, "trials": [1]}')
    with pytest.raises(InputError, match="not a saved search"):
        tuning.tune(job, directory, trials=1, **QUICK)


def test_learned_gamma_is_not_searched(job, trained_model_directory, tmp_path):
    best = tuning.tune(replace(job, model_name_or_path=trained_model_directory), tmp_path, trials=1, **QUICK)
    assert "gamma" not in best and best["aim"] == 0.02


def test_a_trial_is_pruned_against_the_median_on_the_same_folds(tmp_path):
    trials = [Trial({}, *[[easy, 0.5, 0.5]] * 2) for easy in (0.1, 0.2, 0.3)]
    search = Search({"folds": 3}, trials)
    is_pruned = [
        search.should_prune_trial(Trial({}, errors, errors)) for errors in ([0.15], [0.25], [0.15, 0.7], [1, 1, 1])
    ]
    assert is_pruned == [False, True, True, False]
    assert not Search({"folds": 3}, trials[:2]).should_prune_trial(Trial({}, [1], [1]))


def test_proposals_converge_to_minimum(tmp_path):
    search = Search({"folds": 1, "seed": 0, "ranges": {"sigma": 1.0}}, [])
    for _ in range(25):
        trial = search.propose_trial()
        trial.clean = trial.noisy = [abs(trial.settings["sigma"] - 0.7)]
        trial.pruned = trial.compute_error() > 0.4
        search.trials.append(trial)
    assert (
        search.get_best_trial().compute_error() < 0.03
        and sum(trial.compute_error() < 0.15 for trial in search.trials[-10:]) >= 6
    )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--folds", "1"], "2 folds"), (["--trials", "0"], "1 trial"), (["--method", "plain"], "only the hybrid")],
)
def test_invalid_request_exits_with_status_2(flags, cause, tmp_path, capsys):
    assert main(["tune", "--train", "rows.csv", "--output", str(tmp_path), *flags]) == 2
    assert cause in capsys.readouterr().err


def test_missing_optuna_is_reported(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "optuna", None)
    assert main(["tune", "--train", "rows.csv", "--output", "search"]) == 2
    assert "optuna" in capsys.readouterr().err


def test_search_on_augmented_file_with_lora(job, tmp_path):
    augmented = str(tmp_path / "augmented.csv")
    assert main(["augment", job.train_file, "--output", augmented, "--rules", "typo"]) == 0
    tuning.tune(replace(job, train_file=augmented, lora=True), tmp_path, trials=1, **QUICK)
    (trial,) = read_trials(tmp_path)
    assert len(trial["clean"]) == 2 and all(0 < rate < 1 for rate in trial["clean"] + trial["noisy"])


@pytest.fixture
def recorded_plans(monkeypatch):
    """The plan of each fold that is trained."""
    plans, build_trainer = [], tuning.build_trainer
    monkeypatch.setattr(tuning, "build_trainer", lambda plan, *args: plans.append(plan) or build_trainer(plan, *args))
    return plans


def test_resumed_search_keeps_its_recipe_after_defaults_change(job, tmp_path, monkeypatch, recorded_plans):
    tuning.tune(job, tmp_path, trials=1, **QUICK)
    monkeypatch.setitem(RECIPES, "english", replace(RECIPES["english"], learning_rates=(0.5, 0.5, 0.5)))
    tuning.tune(job, tmp_path, trials=2, **QUICK)
    assert len(recorded_plans) == 4
    assert len({plan.training_arguments["learning_rate"] for plan in recorded_plans}) == 1


def test_version_1_search_resumes_under_the_released_recipe(job, tmp_path, recorded_plans):
    tuning.tune(job, tmp_path, trials=1, **QUICK)
    saved = json.loads((tmp_path / "trials.json").read_text())
    del saved["format_version"], saved["setup"]["recipe"]
    (tmp_path / "trials.json").write_text(json.dumps(saved))
    tuning.tune(job, tmp_path, trials=2, **QUICK)
    assert recorded_plans[-1].recipe.rule_probabilities["exemplar"] == 0.3
    assert recorded_plans[-1].recipe.epochs == (7, 4, 4)
    assert read_trials(tmp_path)[:1] == saved["trials"]


def test_foreign_best_file_is_not_replaced(job, tmp_path):
    (tmp_path / "best.json").write_text("mine")
    with pytest.raises(FileExistsError, match=r"best\.json"):
        tuning.tune(job, tmp_path, trials=1, **QUICK)
    assert (tmp_path / "best.json").read_text() == "mine"
