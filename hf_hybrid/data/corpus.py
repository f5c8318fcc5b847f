"""Load a source as lists of examples and labels."""

import os
import shlex
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from typing import Any

from ..errors import InputError
from ..linguistics.rules.base import Example
from . import limits
from .columns import SAMPLE_ROWS, build_missing_column_error
from .label_names import BLANK_LABEL, NUMBER, normalize_label, resolve_label_names, unpack_labels
from .reading import read_records
from .records import CLEAN, Source, SourceMetadata, find_column, format_cell_text
from .rows import Row, get_class_names, parse_label, stream_rows


@dataclass
class Corpus:
    """A data set in memory. Every list except `label_names` and `notes` has one entry per example.

    Attributes:
        examples (`list[Example]`): The texts, with their aspects.
        labels (`list[str]` or `None`): Each example's class name, or `None` if the source has no labels.
        label_names (`list[str]`): The class names, in order.
        notes (`list[str]`): The columns that were taken, and what was skipped.
        groups (`list[str]` or `None`): The `aspect_group` column, which links an ARTS item to its variants.
        phenomena (`list[str]` or `None`): The `phenomenon` column, with tags separated by commas.
        rows (`list[Row]`): The rows that the examples came from.
    """

    examples: list[Example]
    labels: list[str] | None
    label_names: list[str]
    notes: list[str] = field(default_factory=list)
    groups: list[str] | None = None
    phenomena: list[str] | None = None
    rows: list[Row] = field(default_factory=list, repr=False)


def read_corpus(source: str | os.PathLike[str], *, require_labels: bool = True, **options: Any) -> Corpus:
    """Read a whole file, directory or Hub data set. Rows with no text are skipped, and counted in `notes`.

    Args:
        source (`str` or `os.PathLike`): A path or a Hub id.
        require_labels (`bool`): Whether an unlabelled row is an error. If `False`, such rows are skipped and counted,
            unless no row has a label: then all are kept, and `labels` is `None`.
        **options: The read options of `Source`: `text_column`, `label_column`, `aspect_column`, `label_file`,
            `map_labels`, `no_header`, `split`, `encoding` and others.

    Returns:
        `Corpus`

    Raises:
        InputError: If the source cannot be read, exceeds a limit, or has missing or ambiguous columns.

    Example:
        ```python
        corpus = read_corpus("reviews.csv", map_labels={"1": "negative", "3": "", "5": "positive"})
        print(corpus.examples[0].text, corpus.labels[0])
        ```
    """
    return _load_corpus(Source(os.fspath(source), **options), require_labels)


def _load_corpus(source: Source, require_labels: bool) -> Corpus:
    rows = _load_rows_with_text(source)
    label_column = next((row.columns.label for row in rows if row.columns.label), None)
    if require_labels and source.read_labels and label_column is None:
        raise build_missing_column_error(source, "label", None, [row.cells for row in rows[:SAMPLE_ROWS]])

    labels = [parse_label(source, row) for row in rows]
    if _is_total_row(rows[-1], labels):
        source.counts["total rows skipped"] += 1
        del rows[-1], labels[-1]
    labels, label_names = resolve_label_names(source, labels, get_class_names(source, label_column))
    if not all(labels):
        if require_labels and source.read_labels:
            _check_labelled(source, rows, labels)
        if any(labels) and not source.keep_all_sentences:
            source.counts["unlabelled rows skipped"] += labels.count("")
            rows, labels = list(compress(rows, labels)), list(filter(None, labels))
    return Corpus(
        examples=[row.example for row in rows],
        labels=labels if any(labels) else None,
        label_names=label_names,
        notes=source.notes,
        groups=_collect_tags(rows, [row.columns.group for row in rows]),
        phenomena=_collect_tags(rows, [row.columns.phenomenon for row in rows]),
        rows=rows,
    )


