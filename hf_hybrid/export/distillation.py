"""Distil a hybrid model into the standard Transformers classifier of its backbone."""

import re
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForSequenceClassification, get_linear_schedule_with_warmup

from ..errors import InputError
from ..inference.fast_classifier import FastClassifier
from ..inference.hardware import has_fast_bf16
from ..inference.tokenization import TokenRow, batch_by_length, pad_batch
from ..inference.transformer import TransformerClassifier
from ..linguistics.rules.base import Example
from ..model.backbones import ARCHITECTURES
from ..model.input_tables import ID
from .export_data import misspell_examples

BATCH_TOKENS = 768
TEMPERATURE = 2.0
# The learning rate is this divided by `hidden_size` and the number of layers: 5e-5 for MiniLM, 1.25e-5 for BERT-base.
LEARNING_RATE_FACTOR = 0.115
NEW_HEAD_LEARNING_RATE = 1e-3
WARMUP_FRACTION = 0.1
POOLER_ROWS = 2000
RIDGE_PENALTY = 0.01  # relative to the mean eigenvalue of the Gram matrix


def export_transformers(model: Any, directory: Path, examples: Sequence[Example]) -> None:
    """Write a standard checkpoint that imitates `model` and needs no custom code.

    The student starts from the weights of `model`. It learns the probabilities that `model` gives `examples`, and
    reads half of them misspelt. Its input embeddings are frozen, so they do not reveal the words of `examples`.

    Args:
        model (`BertForHybridRobustClassification`): The teacher, in evaluation mode.
        directory (`Path`): An existing empty directory.
        examples (`Sequence[Example]`): The texts to distil over.

    Raises:
        InputError: If `model` has no transformer encoder, or `examples` is empty.
    """
    if not model.config.text_config.num_hidden_layers:
        raise InputError("this model has word vectors and no transformer encoder, so it has no standard architecture")
    tokenizer = deepcopy(model.tokenizer)
    tokenizer.model_max_length = min(tokenizer.model_max_length, model.config.preprocessing_settings.max_tokens)
    with torch.random.fork_rng([]):
        torch.default_generator.manual_seed(0)
        student, new_parameters = _initialize_student(model)
    if model.config.uses_method or new_parameters or not model.classifier.reads_first_token_only:
        if not examples:
            raise InputError("no text is left to distil over: pass a larger file to --check")
        teacher, learner = FastClassifier(model, model.tokenizer), TransformerClassifier(student, tokenizer)
        if (
            model.config.head == "pooled"
            and student.config.model_type != "modernbert"
            and not model.classifier.reads_first_token_only
        ):
            _fit_pooler(learner, model, examples[:POOLER_ROWS])
        targets = torch.from_numpy(teacher.compute_logits(teacher.tokenize(examples)))
        inputs = list(examples)
        inputs[1::2] = misspell_examples(inputs[1::2], seed=0)
        _train_student(learner, inputs, targets, new_parameters)
    student.save_pretrained(directory)
    tokenizer.save_pretrained(directory)


def _initialize_student(model: Any) -> tuple[Any, set[str]]:
    """Return the student, and the names of its parameters that have no counterpart in `model`."""
    config = deepcopy(model.config.text_config)
    config.id2label, config.label2id = dict(model.config.id2label), dict(model.config.label2id or {})
    config.needs_aspect = model.config.preprocessing_settings.requires_aspect
    config.accepts_aspect = model.config.accepts_aspect
    if config.model_type == "modernbert":  # its standard head can pool the mean
        config.classifier_pooling = "cls" if model.classifier.reads_first_token_only else "mean"
    student = AutoModelForSequenceClassification.from_config(config, dtype=torch.float32, attn_implementation="eager")
    weights, new_parameters = model.state_dict(), set()
    for name, parameter in student.named_parameters():
        source_name = _get_hybrid_name(config.model_type, name)
        if source_name in weights and weights[source_name].shape == parameter.shape:
            parameter.data.copy_(weights[source_name])
        else:
            new_parameters.add(name)
    _add_emoji_embeddings(student, model)
    return student.to(model.device).eval(), new_parameters


