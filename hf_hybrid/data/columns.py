"""Decide which columns contain the text, the label and the aspect."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..errors import InputError
from . import column_names
from .column_names import is_failure_table, is_label_name, is_text_name, split_name
from .label_names import NUMBER, are_label_values
from .records import (
    TEXT_COLUMNS,
    Cells,
    Source,
    find_column,
    format_names,
    get_cell,
    is_blank,
    normalize_column_name,
)

SAMPLE_ROWS = 100  # the number of rows from which columns are detected
MAX_DETECTION_DEPTH = 3
MAX_GRADE_COUNT = 21  # 0 to 10 in half stars
NUMERIC_TEXT = re.compile(r"[+-]?[\d.,]+|true|false", re.IGNORECASE)
FRACTION = re.compile(r"[+-]?\d*[.,]\d*[1-9]\d*")


class Columns(NamedTuple):
    """The source's name or dotted path for each column that is read, or `None` if it has no such column."""

    text: str | None = None
    label: str | None = None
    aspect: str | None = None
    aspect_start: str | None = None
    phenomenon: str | None = None
    group: str | None = None
    ordinal: str | None = None  # SetFit's zero-based occurrence of the aspect

    def describe(self, include_label: bool) -> str:
        """Return a note that names the text, label and aspect columns."""
        parts = [f"text column {self.text!r}"]
        if include_label:
            parts.append(f"label column {self.label!r}" if self.label else "no label column")
        return ", ".join(parts + [f"aspect column {self.aspect!r}"] * bool(self.aspect))


def detect_columns(source: Source, sample: Sequence[Cells]) -> Columns:
    """Find the columns that the source's options request, and detect the others by name.

    Args:
        source (`Source`): The read options.
        sample (`Sequence[dict]`): The first rows.

    Returns:
        `Columns`: Its `text` is never `None`.

    Raises:
        InputError: If there is no text column, a requested column is absent, or several columns match.
    """
    names = list_columns(sample)
    text = _find_requested(source, "text", source.text_column, sample) or _select_sole_candidate(
        source, "text", find_text_candidates(sample)
    )
    if text is None:
        raise build_missing_column_error(source, "text", None, sample)
    ordinal = find_column(names, ["ordinal"])
    span = find_column(names, ["span"])
    if span and not ordinal and not all(str(row.get(span)) in str(get_cell(row, text)) for row in sample):
        span = None
    aspect_term = find_column(names, ["aspect_term"])
    aspect = _find_requested(source, "aspect", source.aspect_column, sample) or find_column(
        [name for name in names if name != text], ["aspect", *filter(None, [aspect_term, span])]
    )
    offset_names = ["aspect_start", "from"] if aspect_term else ["aspect_start"]
    if is_failure_table(names) and text == column_names.FAILURE_TEXT_COLUMN:
        offset_names, ordinal = [column_names.FAILURE_OFFSET_COLUMN], None
    return Columns(
        text=text,
        label=detect_label_column(source, sample, text, aspect),
        aspect=aspect,
        aspect_start=find_column(names, offset_names),
        phenomenon=find_column(names, ["phenomenon"]),
        group=find_column(names, ["aspect_group"]),
        ordinal=ordinal if aspect else None,
    )


def detect_label_column(source: Source, sample: Sequence[Cells], text: str, aspect: str | None) -> str | None:
    """Return the label column of rows whose text and aspect columns are known, or `None` if there is none."""
    if not source.read_labels or source.label_file or source.label_column == "":
        return None
    if requested := _find_requested(source, "label", source.label_column, sample):
        if requested == text:
            raise InputError(f"{source.name}: --label-column is {requested!r}, which is the text column")
        return requested
    names = [name for name in list_columns(sample) if name not in (text, aspect)]
    if is_failure_table([text, *names]):
        return column_names.FAILURE_LABEL_COLUMN
    if source.no_header and {text, *names} == {"0", "1"}:
        return names[0] if _is_categorical(_get_nonblank_values(sample, names[0])) else None
    if (
        candidates := source.metadata.annotation_columns
        or _find_prodigy_columns(sample)
        or _match_loosely(names, "label")
    ):
        return _select_sole_candidate(source, "label", candidates)
    if "prediction" in names:  # the output of `hf-hybrid predict`
        names = [name for name in names if name != "score"]
    # A nested label is beside a nested text, or inside an object with a label's name, as in `sentiment.label`.
    names += [
        path
        for path in _list_nested_paths(sample)
        if (parent := path.rpartition(".")[0]) == text.rpartition(".")[0] or is_label_name(parent)
    ]
    candidates = [name for name in names if is_label_name(name) and _is_discrete(_get_nonblank_values(sample, name))]
    return _select_sole_candidate(source, "label", candidates)


