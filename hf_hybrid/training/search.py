"""The state of a hyperparameter search: its trials, the next settings to try, and pruning."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean, median
from typing import Any

import optuna

from ..errors import InputError
from ..model.atomic_write import replace_directory

Settings = dict[str, Any]

TRIALS_FILE = "trials.json"
BEST_FILE = "best.json"
FORMAT_VERSION = 2  # version 1 stored neither its number nor its recipe
STARTUP_TRIAL_COUNT = 6  # random trials before the sampler uses the results
MIN_TRIALS_FOR_PRUNING = 3


@dataclass
class Trial:
    """One choice of settings, with the clean and noisy error rate of each fold that has run."""

    settings: Settings
    clean: list[float] = field(default_factory=list)
    noisy: list[float] = field(default_factory=list)
    pruned: bool = False

    def compute_error(self, fold_count: int | None = None) -> float:
        """Return the objective over the first `fold_count` folds: the mean of the clean and noisy error rates."""
        return fmean(self.clean[:fold_count] + self.noisy[:fold_count])


@dataclass
class Search:
    """The contents of `TRIALS_FILE`. `setup` contains everything that must be equal for trials to be comparable."""

    setup: dict[str, Any]
    trials: list[Trial]
    format_version: int = FORMAT_VERSION

    @classmethod
    def load(cls, directory: Path) -> Search:
        """Read the search in `directory`, and raise `InputError` if it is damaged or has a later format."""
        path = directory / TRIALS_FILE
        try:
            saved = json.loads(path.read_bytes())
            trials = [Trial(**trial) for trial in saved["trials"]]
            search = cls(dict(saved["setup"]), trials, int(saved.get("format_version", 1)))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not a saved search: pass --overwrite to replace it") from error
        if search.format_version > FORMAT_VERSION:
            raise InputError(f"{path} has format_version {search.format_version}: upgrade hf_hybrid to resume it")
        return search

    def save(self, directory: Path, is_finished: bool = False) -> None:
        """Replace the search in `directory`. `BEST_FILE` exists only while the search is finished."""
        contents = {TRIALS_FILE: asdict(self)} | ({BEST_FILE: self.get_best_trial().settings} if is_finished else {})
        with replace_directory(directory, "tuning") as staging_directory:
            for name, content in contents.items():
                (staging_directory / name).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")

    def get_complete_trials(self) -> list[Trial]:
        """Return the trials that ran every fold."""
        return [trial for trial in self.trials if len(trial.clean) == self.setup["folds"]]

    def get_best_trial(self) -> Trial:
        """Return the complete trial with the lowest error. The earliest wins a tie."""
        return min(self.get_complete_trials(), key=Trial.compute_error)

    def should_prune_trial(self, trial: Trial) -> bool:
        """Return whether `trial` is worse than the median complete trial on the same folds.

        Optuna's `MedianPruner` compares a trial's best step instead, so one easy fold would keep any trial.
        """
        fold_count, complete_trials = len(trial.clean), self.get_complete_trials()
        if fold_count == self.setup["folds"] or len(complete_trials) < MIN_TRIALS_FOR_PRUNING:
            return False
        return trial.compute_error() > median(other.compute_error(fold_count) for other in complete_trials)

    def propose_trial(self) -> Trial:
        """Return the sampler's next trial. It depends only on the seed and the earlier trials, so resuming is exact."""
        ranges = self.setup["ranges"].items()
        space: dict[str, Any] = {name: optuna.distributions.FloatDistribution(0, maximum) for name, maximum in ranges}
        seed = (self.setup["seed"] + len(self.trials)) % 2**32
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(n_startup_trials=STARTUP_TRIAL_COUNT, seed=seed))
        optuna.logging.set_verbosity(verbosity)
        for trial in self.trials:
            outcome: dict[str, Any] = {"value": trial.compute_error()}
            if trial.pruned:
                intermediate_values = {len(trial.clean): trial.compute_error()}
                outcome = {"state": optuna.trial.TrialState.PRUNED, "intermediate_values": intermediate_values}
            study.add_trial(optuna.trial.create_trial(params=trial.settings, distributions=space, **outcome))
        return Trial({name: min(round(value, 3), space[name].high) for name, value in study.ask(space).params.items()})
