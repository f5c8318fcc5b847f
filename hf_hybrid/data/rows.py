"""Turn a source's records into rows with an `Example`, and apply the label options."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from ..errors import InputError
from ..linguistics.rules.base import Example
from . import limits
from .columns import SAMPLE_ROWS, Columns, detect_columns, detect_label_column, list_columns
from .label_files import LABEL_COLUMN, attach_labels
from .label_names import BLANK_LABEL, MISSING_VALUE, LabelMapping, normalize_label, unpack_labels
from .reading import read_records
from .records import (
    TEXT_COLUMNS,
    Cells,
    Source,
    find_column,
    format_cell_text,
    format_names,
    get_cell,
    replace_cell,
)


class Row(NamedTuple):
    """One row of a source.

    Attributes:
        location (`str`): Its position for messages, such as `"line 7"`.
        cells (`dict`): Every column, as stored.
        columns (`Columns`): The columns that `example` and the label come from.
        example (`Example`): The text without surrounding whitespace, `""` if the cell is empty, and the aspect.
    """

    location: str
    cells: Cells
    columns: Columns
    example: Example

    def get_cell(self, column: str | None) -> Any:
        """Return the value of a column or dotted path, or `None` if it is absent."""
        return get_cell(self.cells, column)

    def build_variant_cells(self, variant: Example) -> Cells:
        """Return a copy of `cells` with the text of `variant`, and with its aspect's offset or ordinal."""
        if self.columns.text is None:
            raise ValueError(f"the row at {self.location} has no text column")
        stored_text = format_cell_text(self.get_cell(self.columns.text))
        prefix, suffix = stored_text[: -len(stored_text.lstrip())], stored_text[len(stored_text.rstrip()) :]
        cells = replace_cell(self.cells, self.columns.text, prefix + variant.text + suffix)
        start = variant.aspect_start
        if self.columns.aspect_start:
            cells[self.columns.aspect_start] = None if start is None else len(prefix) + start
        if self.columns.ordinal and variant.aspect:
            offsets = _find_occurrences(variant.text, variant.aspect)
            cells[self.columns.ordinal] = offsets.index(start) if start in offsets else 0
        return cells


def stream_rows(source: Source) -> Iterator[Row]:
    """Stream every row of a source, including those with no text or label, in constant memory.

    `source.label_file` and `source.map_labels` are applied to the cells. `source.notes` is complete once the stream
    is exhausted.

    Args:
        source (`Source`): The data and its read options.

    Yields:
        `Row`

    Raises:
        InputError: If the source cannot be read, or its columns are missing or ambiguous.
    """
    rows = _parse_rows(source)
    return _map_labels(source, rows) if source.map_labels else rows


def parse_label(source: Source, row: Row) -> str:
    """Return a row's normalized label, or `""` if it has none.

    Raises:
        InputError: If the cell contains several labels or a nested object.
    """
    value = get_cell(row.cells, row.columns.label)
    if type(value) in (str, int) and (label := _parse_scalar_label(value)) is not None:
        return label
    labels = unpack_labels(value)
    location = f"{source.name}, {row.location}: {row.columns.label!r}"
    if any(isinstance(label, list | dict) for label in labels):
        raise InputError(
            f"{location} contains spans or objects, not a label. Pass --label-column with a dotted path to a value "
            "in it, or --label-column '' to read no labels"
        )
    if len(labels) > 1:
        raise InputError(f"{location} has several labels, {format_names(labels)}, but each row must have one label")
    return normalize_label(value)


@lru_cache(maxsize=1024)
def _parse_scalar_label(value: str | int) -> str | None:
    return normalize_label(value) if unpack_labels(value) == [value] else None


def get_class_names(source: Source, column: str | None) -> list[str] | None:
    """Return the `ClassLabel` names that a column's cells index, unless the label options have replaced the cells."""
    mapping = (source.map_labels or {}).items()
    is_relabelled = source.label_file or any(new != "" or str(old) not in ("-1", BLANK_LABEL) for old, new in mapping)
    return None if is_relabelled else source.metadata.class_names.get(column or "")


def _parse_rows(source: Source) -> Iterator[Row]:
    records = read_records(source)
    first_records = list(islice(records, SAMPLE_ROWS))
    if not first_records:
        raise InputError(f"{source.name} has no rows")
    records = chain(first_records, records)
    sample = [cells for _, cells in first_records]
    detected, sampled_names = detect_columns(source, sample), set(list_columns(sample))
    if source.label_file:
        records, detected = attach_labels(source, records), detected._replace(label=LABEL_COLUMN)
    source.metadata.column_description = detected.describe(source.read_labels)

    adapt_columns = lru_cache(maxsize=256)(lambda names: _adapt_columns(source, detected, sampled_names, names))
    max_length = limits.MAX_CELL_CHARACTERS
    create = tuple.__new__  # a third of the cost of a NamedTuple constructor
    for location, cells in records:
        columns = adapt_columns(tuple(cells))
        text = cells.get(columns.text)  # type: ignore[arg-type]
        if type(text) is not str or not text.isascii():
            text = _get_text(source, location, cells, columns.text)
        if len(text) > max_length:
            raise limits.build_limit_error(f"{source.name}, {location}", max_length, "characters in a cell")
        if columns.aspect is None:
            example = create(Example, (text.strip(), 0, None, None))
        else:
            example = _parse_aspect_example(source, location, cells, columns, text)
        yield create(Row, (location, cells, columns, example))


