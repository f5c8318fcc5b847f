"""Seeded sampling of rows."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import islice
from random import Random
from typing import Any


def sample_indices(row_count: int, limit: int, seed: int) -> list[int]:
    """Return `limit` random row indices in ascending order, or all `row_count` of them if `limit` is 0 or larger."""
    if not 0 < limit < row_count:
        return list(range(row_count))
    return sorted(Random(seed).sample(range(row_count), limit))


def sample_grouped_indices(group_keys: Sequence[Hashable], limit: int, seed: int) -> list[int]:
    """Sample row indices without splitting a group.

    Args:
        group_keys (`Sequence[Hashable]`): The group of each row.
        limit (`int`): Number of rows to select, or 0 for all. The last selected group may exceed it.
        seed (`int`): Random seed.

    Returns:
        `list[int]`: The selected indices in ascending order.
    """
    groups: dict[Hashable, list[int]] = {}
    for index, key in enumerate(group_keys):
        groups.setdefault(key, []).append(index)
    indices: list[int] = []
    for group in Random(seed).sample(list(groups.values()), min(limit or len(groups), len(groups))):
        if not limit or len(indices) < limit:
            indices += group
    return sorted(indices)


def sample_rows(dataset: Iterable[Any], limit: int, seed: int = 0) -> list[Any]:
    """Return `limit` random rows of an indexable dataset in their order, or the first `limit` rows of a stream."""
    rows: Any = dataset
    if not hasattr(rows, "__len__"):
        return list(islice(rows, limit or None))
    return [rows[index] for index in sample_indices(len(rows), limit, seed)]
