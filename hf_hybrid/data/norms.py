"""Read a file of valence, arousal and dominance ratings, such as the Glasgow, Warriner or NRC-VAD norms."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from ..errors import InputError
from .formats.delimited import detect_delimiter, split_lines
from .formats.table import HEADER_SEARCH_ROWS
from .records import Source, normalize_column_name
from .text_files import read_lines

Ratings = tuple[float, float, float]

# The names of the word column and of each dimension: in NRC-VAD and plain tables, in Glasgow's and in Warriner's.
COLUMN_NAMES = (
    ("word", "words", "term"),
    ("valence", "val", "v.mean.sum"),
    ("arousal", "aro", "arou", "a.mean.sum"),
    ("dominance", "dom", "d.mean.sum"),
)
# Each detectable scale, and the rating that a file must exceed to have it. Up to 7, the scale may be 1 to 5 or 1 to 7.
SCALE_THRESHOLDS = {(0, 1): 0.5, (-1, 1): 0, (1, 9): 7}
SENSE = re.compile(r"\s*\(.*\)$")  # Glasgow rates "bank (river)" separately from "bank"
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


def read_norms(path: str | os.PathLike[str], scale: tuple[float, float] | None = None) -> dict[str, Ratings]:
    """Read each word's valence, arousal and dominance, rescaled to the range -1 to 1.

    Args:
        path (`str` or `os.PathLike`): A UTF-8 table with word, valence, arousal and dominance columns.
        scale (`tuple[float, float]`, *optional*): The lowest and highest possible rating, such as `(1, 7)`.
            By default 0 to 1, -1 to 1 and 1 to 9 are detected from the ratings.

    Returns:
        `dict[str, tuple[float, float, float]]`: Ratings by word. A word that is rated only by sense, as in
        `bank (river)`, gets the mean of its senses.

    Raises:
        InputError: If the file is malformed, a rating is outside `scale`, or the scale cannot be detected.

    Example:
        ```python
        model.set_norms(read_norms("norms.csv", scale=(1, 7)))
        ```
    """
    word_ratings: defaultdict[str, list[Ratings]] = defaultdict(list)
    sense_ratings: defaultdict[str, list[Ratings]] = defaultdict(list)
    for entry, ratings in _read_entries(path):
        word = SENSE.sub("", entry) or entry
        (word_ratings if word == entry else sense_ratings)[word].append(ratings)
    groups = sense_ratings | word_ratings
    values = [value for group in groups.values() for ratings in group for value in ratings]
    if not values:
        raise InputError(f"{path} contains no ratings")
    low, high = _resolve_scale(path, scale, min(values), max(values))
    return {
        word: _build_ratings([2 * (fmean(column) - low) / (high - low) - 1 for column in zip(*group, strict=True)])
        for word, group in groups.items()
    }


def _resolve_scale(
    path: str | os.PathLike[str], scale: tuple[float, float] | None, minimum: float, maximum: float
) -> tuple[float, float]:
    description = f"{path}: ratings run from {minimum:g} to {maximum:g}"
    if scale is not None:
        if len(scale) != 2 or not (scale[0] <= minimum <= maximum <= scale[1] and scale[0] < scale[1]):
            raise InputError(f"{description}, so scale={scale!r} is not their lowest and highest possible value")
        return scale
    for (low, high), threshold in SCALE_THRESHOLDS.items():
        if low <= minimum and threshold < maximum <= high:
            return low, high
    raise InputError(
        f"{description}, which does not identify their scale. State it, as in --norms-scale 1 7 or scale=(1, 7)"
    )


def _read_entries(path: str | os.PathLike[str]) -> Iterator[tuple[str, Ratings]]:
    try:
        lines = [line.rstrip("\n").replace("\N{MINUS SIGN}", "-") for line in read_lines(Source(os.fspath(path)))]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        if isinstance(error.__cause__, UnicodeError):  # norms have no encoding option
            raise InputError(f"{path} is not UTF-8 text: save it as UTF-8 CSV") from error
        raise
    delimiter, _ = detect_delimiter(
        lines[:HEADER_SEARCH_ROWS], lambda rows: [bool(_find_column_indices(row)) for row in rows]
    )
    rows = [[cell.strip() for cell in row] for row in split_lines(lines, delimiter or "\t")]
    if delimiter:
        data_start = next(index + 1 for index, row in enumerate(rows) if _find_column_indices(row))
        header = rows[data_start - 1]
        indices = _find_column_indices(header)
    elif len(first_row := next(filter(any, rows), [])) == 4 and all(map(NUMBER.fullmatch, first_row[1:])):
        data_start, header, indices = 0, [], [0, 1, 2, 3]  # one release of NRC-VAD has no header
    else:
        raise InputError(
            f"{path} is not a Glasgow, Warriner or NRC-VAD file: it needs word, valence, arousal and dominance columns"
        )
    width = len(header or indices)
    for number, cells in enumerate(rows[data_start:], data_start + 1):
        word, *ratings = (cells[index] if index < len(cells) else "" for index in indices)
        if cells == header or not (word or any(map(NUMBER.fullmatch, cells))):  # blank, or Glasgow's "M, SD, N" row
            width = max(width, len(cells))
            continue
        if not word or not all(map(NUMBER.fullmatch, ratings)) or any(cells[width:]):
            raise InputError(
                f"{path}, line {number}: expected a word and three ratings, not {lines[number - 1][:60]!r}"
            )
        yield word, _build_ratings([float(rating.replace(",", ".")) for rating in ratings])


def _find_column_indices(row: list[str]) -> list[int]:
    """Return the indices of the word column and the three dimensions, or `[]` if `row` is not the header."""
    names = [normalize_column_name(cell) for cell in row]
    matches = [[names.index(name) for name in known_names if name in names] for known_names in COLUMN_NAMES]
    return [indices[0] for indices in matches] if all(matches) else []


def _build_ratings(values: list[float]) -> Ratings:
    valence, arousal, dominance = values
    return valence, arousal, dominance
