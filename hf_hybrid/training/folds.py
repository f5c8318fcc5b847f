"""Cross-validation folds that are stratified by label and phenomenon, and keep a row's variants together."""

from collections import defaultdict
from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from ..data.records import CLEAN
from ..errors import InputError
from ..linguistics.tagging import find_phenomena
from .holdout import Rows, SourceGroups, find_variant_texts, normalize_text


class Fold(NamedTuple):
    """Row indices. The variants of the validation rows are in neither list."""

    train: list[int]
    validation: list[int]


def make_folds(rows: Rows, fold_count: int, seed: int, source_groups: SourceGroups = ()) -> list[Fold]:
    """Assign the rows to folds. Equal texts share a fold, and so do the texts of a source group.

    A saved search stores a digest of its folds, so the assignment must not change between releases.

    Args:
        rows (`Rows`): Rows with `text`, `label` and optionally `phenomenon`.
        fold_count (`int`): Number of folds.
        seed (`int`): Seed of the assignment.
        source_groups (`SourceGroups`): Original texts and their variants. Variants are never validation rows.

    Returns:
        `list[Fold]`: The training and validation indices of each fold.

    Raises:
        InputError: If there are fewer unrelated texts than `fold_count`.
    """
    keys = [normalize_text(row["text"]) for row in rows]
    related_keys = DisjointSet([*keys, *(normalize_text(text) for texts in source_groups for text in texts)])
    for original, *variants in source_groups:
        for variant in variants:
            related_keys.merge(normalize_text(original), normalize_text(variant))
    variant_texts = find_variant_texts(source_groups)
    indices_by_group = defaultdict(list)
    for index, row in enumerate(rows):
        if row["text"] not in variant_texts:
            indices_by_group[related_keys[keys[index]]].append(index)
    if (group_count := len(indices_by_group)) < fold_count:
        raise InputError(f"{fold_count} folds need at least {fold_count} unrelated texts, but there are {group_count}")

    groups = Random(seed).sample(list(indices_by_group), group_count)
    groups.sort(key=lambda group: _get_stratum(rows[indices_by_group[group][0]]))
    fold_by_group = {group: position % fold_count for position, group in enumerate(groups)}
    row_folds = list(enumerate(fold_by_group.get(related_keys[key]) for key in keys))
    return [
        Fold(
            [index for index, row_fold in row_folds if row_fold != fold],
            [index for index, row_fold in row_folds if row_fold == fold and rows[index]["text"] not in variant_texts],
        )
        for fold in range(fold_count)
    ]


def _get_stratum(row: Mapping[str, Any]) -> tuple[int, list[str]]:
    explicit_tags = sorted(set(row.get("phenomenon", ())) - {CLEAN})
    return row["label"], explicit_tags or sorted(find_phenomena(row["text"]))
