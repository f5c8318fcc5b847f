"""Errors that the commands print as one line, without a traceback."""

import sys
from importlib.util import find_spec

_DISTRIBUTION_BY_MODULE = {"sklearn": "scikit-learn", "yaml": "PyYAML"}


class InputError(ValueError):
    """A file, setting or name that the user passed cannot be used. The message names the cause."""


def describe_missing_library(module_name: str) -> str:
    """Return a one-line message that says how to install the top-level module `module_name`."""
    if module_name == "onnxruntime" and sys.version_info >= (3, 15):
        return "onnxruntime is not installed: use Python 3.14 if pip finds no build of it for this Python version"
    return f"{module_name} is not installed: run `pip install {_DISTRIBUTION_BY_MODULE.get(module_name, module_name)}`"


def require_libraries(*module_names: str) -> None:
    """Check that optional libraries are installed, without importing them.

    Args:
        module_names (`str`): Top-level module names, such as `"onnxruntime"`.

    Raises:
        InputError: For the first library that is missing.
    """
    for module_name in module_names:
        if find_spec(module_name) is None:
            raise InputError(describe_missing_library(module_name))
