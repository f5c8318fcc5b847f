"""Write rows in the format that a file's suffix names, in constant memory, all or nothing."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..model.atomic_write import atomic_path
from .cell_values import Rows
from .formats import delimited, json_files, parquet, xlsx
from .records import Source

WRITERS: dict[str, Callable[[Path, Rows, Sequence[str]], None]] = {
    ".jsonl": json_files.write_json_lines,
    ".json": json_files.write_json,
    ".csv": partial(delimited.write_delimited, delimiter=","),
    ".tsv": partial(delimited.write_delimited, delimiter="\t"),
    ".parquet": parquet.write_parquet,
    ".xlsx": xlsx.write_xlsx,
}


def check_output_file(path: str | os.PathLike[str], *inputs: str | os.PathLike[str]) -> None:
    """Validate an output path before any work is done.

    Args:
        path (`str` or `os.PathLike`): The file to write.
        *inputs: The files and directories that the command reads.

    Raises:
        InputError: If `path` is a directory, has an unsupported suffix, or would replace a file of `inputs`.
    """
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a directory: specify a file to write")
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"{path}: the output's name must end in one of {', '.join(WRITERS)}")
    if path.exists() and any(Path(name).exists() and path.samefile(name) for name in inputs):
        raise InputError(f"{path} is the input file: write to another name")
    if path.exists() and any(Path(name).resolve() in path.resolve().parents for name in inputs):
        raise InputError(f"{path} is a file of the input directory: write to another name")


def write_rows(
    path: str | os.PathLike[str], rows: Rows, *, source: Source | None = None, columns: Sequence[str] = ()
) -> None:
    """Write rows as JSON lines, JSON, CSV, TSV, Parquet or xlsx. The file appears only when it is complete.

    Args:
        path (`str` or `os.PathLike`): The file to write. Its suffix selects the format.
        rows (`Iterable[Mapping]`): The rows, which may differ in their columns.
        source (`Source`, *optional*): The source of the rows. Parquet output keeps its column types and its
            `ClassLabel` features. Other formats get the class names instead of their indices.
        columns (`Sequence[str]`): The first columns of a table, in order. They are written even if there are no rows.

    Raises:
        InputError: If `path` is not a valid output, or the rows do not fit in an xlsx sheet.
    """
    check_output_file(path)
    write = WRITERS[Path(path).suffix.lower()]
    if write is parquet.write_parquet:
        write = partial(parquet.write_parquet, source=source)
    elif source:
        rows = (_replace_class_indices(row, source.metadata.class_names) for row in rows)
    with atomic_path(path) as temporary_path:
        write(temporary_path, rows, columns)


def _replace_class_indices(row: Mapping[str, Any], class_names: dict[str, list[str]]) -> Mapping[str, Any]:
    for column, names in class_names.items():
        if type(index := row.get(column)) is int and 0 <= index < len(names):
            row = {**row, column: names[index]}
    return row
