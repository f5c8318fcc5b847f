"""Find the header of a table, delimited or in a spreadsheet, and turn its rows into records."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile, zip_longest
from typing import Any

from ...errors import InputError
from .. import limits
from ..column_names import FAILURE_TEXT_COLUMN, is_failure_table, is_label_name, is_text_name, split_name
from ..columns import describe_by_index
from ..label_names import NUMBER, is_sentiment_name
from ..records import TEXT_COLUMNS, Record, Source, find_column, is_blank

HEADER_SEARCH_ROWS = 50
# A header's score is one of these, plus 1 if it also names a label column.
USUAL_TEXT_NAME_SCORE = 2
EXACT_TEXT_NAME_SCORE = 4
ADDED_COLUMNS = {"prediction", "phenomenon", "label", "aspect"}  # the first that a command appends

TableRow = Sequence[Any]
NumberedRow = tuple[int, TableRow]


def parse_table(source: Source, rows: Iterable[NumberedRow], unit: str) -> Iterator[Record]:
    """Yield a record for each data row.

    Args:
        source (`Source`): The read options. Skipped rows are added to its counts.
        rows (`Iterable`): Each row's number and cells.
        unit (`str`): What the numbers count: `"line"` or `"row"`.

    Raises:
        InputError: If the header is missing, or a row has more cells than the header.
    """
    rows = iter(rows)
    first_rows = list(islice(rows, HEADER_SEARCH_ROWS))
    sample = [row for _, row in first_rows]
    if max(map(len, sample), default=0) > limits.MAX_COLUMNS:
        raise limits.build_limit_error(source.name, limits.MAX_COLUMNS, "columns")
    if not sample:
        return
    header: TableRow | None = None
    if source.no_header:
        data_start, names = 0, [str(index) for index in range(max(map(len, sample)))]
    else:
        header_index = find_header_index(source, sample)
        data_start, header = header_index + 1, sample[header_index]
        _check_header(source, header, sample[data_start:])
        source.counts["rows above the header skipped"] += sum(
            map(bool, map(count_nonblank_cells, sample[:header_index]))
        )
        names = _build_column_names(header)

    width, repeated_header = len(names), header if len(names) > 1 else None
    for number, row in chain(first_rows[data_start:], rows):
        if not (row and type(row[0]) is str and row[0].strip()) and not count_nonblank_cells(row):
            source.counts["empty rows skipped"] += 1
        elif row == repeated_header:
            source.counts["repeats of the header skipped"] += 1
        elif len(row) == width:
            yield f"{unit} {number}", dict(zip(names, row))  # noqa: B905 - the lengths are equal, and strict is slower
        elif count_nonblank_cells(row[width:]):
            raise InputError(
                f"{source.name}, {unit} {number}: {len(row)} cells, but the table has {width} columns. "
                "Name every column, and put text that contains the delimiter in quotes"
            )
        else:
            source.counts["rows with fewer cells than the header"] += unit == "line" and len(row) < width
            yield f"{unit} {number}", dict(zip_longest(names, row[:width]))


def count_nonblank_cells(row: TableRow) -> int:
    """Return the number of cells that are not blank."""
    return sum(not is_blank(cell) for cell in row)


def find_header_index(source: Source, rows: Sequence[TableRow]) -> int:
    """Return the index of the first row with the best header score, or else of the first with several cells."""
    scores = score_header_rows(source, rows)
    if not any(scores):
        scores = [min(count_nonblank_cells(row), 2) for row in rows]
    return scores.index(max(scores))


def score_header_rows(source: Source, rows: Sequence[TableRow]) -> list[int]:
    """Score how well each row serves as the header. A row that names no text column, or that is data, scores 0."""
    scores = [_score_column_names(source, row) for row in rows]
    return [0 if score and _is_data_or_title(rows, scores, index) else score for index, score in enumerate(scores)]


def _get_nonblank_strings(row: TableRow) -> list[str]:
    return [cell.strip() for cell in row[: limits.MAX_COLUMNS] if isinstance(cell, str) and cell.strip()]


def _score_column_names(source: Source, row: TableRow) -> int:
    names = _get_nonblank_strings(row)
    is_named = source.text_column and not source.text_column.isdecimal()
    exact_names = [source.text_column] if source.text_column and is_named else TEXT_COLUMNS
    if find_column(names, exact_names) or (FAILURE_TEXT_COLUMN in names and is_failure_table(names)):
        score = EXACT_TEXT_NAME_SCORE
    elif not is_named and any(map(is_text_name, names)):
        score = USUAL_TEXT_NAME_SCORE
    else:
        return 0
    return score + any(map(is_label_name, names))


def _is_data_or_title(rows: Sequence[TableRow], scores: list[int], index: int) -> bool:
    """Return whether a row that contains a text column's name is nevertheless not the header."""
    row, width = rows[index], count_nonblank_cells(rows[index])
    names = _get_nonblank_strings(row)
    if width == 1 and scores[index] < EXACT_TEXT_NAME_SCORE:  # "Customer reviews" is a title, "Review" a header
        is_above_blank_row = index + 1 < len(rows) and not count_nonblank_cells(rows[index + 1])
        return any(map(count_nonblank_cells, rows[:index])) or is_above_blank_row or names[0].lower().endswith("s")
    block_start = index - len(list(takewhile(count_nonblank_cells, reversed(rows[:index]))))
    if width == 1:
        return any(count_nonblank_cells(above) > 1 for above in rows[:index]) or (
            index - block_start > 1
            and scores[block_start] > 0
            and " " not in _get_nonblank_strings(rows[block_start])[0]
        )
    if any(scores[:index]) and any(map(NUMBER.fullmatch, map(str, row))):  # the header above may have blank names
        return True
    wide_indices = [above for above in range(index) if count_nonblank_cells(rows[above]) >= width]
    if not wide_indices:
        return False
    # The rows above are as wide as this one: they are either a title block, or the top of the table.
    if len(names) < width or any(map(NUMBER.fullmatch, names)):
        return True
    unknown_names = [name for name in names if not (is_text_name(name) or is_label_name(name))]
    if scores[index] % 2 and all(split_name(name)[-1:] in (["id"], ["aspect"], ["date"]) for name in unknown_names):
        return False
    if any(scores[above] for above in wide_indices):
        return True
    is_below_blank_row = wide_indices[-1] < block_start
    return not (is_below_blank_row or (len(wide_indices) == 1 and find_column(names, ["label"])))


