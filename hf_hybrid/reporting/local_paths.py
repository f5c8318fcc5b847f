"""Keep the user's directory names out of files that are meant to be shared."""

import re
from collections.abc import Iterable
from os import PathLike, fspath
from pathlib import Path

ABSOLUTE_DIRECTORY = re.compile(r"""(?<![\w.:/~-])(?:[A-Za-z]:)?[/\\](?:[^\s/\\'"]+[/\\]+)+""")


def to_public_path(path: str | PathLike[str]) -> str:
    """Return the base name of a path that leaves the working directory. Other paths and Hub ids are unchanged."""
    parsed = Path(path)
    if parsed.is_absolute() or {"..", "~"} & set(parsed.parts):
        return parsed.resolve().name if parsed.name == ".." else parsed.name
    return fspath(path)


def replace_paths(message: str, paths: Iterable[str | PathLike[str]]) -> str:
    """Replace each of `paths` in `message` by its public form."""
    for path in sorted(paths, key=lambda path: -len(fspath(path))):
        if (public_path := to_public_path(path)) != fspath(path):
            message = message.replace(fspath(path), public_path).replace(str(Path(path)), public_path)
    return message


def strip_absolute_directories(message: str) -> str:
    """Reduce every absolute path in a third-party error `message` to its base name."""
    return ABSOLUTE_DIRECTORY.sub("", message)
