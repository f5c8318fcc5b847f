"""Search for the method's settings by cross-validation."""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from transformers import PrinterCallback

from ..errors import InputError
from ..model.atomic_write import check_output_directory
from ..reporting.tables import format_percent, format_text_table
from .defaults import DEFAULT_MODEL, DEFAULT_SEED, SEARCH_RANGES, Recipe
from .folds import Fold, make_folds
from .holdout import normalize_text
from .job import AFFECT_WEIGHTS, FILE_SETTINGS, NGRAM_MODEL, NOISE_SETTINGS, Job
from .model_setup import load_model
from .plan import TrainingPlan, resolve_training_plan, validate_settings
from .recipe import build_trainer
from .recipe_selection import RELEASED_RECIPES
from .search import BEST_FILE, TRIALS_FILE, Search, Settings, Trial
from .splits import LogFunction, Splits, read_splits

# The model and the files are compared by content, so they may move.
UNCOMPARED_SETTINGS = {*FILE_SETTINGS, "model_name_or_path", "overwrite"}
# A resumed search keeps its saved values of these, even if the package's defaults have changed.
RESTORED_KEYS = {"recipe", "defaults", "ranges"}


def tune(
    job: Job,
    output_dir: str | os.PathLike[str],
    log: LogFunction = print,
    *,
    trials: int = 20,
    folds: int = 3,
    **arguments: Any,
) -> Settings:
    """Run or resume a search, and write `trials.json` and `best.json`.

    Args:
        job (`Job`): The model and the files. Each setting that it specifies is held fixed.
        output_dir (`str` or `os.PathLike`): The directory of the search.
        log (`LogFunction`): Receives each message for the user.
        trials (`int`): The total number of trials, including those of the resumed search.
        folds (`int`): The number of cross-validation folds.
        **arguments: Fields of `TrainingArguments`.

    Returns:
        `dict[str, float]`: The best value of each searched field of `Job`.

    Raises:
        InputError: If a setting is invalid, or `output_dir` has a search with other rows, weights or settings.

    Example:

    ```python
    best = tune(Job(train_file="reviews.csv"), "search", trials=20, folds=3)
    ```
    """
    _validate_search(job, arguments, trials, folds)
    validate_settings(job, arguments)
    directory = Path(output_dir)
    check_output_directory(directory, "tuning")
    saved_search = Search.load(directory) if (directory / TRIALS_FILE).exists() and not job.overwrite else None
    arguments = {"seed": DEFAULT_SEED, **arguments}
    plan, splits = _resolve_search_plan(job, arguments, saved_search, log)
    fold_indices = make_folds(splits.train, folds, arguments["seed"], splits.source_groups)
    setup = _build_setup(job, arguments, plan, splits, fold_indices, log)
    if saved_search:
        _check_same_setup(saved_search.setup, setup, directory / TRIALS_FILE)
        log(f"Resuming the search in {directory / TRIALS_FILE}.")
    search = saved_search or Search(setup, [Trial(setup["defaults"])])
    search.save(directory)

    names = ", ".join(search.trials[0].settings)
    log(f"Searching {names}: {trials} trials of up to {folds} folds, on {len(splits.train):,} rows.")
    for index in range(max(trials, len(search.trials))):
        if index == len(search.trials):
            search.trials.append(search.propose_trial())
        trial = search.trials[index]
        trial_plan = replace(plan, config_overrides={**plan.config_overrides, **trial.settings})
        while len(trial.clean) < folds and not trial.pruned:
            clean, noisy = _compute_fold_errors(trial_plan, splits, fold_indices[len(trial.clean)])
            trial.clean.append(clean)
            trial.noisy.append(noisy)
            trial.pruned = search.should_prune_trial(trial)
            search.save(directory)
            suffix = ", pruned" if trial.pruned else ""
            log(f"Trial {index + 1}, fold {len(trial.clean)}: {clean:.1%} clean and {noisy:.1%} noisy errors{suffix}")
    search.save(directory, is_finished=True)
    log(f"\n{_format_comparison(search)}\n\nWrote the best settings to {directory / BEST_FILE}")
    return search.get_best_trial().settings


def _validate_search(job: Job, arguments: Mapping[str, Any], trial_count: int, fold_count: int) -> None:
    if trial_count < 1 or fold_count < 2:
        raise InputError(f"a search needs at least 1 trial and 2 folds, not trials={trial_count}, folds={fold_count}")
    if job.method == "plain" or job.model_name_or_path == NGRAM_MODEL:
        raise InputError("only the hybrid method has settings to search")
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise InputError("a search runs in one process: start it without a launcher")
    for name in ("push_to_hub", "resume_from_checkpoint"):
        if arguments.get(name):
            raise InputError(f"{name} does not apply to a search, which saves no model")