def _check_header(source: Source, header: TableRow, rows: Sequence[TableRow]) -> None:
    """Reject a first row that is data, so that it is never consumed as column names."""
    cells = [str(cell).strip() for cell in header if not is_blank(cell)]
    score = _score_column_names(source, header)
    requested_index = source.text_column if source.text_column and source.text_column.isdecimal() else None
    index_names = [cell for index, cell in enumerate(cells) if cell == str(index)]
    # pandas names columns by index, and so does the output of a command that was run with --no-header.
    if find_column(cells, TEXT_COLUMNS) or (
        (requested_index or "0") in index_names and ADDED_COLUMNS.issuperset(cells[len(index_names) :][:1])
    ):
        return
    has_repeated_value = any(
        not is_blank(cell) and cell == value
        for row in rows
        if row != header
        for cell, value in zip(header, row)  # noqa: B905
    )
    has_data_value = any(
        NUMBER.fullmatch(cell) or is_sentiment_name(cell) or (len(cell.split()) > 3 and not cell.endswith("?"))
        for cell in cells
    )
    if score >= EXACT_TEXT_NAME_SCORE:
        is_data = has_repeated_value and has_data_value
    elif score:
        is_data = has_data_value and all(" " in cell for cell in filter(is_text_name, cells))  # "Great review"
    else:
        is_data = has_repeated_value or has_data_value or requested_index is not None
    if is_data and not any(map(is_label_name, cells)):
        raise InputError(
            f"{source.name} seems to have no header: its first row looks like data. Pass --no-header, and select "
            f"columns by index with --text-column and --label-column. The columns are {describe_by_index(header)}"
            + ("" if has_repeated_value else ". Only if that row is a header, pass a name in it as --text-column")
        )


def _build_column_names(header: TableRow) -> list[str]:
    """Append the column's number to a blank or repeated name, so that no column is lost."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = f"column_{number}" if is_blank(cell) else str(cell).strip()
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)
