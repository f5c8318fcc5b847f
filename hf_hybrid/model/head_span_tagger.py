"""The span tagger: a linear layer on the classifier's encoder that gives each word a BIO tag.

The layer belongs to the pooled head, so that an adapter trains and saves it.
"""

from typing import Any

import torch
from torch import Tensor, nn

from .backbones import run_encoder
from .heads import PooledHead
from .input_spans import PADDING, SpanTag
from .input_tables import ID
from .input_tensors import Tokens


def set_span_tagger(model: Any, is_enabled: bool) -> None:
    """Add an untrained span tagger to a hybrid model that has none, or remove it.

    Raises:
        ValueError: If `is_enabled` is true and the head is not the pooled one.
    """
    if is_enabled and model.config.head != "pooled":
        raise ValueError(f"The span tagger requires head='pooled', not {model.config.head!r}")
    if is_enabled == model.config.has_span_tagger:
        return
    model.config.has_span_tagger = is_enabled
    for head in [module for module in model.classifier.modules() if isinstance(module, PooledHead)]:  # PEFT has copies
        head.span_tagger = None
        if is_enabled:
            weight = head.out_proj.weight
            tagger = nn.Linear(weight.shape[1], len(SpanTag), device=weight.device, dtype=weight.dtype)
            head.span_tagger = tagger.requires_grad_(weight.requires_grad)


def compute_span_logits(model: Any, tokens: Tokens) -> Tensor:
    """Return the `(texts, longest text, tags)` logits of packed windows."""
    inputs = model.pre_classifier(model.get_input_embeddings()(tokens.id), tokens, model.noise_scale)
    hidden = run_encoder(model.base_model, inputs.embeddings, inputs.bias, tokens).last_hidden_state
    return tokens.unpack(model.classifier.span_tagger(model.classifier.dropout(hidden)))


@torch.compiler.disable
def compute_span_loss(model: Any, span_tables: Tensor, device: torch.device) -> Tensor:
    """Return the mean negative log-likelihood of a window's tags.

    Args:
        model (`BertForHybridRobustClassification`): A model with a span tagger.
        span_tables (`Tensor`): The result of `input_spans.stack_windows`.
        device (`torch.device`): The device to compute on.

    Raises:
        ValueError: If the model has no span tagger.
    """
    if not model.config.has_span_tagger:
        raise ValueError("`span_tables` was passed, but the model has no span tagger")
    tables = [table[table[:, ID] != PADDING, :-1] for table in span_tables.cpu().numpy()]
    logits = compute_span_logits(model, model.pack_token_tables(tables, device, length_multiple=8))
    tags = span_tables[:, : logits.shape[1], -1].to(device, non_blocking=True).flatten()
    losses = nn.functional.cross_entropy(logits.flatten(0, 1).float(), tags.clamp_min(0), reduction="none")
    return (losses * (tags >= 0)).sum() / len(tables)