def find_text_candidates(sample: Sequence[Cells]) -> list[str]:
    """Return the columns that could contain the text. `text`, and then `sentence`, outrank all other names."""
    names = list_columns(sample)
    if is_failure_table(names):
        return [column_names.FAILURE_TEXT_COLUMN]
    if names == ["0"] or names == ["0", "1"]:
        return [name for name in names if len(names) == 1 or _is_free_text(_get_nonblank_values(sample, name))]
    for primary_name in TEXT_COLUMNS:
        matches = _match_loosely(names, primary_name)
        if matches and not any(isinstance(value, dict) for value in _get_nonblank_values(sample, matches[0])):
            return matches
    fallback_names = [name for name in names if normalize_column_name(name) in column_names.FALLBACK_TEXT_NAMES]
    for group in (filter(is_text_name, names), filter(is_text_name, _list_nested_paths(sample)), fallback_names):
        if candidates := [name for name in group if _contains_strings(_get_nonblank_values(sample, name))]:
            return _drop_derived_names(candidates)
    return []


def list_columns(sample: Sequence[Cells]) -> list[str]:
    """Return the names of the top-level columns, in order of first occurrence."""
    return list(dict.fromkeys(name for cells in sample for name in cells))


def build_missing_column_error(source: Source, role: str, requested: str | None, sample: Sequence[Cells]) -> InputError:
    """Return an error that lists the columns, and the flag that selects the one for `role`."""
    problem = f"has no column {requested!r}" if requested else f"has no recognized {role} column"
    if source.no_header:
        listing = describe_by_index(list(sample[0].values()))
    else:
        listing = format_names([*list_columns(sample), *_list_nested_paths(sample)])
    message = f"{source.name} {problem}. Its columns are {listing}: select one with --{role}-column"
    if role == "label" and len(list_columns(sample)) == 1 and not _list_nested_paths(sample):
        message = f"{source.name} {problem}: its only column is {listing}. Add labels, or pass --label-file"
    if role == "text" and not source.no_header and source.suffix in (".csv", ".tsv", ".xlsx"):
        message += ", or pass --no-header if these are not names but the first row of data"
    return InputError(message)


def describe_by_index(row: Sequence[object]) -> str:
    """List a row's column indices, each with the start of its value, for a message."""
    return ", ".join(f"{index} ({str(value)[:30]!r})" for index, value in enumerate(row[:20]))


def _find_prodigy_columns(sample: Sequence[Cells]) -> list[str]:
    """In Prodigy's export, `accept` has the choices, and `label` is only a suggestion that `answer` may reject."""
    names = list_columns(sample)
    if "_task_hash" not in names or "answer" not in names:
        return []
    if "accept" in names:
        return ["accept"]
    return ["label", "answer"] if "label" in names and "reject" in _get_nonblank_values(sample, "answer") else []


def _find_requested(source: Source, role: str, requested: str | None, sample: Sequence[Cells]) -> str | None:
    if not requested:
        return None
    names = list_columns(sample)
    if requested in names or any(get_cell(cells, requested) is not None for cells in sample):
        return requested
    if match := _select_sole_candidate(source, role, _match_loosely([*names, *_list_nested_paths(sample)], requested)):
        return match
    if requested.isdecimal() and int(requested) < len(names):
        return names[int(requested)]
    raise build_missing_column_error(source, role, requested, sample)


def _select_sole_candidate(source: Source, role: str, candidates: list[str]) -> str | None:
    if len(candidates) > 1:
        raise InputError(
            f"{source.name} has several possible {role} columns, {format_names(candidates)}: "
            f"select one with --{role}-column"
        )
    return candidates[0] if candidates else None


def _match_loosely(names: list[str], requested: str) -> list[str]:
    return [name for name in names if normalize_column_name(name) == normalize_column_name(requested)]


def _drop_derived_names(names: list[str]) -> list[str]:
    """Drop `replyContent` beside `content`, and `clean_review` beside `review`."""
    whole_names = set(map(normalize_column_name, names))
    return [name for name in names if len(words := split_name(name)) < 2 or words[-1] not in whole_names]


def _list_nested_paths(sample: Sequence[Cells]) -> list[str]:
    def iterate_paths(cells: Cells, prefix: str, depth: int) -> Iterator[str]:
        for name, value in cells.items():
            if isinstance(value, dict) and depth < MAX_DETECTION_DEPTH:
                yield from iterate_paths(value, f"{prefix}{name}.", depth + 1)
            elif prefix:
                yield f"{prefix}{name}"

    return list(dict.fromkeys(path for cells in sample for path in iterate_paths(cells, "", 0)))


def _get_nonblank_values(sample: Sequence[Cells], column: str) -> list[Any]:
    return [value for cells in sample if not is_blank(value := get_cell(cells, column))]


def _contains_strings(values: list[Any]) -> bool:
    return not values or any(isinstance(value, str) and not NUMERIC_TEXT.fullmatch(value) for value in values)


def _is_free_text(values: list[Any]) -> bool:
    return bool(values) and _contains_strings(values) and not _is_categorical(values)


def _is_categorical(values: list[Any]) -> bool:
    return are_label_values(list(map(str, values)))


def _is_discrete(values: list[Any]) -> bool:
    """Return `False` for a column of nested objects, of counts such as upvotes, or of fractions such as confidences."""
    if len({text for text in map(str, values) if NUMBER.fullmatch(text)}) > MAX_GRADE_COUNT:
        return False
    return not any(
        (isinstance(value, dict) and "choices" not in value)
        or (FRACTION.fullmatch(text := str(value)) is not None and text.rstrip("0")[-2:] not in (".5", ",5"))
        for value in values
    )
