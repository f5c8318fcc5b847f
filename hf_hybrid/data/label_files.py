"""Read labels that are stored apart from their texts."""

import csv
from collections.abc import Iterator

from ..errors import InputError
from .archives import extract_source
from .column_names import is_label_name
from .records import Record, Source, find_column, format_cell_text, get_cell
from .text_files import read_lines

LABEL_COLUMN = "label"


def attach_labels(source: Source, records: Iterator[Record]) -> Iterator[Record]:
    """Set each record's `label` cell from `source.label_file`.

    The file has one label per line, or `id,label` lines for records that have an `id`. A header is optional.

    Raises:
        InputError: If a record has no label, or there are more labels than records.
    """
    with extract_source(Source(str(source.label_file), encoding=source.encoding)) as label_source:
        lines = "".join(read_lines(label_source)).rstrip().split("\n")
    delimiter = next((character for character in "\t;," if character in lines[0]), None)
    if delimiter is None:
        return _attach_by_position(label_source.name, lines[1:] if _is_header(lines[0]) else lines, records)
    try:
        rows = [row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if row]
    except csv.Error as error:
        raise InputError(f"{label_source.name} is not a readable label file: {error}") from error
    return _attach_by_id(label_source.name, rows, records)


def _is_header(line: str) -> bool:
    return line.strip().isalpha() and is_label_name(line)


def _attach_by_position(name: str, labels: list[str], records: Iterator[Record]) -> Iterator[Record]:
    row_count = 0
    for row_count, (location, cells) in enumerate(records, 1):
        if row_count <= len(labels):
            yield location, cells | {LABEL_COLUMN: labels[row_count - 1]}
    if row_count != len(labels):
        raise InputError(f"{name} has {len(labels):,} labels for {row_count:,} rows")


def _attach_by_id(name: str, rows: list[list[str]], records: Iterator[Record]) -> Iterator[Record]:
    label_by_id = {row[0].strip(): row[-1] for row in rows}
    for location, cells in records:
        row_id = format_cell_text(get_cell(cells, find_column(cells, ["id", rows[0][0]]))).strip()
        if row_id not in label_by_id:
            raise InputError(f"{name} has no label for the id {row_id!r}, at {location} of the texts")
        yield location, cells | {LABEL_COLUMN: label_by_id[row_id]}
