"""Convert cell values for output formats that cannot store every Python type."""

import datetime
import json
import math
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

Rows = Iterable[Mapping[str, Any]]


def convert_to_json_value(value: Any) -> Any:
    """Return the nearest value that JSON can represent. NaN becomes `None`, and a date its ISO 8601 string."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): convert_to_json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [convert_to_json_value(item) for item in value]
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return convert_to_json_value(value.tolist()) if hasattr(value, "tolist") else str(value)


def format_json(value: Any) -> str:
    """Serialize any value as one line of JSON."""
    return json.dumps(convert_to_json_value(value), ensure_ascii=False)


def convert_to_scalar(value: Any) -> str | float | None:
    """Return the nearest value that a table cell can represent. A list or mapping becomes a JSON string."""
    value = convert_to_json_value(value)
    return format_json(value) if isinstance(value, list | dict) else value


def align_rows(
    rows: Rows, columns: Sequence[str], directory: Path, encode_cell: Callable[[Any], Any]
) -> Iterator[list[Any]]:
    """Yield a header, which starts with `columns`, and then each row as a list, with `None` for absent cells.

    The rows are buffered in a temporary file in `directory`, because the last row may add a column. `encode_cell`
    converts each value and column name to one that JSON can represent.
    """
    names = dict.fromkeys(columns)
    with tempfile.TemporaryFile("w+", dir=directory, encoding="ascii") as buffer:
        for row in rows:
            names.update(dict.fromkeys(row))
            buffer.write(json.dumps([encode_cell(row.get(name)) for name in names]) + "\n")
        buffer.seek(0)
        yield [encode_cell(str(name)) for name in names]
        for cells in map(json.loads, buffer):
            yield cells + [None] * (len(names) - len(cells))