def _get_hybrid_name(model_type: str, parameter_name: str) -> str:
    """Return the name that a standard classifier's parameter has in the hybrid model."""
    for pattern, replacement in ARCHITECTURES[model_type].head_keys.items():
        parameter_name = re.sub(pattern, replacement, parameter_name)
    return parameter_name


def _add_emoji_embeddings(student: Any, model: Any) -> None:
    """Give each emoji token the mean embedding of the tokens that preprocessing replaces it with."""
    preprocessor = model.preprocessor
    if len(model.tokenizer) > student.config.vocab_size:
        student.resize_token_embeddings(len(model.tokenizer), mean_resizing=False)
    embeddings = student.get_input_embeddings().weight.data
    for token_id in preprocessor.emoji_ids:
        table = preprocessor.preprocess([token_id], [0], repair=preprocessor.settings.repair_spelling).table
        embeddings[token_id] = embeddings[table[:, ID].tolist() or [preprocessor.unknown_id]].mean(0)


@torch.no_grad()
def _fit_pooler(classifier: TransformerClassifier, model: Any, examples: Sequence[Example]) -> None:
    """Correct the student's dense layer by ridge regression, to give from the first token what the mean gave."""
    student = classifier.model
    dense = next(
        module
        for name, module in student.named_modules()
        if _get_hybrid_name(student.config.model_type, f"{name}.weight") == "classifier.dense.weight"
    )
    rows = classifier.tokenize(examples)
    first_tokens = _record_inputs(classifier, dense, rows)
    means = _record_inputs(TransformerClassifier(model, model.tokenizer), model.classifier.dense, rows)
    centered, errors = first_tokens - first_tokens.mean(0), (means - first_tokens) @ dense.weight.cpu().double().T
    gram = centered.T @ centered
    penalty = RIDGE_PENALTY * gram.diag().mean().clamp_min(1e-9) * torch.eye(len(gram))
    correction = torch.linalg.solve(gram + penalty, centered.T @ errors).T
    dense.weight += correction.to(dense.weight)
    dense.bias += (errors.mean(0) - correction @ first_tokens.mean(0)).to(dense.bias)


def _record_inputs(classifier: TransformerClassifier, module: torch.nn.Module, rows: Sequence[TokenRow]) -> Tensor:
    """Return the inputs of `module` for all rows, in an order that depends only on the rows' lengths."""
    batches: list[Tensor] = []
    with module.register_forward_pre_hook(lambda _, inputs: batches.append(inputs[0])):
        classifier.compute_logits(rows)
    return torch.cat(batches).cpu().double()


def _train_student(
    classifier: TransformerClassifier, examples: Sequence[Example], target_logits: Tensor, new_parameters: set[str]
) -> None:
    """Minimize the cross-entropy with the teacher's softened probabilities for one epoch, without dropout."""
    student, rows = classifier.model, classifier.tokenize(examples)
    batches = list(batch_by_length([len(row["input_ids"]) for row in rows], BATCH_TOKENS))
    Random(0).shuffle(batches)
    student.get_input_embeddings().requires_grad_(False)
    parameters = {name: parameter for name, parameter in student.named_parameters() if parameter.requires_grad}
    groups: Any = [
        {"params": [value for name, value in parameters.items() if name not in new_parameters]},
        {"params": [parameters[name] for name in sorted(new_parameters)], "lr": NEW_HEAD_LEARNING_RATE},
    ]
    learning_rate = LEARNING_RATE_FACTOR / max(2304, student.config.hidden_size * student.config.num_hidden_layers)
    optimizer = torch.optim.AdamW(groups, learning_rate, weight_decay=0.0, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, int(WARMUP_FRACTION * len(batches)), len(batches))
    targets = (target_logits.to(student.device) / TEMPERATURE).softmax(-1)
    for indices in batches:
        batch = pad_batch(classifier.tokenizer, [rows[index] for index in indices])
        with torch.autocast(student.device.type, torch.bfloat16, enabled=has_fast_bf16(student.device)):
            logits = student(**{name: value.to(student.device) for name, value in batch.items()}).logits
        torch.nn.functional.cross_entropy(logits.float() / TEMPERATURE, targets[indices]).backward()
        torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
