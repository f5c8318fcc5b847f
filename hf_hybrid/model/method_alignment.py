"""The attention bias H of equation 4, which relates the tokens that a linguistic phenomenon connects."""

import torch
from torch import Tensor

from .input_tables import Cue
from .input_tensors import Tokens

CONTEXT_WORDS = 4  # the number of words on each side that disambiguate an ambiguous word


def compute_bias_components(tokens: Tokens, valence: Tensor, importance: Tensor) -> dict[str, Tensor]:
    """Return the terms of H by name, each broadcastable to `(rows, queries, keys)`."""
    word, is_word = tokens.word, tokens.word > 0
    negation = (tokens.negator[:, :, None] == word[:, None]) & is_word[:, None]
    valence_conflict = torch.relu(-valence[:, :, None] * valence[:, None])
    intensifier_bias = (tokens.cue == Cue.EXAGGERATION)[:, :, None] * valence.abs()[:, None]
    distance = (word[:, :, None] - word[:, None]).abs()
    is_near = (distance > 0) & (distance <= CONTEXT_WORDS) & is_word[:, None]
    is_same_clause = (tokens.clause[:, :, None] == tokens.clause[:, None]) & is_word[:, None]
    return {
        "negation": (negation | negation.mT).to(valence.dtype),
        "sarcasm": valence_conflict + intensifier_bias + intensifier_bias.mT,
        "polysemy": ((tokens.cue == Cue.AMBIGUOUS)[:, :, None] & is_near).to(valence.dtype),
        "affect": importance[:, None],
        "aspect": (is_same_clause & (tokens.target > 0)[:, :, None]).to(valence.dtype),
    }


def compute_attention_bias(tokens: Tokens, valence: Tensor, importance: Tensor) -> Tensor:
    """Return H as `(rows, queries, keys)`. Entries between different texts are arbitrary, and must be masked."""
    first, *others = compute_bias_components(tokens, valence, importance).values()
    return sum(others, first)
