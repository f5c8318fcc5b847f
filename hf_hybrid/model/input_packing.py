"""Pack several token tables into each row of a batch, so that little computation goes to padding."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .input_tables import COLUMNS, ID

MIN_FIXED_LENGTH = 128


class PackedBatch(NamedTuple):
    """A batch as NumPy arrays. The field names are the input names of an ONNX export.

    Fields have shape `(rows, sequence_length)` unless stated otherwise.
    """

    id: np.ndarray
    type: np.ndarray
    word: np.ndarray  # the word's number within its text, from 1; 0 for special tokens
    clause: np.ndarray
    cue: np.ndarray  # a `Cue`
    negator: np.ndarray  # the number of the word that negates this one, or 0
    target: np.ndarray  # 1 on the aspect
    position: np.ndarray
    text: np.ndarray  # the index of the token's text; padding belongs to the preceding text
    real: np.ndarray  # the non-padding mask
    spelling: np.ndarray  # (rows, sequence_length, character columns); the last size is 0 for most heads
    slots: np.ndarray  # (texts, longest text): gather indices of each text's tokens in the flattened rows
    filled: np.ndarray  # (texts, longest text): the non-padding mask of `slots`


def assign_best_fit(lengths: Sequence[int], capacity: int) -> list[tuple[int, int]]:
    """Return each text's row and offset under best-fit decreasing bin packing."""
    locations = [(0, 0)] * len(lengths)
    open_rows: list[tuple[int, int]] = []  # (remaining capacity, row), sorted
    for text_index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        best_index = bisect_left(open_rows, (lengths[text_index], 0))
        remaining, row = open_rows.pop(best_index) if best_index < len(open_rows) else (capacity, len(open_rows))
        locations[text_index] = row, capacity - remaining
        insort(open_rows, (remaining - lengths[text_index], row))
    return locations


def round_up_to_power_of_two(value: int) -> int:
    """Return the smallest power of two that is at least `value`."""
    return 1 << (value - 1).bit_length()


def pack_token_tables(
    tables: Sequence[np.ndarray],
    pad_token_id: int,
    *,
    min_length: int = 0,
    length_multiple: int = 1,
    share_rows: bool = True,
    fixed_shapes: bool = False,
) -> PackedBatch:
    """Pack token tables into one batch.

    Args:
        tables (`Sequence[np.ndarray]`): At least one table from `Preprocessor.build_token_tables`.
        pad_token_id (`int`): The id of unused positions.
        min_length (`int`): Minimum sequence length. By default the longest table determines it.
        length_multiple (`int`): The sequence length is rounded up to a multiple of this value.
        share_rows (`bool`): Whether a row may contain several texts. If not, text `i` is in row `i`.
        fixed_shapes (`bool`): Whether to round the sequence length and the row count up to powers of two, so that a
            compiled model sees few shapes.

    Returns:
        `PackedBatch`. The model's outputs follow the order of `tables`.
    """
    lengths = [len(table) for table in tables]
    longest = max(lengths)
    length = -(-max(min_length, longest) // length_multiple) * length_multiple
    if fixed_shapes:
        longest = length = round_up_to_power_of_two(max(length, MIN_FIXED_LENGTH))
    locations = assign_best_fit(lengths, length) if share_rows else [(row, 0) for row in range(len(tables))]
    row_count = max(locations)[0] + 1
    if fixed_shapes:
        row_count = round_up_to_power_of_two(row_count)

    starts = np.array([row * length + offset for row, offset in locations])
    filled = np.arange(longest) < np.array(lengths)[:, None]
    slots = (starts[:, None] + np.arange(longest)) * filled
    columns = np.zeros((tables[0].shape[1], row_count * length), np.int64)
    columns[ID] = pad_token_id
    columns[:, slots[filled]] = np.concatenate(tables).T
    real = np.zeros(row_count * length, bool)
    real[slots[filled]] = True
    order, cells = starts.argsort(), np.arange(row_count * length)
    text_indices = order[starts[order].searchsorted(cells, "right") - 1]
    positions = (cells - starts[text_indices]) * real
    grids = [grid.reshape(row_count, length) for grid in (*columns[:COLUMNS], positions, text_indices, real)]
    spelling = columns[COLUMNS:].T.reshape(row_count, length, len(columns) - COLUMNS)
    return PackedBatch._make((*grids, spelling, slots, filled))
