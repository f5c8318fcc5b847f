"""Select the reader for a file, directory or Hub id."""

import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from ..errors import InputError
from .archives import ARCHIVE_SUFFIXES, extract_source
from .column_names import is_failure_table
from .formats import (
    delimited,
    directory,
    fasttext,
    hub,
    json_files,
    parquet,
    semeval,
    sentimix,
    text_lines,
    three_lines,
    xlsx,
)
from .records import Cells, Record, Source

Reader = Callable[[Source], Iterator[Record]]

HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?(:[\w.-]+)?")
UNSUPPORTED_SUFFIXES = {".xls", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".pkl", ".pickle"}
UNSUPPORTED_SUFFIXES |= {".7z", ".rar", ".zst", *ARCHIVE_SUFFIXES}  # an archive here is nested in another
READERS: dict[str, Reader] = {
    ".csv": delimited.read_delimited,
    ".tsv": delimited.read_delimited,
    ".xlsx": xlsx.read_xlsx,
    ".xlsm": xlsx.read_xlsx,
    ".json": json_files.read_json,
    ".jsonl": json_files.read_json,
    ".ndjson": json_files.read_json,
    ".parquet": parquet.read_parquet,
    ".arrow": hub.read_arrow_file,
    ".xml": semeval.read_semeval,
    ".seg": three_lines.read_three_lines,
}
# For any other suffix, the first format that recognizes the content is used.
CONTENT_READERS: list[tuple[Callable[[Source], bool], Reader]] = [
    (json_files.is_json, json_files.read_json),
    (fasttext.is_fasttext, fasttext.read_fasttext),
    (sentimix.is_sentimix, sentimix.read_sentimix),
    (three_lines.is_three_lines, three_lines.read_three_lines),
    (delimited.is_table, delimited.read_delimited),
]


def read_rows(source: str | os.PathLike[str], **options: Any) -> Iterator[Cells]:
    """Stream the rows of a file, directory or Hub data set, with every column as it is stored.

    Args:
        source (`str` or `os.PathLike`): A path or a Hub id.
        **options: The read options of `Source` that locate rows: `split`, `encoding`, `no_header`, and
            `text_column`, which helps to find a header below a title.

    Returns:
        `Iterator[dict]`: One dictionary per row. Iterating raises `InputError` if the source cannot be read.

    Example:
        ```python
        for row in read_rows("reviews.xlsx", split="May"):
            print(row["text"])
        ```
    """
    for name in ("label_file", "map_labels"):
        if options.get(name):
            raise InputError(f"read_rows returns cells as stored, so it takes no {name}: use read_corpus")
    return (cells for _, cells in read_records(Source(os.fspath(source), **options)))


def read_records(source: Source) -> Iterator[Record]:
    """Stream a source's rows with their locations. Skipped rows are counted in `source.counts`."""
    with extract_source(source) as extracted:
        records = _select_reader(extracted)(extracted)
        if first_record := next(records, None):
            if source.split and not source.metadata.is_split_selected:
                raise InputError(f"{source.split_flag} is {source.split!r}, but {source.name} has no splits or sheets")
            yield first_record
            yield from records


def is_failures_file(path: str | os.PathLike[str]) -> bool:
    """Return whether `path` is a `failures.csv` that `hf-hybrid evaluate` wrote.

    Such a file is UTF-8, has its own text and label columns, and its labels are already mapped. So of the audited
    file's read options, only `aspect_column` applies to it.
    """
    if not os.fspath(path).lower().endswith(".csv") or not os.path.isfile(path):
        return False
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return is_failure_table(delimited.split_lines([file.readline(2**20)], ",")[0])


def _read_directory(source: Source) -> Iterator[Record]:
    return directory.read_directory(source, read_records if source.local_path is None else _read_archive_member)


def _read_archive_member(source: Source) -> Iterator[Record]:
    """Read a file without extracting it, so that nested archives cannot multiply the size limit."""
    return _select_reader(source)(source)


def _select_reader(source: Source) -> Reader:
    if not source.path.exists():
        is_file_name = source.suffix in {*READERS, *UNSUPPORTED_SUFFIXES, ".txt", ".conll", ".raw"}
        if is_file_name or not HUB_ID.fullmatch(source.name):
            raise InputError(f"{source.name}: no such file")
        return hub.read_hub_dataset
    if source.path.is_dir():
        return _read_directory
    if not source.path.is_file():
        raise InputError(f"{source.name} is a pipe or device: specify a regular file")
    if source.suffix in UNSUPPORTED_SUFFIXES:
        raise InputError(f"{source.name}: cannot read {source.suffix} files. Save it as CSV, xlsx or JSON lines")
    if source.suffix in (".csv", ".tsv") and fasttext.is_fasttext(source):
        return fasttext.read_fasttext
    if source.suffix in READERS:
        return READERS[source.suffix]
    return next((read for is_format, read in CONTENT_READERS if is_format(source)), text_lines.read_text_lines)
