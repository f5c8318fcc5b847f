"""Register the model with the Auto classes once Transformers is imported, without importing it.

Registration imports torch, which takes seconds and is not needed to read files or to run an ONNX export.
Transformers has no plugin entry point, so a post-import hook triggers it, and then removes itself.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

_MODEL_PACKAGE = f"{__package__}.model"


def register_after_transformers_import() -> None:
    """Register now if Transformers is already imported, or else as soon as it is."""
    if not _register_if_imported():
        sys.meta_path.insert(0, _RegistrationHook())


def _register_if_imported() -> bool:
    is_imported = sys.modules.get("transformers") is not None
    if is_imported and find_spec("torch"):
        import_module(".registration", _MODEL_PACKAGE)
    return is_imported


class _RegistrationHook:
    """A meta path finder that leaves the search to the other finders, and observes when a module finishes loading.

    It also observes the model's own modules: if one of them triggered the import of Transformers, registration
    waits until that module is complete, to avoid a circular import.
    """

    def __init__(self) -> None:
        self.import_depth = 0

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "transformers" and not name.startswith(f"{_MODEL_PACKAGE}."):
            return None
        other_finders = [finder for finder in sys.meta_path if not isinstance(finder, _RegistrationHook)]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in other_finders)), None)
        if spec is None or spec.loader is None:
            return spec
        execute_module = spec.loader.exec_module

        def execute_and_register(module: ModuleType) -> None:
            self.import_depth += 1
            try:
                execute_module(module)
            finally:
                self.import_depth -= 1
            if self.import_depth == 0 and self in sys.meta_path and sys.modules.get("transformers"):
                sys.meta_path.remove(self)
                _register_if_imported()

        spec.loader.exec_module = execute_and_register  # type: ignore[method-assign]
        return spec
