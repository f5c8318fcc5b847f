"""Expand one table row into itself and its variants, for both the map function and the command."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..data.records import CLEAN, Cells, replace_cell, split_tags
from ..data.rows import Row
from ..errors import InputError
from ..linguistics.generators import SentenceGenerator
from ..linguistics.labels import LabelScheme
from ..linguistics.registry import Transform
from .label_values import RowLabel
from .variants import make_variants

PHENOMENON_COLUMN = "phenomenon"
SOURCE_INDEX_COLUMN = "source_index"


def expand_row(
    row: Row, index: int, label: RowLabel, transforms: Sequence[Transform], seed: int, count: int
) -> Iterator[tuple[str, Cells]]:
    """Yield a row, then its variants and generated rows, each with the name of its transform.

    Args:
        row (`Row`): The row.
        index (`int`): Its `source_index`, unless it has that column.
        label (`RowLabel`): Its label.
        transforms (`Sequence[Rule | SentenceGenerator]`): The rules and generators.
        seed (`int`): The random seed.
        count (`int`): Maximum number of outputs of each transform.

    Yields:
        `tuple[str, dict[str, Any]]`. A generated row has `None` in every column but the text, label, aspect and
        phenomenon.
    """
    phenomenon_column = row.columns.phenomenon or PHENOMENON_COLUMN
    original = row.cells | {phenomenon_column: _add_tag(row.cells.get(phenomenon_column), CLEAN)}
    original.setdefault(SOURCE_INDEX_COLUMN, index)
    row = row._replace(cells=original)
    yield CLEAN, original
    for variant in make_variants(row.example, label.id, transforms, label.scheme, seed, count):
        cells = (_clear_row(row) if variant.is_generated else row).build_variant_cells(variant.example)
        if row.columns.label and variant.label is not None and variant.label != label.id:
            cells = replace_cell(cells, row.columns.label, label.raw_values[variant.label])
        yield variant.phenomenon, cells | {phenomenon_column: _add_tag(cells[phenomenon_column], variant.phenomenon)}


def validate_request(column_names: Iterable[str], variants: int) -> None:
    """Raise `InputError` if `variants` is not a positive integer or the rows are tokenized."""
    if not isinstance(variants, int) or variants < 1:
        raise InputError(f"variants must be an integer, 1 or more, got {variants!r}")
    if "input_ids" in column_names:
        raise InputError("the rows are tokenized, and variants would keep their source's input_ids: augment first")


def validate_generators(transforms: Sequence[Transform], scheme: LabelScheme) -> None:
    """Raise `InputError` if a generator is requested for graded labels."""
    names = [transform.name for transform in transforms if isinstance(transform, SentenceGenerator)]
    if names and scheme.is_graded:
        raise InputError(
            f"{', '.join(names)} cannot run on the graded labels {scheme.names[:10]}, because a generated sentence "
            "has no grade: map the labels to negative, neutral and positive first"
        )


def _clear_row(row: Row) -> Row:
    """Return the row with only its label and aspect. A nested column that contains one keeps its structure."""
    columns = row.columns
    roots = {path.partition(".")[0] for path in (columns.text, columns.label, columns.aspect) if path}
    cells = {name: _clear_value(value) if name in roots else None for name, value in row.cells.items()}
    for path in filter(None, (columns.label, columns.aspect)):
        cells = replace_cell(cells, path, row.get_cell(path))
    return row._replace(cells=cells)


def _clear_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _clear_value(item) for key, item in value.items()}
    return list(map(_clear_value, value)) if isinstance(value, list) else None


def _add_tag(tags: object, name: str) -> str:
    """Append `name` to a row's existing tags: a typo in a "negation" row gives "negation,typo"."""
    return ",".join(dict.fromkeys(tag for tag in (*split_tags(tags), name) if tag != CLEAN)) or CLEAN
