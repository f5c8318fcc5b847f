"""One directory per class and one file per text, as in the IMDb reviews."""

import re
from collections.abc import Iterator
from pathlib import Path

from .. import limits
from ..records import Record, Source
from ..text_files import open_text

UNLABELLED_DIRECTORIES = ("unsup", "unlabeled", "unlabelled")


def is_document(path: Path) -> bool:
    """Return whether a file's name is that of a plain text document."""
    return path.suffix.lower() in ("", ".txt") or path.suffix[1:].isdecimal()


def read_class_directories(source: Source, root: Path, paths: list[Path]) -> Iterator[Record]:
    """Yield one record for each of `paths`, which are relative to `root` and start with their class's directory."""
    for path in sorted(paths, key=lambda path: re.sub(r"\d+", lambda match: match[0].zfill(20), path.as_posix())):
        label = path.parts[0]
        if label.lower() in UNLABELLED_DIRECTORIES:
            source.counts[f"files in the directory {label!r} skipped"] += 1
            continue
        with open_text(source, path=root / path) as file:
            text = file.read(limits.MAX_CELL_CHARACTERS + 1)
        if len(text) > limits.MAX_CELL_CHARACTERS:
            raise limits.build_limit_error(f"{source.name}, {path}", limits.MAX_CELL_CHARACTERS, "characters in a text")
        yield path.as_posix(), {"file": path.as_posix(), "text": text.strip(), "label": label}
