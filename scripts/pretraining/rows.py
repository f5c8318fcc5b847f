"""Rows of text with optional labels, stored as JSON lines."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

LABELS = ("negative", "neutral", "positive")


class Row(NamedTuple):
    """A text, its corpus, and what is known of its sentiment."""

    text: str
    source: str
    label: int | None = None
    is_held_out: bool = False


def read_rows(path: Path) -> list[Row]:
    """Read the rows that `write_rows` wrote."""
    with path.open(encoding="utf-8") as file:
        return [Row(*json.loads(line)) for line in file]


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    """Write one JSON array a row."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
