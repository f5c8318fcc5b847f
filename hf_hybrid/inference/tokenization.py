"""Tokenize, truncate and batch examples.

Truncation is done here and not by the tokenizer, whose truncation setting is state that all threads share.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from tokenizers import Tokenizer

from ..linguistics.rules.base import Example
from ..model.aspects import delimit_aspect, find_mentions, get_centered_window
from ..model.input_settings import truncate_middle

if TYPE_CHECKING:
    import torch

MAX_CHARACTERS_PER_TOKEN = 64  # bounds the cost of tokenizing one text; English has about 5
MAX_SPECIAL_TOKENS = 8

type TokenRow = dict[str, list[int]]  # the unpadded model inputs of one example, such as `input_ids`
type TextInput = str | tuple[str, str]


def tokenize_examples(
    tokenizer: Any, examples: Sequence[Example], max_length: int | None, keep_ending: bool = False
) -> list[TokenRow]:
    """Encode each example as `[CLS] text [SEP]`, or as `[CLS] text [SEP] aspect [SEP]` if it has an aspect.

    Args:
        tokenizer: A Transformers tokenizer, or a `tokenizers.Tokenizer` without truncation and padding.
        examples (`Sequence[Example]`): The examples.
        max_length (`int` or `None`): Maximum number of tokens in a row. A text with an aspect is truncated to a
            window around the aspect's mention.
        keep_ending (`bool`): Whether any other long text loses its middle instead of its ending.

    Returns:
        `list[dict[str, list[int]]]`: The unpadded model inputs of each example.
    """
    if max_length is None:
        return _encode_texts(tokenizer, [_build_text_input(tokenizer, example, None) for example in examples])
    texts = [_build_text_input(tokenizer, example, max_length, keep_ending) for example in examples]
    rows = _encode_texts(tokenizer, texts)
    for index, (text, row) in enumerate(zip(texts, rows, strict=True)):
        if len(row["input_ids"]) <= max_length:
            continue
        if keep_ending and isinstance(text, str):
            rows[index] = {name: truncate_middle(values, max_length) for name, values in row.items()}
        else:
            rows[index] = _truncate_longest_first(tokenizer, text, max_length)
    return rows


def count_truncated_examples(tokenizer: Any, examples: Sequence[Example], max_length: int) -> int:
    """Return the number of examples that `tokenize_examples` truncates."""
    max_characters = max_length * MAX_CHARACTERS_PER_TOKEN
    bounded = [example for example in examples if len(example.text) + len(example.aspect or "") <= max_characters]
    candidates = [example for example in bounded if _may_exceed(example.text + (example.aspect or ""), max_length)]
    rows = tokenize_examples(tokenizer, candidates, None)
    return len(examples) - len(bounded) + sum(len(row["input_ids"]) > max_length for row in rows)


def batch_by_length(lengths: Sequence[int], token_budget: int) -> Iterator[list[int]]:
    """Yield batches of row indices, longest rows first, with at most `token_budget` tokens after padding.

    A row that exceeds `token_budget` is a batch by itself.
    """
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(1, token_budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size


def pad_batch(tokenizer: Any, rows: Sequence[Mapping[str, list[int]]]) -> dict[str, torch.Tensor]:
    """Pad rows on the right into tensors, as `tokenizer.pad` does, in a fraction of its time."""
    import torch

    lengths = np.array([len(row["input_ids"]) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    batch = {}
    for name in rows[0]:
        grid = np.full(mask.shape, (tokenizer.pad_token_id or 0) if name == "input_ids" else 0, np.int64)
        grid[mask] = [value for row in rows for value in row[name]]
        batch[name] = torch.from_numpy(grid)
    return batch


def _may_exceed(text: str, max_length: int) -> bool:
    # A token covers at least one byte.
    return len(text.encode(errors="replace")) + MAX_SPECIAL_TOKENS > max_length


def _replace_surrogates(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()


def _encode_texts(tokenizer: Any, texts: list[TextInput], special_tokens_mask: bool = False) -> list[TokenRow]:
    if not texts:
        return []
    if isinstance(tokenizer, Tokenizer):
        return [
            {"input_ids": encoding.ids, "token_type_ids": encoding.type_ids}
            | ({"special_tokens_mask": encoding.special_tokens_mask} if special_tokens_mask else {})
            for encoding in tokenizer.encode_batch_fast(texts)
        ]
    columns = tokenizer(texts, return_special_tokens_mask=special_tokens_mask, verbose=False)
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _build_text_input(tokenizer: Any, example: Example, max_length: int | None, keep_ending: bool = False) -> TextInput:
    if example.aspect:
        return _build_aspect_pair(tokenizer, example, max_length)
    text = example.text
    if max_length and len(text) > (max_characters := max_length * MAX_CHARACTERS_PER_TOKEN):
        if keep_ending:
            text = truncate_middle(text, max_characters)
        else:
            text = text[-max_characters:] if _truncates_left(tokenizer) else text[:max_characters]
    return _replace_surrogates(text)


def _build_aspect_pair(tokenizer: Any, example: Example, max_length: int | None) -> tuple[str, str]:
    """Delimit the intended mention if it is ambiguous, and truncate the text around it."""
    max_characters = max_length * MAX_CHARACTERS_PER_TOKEN if max_length else None
    text, aspect, start = example.text, (example.aspect or "")[:max_characters], example.aspect_start
    spans = find_mentions(text, aspect)
    if start is not None and spans != [(start, start + len(aspect))]:
        text, (start, _) = delimit_aspect(text, aspect, start)
    else:
        start = spans[0][0] if spans else 0
    window = get_centered_window(len(text), start, max_characters or len(text))
    text, aspect, start = _replace_surrogates(text[window]), _replace_surrogates(aspect), start - window.start
    if start and max_length and _may_exceed(text + aspect, max_length):
        token_budget = max(2, max_length - len(_encode_texts(tokenizer, [("", aspect)])[0]["input_ids"]) - 2)
        offsets = _get_token_offsets(tokenizer, text)
        kept = offsets[get_centered_window(len(offsets), bisect_left(offsets, (start, 0)), token_budget)]
        text = text[kept[0][0] : kept[-1][1]] if len(kept) < len(offsets) else text
    return text, aspect


def _get_token_offsets(tokenizer: Any, text: str) -> list[tuple[int, int]]:
    if isinstance(tokenizer, Tokenizer):
        return tokenizer.encode(text, add_special_tokens=False).offsets
    return tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)["offset_mapping"]


def _truncates_left(tokenizer: Any) -> bool:
    return getattr(tokenizer, "truncation_side", "right") == "left"


def _truncate_longest_first(tokenizer: Any, text: TextInput, max_length: int) -> TokenRow:
    """Apply the `longest_first` truncation strategy of Transformers."""
    (row,) = _encode_texts(tokenizer, [text], special_tokens_mask=True)
    text_indices = np.flatnonzero(np.array(row.pop("special_tokens_mask")) == 0)
    segments = np.split(text_indices, np.flatnonzero(np.diff(text_indices) > 1) + 1)
    token_budget = max(0, max_length - len(row["input_ids"]) + len(text_indices))
    removed_indices = []
    for position, segment in enumerate(sorted(segments, key=len)):
        kept_count = min(len(segment), token_budget // (len(segments) - position))
        token_budget -= kept_count
        removed_indices += (segment[::-1] if _truncates_left(tokenizer) else segment)[kept_count:].tolist()
    return {name: np.delete(values, removed_indices).tolist() for name, values in row.items()}
