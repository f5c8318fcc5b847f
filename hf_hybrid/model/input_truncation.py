"""Fit a row into the token limit, before repair to bound its cost, and after repair, which can add tokens."""

import numpy as np

from .aspects import NO_SPAN, delimit_aspect, get_centered_window
from .input_settings import PreprocessingSettings, truncate_middle
from .input_tables import TARGET

MAX_CHARACTERS_PER_TOKEN = 16  # bounds the text around an aspect that is repaired and tagged

type Row = tuple[list[int], list[int]]  # unpadded token ids and token type ids


def truncate_row(row: Row, settings: PreprocessingSettings) -> Row:
    """Truncate a row without an aspect. Version 1 keeps the beginning and the final separator."""
    ids, types = (
        truncate_middle(values, settings.max_tokens)
        if settings.version > 1
        else values[:-1][: settings.max_tokens - 1] + values[-1:]
        for values in row
    )
    return ids, types


def truncate_aspect_texts(texts: list[str], max_tokens: int) -> list[str]:
    """Shorten the decoded texts of a row whose last text is the aspect, keeping the context of its mention."""
    *contexts, aspect = texts
    aspect, max_length = aspect[:max_tokens], max_tokens * MAX_CHARACTERS_PER_TOKEN
    for index, context in enumerate(contexts):
        if len(context) > max_length:
            _, span = delimit_aspect(context, aspect.strip())
            window = get_centered_window(len(context), span[0], max_length)
            contexts[index] = truncate_middle(context, max_length) if span == NO_SPAN else context[window]
    return [*contexts, aspect]


def join_tables(parts: list[np.ndarray], settings: PreprocessingSettings) -> np.ndarray:
    """Concatenate the tables of a row's texts and separators. The longest is truncated first, around any aspect."""
    if (excess := sum(map(len, parts)) - settings.max_tokens) > 0:
        index = max(range(len(parts)), key=lambda index: len(parts[index]))
        longest, length = parts[index], max(1, len(parts[index]) - excess)
        if settings.version == 1 or longest[:, TARGET].any():
            longest = longest[get_centered_window(len(longest), int(longest[:, TARGET].argmax()), length)]
        parts = [*parts[:index], truncate_middle(longest, length), *parts[index + 1 :]]
    return truncate_middle(np.concatenate(parts), settings.max_tokens)
