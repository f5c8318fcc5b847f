"""Delimited text: CSV, TSV and the like."""

import csv
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...errors import InputError
from .. import limits
from ..cell_values import Rows, align_rows, convert_to_scalar
from ..column_names import is_label_name
from ..number_formats import apply_number_format
from ..records import Record, Source
from ..text_files import read_lines
from .table import (
    EXACT_TEXT_NAME_SCORE,
    HEADER_SEARCH_ROWS,
    NumberedRow,
    count_nonblank_cells,
    find_header_index,
    parse_table,
    score_header_rows,
)

DELIMITERS = "\t,;|"
NO_DELIMITER = "\x1f"  # for a single column, whose commas belong to the text
BATCH_ROWS = 256
MAX_SAMPLE_LINE_CHARACTERS = 100_000
QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')
LEADING_QUOTATION = re.compile(r'\s*"(?:[^"]|"")*+"(?!\s*$)')  # "Great" food
# Leading apostrophes are included, so that a text that already starts with one is restored exactly.
FORMULA = re.compile(r"'*+(?!\s*[+-]?\d+([.,]\d+)*([eE][+-]?\d+)?\s*$)(\s*[=+\-@＝＋－＠]|[\t\r])")
_FIELD_LIMIT_LOCK = threading.Lock()


def read_delimited(source: Source) -> Iterator[Record]:
    """Read a table whose delimiter is a comma, tab, semicolon or `|`."""
    lines = _read_sample_lines(source)
    if source.no_header:
        delimiter = _detect_delimiter_by_width(source, lines)
    else:
        delimiter = _detect_header(source, lines)[0] or _detect_delimiter_by_width(source, lines)
    if _has_literal_quotes(source, delimiter, lines):
        rows: Iterator[NumberedRow] = enumerate((line.rstrip("\n").split(delimiter) for line in read_lines(source)), 1)
    else:
        rows = _read_quoted_rows(source, delimiter)
    return parse_table(source, rows, "line")


def is_table(source: Source) -> bool:
    """Return whether a file with no table suffix is a table: `no_header` is set, or it has a header."""
    lines = _read_sample_lines(source)
    if source.no_header:
        return True
    delimiter, score = _detect_header(source, lines)
    if delimiter is None:  # a table whose text column has an unusual name
        delimiter = _detect_delimiter_by_width(source, lines)
        first_row = next(iter(split_lines(lines[:1], delimiter)), [])
        return len(first_row) > 1 and any(map(is_label_name, first_row)) and " " not in lines[0]
    rows = split_lines(lines, delimiter)
    header_index = find_header_index(source, rows)
    header = rows[header_index]
    if score > EXACT_TEXT_NAME_SCORE:
        return True
    is_prose = " " in "".join(header) and not (delimiter == "\t" and any(map(is_label_name, header)))
    if score < EXACT_TEXT_NAME_SCORE and (len(header) < 2 or is_prose):  # "Great review" is a text, not a name
        return False
    data_rows = list(filter(count_nonblank_cells, rows[header_index + 1 :]))
    return 2 * sum(len(row) == len(header) for row in data_rows) > len(data_rows)


def split_lines(lines: Iterable[str], delimiter: str) -> list[list[str]]:
    """Parse each line alone, so that a stray quote in a title cannot consume the header."""
    readers = (
        csv.reader([line[:MAX_SAMPLE_LINE_CHARACTERS]], delimiter=delimiter, skipinitialspace=True) for line in lines
    )
    return [next(reader, []) for reader in readers]


def unquote_cell(cell: str) -> str:
    """Remove surrounding whitespace, and then CSV quoting if it encloses the whole cell."""
    match = QUOTED_CELL.fullmatch(cell := cell.strip())
    return match[1].replace('""', '"') if match else cell


def detect_delimiter(
    lines: Sequence[str], score_rows: Callable[[list[list[str]]], list[int]]
) -> tuple[str | None, int]:
    """Find the delimiter that gives the best header. Data rows are a poor guide: reviews are full of commas.

    Args:
        lines (`Sequence[str]`): The first lines of a file.
        score_rows (`Callable`): Takes the split lines, and scores each as a header, 0 if it is not one.

    Returns:
        The delimiter, `NO_DELIMITER` for a single column or `None` if no line scores, and the header's score.
    """
    (score, _, width), delimiter = max(
        (
            ((score, -index, len(rows[index])), delimiter)
            for delimiter in DELIMITERS
            for rows in [split_lines(lines, delimiter)]
            for index, score in enumerate(score_rows(rows))
        ),
        key=lambda candidate: (candidate[0][0], candidate[0][2] > 1, *candidate[0][1:]),
        default=((0, 0, 0), ""),
    )
    return (None if not score else delimiter if width > 1 else NO_DELIMITER), score


def write_delimited(path: Path, rows: Rows, columns: Sequence[str], delimiter: str) -> None:
    """Write a UTF-8 table. A text that a spreadsheet would evaluate gets an apostrophe, which the reader removes."""
    has_tab = False

    def encode_cell(value: Any) -> Any:
        nonlocal has_tab
        cell = value if value is None or type(value) is str else convert_to_scalar(apply_number_format(value))
        if not isinstance(cell, str):
            return cell
        has_tab = has_tab or "\t" in cell
        return f"'{cell}" if FORMULA.match(cell) else cell

    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        quoting_writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
        for index, cells in enumerate(align_rows(rows, columns, path.parent, encode_cell)):
            # The reader drops unquoted leading spaces, and only a quoted header rules out a TSV with literal quotes.
            needs_quotes = any(isinstance(cell, str) and cell.startswith(" ") for cell in cells)
            needs_quotes = needs_quotes or (index == 0 and has_tab and delimiter == "\t")
            (quoting_writer if needs_quotes else writer).writerow(cells)


