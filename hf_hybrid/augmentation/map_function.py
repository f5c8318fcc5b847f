"""The `Dataset.map` function that adds each row's variants."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..data.columns import Columns
from ..data.records import LABEL_COLUMNS, TEXT_COLUMNS, find_column, is_blank
from ..data.rows import Row
from ..errors import InputError
from ..linguistics.registry import Transform, TransformSelection, resolve_rules
from ..linguistics.rules import Example
from .fingerprint import Fingerprinted
from .label_values import Labels, RowLabel, parse_label_value
from .rows import PHENOMENON_COLUMN, SOURCE_INDEX_COLUMN, expand_row, validate_generators, validate_request


@Fingerprinted
def augment(
    batch: Mapping[str, Any],
    indices: Sequence[int],
    *,
    labels: Labels | None = None,
    rules: TransformSelection = None,
    seed: int = 0,
    variants: int = 1,
    text_column: str | None = None,
    label_column: str | None = None,
) -> dict[str, list[Any]]:
    """Follow each row of a batch with its variants. Pass it to `Dataset.map` before tokenizing.

    Args:
        batch (`Mapping[str, Any]`): The batch, from `map(batched=True)`.
        indices (`Sequence[int]`): The row indices, from `map(with_indices=True)`.
        labels (`Sequence[str]` or `Mapping[Any, str]`, *optional*): The label names in order of id, or a mapping from
            column value to name. Defaults to the names of a `ClassLabel`, or else the values themselves.
        rules (`str`, `Rule` or an iterable of them, *optional*): The rules and generators to apply. Defaults to
            `DEFAULT_RULES`, which has no generator.
        seed (`int`, *optional*, defaults to 0): A row's variants depend only on the seed and the row.
        variants (`int`, *optional*, defaults to 1): Maximum number of variants of a row from each rule.
        text_column (`str`, *optional*): Defaults to a common name, such as `text` or `sentence`.
        label_column (`str`, *optional*): Defaults to a common name, such as `label`.

    Returns:
        `dict[str, list]` with every column of `batch`, `phenomenon` and `source_index`. A generated row has `None`
        in `source_index` and in the columns that it does not set.

    Raises:
        InputError: If a column is missing, a label is not in `labels`, or a requested rule needs polarities that
            the labels do not show.

    Example:

    ```python
    train = dataset.map(augment, batched=True, with_indices=True, fn_kwargs={"labels": ["negative", "positive"]})
    ```
    """
    if isinstance(indices, int):
        raise InputError("augment adds rows, so call `map` with batched=True")
    validate_request(batch.keys(), variants)
    transforms = resolve_rules(rules)
    table = {name: _convert_to_list(values) for name, values in batch.items()}
    has_labels = label_column or find_column(table, LABEL_COLUMNS)
    columns = Columns(
        _require_column(table, "text_column", text_column, TEXT_COLUMNS),
        _require_column(table, "label_column", label_column, LABEL_COLUMNS) if has_labels else None,
        **{name: find_column(table, [name]) for name in ("aspect", "aspect_start", PHENOMENON_COLUMN)},
    )
    values = table[columns.label] if columns.label else [None] * len(indices)
    row_labels = _parse_labels(values, _get_class_names(batch, columns.label) if labels is None else labels)
    for label in row_labels.values():
        validate_generators(transforms, label.scheme)
    if not columns.label or any(label.has_unknown_polarity for label in row_labels.values()):
        _report_unknown_polarity(transforms, is_explicit=rules is not None)

    outputs = []
    for position, (index, value) in enumerate(zip(indices, values, strict=True)):
        cells = {name: column[position] for name, column in table.items()}
        row = Row(f"row {index}", cells, columns, _parse_example(cells, index, columns))
        outputs += [output for _, output in expand_row(row, index, row_labels[value], transforms, seed, variants)]
    names = [*table, columns.phenomenon or PHENOMENON_COLUMN, SOURCE_INDEX_COLUMN]
    return {name: [output[name] for output in outputs] for name in names}


def _convert_to_list(values: Any) -> list[Any]:
    """Convert a column in any of the data set's formats to Python values."""
    return values.tolist() if hasattr(values, "tolist") else list(values)


def _require_column(names: Iterable[str], parameter: str, explicit: str | None, defaults: Sequence[str]) -> str:
    candidates = [explicit] if explicit else defaults
    if column := find_column(names, candidates):
        return column
    raise InputError(f"no {' or '.join(map(repr, candidates))} column among {list(names)}: pass `{parameter}`")


def _get_class_names(batch: Mapping[str, Any], column: str | None) -> list[str] | None:
    """Return the names of a `ClassLabel`, which `Dataset.map` (but not a stream) exposes on the formatter."""
    features = getattr(getattr(batch, "formatter", None), "features", None) or {}
    return getattr(features.get(column), "names", None)


def _parse_labels(values: list[Any], labels: Labels | None) -> dict[Any, RowLabel]:
    try:
        distinct_values = dict.fromkeys(values)
    except TypeError as error:
        raise InputError("augment needs one label per row, but the label column contains lists or objects") from error
    return {value: parse_label_value(value, labels) for value in distinct_values}


def _parse_example(cells: Mapping[Any, Any], index: int, columns: Columns) -> Example:
    text, aspect, start = cells[columns.text], cells.get(columns.aspect), cells.get(columns.aspect_start)
    if is_blank(text):
        return Example("")
    if not isinstance(text, str):
        raise InputError(f"row {index}: {columns.text!r} contains {type(text).__name__}, not text")
    if is_blank(aspect) or not isinstance(aspect, str):
        return Example(text.strip())
    indentation = len(text) - len(text.lstrip())
    return Example(
        text.strip(), aspect=aspect, aspect_start=None if start is None or is_blank(start) else int(start) - indentation
    )


def _report_unknown_polarity(transforms: Sequence[Transform], is_explicit: bool) -> None:
    """Raise if a label-changing rule was requested explicitly, and warn if it is a default."""
    if not (names := [transform.name for transform in transforms if transform.changes_label]):
        return
    message = (
        f"{', '.join(names)} cannot run without knowing which labels are positive: "
        "pass their names in order of id, such as fn_kwargs={'labels': ['negative', 'positive']}"
    )
    if is_explicit:
        raise InputError(message)
    warnings.warn(f"Only label-keeping rules are applied, since {message}", stacklevel=1)
