"""JSON lines and JSON documents."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...errors import InputError
from .. import limits
from ..cell_values import Rows, format_json
from ..column_names import is_label_name, is_text_name
from ..columns import find_text_candidates
from ..label_names import is_sentiment_name
from ..records import Cells, Record, Source, find_column
from ..text_files import open_text, read_lines
from . import arts, label_studio

PREFIX_CHARACTERS = 2**20
MAX_WRAPPER_DEPTH = 3
JSON_START = re.compile(r'(\[\s*)?\{\s*"[^"\n]*"\s*:')
SECOND_LINE_START = re.compile(r"(\{[^\n]*\}|\[[^\n]*\])[ \t]*\n\s*[{\[]")


def is_json(source: Source) -> bool:
    """Return whether a file starts with a JSON object, or a list of them."""
    return JSON_START.match(_read_prefix(source)) is not None


def read_json(source: Source) -> Iterator[Record]:
    """Read JSON lines or one JSON document, whichever the file contains."""
    records = _read_document(source) if _is_document(source) else _read_json_lines(source)
    first_records = list(islice(records, 1))
    records = chain(first_records, records)
    if first_records and label_studio.is_task(first_records[0][1]):
        return label_studio.flatten_tasks(source, records)
    return records


def write_json_lines(path: Path, rows: Rows, columns: Sequence[str]) -> None:
    """Write one JSON object per line. JSON has no header, so `columns` is not used."""
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.writelines(format_json(row) + "\n" for row in rows)


def write_json(path: Path, rows: Rows, columns: Sequence[str]) -> None:
    """Write a JSON list of objects. JSON has no header, so `columns` is not used."""
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.write("[")
        file.writelines((",\n" if index else "\n") + format_json(row) for index, row in enumerate(rows))
        file.write("\n]\n")


def _read_prefix(source: Source) -> str:
    with open_text(source) as file:
        return (file.read(PREFIX_CHARACTERS) + file.readline(limits.MAX_CELL_CHARACTERS) + file.read(100)).lstrip()


def _is_document(source: Source) -> bool:
    prefix = _read_prefix(source)
    if not prefix or SECOND_LINE_START.match(prefix):
        return False
    return source.suffix == ".json" or prefix.startswith("[") or prefix.partition("\n")[0].strip() == "{"


def _read_json_lines(source: Source) -> Iterator[Record]:
    decode = json.JSONDecoder(strict=False).raw_decode  # `loads` would build a decoder for every line
    max_depth = limits.MAX_NESTING_DEPTH
    for number, line in enumerate(read_lines(source), 1):
        try:
            item, end = decode(line)
            is_parsed = line[end:] == "\n" and (end < 2 * max_depth or line.count("{") + line.count("[") <= max_depth)
        except ValueError, RecursionError:
            is_parsed = False
        if not is_parsed:
            if line.isspace():
                continue
            item = _parse_json(source, line.rstrip(), number)
        location = f"line {number}"
        yield location, item if type(item) is dict else _convert_to_cells(source, location, item)


def _read_document(source: Source) -> Iterator[Record]:
    if source.path.stat().st_size > limits.MAX_JSON_DOCUMENT_BYTES:
        unit = "bytes in a JSON document; JSON lines have no size limit"
        raise limits.build_limit_error(source.name, limits.MAX_JSON_DOCUMENT_BYTES, unit)
    with open_text(source) as file:
        content = _parse_json(source, file.read())
    if isinstance(content, dict):
        if arts.is_arts(content):
            yield from arts.parse_arts(content)
            return
        content = _find_rows(source, content)
    for number, item in enumerate(content if isinstance(content, list) else [content], 1):
        yield f"item {number}", _convert_to_cells(source, f"item {number}", item)


def _find_rows(source: Source, content: Cells) -> list[Any]:
    """Return the rows of a top-level object: a wrapped list, columns, rows by id, texts by class, or one row."""
    if label_studio.is_task(content):
        return [content]
    columns, data = content.get("columns"), content.get("data")
    if isinstance(columns, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return [dict(zip(map(str, columns), row, strict=False)) for row in data]  # pandas, orient="split"

    if all(is_sentiment_name(name) and _is_string_list(texts) for name, texts in content.items()):
        return [{"text": text, "label": name} for name, texts in content.items() for text in texts]

    lists = dict(_find_row_lists(content, "", 0))
    text_lists = {path: rows for path, rows in lists.items() if _has_text_column(source, rows[0])}
    text_names = [source.text_column] if source.text_column else filter(is_text_name, content)
    text_column = find_column(content, text_names)
    texts = content.get(text_column or "")
    if isinstance(texts, list) and text_column not in lists:
        if not text_lists and all(
            not isinstance(cells, list) for name, cells in content.items() if name != text_column
        ):
            return [{text_column: text} for text in texts]
        if any(not isinstance(cells, list) or len(cells) != len(texts) for cells in content.values()):
            raise InputError(f"{source.name}: the columns are not lists of one length")
        return [dict(zip(content, row, strict=True)) for row in zip(*content.values(), strict=True)]
    is_labelled_row = any(map(is_label_name, content)) and not any(
        is_label_name(name) for rows in text_lists.values() for name in rows[0]
    )
    if isinstance(texts, str) and (not text_lists or is_labelled_row):
        return [content]
    if content and not text_lists and all(isinstance(cells, dict) for cells in content.values()):
        if isinstance(texts, dict):  # pandas, orient="columns"
            return [{name: cells.get(index) for name, cells in content.items()} for index in texts]
        return [{"id": key} | cells for key, cells in content.items()]
    candidates = lists if source.split else text_lists or lists
    return candidates[source.select_split(candidates, "lists")] if candidates else [content]


def _is_string_list(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _find_row_lists(content: Cells, prefix: str, depth: int) -> Iterator[tuple[str, list[Cells]]]:
    for key, value in content.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield prefix + key, value
        elif isinstance(value, dict) and depth < MAX_WRAPPER_DEPTH and not isinstance(value.get("text"), str):
            yield from _find_row_lists(value, f"{prefix}{key}.", depth + 1)


def _has_text_column(source: Source, cells: Cells) -> bool:
    if source.text_column:
        return find_column(cells, [source.text_column, source.text_column.partition(".")[0]]) is not None
    return bool(find_text_candidates([cells]))


def _parse_json(source: Source, text: str, line_number: int | None = None) -> Any:
    location = f"{source.name}, line {line_number}" if line_number else source.name
    nesting_error = limits.build_limit_error(location, limits.MAX_NESTING_DEPTH, "levels of nesting")
    try:
        content = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"{source.name}, line {line_number or error.lineno}: not valid JSON: {error.msg}") from error
    except RecursionError:
        raise nesting_error from None
    except ValueError as error:  # an integer with thousands of digits
        raise InputError(f"{location}: not valid JSON: {error}") from error
    level = [content]
    for _ in range(limits.MAX_NESTING_DEPTH + 1):
        containers = [value for value in level if type(value) is dict or type(value) is list]
        if not containers:
            return content
        level = list(chain.from_iterable(value.values() if type(value) is dict else value for value in containers))
    raise nesting_error


def _convert_to_cells(source: Source, location: str, item: Any) -> Cells:
    if isinstance(item, dict):
        return item
    if isinstance(item, str):
        return {"text": item}
    if isinstance(item, list) and source.no_header:
        return {str(index): value for index, value in enumerate(item)}
    advice = ", or pass --no-header to select a list's items by index" if isinstance(item, list) else ""
    raise InputError(f'{source.name}, {location}: expected an object such as {{"text": ..., "label": ...}}{advice}')
