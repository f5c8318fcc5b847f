"""Resolve a job, its rows and its starting checkpoint into the complete settings of a training run."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from types import MappingProxyType
from typing import Any

import torch
from transformers import TrainingArguments

from ..data.norms import read_norms
from ..errors import InputError
from ..inference.hardware import get_best_device, has_fast_bf16
from ..inference.loading import translate_load_errors
from ..inference.transformer import get_label_names
from ..linguistics.registry import Task, detect_task
from ..model.checkpoint import read_adapter
from ..model.registration import METHOD_OFF, HybridNoiseConfig
from ..pretrained import PRETRAINED_NAMES, resolve_model_path
from . import defaults
from .collator import parse_example
from .defaults import Recipe
from .job import CONFIG_SETTINGS, NGRAM_MODEL, Job
from .label_mapping import HeadProjection, LabelMapping, build_head_projection, has_sentiment_head, map_labels_by_name
from .model_selection import select_default_model
from .recipe_selection import override_recipe, select_recipe, was_trained_with_method
from .rule_probabilities import resolve_rule_probabilities
from .splits import Splits

POSITIVE_ARGUMENTS = ("learning_rate", "num_train_epochs", "per_device_train_batch_size", "gradient_accumulation_steps")


@dataclass(frozen=True)
class TrainingPlan:
    """The resolved settings of one run. An explicit value overrides the checkpoint's, which overrides the default.

    Args:
        model_name (`str`): The starting model, as the user named it or as it was selected.
        model_path (`str`): Its directory or Hub id.
        task (`Task`): The type of the training rows.
        config_overrides (`Mapping[str, Any]`): `HybridNoiseConfig` fields that replace the checkpoint's.
        label_mapping (`LabelMapping`, *optional*): Set if the rows' labels match the checkpoint's.
        head_projection (`HeadProjection`, *optional*): Set if the head starts from a three-class sentiment head.
        recipe (`Recipe`): The recipe, with the job's overrides applied.
        training_arguments (`Mapping[str, Any]`): Keyword arguments of `TrainingArguments`, without `output_dir`.
        trainer_options (`Mapping[str, Any]`): Keyword arguments of `HybridTrainer`.
        callback_options (`Mapping[str, Any]`): Keyword arguments of `RobustnessCallback`.
        lora (`bool`): Whether to train a LoRA adapter.
        norms (`Mapping`, *optional*): The valence, arousal and dominance of each word.
        vectors (`str`, *optional*): The file of word vectors.
    """

    model_name: str
    model_path: str
    task: Task
    config_overrides: Mapping[str, Any]
    label_mapping: LabelMapping | None
    head_projection: HeadProjection | None
    recipe: Recipe
    training_arguments: Mapping[str, Any]
    trainer_options: Mapping[str, Any]
    callback_options: Mapping[str, Any]
    lora: bool
    norms: Mapping[str, tuple[float, float, float]] | None
    vectors: str | None


def validate_settings(job: Job, arguments: Mapping[str, Any]) -> None:
    """Raise `InputError` for a job or `TrainingArguments` values that are invalid whatever the rows are."""
    if job.model_name_or_path == NGRAM_MODEL:
        raise InputError("the n-gram model is trained only by `hf-hybrid train --model ngram`, and is never pushed")
    if unknown := arguments.keys() - {field.name for field in fields(TrainingArguments)}:
        raise InputError(f"{min(unknown)} is not a field of TrainingArguments")
    if job.rules is not None:
        resolve_rule_probabilities(job.rules, {})
    override_recipe(defaults.RECIPES["english"], balance=job.balance, weight_averaging=job.weight_averaging)
    try:
        HybridNoiseConfig(**job.get_explicit_settings(*CONFIG_SETTINGS))
    except ValueError as error:
        raise InputError(str(error)) from error
    for name in POSITIVE_ARGUMENTS:
        if not 0 < arguments.get(name, 1) < math.inf:
            raise InputError(f"{name} must be above 0, not {arguments[name]}")
    if not 0 <= arguments.get("seed", 0) < 2**32:
        raise InputError(f"seed must be between 0 and {2**32 - 1}, not {arguments['seed']}")
    if arguments.get("max_steps") == 0:
        raise InputError("max_steps must be above 0, or negative to use num_train_epochs, not 0")
    if arguments.get("do_predict") or False in (arguments.get("do_train"), arguments.get("do_eval")):
        raise InputError("do_train=False, do_eval=False and do_predict do not apply: a run trains, then evaluates")
    if job.label_smoothing is not None and arguments.get("label_smoothing_factor"):
        raise InputError("pass label_smoothing or label_smoothing_factor, not both")
    if job.weight_averaging and job.early_stopping_epochs:
        raise InputError("pass weight_averaging or early_stopping_epochs, not both: each selects the final weights")


def resolve_training_plan(
    job: Job, arguments: Mapping[str, Any], splits: Splits, recipe: Recipe | None = None
) -> TrainingPlan:
    """Decide every setting that the job leaves open.

    Args:
        job (`Job`): The user's settings.
        arguments (`Mapping[str, Any]`): The explicit `TrainingArguments` values.
        splits (`Splits`): The rows.
        recipe (`Recipe`, *optional*): Replaces the recipe that suits the rows and the starting model.

    Returns:
        `TrainingPlan`: The input of `load_model` and `build_trainer`.

    Raises:
        InputError: If the model's config cannot be loaded, or the rows do not suit the model.
    """
    task = detect_task([parse_example(row) for row in splits.train])
    scheme = splits.infer_label_scheme()
    model_name = job.model_name_or_path or select_default_model(
        job, task, scheme, [row["text"] for row in splits.train]
    )
    model_path = resolve_model_path(model_name)
    base_config = HybridNoiseConfig() if job.has_no_encoder else _load_config(model_path)
    head = job.head or base_config.head
    _check_aspects(splits, head)
    has_aspects = any(row["aspect"] for row in splits.train)
    if job.span_loss_weight and not (has_aspects and head == "pooled" and job.method == "hybrid"):
        raise InputError(f"span_loss_weight={job.span_loss_weight} requires aspects, head pooled and method hybrid")

    label_mapping = head_projection = None
    if head == base_config.head and not job.vectors:
        projection = build_head_projection(scheme) if has_sentiment_head(base_config) else None
        if not (projection and model_name in PRETRAINED_NAMES):
            label_mapping = map_labels_by_name(splits, get_label_names(base_config), model_name)
        head_projection = None if label_mapping else projection
    if len(splits.label_names) < 2 and not label_mapping:
        raise InputError(f"the rows have only the label {splits.label_names[0]!r}: pass the audited model as --model")

    is_pretrained = bool(label_mapping or head_projection) and was_trained_with_method(base_config)
    recipe = _apply_job_to_recipe(recipe or select_recipe(task, is_pretrained), job, arguments, len(splits.train))
    hidden_size = 0 if job.has_no_encoder else base_config.text_config.hidden_size
    schedule = _get_schedule(recipe, hidden_size, len(splits.train), job.lora)
    callback_options = {"min_warmup_steps": job.noise_warmup_steps, **job.get_explicit_settings("aim_every")}
    norms_scale: Any = job.norms_scale and tuple(job.norms_scale)
    return TrainingPlan(
        model_name=model_name,
        model_path=model_path,
        task=task,
        config_overrides=MappingProxyType(_get_config_overrides(job, base_config)),
        label_mapping=label_mapping,
        head_projection=head_projection,
        recipe=recipe,
        training_arguments=MappingProxyType(_complete_arguments({**schedule, **arguments})),
        trainer_options=MappingProxyType(
            job.get_explicit_settings("rules", "max_length", "freeze_words", "weight_averaging")
        ),
        callback_options=MappingProxyType(callback_options),
        lora=job.lora,
        norms=read_norms(job.norms, norms_scale) if job.norms else None,
        vectors=job.vectors,
    )


def _load_config(model_path: str) -> HybridNoiseConfig:
    with translate_load_errors(model_path):
        base_path, adapter_settings = read_adapter(model_path, {}) or (model_path, None)
        if adapter_settings:
            return HybridNoiseConfig.from_dict(adapter_settings)
        return HybridNoiseConfig.from_pretrained(base_path)


def _check_aspects(splits: Splits, head: str) -> None:
    requires_aspect = all(row["aspect"] for row in splits.train)
    if head == "aen" and not requires_aspect:
        raise InputError("the aen head needs an aspect in every row")
    if requires_aspect and not all(row["aspect"] for row in splits.validation):
        raise InputError("every training row has an aspect, so every validation row needs one too")


def _get_config_overrides(job: Job, base_config: HybridNoiseConfig) -> dict[str, Any]:
    overrides: dict[str, Any] = {}
    if job.method == "plain":
        overrides |= METHOD_OFF
    elif not base_config.uses_method:  # a checkpoint of method="plain"
        overrides |= {name: getattr(HybridNoiseConfig(), name) for name in METHOD_OFF}
    if job.max_length:
        overrides["token_limit"] = job.max_length
    return overrides | job.get_explicit_settings(*CONFIG_SETTINGS)


def _apply_job_to_recipe(recipe: Recipe, job: Job, arguments: Mapping[str, Any], row_count: int) -> Recipe:
    if job.method == "plain":
        probabilities = recipe.rule_probabilities if job.rules else {}
        recipe = replace(recipe, rule_probabilities=probabilities, balance=0.0, weight_averaging=0.0)
    # These settings decide the length of the run, or its final weights, in another way.
    has_own_schedule = job.weight_averaging or arguments.keys() & {"num_train_epochs", "max_steps"}
    has_few_rows = row_count * defaults.HELD_OUT_FRACTION < defaults.MIN_EARLY_STOPPING_ROWS
    if has_own_schedule or has_few_rows or arguments.get("load_best_model_at_end"):
        recipe = replace(recipe, early_stopping_epochs=0)
    recipe = override_recipe(
        recipe, **job.get_explicit_settings("balance", "weight_averaging", "early_stopping_epochs", "span_loss_weight")
    )
    return replace(recipe, weight_averaging=0.0) if recipe.early_stopping_epochs else recipe


def _get_schedule(recipe: Recipe, hidden_size: int, row_count: int, lora: bool) -> dict[str, Any]:
    size_index = sum(hidden_size > limit for limit in defaults.HIDDEN_SIZE_LIMITS)
    epochs_for_min_steps = math.ceil(recipe.min_steps * defaults.BATCH_SIZE / row_count)
    epochs = max(recipe.epochs[size_index], min(recipe.max_epochs, epochs_for_min_steps))
    if recipe.early_stopping_epochs:
        epochs = max(epochs, recipe.early_stopping_max_epochs)
    elif row_count > defaults.LARGE_DATASET_ROW_COUNT:
        epochs = recipe.large_dataset_epochs
    learning_rate = recipe.learning_rates[size_index] * (defaults.LORA_LEARNING_RATE_FACTOR if lora else 1)
    return {"learning_rate": learning_rate, "num_train_epochs": epochs}


def _complete_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Add the defaults that depend on the hardware and on other arguments."""
    device = torch.device("cpu") if arguments.get("use_cpu") else get_best_device()
    derived: dict[str, Any] = {
        "bf16": has_fast_bf16(device) and not arguments.get("fp16"),
        "use_cpu": device.type == "cpu",
        "dataloader_pin_memory": device.type == "cuda",
    }
    if "eval_steps" in arguments:
        derived["eval_strategy"] = "steps"
    if "logging_steps" in arguments:
        derived["logging_strategy"] = "steps"
    if "save_steps" in arguments:
        derived["save_strategy"] = "steps"
    elif arguments.get("load_best_model_at_end"):
        derived["save_strategy"] = {**derived, **arguments}.get("eval_strategy", "no")
    return {**defaults.TRAINING_ARGUMENTS, **derived, **arguments}
