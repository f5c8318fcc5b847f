"""Recompute a prediction without one word, or without one component of the method."""

from collections.abc import Iterator
from functools import partial
from operator import ne
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..model.input_preprocessor import Row
from ..model.input_tables import ID, TYPE
from ..model.input_tensors import Tokens
from ..model.method_noise import RULES, get_rule_mask
from .subject import RepairDescription, Subject, reject_repair


class Ablation(NamedTuple):
    """The logits without all of a component ("repair", "R" or "H"), or without its named part."""

    component: str
    name: str
    logits: Tensor


def ablate_words(subject: Subject, table: np.ndarray, word_positions: list[np.ndarray]) -> Tensor:
    """Return the logits without each word of a token table, with shape `(len(word_positions), labels)`."""
    tables = [np.delete(table, positions, 0) for positions in word_positions]
    rows = [(table[:, ID].tolist(), table[:, TYPE].tolist()) for table in tables]
    if len(rows) == 1 and subject.preprocessor.is_pair(table[:, ID].tolist()):  # a pair needs a nonempty text
        [(ids, types)] = rows
        ids.insert(1, subject.preprocessor.unknown_id)
        types.insert(1, 0)
    # The words are already repaired. Their tags are recomputed, so removing "not" also removes its scope.
    return subject.compute_logits(rows, reject_repair)


def ablate_repairs(subject: Subject, row: Row, repairs: list[RepairDescription]) -> Iterator[Ablation]:
    """Yield the logits without any repair, and then without each distinct repair."""
    if repairs:
        yield Ablation("repair", "all", subject.compute_logits([row], reject_repair)[0])
    for repair in dict.fromkeys(repairs):
        observed, replacement, kind = repair
        name = f"{observed.strip()} → {replacement.strip()} ({kind})"
        yield Ablation("repair", name, subject.compute_logits([row], partial(ne, repair))[0])


def ablate_rules_and_bias(subject: Subject, tokens: Tokens) -> Iterator[Ablation]:
    """Yield the logits without R and without H: entirely, and then for each part that is active in `tokens`."""
    input_embeddings = subject.model.get_input_embeddings()(tokens.id)
    mixed_embeddings, bias, _ = subject.noise(input_embeddings, tokens)

    def compute_logits(embeddings: Tensor, bias: Tensor | None) -> Tensor:
        return subject.model.classify(embeddings, bias, tokens).logits[0].cpu()

    if subject.is_enabled["R"]:
        yield Ablation("R", "all", compute_logits(input_embeddings, bias))
        for name, mask in zip(RULES, get_rule_mask(tokens).unbind(-1), strict=True):
            if mask.any():
                embeddings = torch.where(mask[..., None], input_embeddings, mixed_embeddings)
                yield Ablation("R", name, compute_logits(embeddings, bias))
    if subject.is_enabled["H"]:
        yield Ablation("H", "all", compute_logits(mixed_embeddings, None))
        for name, component in subject.compute_bias_components(tokens).items():
            if component.any():
                remaining_bias = bias - subject.noise.gamma[:, None, None] * component[:, None]
                yield Ablation("H", name, compute_logits(mixed_embeddings, remaining_bias))
