"""Adjustments to the loss and the optimizer: label balance, and the learning rates of the deep heads."""

from collections.abc import Sequence
from typing import Any

import torch

from ..model.head_character_ngrams import GAIN
from .defaults import NEW_HEAD_LEARNING_RATE_FACTOR, NGRAM_LEARNING_RATE


def compute_logit_offsets(label_ids: Sequence[int | None], label_count: int, balance: float) -> torch.Tensor | None:
    """Compute the logit adjustment (Menon et al. 2021) that the training loss adds to the logits.

    Args:
        label_ids (`Sequence[int | None]`): Label id of each training row. `None` entries are ignored.
        label_count (`int`): Number of labels.
        balance (`float`): Strength in [0, 1]. 1 targets a uniform prior over the labels.

    Returns:
        `torch.Tensor` of shape `(label_count,)` with `balance * log(1 + row count)`, or `None` if `balance` is 0.
    """
    if not balance:
        return None
    return balance * torch.tensor([1.0 + label_ids.count(label_id) for label_id in range(label_count)]).log()


def set_head_learning_rates(optimizer: Any, head: torch.nn.Module, epoch_count: float) -> None:
    """Move an AEN or BiLSTM head to parameter groups with a higher learning rate than the backbone's."""
    for group in list(optimizer.param_groups):
        if ngram_branch := getattr(head, "grams", None):
            _split_parameter_group(optimizer, group, ngram_branch, NGRAM_LEARNING_RATE / GAIN / max(1, epoch_count))
        _split_parameter_group(optimizer, group, head, group["lr"] * NEW_HEAD_LEARNING_RATE_FACTOR)


def _split_parameter_group(
    optimizer: Any, group: dict[str, Any], module: torch.nn.Module, learning_rate: float
) -> None:
    module_parameters = set(module.parameters())
    moved = [parameter for parameter in group["params"] if parameter in module_parameters]
    group["params"] = [parameter for parameter in group["params"] if parameter not in module_parameters]
    optimizer.add_param_group({**group, "params": moved, "lr": learning_rate})