def find_source_groups(corpus: Corpus) -> list[list[int]]:
    """Group the rows of an augmented corpus by `source_index`.

    Returns:
        `list[list[int]]`: The row indices of each group. The first is the original: the clean row, or else the
        earliest. A row whose `source_index` is empty or -1 is in no group.
    """
    column = find_column(corpus.rows[0].cells, ["source_index"]) if corpus.rows else None
    tags = corpus.phenomena or [""] * len(corpus.rows)
    groups = defaultdict(list)
    for index, row in sorted(enumerate(corpus.rows), key=lambda pair: tags[pair[0]] != CLEAN):
        value = row.get_cell(column or "source_index")
        if value is not None and (source_index := normalize_label(value)) not in ("", "-1"):
            groups[source_index].append(index)
    return list(groups.values())


def _load_rows_with_text(source: Source) -> list[Row]:
    stream = stream_rows(source)
    all_rows = list(islice(stream, limits.MAX_LOADED_ROWS // 4))
    if len(all_rows) == limits.MAX_LOADED_ROWS // 4:  # count in constant memory before loading gigabytes
        records = read_records(replace(source, counts=Counter(), metadata=SourceMetadata()))
        if next(islice(records, limits.MAX_LOADED_ROWS, None), None):
            raise limits.build_limit_error(source.name, limits.MAX_LOADED_ROWS, "rows for training or evaluation")
        all_rows.extend(stream)
    if not all_rows:
        raise InputError(f"{source.name}: --map-labels leaves no rows")
    rows = [row for row in all_rows if row.example.text]
    source.counts["rows with no text skipped"] += len(all_rows) - len(rows)
    if not rows:
        raise InputError("; ".join([f"{source.name}: the text is empty in every row", *source.notes]))
    return rows


def _is_total_row(last_row: Row, labels: list[str]) -> bool:
    """Return whether the last row is a spreadsheet's sum of the labels above it."""
    if last_row.example.text.casefold().rstrip(":") not in ("total", "grand total", "sum"):
        return False
    numbers = [float(label) for label in labels if NUMBER.fullmatch(label)]
    return len(numbers) > 2 and bool(NUMBER.fullmatch(labels[-1])) and sum(numbers[:-1]) == numbers[-1]


def _check_labelled(source: Source, rows: list[Row], labels: list[str]) -> None:
    """Reject unlabelled rows, except the tasks that a labelling tool exports as not annotated."""
    unlabelled = [row for row, label in zip(rows, labels, strict=True) if not label]
    if any(labels):
        is_export = source.metadata.annotation_columns or any("annotation_id" in row.cells for row in rows)
        unlabelled = [row for row in unlabelled if not is_export and unpack_labels(row.get_cell(row.columns.label))]
    if not unlabelled:
        return
    values = list(dict.fromkeys(parse_label(source, row) or BLANK_LABEL for row in unlabelled))
    advice = (
        f"Skip them with {_format_mapping_flag(dict.fromkeys(values, ''))}" if any(labels) else "Use a labelled split"
    )
    if values[0] != BLANK_LABEL:
        advice += f". If {values[0]!r} is a class, keep it with {_format_mapping_flag({values[0]: 'NAME'})}"
    raise InputError(
        f"{source.name}, {unlabelled[0].location}: the row is unlabelled: its label is empty, -1 or a missing value "
        f"({len(unlabelled):,} of {len(rows):,} rows). {advice}"
    )


def _format_mapping_flag(new_names: dict[str, str]) -> str:
    pairs = ",".join(f"{old_name}={new_name}" for old_name, new_name in new_names.items())
    return "--map-labels" + ("=" if pairs.startswith("-") else " ") + shlex.quote(pairs)  # argparse reads -1 as a flag


def _collect_tags(rows: list[Row], columns: list[str | None]) -> list[str] | None:
    """Return each row's cell as a string, with a list's items joined by commas, or `None` if all are empty."""
    if not any(columns):
        return None
    values = (row.get_cell(column) for row, column in zip(rows, columns, strict=True))
    tags = [format_cell_text(",".join(map(str, v)) if isinstance(v, list) else v).strip() for v in values]
    return tags if any(tags) else None
