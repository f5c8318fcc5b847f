"""The types that every reader shares, and functions on cells and column names."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError

CLEAN = "clean"  # the `phenomenon` of a row that no rule produced
TEXT_COLUMNS = ("text", "sentence")
LABEL_COLUMNS = ("label", "category")

Cells = dict[str, Any]
Record = tuple[str, Cells]  # the row's location, such as "line 7", and its cells


class Formula(str):
    """The source of a spreadsheet formula that has no saved value. It is carried, but is never a text or a label.

    Attributes:
        coordinate (`str`): The formula's cell, such as `B7`.
    """

    coordinate = ""


@dataclass
class SourceMetadata:
    """What readers learn about a source. The files of a directory or archive share one instance."""

    class_names: dict[str, list[str]] = field(default_factory=dict)  # by `ClassLabel` column
    annotation_columns: list[str] = field(default_factory=list)  # the label columns of a labelling tool's export
    arrow_schema: Any = None
    is_split_selected: bool = False
    column_description: str = ""


@dataclass
class Source:
    """A file, directory or Hub data set, with its read options and the results of reading it so far.

    Args:
        name (`str` or `os.PathLike`): A path, or a Hub id such as `owner/name` or `owner/name:config`.
        text_column (`str`, *optional*): A column name, a dotted path into nested values, or a zero-based index.
            By default the column is detected by name.
        split (`str`, *optional*): A data set's split, a workbook's sheet, or a file in a directory or archive.
        encoding (`str`, *optional*): The encoding of text files. Defaults to UTF-8.
        split_flag (`str`): The flag that messages name for `split`.
        label_column (`str`, *optional*): As `text_column`, for labels. `""` means that there is none.
        aspect_column (`str`, *optional*): As `text_column`, for aspects.
        label_file (`str` or `os.PathLike`, *optional*): A file with one label per line, or `id,label` lines.
        map_labels (`Mapping[str, str]`, *optional*): New label names by old name. `""` drops a label's rows.
        no_header (`bool`): Whether the first row of a table is data. The columns are then named `0`, `1`, ...
        read_labels (`bool`): If `False`, no label column is detected, so an ambiguous one is not an error.
        allow_unused_mappings (`bool`): Whether `map_labels` may name labels that the source does not contain.
        keep_all_sentences (`bool`): For SemEval XML, also yield sentences with no aspect term, and terms labelled
            `conflict`, both without a label.

    Attributes:
        counts (`Counter[str]`): The number of rows skipped or adjusted, by description.
        local_path (`Path`, *optional*): The extracted copy to read, if `name` is compressed.
    """

    name: str
    text_column: str | None = None
    split: str | None = None
    encoding: str | None = None
    split_flag: str = "--split"
    label_column: str | None = None
    aspect_column: str | None = None
    label_file: str | os.PathLike[str] | None = None
    map_labels: Mapping[str, str] | None = None
    no_header: bool = False
    read_labels: bool = True
    allow_unused_mappings: bool = False
    keep_all_sentences: bool = False
    counts: Counter[str] = field(default_factory=Counter, repr=False)
    metadata: SourceMetadata = field(default_factory=SourceMetadata, repr=False)
    local_path: Path | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        self.name = os.fspath(self.name)
        self.text_column, self.label_column, self.aspect_column = (  # an index may be passed as an int
            None if column is None else str(column)
            for column in (self.text_column, self.label_column, self.aspect_column)
        )

    @property
    def path(self) -> Path:
        """The file or directory that readers open."""
        return self.local_path or Path(self.name)

    @property
    def suffix(self) -> str:
        """The lowercase suffix of `path`."""
        return self.path.suffix.lower()

    @property
    def notes(self) -> list[str]:
        """Lines for a command to print: the columns taken, and the nonzero counts."""
        counts = [f"{description}: {count:,}" for description, count in self.counts.items() if count]
        return [f"{self.name}: {note}" for note in (self.metadata.column_description, *counts) if note]

    def select_split(self, names: Collection[str], plural_noun: str, default: str | None = None) -> str:
        """Return the one of `names` that `split` requests, or else `default`, or else the only name.

        Raises:
            InputError: If there is no such name. The message lists `names` as `plural_noun`, such as "sheets".
        """
        self.metadata.is_split_selected = True
        if len(names) == 1:
            (default,) = names
        selected = find_column(names, [self.split]) if self.split else default
        if selected is None or selected not in names:
            advice = f", but not {self.split!r}" if self.split else ""
            raise InputError(
                f"{self.name} has the {plural_noun} {format_names(names)}{advice}: choose one with {self.split_flag}"
            )
        return selected


def normalize_column_name(name: object) -> str:
    """Remove case and separators from a name: `Review Text` and `review_text` both become `reviewtext`."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "", str(name)).casefold()


def find_column(columns: Iterable[str], candidate_names: Iterable[str]) -> str | None:
    """Return the column that matches the earliest of `candidate_names`, preferring an exact match, or `None`."""
    columns = list(columns)
    for name in candidate_names:
        key = normalize_column_name(name)
        if matches := [column for column in columns if normalize_column_name(column) == key]:
            return name if name in matches else matches[0]
    return None


def get_cell(cells: Cells, column: str | None) -> Any:
    """Return the value of a column, or of a dotted path such as `reviews.0.text`, or `None` if it is absent."""
    if column is None:
        return None
    if column in cells:
        return cells[column]
    value: Any = cells
    for key in column.split("."):
        if isinstance(value, list) and key.isdecimal():
            value = value[int(key)] if int(key) < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def replace_cell(cells: Cells, column: str, value: object) -> Cells:
    """Return a copy of `cells` with a new value for a column or dotted path. Nested values are not mutated."""
    key, _, remaining_path = column.partition(".")
    child = cells.get(key)
    if column in cells or not remaining_path or not isinstance(child, dict | list):
        return cells | {column: value}
    if isinstance(child, dict):
        return cells | {key: replace_cell(child, remaining_path, value)}
    items = replace_cell({str(index): item for index, item in enumerate(child)}, remaining_path, value)
    return cells | {key: list(items.values())}


def is_blank(value: object) -> bool:
    """Return whether a cell is `None`, NaN or only whitespace."""
    return not value.strip() if isinstance(value, str) else value is None or value != value


def split_tags(value: object) -> list[str]:
    """Return the tags in a `phenomenon` cell, which contains a list or a string such as `"negation,typo"`."""
    if isinstance(value, list):
        return value
    return [tag.strip() for tag in format_cell_text(value).split(",") if tag.strip()]


def format_cell_text(value: object) -> str:
    """Convert a cell to a string that a tokenizer accepts. A blank cell or a `Formula` gives `""`."""
    if is_blank(value) or isinstance(value, Formula):
        return ""
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return text if text.isascii() else text.encode(errors="replace").decode()  # JSON can contain lone surrogates


def format_names(names: Iterable[object], limit: int = 20) -> str:
    """Quote and join up to `limit` names for a message."""
    quoted = [repr(str(name)[:60]) for name in islice(names, limit + 1)]
    return ", ".join(quoted[:limit] + ["..."] * (len(quoted) > limit))
