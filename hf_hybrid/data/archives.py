"""Extract compressed files and archives to a temporary directory, where every reader can open them."""

import bz2
import gzip
import lzma
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError
from . import limits
from .records import Source

DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
ARCHIVE_SUFFIXES = {*DECOMPRESSORS, ".zip", ".tar"}
CHUNK_BYTES = 2**20
# zipfile raises RuntimeError for an encrypted member or an unsupported compression method.
EXTRACTION_ERRORS = (EOFError, OSError, RuntimeError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


@contextmanager
def extract_source(source: Source) -> Iterator[Source]:
    """Yield a source whose `path` is the extracted file or directory, or `source` itself if it is not compressed.

    Raises:
        InputError: If the archive is corrupt or exceeds a limit.
    """
    if source.suffix not in ARCHIVE_SUFFIXES or not source.path.is_file():
        yield source
        return
    with tempfile.TemporaryDirectory(prefix="hf_hybrid-") as temporary_directory:
        try:
            path = _extract_to_directory(source, Path(temporary_directory))
        except EXTRACTION_ERRORS as error:
            raise InputError(f"{source.name} cannot be extracted as a {source.suffix} file: {error}") from error
        yield replace(source, local_path=path)


def check_zip_size(source: Source, archive: zipfile.ZipFile) -> None:
    """Raise `InputError` if the sizes that a zip file declares, and `zipfile` enforces, exceed the limits."""
    members = archive.infolist()
    _check_members(source, len(members), sum(member.file_size for member in members))


def _check_members(source: Source, member_count: int, total_bytes: int) -> None:
    if member_count > limits.MAX_ARCHIVE_MEMBERS:
        raise limits.build_limit_error(source.name, limits.MAX_ARCHIVE_MEMBERS, "files in an archive")
    limits.check_decompressed_size(source.name, total_bytes, source.path.stat().st_size)


def _extract_to_directory(source: Source, directory: Path) -> Path:
    path = source.path
    if source.suffix in DECOMPRESSORS:
        path = directory / (path.stem + ".tar" * (source.suffix == ".tgz"))
        with DECOMPRESSORS[source.suffix](source.path) as compressed, path.open("wb") as file:
            while chunk := compressed.read(CHUNK_BYTES):
                _check_members(source, 1, file.tell() + len(chunk))
                file.write(chunk)
    members_directory = directory / f"{path.name}.members"
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zip_archive:
            check_zip_size(source, zip_archive)
            members_directory.mkdir()
            zip_archive.extractall(members_directory)
    elif path.suffix.lower() == ".tar":
        with tarfile.open(path, "r:") as tar_archive:
            members = [member for member in tar_archive if member.isfile()]
            _check_members(source, len(members), sum(member.size for member in members))
            members_directory.mkdir()
            tar_archive.extractall(members_directory, members, filter="data")
    else:
        return path
    return members_directory
