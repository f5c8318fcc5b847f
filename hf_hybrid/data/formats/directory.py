"""Directories and extracted archives: find the files of the requested split."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from urllib.parse import unquote

from ...errors import InputError
from ..column_names import is_label_name
from ..columns import SAMPLE_ROWS, find_text_candidates, list_columns
from ..records import Record, Source, format_names
from .class_directories import is_document, read_class_directories
from .hub import DEFAULT_SPLIT, describe_default_split, is_saved_dataset, read_saved_dataset

SPLIT_BY_WORD = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing", "eval", "evaluation"), "test"),
}
ALL_FILES = "all"  # as `split`, selects every file
CLASS_WORDS = {"positive", "negative", "neutral", "pos", "neg", "neu"}
SHARD_NAME = re.compile(r"(.+?)-\d{5}(-of-\d{5}|[-.])")  # train-00000-of-00002.parquet, part-00000-1f2e.parquet
AUXILIARY_FILE = re.compile(
    r"_[a-z_]+|((.*\.)?readme|licen[cs]e|copying|dataset_infos?)(\..*)?|thumbs\.db|desktop\.ini"
    r"|.*\.(md|py|pdf|png|jpe?g|ya?ml)",
    re.IGNORECASE,
)


def read_directory(source: Source, read_file: Callable[[Source], Iterator[Record]]) -> Iterator[Record]:
    """Read a saved data set, class directories, or every data file of one split.

    Args:
        source (`Source`): A directory or an extracted archive.
        read_file (`Callable`): Reads one file of any format.

    Raises:
        InputError: If there is no data, or several splits or files and `source.split` selects none.
    """
    root = source.path
    while len(entries := _list_entries(root)) == 1 and _is_wrapper_directory(entries[0]):
        root = entries[0]
    if is_saved_dataset(root):
        yield from read_saved_dataset(replace(source, local_path=root))
        return
    paths = list(_list_files(root, Path()))
    paths = [path for path in paths if path.suffix.lower() == ".parquet"] or paths
    if not paths:
        raise InputError(f"{source.name} contains no data files")
    if documents := _find_class_documents(source, paths):
        yield from read_class_directories(source, root / documents[0], documents[1])
        return
    if len(paths) == 1 and _detect_split(paths[0]) is None:  # the split may name a sheet or a list in the file
        yield from read_file(replace(source, local_path=root / paths[0]))
        return

    class_by_path = _detect_classes(paths)
    split, paths, split_count = _select_files(source, paths, class_by_path)
    expected_candidates = None
    for path in paths:
        file_source = replace(source, name=f"{source.name}/{path.as_posix()}", local_path=root / path, split=None)
        records = read_file(file_source)
        if not (first_records := list(islice(records, SAMPLE_ROWS))):
            continue
        sample = [cells for _, cells in first_records]
        candidates = find_text_candidates(sample)
        expected_candidates = expected_candidates or candidates
        if candidates != expected_candidates and not source.text_column:
            raise InputError(
                f"{file_source.name} does not have the text column {format_names(expected_candidates)} of the files "
                f"before it: read one file with {source.split_flag}"
            )
        added_cells = _parse_partitions(path)
        if class_by_path and not any(map(is_label_name, list_columns([*sample, added_cells]))):
            added_cells["label"] = class_by_path[path]
        for location, cells in chain(first_records, records):
            if split_count > 1 and not source.split:
                source.counts[describe_default_split(source, split)] += 1
            yield f"{path.as_posix()}, {location}", cells | added_cells


def _parse_partitions(path: Path) -> dict[str, str]:
    """Return the columns that the `name=value` directories of `path` define."""
    return {name: unquote(value) for name, _, value in (part.partition("=") for part in path.parent.parts) if value}


def _list_entries(directory: Path) -> list[Path]:
    entries = (entry for entry in directory.iterdir() if not entry.name.startswith((".", "__MACOSX", "~$")))
    return sorted(entry for entry in entries if not (AUXILIARY_FILE.fullmatch(entry.name) and entry.is_file()))


def _is_wrapper_directory(path: Path) -> bool:
    """Return whether `path` is a directory whose name carries no split or partition, as at the top of an archive."""
    return path.is_dir() and not path.is_symlink() and path.name.lower() not in SPLIT_BY_WORD and "=" not in path.name


def _list_files(root: Path, relative_directory: Path) -> Iterator[Path]:
    for entry in _list_entries(root / relative_directory):
        if entry.is_file():
            yield relative_directory / entry.name
        elif entry.is_dir() and not (entry.is_symlink() and relative_directory.parts):  # a deeper link could loop
            yield from _list_files(root, relative_directory / entry.name)


def _find_class_documents(source: Source, paths: list[Path]) -> tuple[str, list[Path]] | None:
    """Return the selected split's directory and the documents in its class directories, if that is the layout."""
    nested_paths = [path for path in paths if len(path.parts) > 1]
    documents = list(filter(is_document, nested_paths))
    if 2 * len(documents) <= len(nested_paths):
        return None
    directories = sorted({path.parts[0] for path in documents})
    split_directory = ""
    if any(name.lower() in SPLIT_BY_WORD for name in directories):
        documents = [path for path in documents if len(path.parts) > 2]
        if not documents:
            return None
        split_directory = _select_split(source, directories, DEFAULT_SPLIT)
        documents = [path.relative_to(split_directory) for path in documents if path.parts[0] == split_directory]
        if not source.split:
            source.counts[describe_default_split(source, split_directory)] = len(documents)
    elif len(directories) < 2:
        return None
    selected_count = sum(path.parts[0] == split_directory for path in nested_paths) if split_directory else len(paths)
    source.counts["files skipped that are not texts in a class directory"] += selected_count - len(documents)
    return split_directory, documents


