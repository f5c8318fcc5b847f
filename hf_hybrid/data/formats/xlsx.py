"""Excel workbooks."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..archives import EXTRACTION_ERRORS, check_zip_size
from ..cell_values import Rows, align_rows, convert_to_scalar
from ..limits import build_limit_error
from ..number_formats import attach_number_format, get_number_format
from ..records import Formula, Record, Source
from .table import (
    EXACT_TEXT_NAME_SCORE,
    HEADER_SEARCH_ROWS,
    NumberedRow,
    count_nonblank_cells,
    parse_table,
    score_header_rows,
)

MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_CELL_CHARACTERS = 32_767
MAX_EXACT_INTEGER = 10**15  # a spreadsheet rounds larger integers
DATE_COLUMN_WIDTH = 20  # at the default width, a date is displayed as ####
DEFAULT_DATE_FORMATS = {
    datetime.datetime: "yyyy-mm-dd h:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "h:mm:ss",
    datetime.timedelta: "[hh]:mm:ss",
}
# The format stores characters that XML lacks or normalizes as `_xHHHH_`, which openpyxl leaves to its caller.
ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
EXTERNAL_REFERENCE = re.compile(r"[!\[]")  # to another sheet or to a table, which the output does not contain
WORKBOOK_ERRORS = (*EXTRACTION_ERRORS, LookupError, SyntaxError, TypeError, ValueError)


def read_xlsx(source: Source) -> Iterator[Record]:
    """Read the sheet that `source.split` names, or else the one that has a text column."""
    try:
        with zipfile.ZipFile(source.path) as archive:
            check_zip_size(source, archive)
        with closing(_load_workbook(source.path, data_only=True)) as workbook:
            sheet = _select_sheet(source, workbook.worksheets)
            yield from parse_table(source, _read_sheet_rows(source, sheet), "row")
    except InputError:
        raise
    except WORKBOOK_ERRORS as error:
        raise InputError(f"{source.name} is not a readable xlsx workbook: {error}") from error


def write_xlsx(path: Path, rows: Rows, columns: Sequence[str]) -> None:
    """Write one sheet. Numbers and dates keep their formats, and a string is stored as text.

    A `Formula` stays a formula only in the cell that it came from, where its references are still valid.
    """
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def build_cell(value: Any, row_number: int, column_number: int) -> Any:
        if isinstance(value, dict):
            cell = WriteOnlyCell(sheet, value["formula"])
            is_moved = value["coordinate"] != f"{get_column_letter(column_number)}{row_number}"
            cell.data_type = "s" if is_moved or EXTERNAL_REFERENCE.search(value["formula"]) else "f"
        elif isinstance(value, list):
            cell = WriteOnlyCell(sheet, value[0])
            cell.number_format = value[1]
        elif isinstance(value, str):
            if len(value) > MAX_SHEET_CELL_CHARACTERS:
                raise InputError(
                    f"{path.name}, row {row_number}: a text is too long for an xlsx cell, which is limited to "
                    f"{MAX_SHEET_CELL_CHARACTERS:,} characters. Write .csv or .jsonl"
                )
            cell = WriteOnlyCell(sheet, value)
            cell.data_type = "s"
        else:
            cell = value
        return cell

    table = align_rows(rows, columns, path.parent, _encode_cell)
    first_rows = list(islice(table, 2))
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for column_number, value in enumerate(first_rows[-1], 1):
        if isinstance(value, list):
            sheet.column_dimensions[get_column_letter(column_number)].width = DATE_COLUMN_WIDTH
    with closing(sheet):
        for row_number, values in enumerate(chain(first_rows, table), 1):
            if row_number > MAX_SHEET_ROWS:
                raise InputError(
                    f"{path.name}: an xlsx sheet is limited to {MAX_SHEET_ROWS:,} rows. Write .csv or .jsonl"
                )
            sheet.append([build_cell(value, row_number, number) for number, value in enumerate(values, 1)])
    workbook.save(path)


def _load_workbook(path: Path, data_only: bool) -> Any:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about unsupported styles and extensions
        workbook = openpyxl.load_workbook(path, read_only=True, data_only=data_only)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs record too small a size, which would hide rows
    return workbook


def _select_sheet(source: Source, sheets: list[Any]) -> Any:
    ranks = {}
    for sheet in sheets:
        rows = list(sheet.iter_rows(max_row=HEADER_SEARCH_ROWS, values_only=True))
        score = 0 if source.no_header else max(score_header_rows(source, rows), default=0)
        ranks[sheet.title] = (score >= EXACT_TEXT_NAME_SCORE, score > 0, any(map(count_nonblank_cells, rows)))
    titles = [title for title, rank in ranks.items() if source.split or rank == max(ranks.values())]
    return sheets[list(ranks).index(source.select_split(titles, "sheets"))]


def _read_sheet_rows(source: Source, sheet: Any) -> Iterator[NumberedRow]:
    from openpyxl.cell.read_only import EMPTY_CELL

    # openpyxl reads either saved values or formulas, so a second pass is advanced to the rows that lack a value.
    with closing(_read_formula_rows(source.path, sheet.title)) as formula_rows:
        for row_number, row in enumerate(sheet.iter_rows(), 1):
            if row_number > MAX_SHEET_ROWS:
                raise build_limit_error(source.name, MAX_SHEET_ROWS, "rows in a sheet")
            values = [_read_cell(cell) for cell in row]
            if any(cell.value is None and cell is not EMPTY_CELL for cell in row):
                for index, cell in enumerate(next(cells for number, cells in formula_rows if number == row_number)):
                    # A formula whose saved value is the empty string has the type "str".
                    if cell.data_type == "f" and values[index] is None and row[index].data_type != "str":
                        values[index] = formula = Formula(getattr(cell.value, "text", cell.value))
                        formula.coordinate = cell.coordinate
                        source.counts["formulas with no saved value (open and save the workbook to compute them)"] += 1
            yield row_number, values


def _read_formula_rows(path: Path, title: str) -> Generator[NumberedRow]:
    with closing(_load_workbook(path, data_only=False)) as workbook:
        yield from enumerate(workbook[title].iter_rows(), 1)


def _read_cell(cell: Any) -> Any:
    if not isinstance(value := cell.value, str):
        return value if value is None else attach_number_format(value, cell.number_format)
    if "_x" not in value:
        return value
    code_units = ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    return code_units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")  # joins surrogate pairs


def _encode_cell(value: Any) -> Any:
    """Return a JSON scalar, `[number, number_format]` for a date or a formatted number, or a dict for a formula."""
    if isinstance(value, Formula):
        return {"formula": value, "coordinate": value.coordinate}
    number_format = get_number_format(value)
    date_type = next((cls for cls in DEFAULT_DATE_FORMATS if isinstance(value, cls)), None)
    if date_type and getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900:
        from openpyxl.utils.datetime import to_excel

        return [to_excel(value), number_format or DEFAULT_DATE_FORMATS[date_type]]
    if number_format and not date_type:
        return [value, number_format]
    value = convert_to_scalar(value)
    if isinstance(value, int) and abs(value) >= MAX_EXACT_INTEGER:
        return str(value)
    return NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", value) if isinstance(value, str) else value
