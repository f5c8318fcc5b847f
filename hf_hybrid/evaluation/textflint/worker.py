"""A script for TextFlint's environment: `worker.py DIRECTORY SEED NAME...` transforms DIRECTORY/input.json, offline.

It writes TextFlint's own output files and failures.json to DIRECTORY. Without arguments it only imports TextFlint.
"""

import json
import sys
import sysconfig
from pathlib import Path
from types import ModuleType
from typing import Any

TABLE_DIRECTORY = Path(sysconfig.get_path("purelib"), "nlpaug", "res")
TRANSFORMATION_SETTINGS = {
    "Keyboard": {"rules_path": str(TABLE_DIRECTORY / "char/keyboard/en.json")},
    "SpellingError": {"rules_path": str(TABLE_DIRECTORY / "word/spelling/spelling_en.txt")},
    "MLMSuggestion": {"masked_model": "google-bert/bert-base-uncased"},
}


def block_network_access(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook that raises on name resolution and on connection."""
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect"):
        raise RuntimeError("it needs network access, which is disabled")


def provide_editdistance_module() -> None:
    """Implement the one function that TextFlint uses from `editdistance`, which would need a C++ compiler."""
    from rapidfuzz.distance import Levenshtein

    module = sys.modules["editdistance"] = ModuleType("editdistance")
    vars(module)["eval"] = Levenshtein.distance


def format_error(error: BaseException) -> str:
    """Return the message of `error` as one short line."""
    return " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__


def patch_error_handling(row_errors: list[str]) -> None:
    """Make TextFlint raise instead of downloading, and append the error of a failed row to `row_errors`."""
    from textflint.common.utils import install
    from textflint.generation.transformation import Transformation

    path_in_cache, transform = install.path_in_cache, Transformation.transform

    def get_cached_path(resource: str) -> str:
        if not Path(path := path_in_cache(resource)).exists():
            raise RuntimeError(f"it needs {resource} from TextFlint's plain-HTTP host, which is never contacted")
        return path

    def transform_row(*arguments: Any, **options: Any) -> Any:
        try:
            return transform(*arguments, **options)
        except Exception as error:
            row_errors.append(format_error(error.__context__ or error))  # TextFlint wraps the cause in its own error
            return []

    install.path_in_cache, Transformation.transform = get_cached_path, transform_row


def main(arguments: list[str]) -> None:
    """Run each named transformation, and record why any of them failed."""
    sys.addaudithook(block_network_access)
    provide_editdistance_module()
    from textflint.adapter import auto_config, auto_dataset, auto_generator

    if not arguments:
        return
    directory, seed, names = Path(arguments[0]), int(arguments[1]), arguments[2:]
    row_errors: list[str] = []
    patch_error_handling(row_errors)
    dataset = auto_dataset(str(directory / "input.json"), task="SA")
    failures = {}
    for name in names:
        row_errors.clear()
        try:
            config = auto_config(config={"task": "SA", "random_seed": seed, "trans_config": TRANSFORMATION_SETTINGS})
            config.trans_methods = [name]
            [(originals, variants, _)] = auto_generator(config).generate_by_transformations(dataset)
            if variants:
                originals.save_json(str(directory / f"ori_{name}_{len(variants)}.json"))
                variants.save_json(str(directory / f"trans_{name}_{len(variants)}.json"))
            if row_errors:
                key = f"{name} on {len(row_errors):,} of the rows" if variants else name
                failures[key] = f"it failed: {row_errors[0]}"
            elif not variants:
                failures[name] = "it changed none of the rows"
        except Exception as error:
            failures[name] = format_error(error)
    (directory / "failures.json").write_text(json.dumps(failures), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
