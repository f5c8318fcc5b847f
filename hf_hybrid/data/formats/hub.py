"""Data sets of the `datasets` library: on the Hub, or written by `save_to_disk`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..records import Record, Source
from .parquet import READ_BATCH_ROWS, parse_batches

DEFAULT_SPLIT = "train"


def is_saved_dataset(directory: Path) -> bool:
    """Return whether `save_to_disk` wrote `directory`."""
    is_single_split = (directory / "state.json").is_file() and (directory / "dataset_info.json").is_file()
    return is_single_split or (directory / "dataset_dict.json").is_file()


def read_saved_dataset(source: Source) -> Iterator[Record]:
    """Read a directory that `save_to_disk` wrote."""
    import datasets

    try:
        data = datasets.load_from_disk(str(source.path.resolve()))
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{source.name} is not a readable saved data set: {error}") from error
    return _parse_dataset(source, data)


def read_arrow_file(source: Source) -> Iterator[Record]:
    """Read one Arrow file of a saved or cached data set."""
    import datasets

    try:
        return _parse_dataset(source, datasets.Dataset.from_file(str(source.path)))
    except (OSError, ValueError) as error:
        raise InputError(f"{source.name} is not a readable Arrow file: {error}") from error


def read_hub_dataset(source: Source) -> Iterator[Record]:
    """Read `owner/name` or `owner/name:config`. `source.split` may be a slice, such as `train[:1000]`."""
    import datasets

    name, _, config = source.name.partition(":")
    try:
        data = datasets.load_dataset(name, config or None, split=source.split)
    except Exception as error:  # the Hub client, its HTTP library and each builder raise their own types
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{source.name} is not a file, and did not load as a data set: {cause}") from error
    source.metadata.is_split_selected = True
    return _parse_dataset(source, data)


def describe_default_split(source: Source, split: str) -> str:
    """Return the description under which the rows of a split that the user did not request are counted."""
    return f"rows in the split {split!r}, which is read unless {source.split_flag} names another"


def _parse_dataset(source: Source, data: Any) -> Iterator[Record]:
    if isinstance(data, dict):
        split = source.select_split([str(name) for name in data], "splits", DEFAULT_SPLIT)
        data = data[split]
        if not source.split:
            source.counts[describe_default_split(source, split)] = len(data)
    return parse_batches(source, data.features.arrow_schema, data.with_format("arrow").iter(READ_BATCH_ROWS))