def _resolve_search_plan(
    job: Job, arguments: Mapping[str, Any], saved_search: Search | None, log: LogFunction
) -> tuple[TrainingPlan, Splits]:
    """Resolve the plan as the saved search did. Version 1 had one default model and a case-sensitive split."""
    is_version_1 = saved_search is not None and saved_search.format_version == 1
    if is_version_1:
        job = replace(job, model_name_or_path=job.model_name_or_path or DEFAULT_MODEL)
    splits = read_splits(job.get_data_settings(), arguments["seed"], log, str if is_version_1 else normalize_text)
    splits = splits._replace(validation=[])  # these rows remain unseen, for `train` to report on
    arguments = {"disable_tqdm": True, "logging_strategy": "no", **arguments}
    plan = resolve_training_plan(job, arguments, splits)
    if saved_search:
        recipe = RELEASED_RECIPES[plan.task] if is_version_1 else Recipe(**saved_search.setup["recipe"])
        plan = resolve_training_plan(job, arguments, splits, recipe)
    return plan, splits


def _build_setup(
    job: Job, arguments: Mapping[str, Any], plan: TrainingPlan, splits: Splits, folds: list[Fold], log: LogFunction
) -> dict[str, Any]:
    # The digest includes any randomly initialized backbone weights, so its seed is fixed.
    model, _ = load_model(replace(plan, training_arguments={"seed": 0}), splits, log)
    defaults = _get_searched_defaults(job, model, log)
    weights_digest = sha256()
    for parameter in model.base_model.parameters():
        weights_digest.update(parameter.detach().numpy().tobytes())
    setup = {
        **{name: value for name, value in job.get_explicit_settings().items() if name not in UNCOMPARED_SETTINGS},
        **arguments,
        "model": weights_digest.hexdigest(),
        "data": _compute_digest([[splits.train, [], splits.label_names, splits.source_groups], folds]),
        "norms": _compute_digest(plan.norms) if plan.norms else None,
        "folds": len(folds),
        "recipe": asdict(plan.recipe),
        "defaults": defaults,
        "ranges": {name: max(SEARCH_RANGES[name], value) for name, value in defaults.items()},
    }
    return json.loads(json.dumps(setup, default=str))


def _get_searched_defaults(job: Job, model: Any, log: LogFunction) -> Settings:
    """Return the value that `train` would use for each setting that remains to be searched."""
    fixed_names = set(job.get_explicit_settings())
    if job.disables_settings(*NOISE_SETTINGS):
        fixed_names.update(AFFECT_WEIGHTS)
    if job.has_no_encoder:
        fixed_names.add("gamma")
    elif "gamma" not in fixed_names and (model.pre_classifier.gamma != model.config.gamma).any():
        fixed_names.add("gamma")
        log("The model has learned its own gamma, so an initial value is not searched.")
    if fixed_names >= SEARCH_RANGES.keys():
        raise InputError("every setting is fixed, so none remains to be searched")
    return {name: float(getattr(model.config, name)) for name in SEARCH_RANGES if name not in fixed_names}


def _compute_digest(content: Any) -> str:
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _check_same_setup(saved: Mapping[str, Any], current: Mapping[str, Any], path: Path) -> None:
    job_defaults = {field.name: field.default for field in fields(Job)}
    changed_names = [
        name
        for name in {**current, **saved}
        if name not in RESTORED_KEYS
        and saved.get(name, job_defaults.get(name)) != current.get(name, job_defaults.get(name))
    ]
    if changed_names:
        raise InputError(
            f"{path} contains a search with different {', '.join(changed_names)}: "
            "choose another output directory, or pass --overwrite to start a new search"
        )


def _compute_fold_errors(plan: TrainingPlan, splits: Splits, fold: Fold) -> tuple[float, float]:
    """Train without a fold. Return the error rate on its rows, and the mean over rules on their variants."""
    model, splits = load_model(plan, splits)
    train_rows, validation_rows = ([splits.train[index] for index in indices] for indices in fold)
    with TemporaryDirectory() as temporary_directory:
        fold_splits = splits._replace(train=train_rows, validation=validation_rows)
        trainer = build_trainer(plan, model, fold_splits, temporary_directory)
        trainer.remove_callback(PrinterCallback)
        trainer.train()
    scores = trainer.robustness.compute_scores(trainer.model, model.tokenizer, validation_rows, trainer.args)
    clean, noisy = 1 - scores["accuracy"], scores["mean_error_rate"]
    return clean, clean if math.isnan(noisy) else noisy  # NaN if no rule applied to any row


def _format_comparison(search: Search) -> str:
    trials = search.trials[0], search.get_best_trial()
    rows = [[name, *(f"{trial.settings[name]:g}" for trial in trials)] for name in trials[0].settings]
    rows.append(["clean errors", *(format_percent(fmean(trial.clean)) for trial in trials)])
    rows.append(["noisy errors", *(format_percent(fmean(trial.noisy)) for trial in trials)])
    return format_text_table(["", "Defaults", f"Best (trial {search.trials.index(trials[1]) + 1})"], rows)
