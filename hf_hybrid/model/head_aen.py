"""The Attentional Encoder Network (Song et al. 2019, arXiv 1902.09314)."""

import torch
from torch import Tensor, nn

from .configuration_hybrid import HybridNoiseConfig
from .input_tensors import Tokens, compute_masked_mean

HEAD_COUNT = 8
HIDDEN_SIZE = 300
DROPOUT = 0.1
L2_COEFFICIENT = 1e-5


class Attention(nn.Module):
    """Multi-head attention with the score tanh([k; q]·w). The values are the projected keys."""

    def __init__(self, input_size: int) -> None:
        super().__init__()
        head_size = HIDDEN_SIZE // HEAD_COUNT
        self.keys = nn.Linear(input_size, HEAD_COUNT * head_size)
        self.queries = nn.Linear(input_size, HEAD_COUNT * head_size)
        self.scorer = nn.Linear(2 * head_size, HEAD_COUNT, bias=False)  # each row is the w of one head
        self.merge = nn.Linear(HEAD_COUNT * head_size, HIDDEN_SIZE)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, keys: Tensor, queries: Tensor, key_mask: Tensor) -> Tensor:
        """Attend from `queries` to the `keys` in `key_mask`, and return `(texts, queries, HIDDEN_SIZE)` states."""
        keys = self.keys(keys).unflatten(-1, (HEAD_COUNT, -1))
        queries = self.queries(queries).unflatten(-1, (HEAD_COUNT, -1))
        key_weight, query_weight = self.scorer.weight.chunk(2, -1)
        scores = torch.tanh((keys * key_weight).sum(-1)[:, None] + (queries * query_weight).sum(-1)[:, :, None])
        weights = scores.masked_fill(~key_mask[:, None, :, None], -torch.inf).softmax(2)
        return self.dropout(self.merge(torch.einsum("bqkh,bkhd->bqhd", weights, keys).flatten(2)))


def build_pointwise_convolutions() -> nn.Module:
    """Return the paper's PCT. A convolution with kernel size 1 is a linear layer applied at each position."""
    return nn.Sequential(
        nn.Linear(HIDDEN_SIZE, HIDDEN_SIZE), nn.ELU(), nn.Linear(HIDDEN_SIZE, HIDDEN_SIZE), nn.Dropout(DROPOUT)
    )


class AenHead(nn.Module):
    """Classifies an aspect from the separately encoded context and aspect, which alternate in the batch."""

    reads_first_token_only = False

    def __init__(self, config: HybridNoiseConfig) -> None:
        super().__init__()
        input_size = config.text_config.hidden_size
        self.dropout = nn.Dropout(DROPOUT)
        self.context_attention, self.context_pct = Attention(input_size), build_pointwise_convolutions()
        self.target_attention, self.target_pct = Attention(input_size), build_pointwise_convolutions()
        self.joint_attention = Attention(HIDDEN_SIZE)
        self.to_labels = nn.Linear(3 * HIDDEN_SIZE, len(config.label_names))

    def forward(self, hidden: Tensor, embeddings: Tensor, tokens: Tokens) -> Tensor:
        """Return one row of logits for each pair of a context and an aspect in `hidden`."""
        hidden = self.dropout(hidden)
        context, context_mask = hidden[0::2], tokens.filled[0::2]
        target_length = int(tokens.filled[1::2].sum(1).max())
        target, target_mask = hidden[1::2, :target_length], tokens.filled[1::2, :target_length]
        context_states = self.context_pct(self.context_attention(context, context, context_mask))
        target_states = self.target_pct(self.target_attention(context, target, context_mask))
        joint_states = self.joint_attention(context_states, target_states, context_mask)
        features = (context_states, context_mask), (target_states, target_mask), (joint_states, target_mask)
        return self.to_labels(torch.cat([compute_masked_mean(states, mask) for states, mask in features], -1))

    def compute_penalty(self) -> Tensor:
        """Return the L2 term of the loss. It avoids `parameters()`, which is empty in a `DataParallel` replica."""
        layers = [module for module in self.modules() if isinstance(module, nn.Linear)]
        parameters = [tensor for layer in layers for tensor in (layer.weight, layer.bias) if tensor is not None]
        return L2_COEFFICIENT * torch.stack([parameter.square().sum() for parameter in parameters]).sum()
