"""Invalidate the `datasets` cache when this package's rules change."""

from collections.abc import Callable
from functools import cache, update_wrapper
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any

HASHED_PACKAGES = ("augmentation", "data", "linguistics", "model")


class Fingerprinted[**P, R]:
    """Wrap a function so that its pickle, which `Dataset.map` hashes, includes a digest of the rules' source."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        update_wrapper(self, function)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        return _import_function, (self.function.__module__, self.function.__name__, compute_source_digest())


@cache
def compute_source_digest() -> str:
    """Compute a digest of the code and phrase banks that the built-in rules depend on."""
    root = Path(__file__).parents[1]
    paths = sorted(path for package in HASHED_PACKAGES for path in (root / package).rglob("*"))
    return sha256(b"".join(path.read_bytes() for path in paths if path.suffix in (".py", ".txt"))).hexdigest()


def _import_function(module: str, name: str, _source_digest: str) -> Any:
    return getattr(import_module(module), name)
