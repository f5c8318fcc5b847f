"""Aspect data with three lines per item: the text with `$T$` for its aspect, the aspect, and -1, 0 or 1."""

from collections.abc import Iterator
from itertools import zip_longest

from ...errors import InputError
from ..records import Record, Source
from ..text_files import read_first_lines, read_nonblank_lines

ASPECT_PLACEHOLDER = "$T$"
POLARITY_NAMES = {"-1": "negative", "0": "neutral", "1": "positive"}


def is_three_lines(source: Source) -> bool:
    """Return whether a file starts with a three-line item."""
    lines = read_first_lines(source, 3)
    return len(lines) == 3 and ASPECT_PLACEHOLDER in lines[0] and lines[2].strip() in POLARITY_NAMES


def read_three_lines(source: Source) -> Iterator[Record]:
    """Yield one record per item, with the aspect substituted into the text."""
    lines = ((number, line.strip()) for number, line in read_nonblank_lines(source))
    for (number, text), (_, aspect), (_, label) in zip_longest(lines, lines, lines, fillvalue=(0, "")):
        if ASPECT_PLACEHOLDER not in text or label not in POLARITY_NAMES:
            raise InputError(f"{source.name}, line {number}: expected three lines: text with $T$, aspect, -1, 0 or 1")
        cells = {
            "text": text.replace(ASPECT_PLACEHOLDER, aspect),
            "aspect": aspect,
            "aspect_start": text.index(ASPECT_PLACEHOLDER),
            "label": POLARITY_NAMES[label],
        }
        yield f"line {number}", cells