def _split_path_words(path: Path) -> list[str]:
    """Return the lowercase words of a path, starting with those of its last part."""
    return [word for part in reversed(path.parts) for word in re.findall("[a-z]+", part.lower())]


def _detect_split(path: Path) -> str | None:
    return next((SPLIT_BY_WORD[word] for word in _split_path_words(path) if word in SPLIT_BY_WORD), None)


def _detect_classes(paths: list[Path]) -> dict[Path, str]:
    """Return each file's class if every path names exactly one, as `rt-polarity.pos` does, or else `{}`."""
    words_by_path = {path: CLASS_WORDS.intersection(_split_path_words(path)) for path in paths}
    if any(len(words) != 1 for words in words_by_path.values()):
        return {}
    class_by_path = {path: word for path, (word,) in words_by_path.items()}
    return class_by_path if len(set(class_by_path.values())) > 1 else {}


def _select_files(source: Source, paths: list[Path], class_by_path: dict[Path, str]) -> tuple[str, list[Path], int]:
    """Return the selected split's name, its files, and the number of splits."""
    splits = {path: _detect_split(path) for path in paths}
    split_sizes = Counter(filter(None, splits.values()))
    groups: defaultdict[tuple[str, str], list[Path]] = defaultdict(list)
    is_fully_assigned = True
    for path, split in splits.items():
        shard = SHARD_NAME.match(path.name)
        is_partial_file = path.suffix.lower() == ".parquet" or path in class_by_path
        if shard and shard[1] not in SPLIT_BY_WORD and (not split or _detect_split(Path(shard[1]))):
            name = shard[1]
        elif split and (is_partial_file or shard or _detect_split(path.parent) or split_sizes[split] == 1):
            name = split
        elif is_partial_file and not split_sizes:
            name = DEFAULT_SPLIT
        else:
            name, is_fully_assigned = path.name, False
        subset_parts = (part for part in path.parent.parts if "=" not in part and not _detect_split(Path(part)))
        groups["/".join(part for part in subset_parts if part.lower() != class_by_path.get(path)), name].append(path)
    has_subsets = len({subset for subset, _ in groups}) > 1
    files = {f"{subset}/{name}" if has_subsets and subset else name: files for (subset, name), files in groups.items()}
    if source.split and (named_paths := [path for path in paths if source.split in (path.name, path.as_posix())]):
        files[source.split] = named_paths
    split_count = len(files)
    if split_count > 1 and not split_sizes and ALL_FILES not in (path.stem for path in paths):
        files = {ALL_FILES: paths} | files
    split = _select_split(source, list(files), DEFAULT_SPLIT if is_fully_assigned and not has_subsets else None)
    return split, files[split], split_count


def _select_split(source: Source, names: list[str], default: str | None) -> str:
    """As `Source.select_split`, but `dev` also selects `validation`, and a file's suffix may be omitted."""
    if source.split and source.split not in names:
        requested = SPLIT_BY_WORD.get(source.split.lower(), source.split)
        matches = [name for name in names if requested in (SPLIT_BY_WORD.get(name.lower()), Path(name).stem)]
        source = replace(source, split=matches[0]) if len(matches) == 1 else source
    return source.select_split(names, "splits or files", default)
