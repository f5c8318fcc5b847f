"""Limits on the size of input files."""

from ..errors import InputError

MAX_LOADED_ROWS = 5_000_000  # applies to `read_corpus` only: streams have no row limit
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 20_000_000  # also the limit on one line of a text file
MAX_NESTING_DEPTH = 100
MAX_JSON_DOCUMENT_BYTES = 2**30
MAX_COMPRESSION_RATIO = 200
UNCHECKED_DECOMPRESSED_BYTES = 2**28  # small repetitive files legitimately exceed the ratio
MAX_ARCHIVE_MEMBERS = 500_000


def check_decompressed_size(name: str, decompressed_bytes: int, compressed_bytes: int) -> None:
    """Raise `InputError` if the file `name` expands by more than `MAX_COMPRESSION_RATIO`."""
    limit = max(UNCHECKED_DECOMPRESSED_BYTES, MAX_COMPRESSION_RATIO * compressed_bytes)
    if decompressed_bytes > limit:
        raise InputError(
            f"{name} decompresses to more than {limit:,} bytes, the limit for a file of {compressed_bytes:,} bytes"
        )


def build_limit_error(location: str, limit: int, unit: str) -> InputError:
    """Return the error for input at `location` that has more than `limit` of `unit`."""
    return InputError(f"{location}: exceeds the limit of {limit:,} {unit}")
