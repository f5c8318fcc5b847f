"""Information about a Trainer that its public interface does not provide."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transformers import Trainer

from ..data.sampling import sample_rows
from ..errors import InputError
from ..inference.transformer import get_label_names
from ..linguistics.labels import LabelScheme
from ..model.registration import BertForHybridRobustClassification

ASPECT_SAMPLE_SIZE = 100


def get_trainer_locals() -> dict[str, Any]:
    """Return the local variables of the Trainer method that fired the current callback event.

    A callback receives neither the Trainer, which alone can log to `report_to`, nor the data set being evaluated.
    """
    frame = inspect.currentframe()
    while frame and not isinstance(frame.f_locals.get("self"), Trainer):
        frame = frame.f_back
    if frame is None:
        raise RuntimeError("RobustnessCallback works only inside a Trainer")
    return frame.f_locals


def get_hybrid_model(model: Any) -> BertForHybridRobustClassification | None:
    """Return the hybrid model, unwrapped from PEFT if necessary, or `None` for any other model."""
    model = model.get_base_model() if hasattr(model, "get_base_model") else model
    return model if isinstance(model, BertForHybridRobustClassification) else None


def list_local_adapter_bases(model: Any) -> list[Path]:
    """Return the local directories that the model's adapters, if it has any, record as their base model."""
    names = (config.base_model_name_or_path for config in getattr(model, "peft_config", {}).values())
    return [Path(name) for name in names if name and (Path(name).is_absolute() or Path(name).is_dir())]


def check_adapter_base(model: Any) -> None:
    """Raise `InputError` if pushing `model` would publish the local directory of an adapter's base model."""
    if directories := list_local_adapter_bases(model):
        raise InputError(
            f"the adapter's base model is the local directory {directories[0]}, which nobody else can load: push "
            "`model.merge_and_unload()` after training"
        )


def get_tokenizer(trainer: Trainer) -> Any:
    """Return the tokenizer of the model, or else of the collator, or else the Trainer's `processing_class`."""
    components = (trainer.model, trainer.data_collator)
    for tokenizer in (*(getattr(component, "tokenizer", None) for component in components), trainer.processing_class):
        if tokenizer is not None:
            return tokenizer
    raise InputError("the Trainer has no tokenizer: pass it as `processing_class`")


def has_aspect_column(dataset: Any) -> bool:
    """Return whether a sample of the rows has an aspect. For a stream, only the column names are read."""
    if not hasattr(dataset, "__len__"):
        return "aspect" in (getattr(dataset, "column_names", None) or ())
    return any(isinstance(row, Mapping) and row.get("aspect") for row in sample_rows(dataset, ASPECT_SAMPLE_SIZE))


def resolve_label_names(config: Any, dataset: Any) -> list[str]:
    """Return the model's label names or, if those are LABEL_0 and so on, the data set's `ClassLabel` names.

    Raises:
        InputError: If a label id has one polarity in the model and another in the data set.
    """
    model_names = get_label_names(config)
    features = getattr(dataset, "features", None) or {}
    dataset_names = getattr(features.get("label") or features.get("labels"), "names", ())
    check_label_polarities(model_names, LabelScheme.from_names(dataset_names))
    is_unnamed = model_names[0] == "LABEL_0" and len(dataset_names) == len(model_names)
    return list(dataset_names) if is_unnamed else model_names


def check_label_polarities(model_names: list[str], dataset_scheme: LabelScheme) -> None:
    """Raise `InputError` if the model has a polar label of the data set under a different id."""
    model_polarities = LabelScheme.from_names(model_names).polarities
    for label_id, (actual, expected) in enumerate(zip(model_polarities, dataset_scheme.polarities, strict=False)):
        if expected and actual != expected and (actual or expected in model_polarities):
            raise InputError(
                f"label {label_id} is {model_names[label_id]!r} in the model, but "
                f"{'positive' if expected > 0 else 'negative'} in the data set: pass the data set's label names to "
                "`from_pretrained` as `id2label`"
            )
