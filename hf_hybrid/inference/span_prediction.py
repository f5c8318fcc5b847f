"""Find aspect terms with the span tagger of a hybrid model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ..model.head_span_tagger import compute_span_logits
from ..model.input_spans import Span, build_text_windows, decode_spans
from .tokenization import batch_by_length


@torch.inference_mode()
def predict_spans(model: Any, texts: Sequence[str], token_budget: int) -> list[list[Span]]:
    """Return the character spans of each text's aspect terms, reading at most `token_budget` tokens at once."""
    windows_by_text = [build_text_windows(model.preprocessor, text) for text in texts]
    windows = [window for text_windows in windows_by_text for window in text_windows]
    word_probabilities: list[Any] = [None] * len(windows)
    for indices in batch_by_length([len(window.table) for window in windows], token_budget):
        tokens = model.pack_token_tables([windows[index].table for index in indices], length_multiple=1)
        probabilities = compute_span_logits(model, tokens).float().softmax(-1).cpu().numpy()
        for index, token_probabilities in zip(indices, probabilities, strict=True):
            word_probabilities[index] = token_probabilities[windows[index].word_positions]
    remaining = iter(word_probabilities)
    return [
        decode_spans(
            text,
            np.concatenate([window.word_spans for window in text_windows]),
            np.concatenate([next(remaining) for _ in text_windows]),
        )
        if text_windows
        else []
        for text, text_windows in zip(texts, windows_by_text, strict=True)
    ]
