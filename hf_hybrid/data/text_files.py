"""Decode text files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

from ..errors import InputError
from . import limits
from .records import Source

SUFFIX_BY_SIGNATURE = {
    b"\x1f\x8b": ".gz",
    b"BZh": ".bz2",
    b"\xfd7zXZ": ".xz",
    b"PK\x03\x04": ".zip or .xlsx",
    b"PAR1": ".parquet",
}


@contextmanager
def open_text(source: Source, newline: str | None = None, path: Path | None = None) -> Iterator[TextIO]:
    """Open `path`, by default `source.path`, in the source's encoding.

    Raises:
        InputError: If the encoding is unknown, or the file is not valid in it.
    """
    encoding = source.encoding or "utf-8"
    try:
        is_utf8 = "é".encode(encoding, errors="replace") == "é".encode()
    except LookupError as error:
        raise InputError(f"--encoding {encoding!r} is not a known text encoding") from error
    try:
        with open(path or source.path, encoding="utf-8-sig" if is_utf8 else encoding, newline=newline) as file:
            yield file
    except UnicodeError as error:
        with open(path or source.path, "rb") as binary_file:
            prefix = binary_file.read(8)
        for signature, suffix in SUFFIX_BY_SIGNATURE.items():
            if prefix.startswith(signature):
                raise InputError(
                    f"{source.name} is not text but a {suffix} file: append that suffix to its name"
                ) from error
        raise InputError(
            f"{source.name}{f', {path.name}' if path else ''} is not {source.encoding or 'UTF-8'} text. "
            "Save it as UTF-8, or name its encoding, such as --encoding cp1252, latin-1 or utf-16"
        ) from error


def read_lines(source: Source, newline: str | None = None) -> Iterator[str]:
    """Yield the lines of a text file with their line ends, rejecting a line that exceeds the limit."""
    limit = limits.MAX_CELL_CHARACTERS
    with open_text(source, newline) as file:
        for line_number, line in enumerate(iter(partial(file.readline, limit + 1), ""), 1):
            if len(line) > limit:
                raise limits.build_limit_error(f"{source.name}, line {line_number}", limit, "characters in a line")
            yield line


def read_nonblank_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Yield the number and content, without the line end, of each line that is not blank."""
    return ((number, line.rstrip("\n")) for number, line in enumerate(read_lines(source), 1) if not line.isspace())


def read_first_lines(source: Source, line_count: int) -> list[str]:
    """Return the first `line_count` lines that are not blank."""
    return [line for _, line in islice(read_nonblank_lines(source), line_count)]
