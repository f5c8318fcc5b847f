"""Read SemEval XML for aspect extraction, which also needs the sentences that have no labelled term."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from ..linguistics.rules.base import Example
from .archives import ARCHIVE_SUFFIXES
from .records import Source
from .rows import Row, stream_rows


def is_semeval_file(name: str) -> bool:
    """Return whether `name` has the suffix `.xml`, alone or before that of an archive."""
    return [suffix for suffix in Path(name.lower()).suffixes if suffix not in ARCHIVE_SUFFIXES][-1:] == [".xml"]


def read_unlabelled_rows(name: str) -> list[dict[str, Any]]:
    """Return the rows that a classifier's training skips: sentences without a term, and terms without a polarity."""
    rows = stream_rows(Source(name, keep_all_sentences=True))
    return [row.example._asdict() for row in rows if row.example.text and row.get_cell(row.columns.label) is None]


def stream_sentence_rows(source: Source) -> Iterator[Row]:
    """Yield one row for each sentence, with only its `id` and `text`."""
    for _, rows in groupby(stream_rows(replace(source, keep_all_sentences=True)), lambda row: row.location):
        row = next(rows)
        yield row._replace(cells={name: row.cells[name] for name in ("id", "text")}, example=Example(row.example.text))
