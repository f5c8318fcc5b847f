"""Run a job from its rows to a trained, scored and saved model."""

import math
import os
from typing import Any

from transformers import TrainingArguments

from ..errors import InputError
from ..evaluation.diagnostics import compute_branch_scores
from ..evaluation.tables import error_table
from ..inference.loading import load_transformer
from ..inference.transformer import TransformerClassifier
from ..model.atomic_write import check_output_directory
from ..reporting.tables import format_branch_table
from .callback import RobustnessCallback
from .collator import parse_example
from .defaults import DEFAULT_SEED
from .early_stopping import InMemoryEarlyStopping
from .holdout import hold_out_rows
from .job import Job
from .lora import add_lora
from .model_setup import load_model
from .plan import TrainingPlan, resolve_training_plan, validate_settings
from .safe_trainer import METRICS_FILE
from .splits import LogFunction, Splits, discard_message, read_splits
from .trainer import HybridTrainer

Scores = dict[str, float]


def fine_tune(job: Job, output_dir: str | os.PathLike[str], log: LogFunction = print, **arguments: Any) -> Scores:
    """Train a model, score it on the validation rows, and save it.

    Args:
        job (`Job`): The model, the files and the method's settings.
        output_dir (`str` or `os.PathLike`): The directory to save the model in. Other files in it are not changed.
        log (`LogFunction`): Receives each message for the user, in the main process only.
        **arguments: Fields of `TrainingArguments`.

    Returns:
        `dict[str, float]`: The scores on the validation rows, or an empty dictionary if there are none.

    Raises:
        InputError: If a setting is invalid, or a file or the model cannot be read.
        FileExistsError: If saving would replace another program's file, or a model without `job.overwrite`.

    Example:

    ```python
    scores = fine_tune(Job(train_file="reviews.csv"), "my-model", num_train_epochs=2)
    ```
    """
    validate_settings(job, arguments)
    check_output_directory(output_dir, "model", overwrite=job.overwrite, file_names=[METRICS_FILE])
    log = log if int(os.environ.get("RANK", 0)) == 0 else discard_message
    splits = read_splits(job.get_data_settings(), arguments.get("seed", DEFAULT_SEED), log)
    plan = resolve_training_plan(job, arguments, splits)
    if not job.model_name_or_path and not job.has_no_encoder:
        reason = "the rows are English sentiment" if plan.head_projection else "no model was named"
        log(f"Starting from {plan.model_name}, because {reason}.")
    model, splits = load_model(plan, splits, log)
    trainer = build_trainer(plan, model, splits, output_dir, log)
    log(trainer.scheme.format_summary())
    classifier = TransformerClassifier(model, model.tokenizer)
    if truncated_count := classifier.count_too_long([parse_example(row) for row in splits.train]):
        log(f"{truncated_count:,} training texts are truncated to {classifier.max_length} tokens.")

    columns = {"before": _score_starting_model(plan, trainer)} if model.has_trained_head and splits.validation else {}
    trainer.train(resume_from_checkpoint=trainer.args.resume_from_checkpoint)
    trainer.final_metrics = trainer.evaluate() if splits.validation else {}
    scores = {key.removeprefix("eval_"): value for key, value in trainer.final_metrics.items()}
    if plan.lora:
        trainer.model = trainer.model.merge_and_unload()
    trainer.save_model()  # under push_to_hub, this also pushes
    if scores:
        _log_scores(columns | {"after" if columns else job.method: scores}, log)
        examples, label_ids = map(parse_example, splits.validation), [row["label"] for row in splits.validation]
        if branch_scores := compute_branch_scores(classifier, list(examples), label_ids, splits.label_names):
            log(format_branch_table(branch_scores))
    log(f"Saved the model in {output_dir}")
    return scores


def build_trainer(
    plan: TrainingPlan,
    model: Any,
    splits: Splits,
    output_dir: str | os.PathLike[str],
    log: LogFunction = discard_message,
) -> HybridTrainer:
    """Build the trainer of a plan, for the model and rows that `load_model` returned.

    Raises:
        InputError: If the training arguments are inconsistent with each other or with the rows.
    """
    try:
        arguments = TrainingArguments(os.fspath(output_dir), **plan.training_arguments)
    except ValueError as error:
        raise InputError(str(error)) from error
    if not splits.validation and (arguments.eval_strategy != "no" or arguments.eval_on_start):
        raise InputError("evaluation during training needs validation rows: pass validation_file")
    train_rows = splits.train
    callbacks: list[Any] = [RobustnessCallback(max_rows=max(1, len(splits.validation)), **plan.callback_options)]
    if max_stale_epochs := plan.recipe.early_stopping_epochs:
        train_rows, held_out_rows = hold_out_rows(train_rows, arguments.seed, splits.source_groups)
        if not held_out_rows:
            raise InputError(f"early_stopping_epochs needs rows to hold out, but there are only {len(train_rows)}")
        callbacks.append(InMemoryEarlyStopping(held_out_rows, max_stale_epochs, log))
    return HybridTrainer(
        add_lora(model) if plan.lora else model,
        arguments,
        train_dataset=train_rows,
        eval_dataset=splits.validation or None,
        callbacks=callbacks,
        labels=splits.label_names,
        recipe=plan.recipe,
        unlabelled_rows=splits.unlabelled,
        **plan.trainer_options,
    )


def _score_starting_model(plan: TrainingPlan, trainer: HybridTrainer) -> Scores:
    """Score the checkpoint without the plan's config overrides, unless its head had to change."""
    model, tokenizer = trainer.model, trainer.processing_class
    if not plan.head_projection:
        model, tokenizer = load_transformer(plan.model_path)
    return trainer.robustness.compute_scores(model, tokenizer, trainer.eval_dataset, trainer.args)


def _log_scores(columns: dict[str, Scores], log: LogFunction) -> None:
    log(error_table(columns))
    for name, scores in columns.items():
        typo_error_rate = scores.get("typo_error_rate", math.nan)
        suffix = "" if math.isnan(typo_error_rate) else f", {1 - typo_error_rate:.1%} on noisy copies, with typos"
        log(f"{name}: accuracy {scores['accuracy']:.1%} on clean rows{suffix}")
