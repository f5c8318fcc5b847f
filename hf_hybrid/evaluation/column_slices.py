"""Slices of the clean rows by the values of a column, and by text length."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from ..data.records import find_column, format_cell_text
from ..data.rows import Row
from ..errors import InputError

LENGTH_COLUMN = "length"
WORD_COUNT_LIMITS = (5, 15, 40, 100, 300)  # the inclusive upper bound of each length slice but the last
MAX_SLICES_PER_COLUMN = 100
MAX_VALUE_LENGTH = 200
EMPTY_VALUE, OTHER_VALUES = "(empty)", "(other)"
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han characters count as one word each
WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")


def build_length_slices(texts: Sequence[str]) -> dict[str, list[int]]:
    """Return the row indices of each range of word counts that has rows, named like `length=6-15 words`."""
    starts = [1, *(limit + 1 for limit in WORD_COUNT_LIMITS)]
    ranges = [*(f"{start}-{limit}" for start, limit in zip(starts, WORD_COUNT_LIMITS, strict=False)), f"{starts[-1]}+"]
    rows_by_range = defaultdict(list)
    for index, text in enumerate(texts):
        word_count = len(text.split() if text.isascii() else WORD.findall(text))
        rows_by_range[bisect_left(WORD_COUNT_LIMITS, word_count)].append(index)
    return {f"{LENGTH_COLUMN}={ranges[index]} words": rows_by_range[index] for index in sorted(rows_by_range)}


def resolve_slice_columns(rows: Sequence[Row], requested_columns: Sequence[str]) -> list[str]:
    """Return the file's spelling of each requested column. Raise `InputError` for one that no row has."""
    if not requested_columns:
        return []
    present = list(dict.fromkeys(column for row in rows for column in row.cells))
    columns = []
    for requested in requested_columns:
        if column := find_column(present, [requested]):
            columns.append(column)
        elif requested != LENGTH_COLUMN:
            listed = ", ".join(repr(name[:40]) for name in present[:20]) or "none"
            raise InputError(f"--slice-by: there is no column {requested!r}. The columns are {listed}")
    return list(dict.fromkeys(columns))


def build_column_slices(rows: Sequence[Row], column: str) -> dict[str, list[int]]:
    """Group rows by their value in `column`.

    Args:
        rows (`Sequence[Row]`): The rows of the file.
        column (`str`): The column name. A row whose cell is a list belongs to the slice of each element.

    Returns:
        `dict[str, list[int]]`: The row indices of each slice, named `COLUMN=value`, largest first. Values beyond the
        `MAX_SLICES_PER_COLUMN` most frequent share the slice `COLUMN=(other)`.
    """
    rows_by_value = defaultdict(list)
    for index, row in enumerate(rows):
        cell = row.cells.get(column)
        for value in set(map(_format_value, (cell or [None]) if isinstance(cell, list) else [cell])):
            rows_by_value[value].append(index)
    values = sorted(rows_by_value, key=lambda value: (-len(rows_by_value[value]), value))
    slices = {f"{column}={value}": rows_by_value[value] for value in values[:MAX_SLICES_PER_COLUMN]}
    if rare_values := values[MAX_SLICES_PER_COLUMN:]:
        name = f"{column}={OTHER_VALUES}"
        slices[name] = sorted(
            {*slices.get(name, ()), *(index for value in rare_values for index in rows_by_value[value])}
        )
    return slices


def _format_value(cell: object) -> str:
    return format_cell_text(cell).strip()[:MAX_VALUE_LENGTH] or EMPTY_VALUE
