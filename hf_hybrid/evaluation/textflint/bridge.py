"""Expose TextFlint's transformations as rules that replay its output."""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from random import Random

from ...data.slice_names import TEXTFLINT_PREFIX
from ...errors import InputError
from ...linguistics.rules.base import Example, Rule
from ...model.atomic_write import atomic_path
from .environment import get_environment_directory, is_installed, run_worker

DEFAULT_NAMES = (
    *("Typos", "Keyboard", "Ocr", "SpellingError", "WordCase", "Punctuation"),
    *("Contraction", "SwapNum", "SwapSynWordNet", "DoubleDenial"),
)
OPTIONAL_NAMES = (
    *("MLMSuggestion", "BackTrans", "InsertAdv", "AppendIrr", "SwapNamedEnt", "Tense", "TwitterType"),
    *("SwapSynWordEmbedding", "Prejudice", "SwapSpecialEnt", "AddSum"),
)
SKIP_REASONS = {
    **dict.fromkeys(["ReverseNeg", "SwapAntWordNet"], "it may change the label, and TextFlint does not say when"),
    **dict.fromkeys(["RevTgt", "RevNon", "AddDiff"], "it belongs to the aspect task, which needs marked opinion words"),
}


class ReplayRule(Rule):
    """A rule that returns a variant that TextFlint wrote for the same text.

    Args:
        transformation_name (`str`): TextFlint's name for the transformation.
        variants (`dict[str, list[str]]`): The variants of each original text, without its outer whitespace.
    """

    def __init__(self, transformation_name: str, variants: dict[str, list[str]]) -> None:
        self.name = TEXTFLINT_PREFIX + transformation_name  # type: ignore[misc]
        self.variants = variants

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        """Return one of the recorded variants of `example`, or `None` if there is none."""
        texts = self.variants.get(example.text.strip())
        return example._replace(text=rng.choice(texts), aspect_start=None) if texts else None


@dataclass
class Transformations:
    """The result of running TextFlint.

    Attributes:
        rules (`list[Rule]`): One rule for each transformation that produced variants. Pass them to `build_probes`.
        not_run (`dict[str, str]`): The reason for each transformation that was skipped or that failed.
    """

    rules: list[Rule] = field(default_factory=list)
    not_run: dict[str, str] = field(default_factory=dict)


def check_transformations(names: str | Iterable[str] = ()) -> list[str]:
    """Validate transformation names and the installation, so that a long job can fail early.

    Args:
        names (`str` or `Iterable[str]`): Names in any letter case, separated by commas or spaces.

    Returns:
        `list[str]`: The distinct names as TextFlint spells them, or `DEFAULT_NAMES` if `names` is empty.

    Raises:
        InputError: If a name is unknown, or TextFlint is not set up.
    """
    canonical_names = {name.lower(): name for name in (*DEFAULT_NAMES, *OPTIONAL_NAMES, *SKIP_REASONS)}
    requested_names = (names if isinstance(names, str) else " ".join(names)).replace(",", " ").split() or DEFAULT_NAMES
    for name in requested_names:
        if name.lower() not in canonical_names:
            choices = ", ".join((*DEFAULT_NAMES, *OPTIONAL_NAMES))
            raise InputError(f"unknown TextFlint transformation {name!r}: choose from {choices}")
    if not is_installed():
        raise InputError(f"TextFlint is not set up in {get_environment_directory()}: run `hf-hybrid textflint setup`")
    return list(dict.fromkeys(canonical_names[name.lower()] for name in requested_names))


def run_textflint(texts: Iterable[str], names: str | Iterable[str] = (), *, seed: int = 0) -> Transformations:
    """Run TextFlint transformations in a subprocess.

    Args:
        texts (`Iterable[str]`): The texts to transform.
        names (`str` or `Iterable[str]`): The transformations. Defaults to `DEFAULT_NAMES`.
        seed (`int`): TextFlint's random seed.

    Returns:
        `Transformations`: A rule for each transformation that ran, and the reason for each that did not.

    Raises:
        InputError: If a name is unknown, TextFlint is not set up, or its process fails.

    Example:

    ```python
    transformations = run_textflint(["The plot is dull."], ["Keyboard", "Ocr"])
    ```
    """
    requested_names = check_transformations(names)
    with tempfile.TemporaryDirectory() as directory:
        write_input(Path(directory, "input.json"), ((text, "") for text in dict.fromkeys(texts)))
        run_worker(directory, str(seed % 2**32), *(name for name in requested_names if name not in SKIP_REASONS))
        failures = json.loads(Path(directory, "failures.json").read_bytes())
        failures |= {name: SKIP_REASONS[name] for name in requested_names if name in SKIP_REASONS}
        rules = read_output(directory).rules if set(requested_names) - set(failures) else []
    return Transformations(rules, {TEXTFLINT_PREFIX + name: reason for name, reason in failures.items()})


def write_input(path: str | PathLike[str], rows: Iterable[tuple[str, str]]) -> None:
    """Write (text, label) pairs as input for TextFlint's sentiment task, which requires nonempty string labels."""
    with atomic_path(path) as temporary_path, temporary_path.open("w", encoding="ascii") as file:
        file.writelines(json.dumps({"x": text, "y": label or "unlabelled"}) + "\n" for text, label in rows)


def read_output(directory: str | PathLike[str]) -> Transformations:
    """Read the `ori_NAME_N.json` and `trans_NAME_N.json` pairs that TextFlint wrote.

    Args:
        directory (`str` or `os.PathLike`): TextFlint's output directory.

    Returns:
        `Transformations`: A rule for each usable transformation, and the reason for each of the others.

    Raises:
        InputError: If there are no such files, or one is malformed or has no counterpart.
    """
    paths = sorted(Path(directory).glob("trans_*.json"))
    if not paths:
        raise InputError(f"{directory} contains no trans_*.json files from TextFlint")
    not_run = {}
    variants: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        name = re.sub(r"^trans_|_\d+$", "", path.stem)
        if reason := next((reason for skipped_name, reason in SKIP_REASONS.items() if skipped_name in name), None):
            not_run[TEXTFLINT_PREFIX + name] = reason
            continue
        originals = dict(_read_samples(path.with_name(path.name.replace("trans_", "ori_", 1))))
        for sample_id, text in _read_samples(path):
            if sample_id not in originals:
                raise InputError(f"{path}: sample_id {sample_id} has no original in the matching ori_ file")
            variants[name][originals[sample_id].strip()].append(text)
    return Transformations([ReplayRule(name, texts) for name, texts in variants.items()], not_run)


def _read_samples(path: Path) -> Iterator[tuple[int, str]]:
    if not path.is_file():
        raise InputError(f"{path} is missing: TextFlint writes it with the matching trans_ file")
    for line_number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            row = json.loads(line)
        except ValueError:
            row = None
        match row:
            case {"sample_id": int(sample_id), "x": str(text)}:
                yield sample_id, text
            case _ if line.strip():
                raise InputError(f"{path}, line {line_number}: expected a JSON object with x and sample_id")