def _adapt_columns(source: Source, detected: Columns, sampled_names: set[str], names: tuple[str, ...]) -> Columns:
    """Fit the detected columns to one row: rows of JSON can omit keys, add them, or spell them differently."""

    def find_existing_column(column: str | None, *default_names: str) -> str | None:
        if column and "." in column and column.partition(".")[0] in names:
            return column
        return find_column(names, [column, *default_names] if column else default_names)

    text = find_existing_column(detected.text, *(() if source.text_column else TEXT_COLUMNS))
    aspect = find_existing_column(detected.aspect, *(() if source.aspect_column else ["aspect"]))
    label = find_existing_column(detected.label)
    if detected.label is None and text and not source.no_header:
        label = detect_label_column(source, [dict.fromkeys(set(names) - sampled_names)], text, aspect)
        if label:
            source.metadata.column_description = detected._replace(label=label).describe(include_label=True)
    return Columns(
        text=text,
        label=label,
        aspect=aspect,
        aspect_start=find_existing_column(detected.aspect_start, *(() if detected.aspect else ["aspect_start"])),
        phenomenon=find_existing_column(detected.phenomenon, "phenomenon"),
        group=find_existing_column(detected.group, "aspect_group"),
        ordinal=find_existing_column(detected.ordinal),
    )


def _get_text(source: Source, location: str, cells: Cells, column: str | None) -> str:
    value = get_cell(cells, column)
    if isinstance(value, list | dict):
        raise InputError(f"{source.name}, {location}: {column!r} contains a list or object, but one value is expected")
    return format_cell_text(value)


def _parse_aspect_example(source: Source, location: str, cells: Cells, columns: Columns, stored_text: str) -> Example:
    text = stored_text.strip()
    aspect = _get_text(source, location, cells, columns.aspect).strip()
    if not any(map(str.isprintable, aspect)):
        return Example(text)
    start = -1
    if offset := normalize_label(_get_text(source, location, cells, columns.aspect_start)):
        if offset.isdecimal():
            start = int(offset) - (len(stored_text) - len(stored_text.lstrip()))
    elif ordinal := normalize_label(_get_text(source, location, cells, columns.ordinal)):
        offsets = _find_occurrences(text, aspect)
        if ordinal.isdecimal() and int(ordinal) < len(offsets):
            start = offsets[int(ordinal)]
    else:
        return Example(text, aspect=aspect)
    if start < 0 or text[start : start + len(aspect)].lower() != aspect.lower():
        source.counts["offsets ignored because the aspect is not there"] += 1
        return Example(text, aspect=aspect)
    return Example(text, aspect=aspect, aspect_start=start)


def _find_occurrences(text: str, aspect: str) -> list[int]:
    """Return the offsets that SetFit's `ordinal` indexes: every case-sensitive match, also inside a word."""
    offsets = [-1]
    while (offset := text.find(aspect, offsets[-1] + 1)) >= 0:
        offsets.append(offset)
    return offsets[1:]


def _map_labels(source: Source, rows: Iterator[Row]) -> Iterator[Row]:
    mapping = LabelMapping(source.map_labels or {}, f"{source.name}: --map-labels")
    new_names: dict[str, str | None] = {}
    old_names: dict[str, str] = {}
    for row in rows:
        label = parse_label(source, row)
        if not label and mapping.find_new_name(BLANK_LABEL) is not None:
            label = BLANK_LABEL
        if not label:
            yield row
            continue
        column = row.columns.label or LABEL_COLUMN  # a JSON row can omit its label
        class_names = source.metadata.class_names.get(column)
        if label not in new_names:
            is_class_index = class_names and label.isdecimal() and int(label) < len(class_names)
            old_names[label] = class_names[int(label)] if class_names and is_class_index else label
            new_names[label] = mapping.find_new_name(old_names[label], label)
        if (name := new_names[label]) == "":
            source.counts["rows left out by --map-labels"] += 1
        elif class_names and get_class_names(source, column):
            yield row
        else:
            columns = row.columns if row.columns.label else row.columns._replace(label=column)
            yield row._replace(cells=replace_cell(row.cells, column, name or old_names[label]), columns=columns)
    if source.allow_unused_mappings:
        return
    if not old_names:
        raise InputError(f"--map-labels is set, but {source.name} has no labels")
    # If every label was renamed, an unused key is an absent class and cannot be a misspelling that matters.
    if any(name is None and not MISSING_VALUE.fullmatch(label.casefold()) for label, name in new_names.items()):
        mapping.check_keys_used(old_names.values())
