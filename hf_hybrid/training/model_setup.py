"""Load the starting model of a training plan, with a head for the rows' labels."""

from typing import Any

from transformers import set_seed

from ..data.vectors import read_vectors
from ..inference.loading import translate_load_errors
from ..model.registration import BertForHybridRobustClassification
from .label_mapping import infer_label_mapping_from_predictions, project_head
from .plan import TrainingPlan
from .splits import LogFunction, Splits, discard_message
from .word_vectors import add_word_vectors, build_aen_from_vectors


def load_model(plan: TrainingPlan, splits: Splits, log: LogFunction = discard_message) -> tuple[Any, Splits]:
    """Seed the random number generators, and load the starting model.

    Args:
        plan (`TrainingPlan`): The resolved settings.
        splits (`Splits`): The rows that the plan was resolved for.
        log (`LogFunction`): Receives the notes for the user.

    Returns:
        `tuple[BertForHybridRobustClassification, Splits]`: The model, and the rows under its label ids.

    Raises:
        InputError: If the model or the word vectors cannot be loaded.
    """
    set_seed(plan.training_arguments["seed"])
    vectors = read_vectors(plan.vectors) if plan.vectors else None
    if vectors and plan.config_overrides["head"] == "aen":
        log(f"The word vectors replace the encoder, so {plan.model_name} is not loaded.")
        model = build_aen_from_vectors(*vectors, **plan.config_overrides)
    else:
        model = _load_checkpoint(plan)
        if vectors:
            add_word_vectors(model, *vectors)
    if plan.norms:
        model.set_norms(plan.norms)
    if model.has_trained_head and not vectors:
        if remapped_splits := _reuse_head(model, plan, splits, log):
            return model, remapped_splits
        log(f"The rows' labels are not those of {plan.model_name}, so its last layer is reinitialized.")
    model.set_labels(splits.label_names, source_indices=[None] * len(splits.label_names))
    return model, splits


def _load_checkpoint(plan: TrainingPlan) -> Any:
    with translate_load_errors(plan.model_path):
        model = BertForHybridRobustClassification.from_pretrained(
            plan.model_path, dtype="float32", **plan.config_overrides
        )
        if model.tokenizer is None:
            raise ValueError("no tokenizer was saved with it")
    if "gamma" in plan.config_overrides:  # also if it equals the stored initial value, which keeps the learned ones
        model.pre_classifier.gamma.data.fill_(plan.config_overrides["gamma"])
    return model


def _reuse_head(model: Any, plan: TrainingPlan, splits: Splits, log: LogFunction) -> Splits | None:
    if plan.head_projection:
        project_head(model, plan.head_projection, splits.label_names)
        log(f"The head starts from the negative, neutral and positive outputs of {plan.model_name}.")
        return splits
    if not (mapping := plan.label_mapping or infer_label_mapping_from_predictions(splits, model)):
        return None
    for note in mapping.notes:
        log(note)
    model.config.set_label_names(mapping.label_names)
    return splits.remap_labels(mapping.label_ids, mapping.label_names)