def _read_sample_lines(source: Source) -> list[str]:
    return [line[:MAX_SAMPLE_LINE_CHARACTERS] for line in islice(read_lines(source), HEADER_SEARCH_ROWS)]


def _detect_header(source: Source, lines: list[str]) -> tuple[str | None, int]:
    delimiter, score = detect_delimiter(lines, lambda rows: score_header_rows(source, rows))
    if delimiter == NO_DELIMITER:  # a data row that is only the word "text" is not the header of a wider table
        header_index = find_header_index(source, split_lines(lines, delimiter))
        if header_index > 1 and _detect_delimiter_by_width(source, lines) != NO_DELIMITER:
            return None, 0
    return delimiter, score


def _detect_delimiter_by_width(source: Source, lines: list[str]) -> str:
    """Return the delimiter that splits the most rows into the same number of cells."""

    def compute_consistency(delimiter: str) -> float:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        literal_rows = [line.split("\t") for line in lines if delimiter == "\t"]  # a TSV's quotes may be plain
        return max(_compute_modal_width_fraction(rows), _compute_modal_width_fraction(literal_rows))

    if source.suffix == ".tsv" and any("\t" in line for line in lines):
        return "\t"
    delimiter = max("\t;|,", key=compute_consistency)  # on a tie, a comma is the likeliest to be part of the text
    return delimiter if compute_consistency(delimiter) > 0.5 else NO_DELIMITER


def _compute_modal_width_fraction(rows: list[list[str]]) -> float:
    """Return the fraction of nonblank rows that have the most common width above 1."""
    widths = [len(row) for row in rows if count_nonblank_cells(row)]
    return max(Counter(width for width in widths if width > 1).values(), default=0) / max(len(widths), 1)


def _has_literal_quotes(source: Source, delimiter: str, lines: list[str]) -> bool:
    """Return whether quotes are plain characters, as in GLUE: parsing them would fail, or merge whole rows."""
    if delimiter != "\t" and (delimiter != NO_DELIMITER or source.suffix == ".csv"):
        return False
    rows = split_lines(lines, delimiter)
    if not rows:
        return False
    header_index = 0 if source.no_header else find_header_index(source, rows)
    if not source.no_header and lines[header_index].startswith('"'):
        return False
    tab_count = lines[header_index].count("\t")
    try:
        for first_line, last_line, row in _parse_quoted_rows(source, delimiter):
            if last_line > first_line and tab_count:
                row_lines = re.split(r"[\r\n]", "\t".join(row))
                if row_lines[0].count("\t") == row_lines[-1].count("\t") == tab_count:
                    return True
    except _QuoteError:
        return True
    return False


class _QuoteError(InputError):
    """A quoted cell is malformed."""


def _read_quoted_rows(source: Source, delimiter: str) -> Iterator[NumberedRow]:
    for first_line, last_line, row in _parse_quoted_rows(source, delimiter):
        if last_line > first_line:
            source.counts["rows with a line break inside quotes"] += 1
        if "\0'" in "\0" + "\0".join(row):  # cheaper than testing each cell
            restored = [cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell for cell in row]
            source.counts["rows with a spreadsheet escape (' before =, +, - or @) removed"] += restored != row
            row = restored
        yield first_line, row


def _parse_quoted_rows(source: Source, delimiter: str) -> Iterator[tuple[int, int, list[str]]]:
    """Yield each row's first and last line number, and its cells."""
    lines = read_lines(source, newline="")
    if delimiter == NO_DELIMITER:
        lines = _quote_leading_quotations(lines)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")

    def read_batch() -> list[tuple[int, int, list[str]]]:
        batch, last_line = [], reader.line_num
        with _FIELD_LIMIT_LOCK:
            previous_limit = csv.field_size_limit(limits.MAX_CELL_CHARACTERS)  # process-wide, so it is restored
            try:
                for row in islice(reader, BATCH_ROWS):
                    batch.append((last_line + 1, last_line := reader.line_num, row))
            except csv.Error as error:
                location = f"{source.name}, line {last_line + 1}"
                if "field limit" in str(error):
                    raise _QuoteError(
                        f"{location}: a quoted cell is not closed within the limit of "
                        f"{limits.MAX_CELL_CHARACTERS:,} characters"
                    ) from error
                raise _QuoteError(
                    f"{location}: a quoted cell is not closed properly. "
                    'Put the whole cell in quotes, and double each " inside it'
                ) from error
            finally:
                csv.field_size_limit(previous_limit)
        return batch

    return chain.from_iterable(iter(read_batch, []))


def _quote_leading_quotations(lines: Iterable[str]) -> Iterator[str]:
    """In a single column, a line that only starts with a quotation has one reading: its literal text."""
    is_inside_quotes = False
    for line in lines:
        if not is_inside_quotes and LEADING_QUOTATION.match(line):
            line = '"' + line.rstrip("\r\n").replace('"', '""') + '"\n'
        elif is_inside_quotes or line.lstrip(" ").startswith('"'):
            is_inside_quotes ^= line.count('"') % 2 == 1
        yield line
