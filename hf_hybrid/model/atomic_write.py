"""All-or-nothing writes of one file, or of a set of files in a directory that may contain other files.

A directory is updated in place, because it may be the working directory or a mount point, which cannot be renamed.
A hidden transaction directory inside it contains `new/` (the staged files), `old/` (hard links to the previous
files) and a symbolic link `current`, which points to `old`:

1. Each affected name becomes a symbolic link to `current/NAME`. Readers still see the previous output.
2. One rename points `current` to `new`. Readers now see the new output.
3. Each link is replaced by the file that it points to, or is removed if it points to nothing.

Step 3 alone also rolls back a failure in step 1, and cleans up after a killed process.
"""

import errno
import json
import os
import shutil
import tempfile
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .output_ownership import (
    CARD_FILE,
    CARD_SECTION,
    CONFIG_FILES,
    OutputType,
    compute_file_digest,
    find_owned_files,
    get_manifest_name,
    get_reserved_names,
    matches_manifest,
)

# The text that release 0.2, which wrote no manifest, put outside the card's section.
_UNEDITED_CARD = b"---\nlibrary_name: transformers\npipeline_tag: text-classification\ntags:\n- hf_hybrid\n---"


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path that is renamed to `path` if the block succeeds.

    Args:
        path (`str` or `os.PathLike`): A file, or a directory that does not exist yet. Symbolic links are followed,
            missing parents are created, and a replaced file keeps its permissions.

    Raises:
        FileExistsError: If `path` is a pipe or a device.
    """
    destination = Path(path).resolve()
    if destination.exists() and not (destination.is_file() or destination.is_dir()):
        raise FileExistsError(f"{path} is a pipe or device: specify a regular file")
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".partial-") as temporary_directory:
        temporary_path = Path(temporary_directory, destination.name)
        yield temporary_path
        if destination.is_file():
            shutil.copymode(destination, temporary_path)
        temporary_path.replace(destination)


def list_owned_files(directory: str | os.PathLike[str], output_type: OutputType = "model") -> list[str]:
    """List the files of one output of this package, such as the files of a model to upload.

    Args:
        directory (`str` or `os.PathLike`): The output directory. It need not exist.
        output_type (`str`): `"model"`, `"report"`, `"explanation"` or `"tuning"`.

    Returns:
        `list[str]`: Sorted paths relative to `directory`, without the manifest.
    """
    return sorted(find_owned_files(Path(directory), output_type))


def check_output_directory(
    directory: str | os.PathLike[str],
    output_type: OutputType,
    *,
    overwrite: bool = True,
    file_names: Collection[str] = (),
) -> None:
    """Raise, before any expensive work, the errors that `replace_directory` would raise after it. Writes nothing.

    Args:
        directory (`str` or `os.PathLike`): The output directory. It need not exist.
        output_type (`str`): `"model"`, `"report"`, `"explanation"` or `"tuning"`.
        overwrite (`bool`): Whether a previous output of the same type may be replaced.
        file_names (`Collection[str]`): Names that will be written in addition to the standard ones of `output_type`.

    Raises:
        NotADirectoryError: If `directory` or one of its parents is a file.
        PermissionError: If `directory` is not writable.
        FileExistsError: If a file that this package did not write has one of the names, or if `overwrite` is false
            and there is a previous output.
    """
    directory = Path(directory)
    _check_writable(directory)
    owned_names = find_owned_files(directory, output_type)
    _check_conflicts(directory, {*get_reserved_names(output_type), *file_names}, owned_names)
    if not overwrite and owned_names - {CARD_FILE}:
        raise FileExistsError(
            f"{directory} already contains a {output_type} output: choose another directory, or pass --overwrite"
        )


@contextmanager
def replace_directory(
    directory: str | os.PathLike[str], output_type: OutputType, *, replaceable: Collection[str] = ()
) -> Iterator[Path]:
    """Yield an empty staging directory whose files replace the previous `output_type` output if the block succeeds.

    After an exception or a kill at any point, `directory` contains the whole previous output or the whole new one.
    Other files, including outputs of other types, are not touched. In a model's `README.md` that the user edited,
    only the section between the `hf_hybrid` markers changes; a `README.md` without the markers is left as it is.

    Calls may be nested. Of two concurrent calls for the same directory and type, the earlier one fails. On a file
    system without links (FAT, some FUSE mounts), a kill during the final renames leaves an incomplete output, but
    never a mixture of two.

    Args:
        directory (`str` or `os.PathLike`): The output directory. It is created if necessary.
        output_type (`str`): `"model"` (a checkpoint, adapter, export or n-gram model), `"report"`, `"explanation"`
            or `"tuning"`.
        replaceable (`Collection[str]`): Names that a staged file may replace even if this package did not write them.

    Raises:
        NotADirectoryError: If `directory` or one of its parents is a file.
        PermissionError: If `directory` is not writable.
        FileExistsError: If a staged file would replace a file that this package did not write, or would be loaded
            together with a foreign model or adapter.

    Example:

    ```python
    with replace_directory("audit", "report") as staging_directory:
        (staging_directory / "report.json").write_text("{}")
    ```
    """
    directory = Path(directory).resolve()
    _check_writable(directory)
    is_created = not directory.exists()
    prefix = f".hf_hybrid-{output_type}-partial-"
    for abandoned_transaction in list(directory.glob(f"{prefix}*")):
        _close_transaction(abandoned_transaction)
    transaction = directory / f"{prefix}{uuid.uuid4().hex[:12]}"
    try:
        (transaction / "old").mkdir(parents=True)
        (transaction / "new").mkdir()
        yield transaction / "new"
        _commit_transaction(transaction, output_type, replaceable)
    finally:
        _close_transaction(transaction)
        if is_created:
            with suppress(OSError):  # succeeds only if it is empty
                directory.rmdir()


def _check_writable(directory: Path) -> None:
    existing = next(path for path in (directory, *directory.parents) if path.exists())
    if not existing.is_dir():
        raise NotADirectoryError(f"{existing} is a file: specify a directory for the output")
    if not os.access(existing, os.W_OK):
        raise PermissionError(f"{existing} is not writable: choose another output directory")


def _check_conflicts(directory: Path, new_names: set[str], owned_names: set[str]) -> None:
    if owned_names & {"config.json", "ngram.json"} and not (directory / get_manifest_name("model")).exists():
        new_names = new_names - {"eval_results.json"}  # release 0.2 wrote it beside each model, with no signature
    if conflicts := sorted(name for name in new_names - owned_names if (directory / name).exists()):
        raise FileExistsError(
            f"{directory} contains files that hf_hybrid did not write, or that were edited ({', '.join(conflicts)}): "
            "move them, or choose another output directory"
        )


def _list_files(directory: Path) -> set[str]:
    return {path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()}


def _commit_transaction(transaction: Path, output_type: OutputType, replaceable: Collection[str]) -> None:
    directory, staging = transaction.parent, transaction / "new"
    if not (transaction / "old").is_dir():
        raise FileExistsError(f"another process is writing a {output_type} output to {directory}")
    manifest_name = get_manifest_name(output_type)
    staged_names = _list_files(staging) - {manifest_name}  # a nested call has written its own manifest
    digests = {name: compute_file_digest(staging / name) for name in sorted(staged_names)}
    (staging / manifest_name).write_text(json.dumps(digests, indent=1) + "\n", encoding="utf-8")
    if output_type == "model":
        _preserve_card_edits(directory, staging)

    new_names = _list_files(staging)
    owned_names = find_owned_files(directory, output_type) | {manifest_name}
    other_config_names = CONFIG_FILES - new_names if CONFIG_FILES & new_names else set()
    _check_conflicts(directory, new_names.difference(replaceable) | other_config_names, owned_names)
    old_names = {name for name in owned_names | new_names if (directory / name).is_file()}
    for name in new_names:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        if name in old_names:
            with suppress(PermissionError):  # FAT has no modes
                shutil.copymode(directory / name, staging / name)

    try:
        _link_previous_files(transaction, old_names)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.ENOENT):
            raise
        _rename_files(transaction, old_names, new_names, manifest_name)
        return
    for name in sorted(old_names | new_names):
        path = directory / name
        _replace_with_symlink(path, os.path.relpath(transaction / "current" / name, path.parent), transaction)
    _replace_with_symlink(transaction / "current", "new", transaction)


def _preserve_card_edits(directory: Path, staging: Path) -> None:
    """If the user wrote or edited the existing card, stage it with only the generated section updated."""
    existing_card, staged_card = directory / CARD_FILE, staging / CARD_FILE
    if not existing_card.is_file() or matches_manifest(directory, "model", CARD_FILE):
        return
    existing_text = existing_card.read_bytes()
    if not CARD_SECTION.search(existing_text):
        staged_card.unlink(missing_ok=True)
    elif CARD_SECTION.sub(b"", existing_text).strip() != _UNEDITED_CARD:
        section = CARD_SECTION.search(staged_card.read_bytes()) if staged_card.exists() else None
        replacement = section[0] if section else b"<!-- hf_hybrid -->\n<!-- /hf_hybrid -->"
        staged_card.write_bytes(CARD_SECTION.sub(lambda _: replacement, existing_text))


def _link_previous_files(transaction: Path, old_names: set[str]) -> None:
    (transaction / "current").symlink_to("old", target_is_directory=True)
    for name in old_names:
        (transaction / "old" / name).parent.mkdir(parents=True, exist_ok=True)
        os.link((transaction.parent / name).resolve(), transaction / "old" / name)


def _replace_with_symlink(path: Path, target: str, transaction: Path) -> None:
    (transaction / "link").symlink_to(target)
    (transaction / "link").replace(path)


def _rename_files(transaction: Path, old_names: set[str], new_names: set[str], manifest_name: str) -> None:
    """Commit without links. The manifest is replaced in between, so it always lists the files that are present."""
    directory = transaction.parent
    for name in sorted(old_names - {manifest_name, CARD_FILE} | (old_names - new_names)):
        (directory / name).unlink()
    for name in (manifest_name, *sorted(new_names - {manifest_name})):
        (transaction / "new" / name).replace(directory / name)


def _close_transaction(transaction: Path) -> None:
    """Replace each symbolic link into `transaction` by its target, then delete `transaction`."""
    for name in sorted(_list_files(transaction / "old") | _list_files(transaction / "new")):
        path = transaction.parent / name
        if path.is_symlink() and transaction.name in path.readlink().parts:
            if path.exists():
                (transaction / "current" / name).replace(path)
            else:
                path.unlink()
    shutil.rmtree(transaction, ignore_errors=True)
