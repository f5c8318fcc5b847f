"""Normalize, rename and order labels, and recognize missing ones."""

import json
import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise

from ..errors import InputError
from ..linguistics.labels import LabelScheme
from .records import Source, format_cell_text, format_names

BLANK_LABEL = "blank"  # the name of an empty label in `map_labels`
NUMBER = re.compile(r"[+-]?\d{1,18}(\.\d+|,0{1,2})?([eE][+-]\d\d)?")
EMBEDDED_NUMBER = re.compile(r"((?:(?<![^\s(])-)?\d{1,18}(?:\.\d+)?)")
MISSING_VALUE = re.compile(
    r"|nan|#?n/?a|n\.a\.?|<na>|\(?(null|none|blank)\)?|nil|undefined|unlabell?ed|\\n|-?inf(inity)?|[-–—?]|--+"
    r"|#[a-z/0]+[!?]"  # spreadsheet errors
)
SERIALIZED_LABELS = re.compile(r"""\[\s*(["'{].*)?\]|\{\s*"(choices|rating)".*\}""", re.DOTALL)
LABEL_SEPARATOR = re.compile(r"(?<=\w) ?[#|;,] ?(?=\w)")  # doccano's CSV joins labels with #
MAX_CLASSES_IN_SMALL_SAMPLE = 5
NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NONPOLAR_SENTIMENT = re.compile(r"neutral|neu|mixed|conflict|[\d.]+ ?stars?", re.IGNORECASE)


def unpack_labels(value: object) -> list[object]:
    """Return the labels in a cell: one, or any number for the lists and objects that labelling tools export."""
    if isinstance(value, str) and SERIALIZED_LABELS.fullmatch(value):
        with suppress(ValueError, RecursionError):  # pandas writes lists to CSV with single quotes
            value = json.loads(value if '"' in value else value.replace("'", '"'))
    if isinstance(value, dict):
        value = value.get("choices", value.get("rating", value))
    if isinstance(value, list):
        return [item.get("rating", item) if isinstance(item, dict) else item for item in value]
    return [value]


def normalize_label(value: object) -> str:
    """Return a label with single spaces and no final period, and a number in its shortest form.

    `1`, `1.0`, `"+1"` and `[1]` all give `"1"`.
    """
    if len(labels := unpack_labels(value)) <= 1:
        value = labels[0] if labels else None
    text = " ".join(unicodedata.normalize("NFKC", format_cell_text(value)).replace("\N{MINUS SIGN}", "-").split())
    text = text.removesuffix(".") if text.count(".") == 1 else text
    return f"{Decimal(text.replace(',', '.')).normalize() + 0:f}" if NUMBER.fullmatch(text) else text


def is_sentiment_name(text: str) -> bool:
    """Return whether `text` is a usual name of a sentiment class, such as `NEG`, `neutral` or `5 stars`."""
    return len(text) <= 40 and (
        NONPOLAR_SENTIMENT.fullmatch(text.strip()) is not None or any(LabelScheme.from_names([text]).polarities)
    )


def are_label_values(values: Sequence[str]) -> bool:
    """Return whether the values of an unnamed column look like labels, and not like texts or row ids."""
    values = [value for value in map(str.strip, values) if not MISSING_VALUE.fullmatch(value.casefold())]
    distinct_values = set(values)
    if not values or any(len(value) > 40 or value.count(" ") > 2 for value in distinct_values):
        return False
    if len(distinct_values) <= max(len(values) // 2, min(len(values) - 1, MAX_CLASSES_IN_SMALL_SAMPLE)):
        return True
    if all(map(NUMBER.fullmatch, distinct_values)):
        numbers = [float(value.replace(",", ".")) for value in values]
        return max(map(abs, numbers)) <= 10 and not is_row_counter(numbers)
    return all(map(is_sentiment_name, distinct_values))


def is_row_counter(numbers: Sequence[float]) -> bool:
    """Return whether more than three numbers increase by one, as line numbers do."""
    return len(numbers) > 3 and all(after == before + 1 for before, after in pairwise(numbers))


class LabelMapping:
    """A user's renaming of labels, in which case, separators and number spelling do not matter.

    Args:
        new_names (`Mapping`): New names by old name.
        flag (`str`): The flag that errors name.
    """

    def __init__(self, new_names: Mapping[str, str], flag: str) -> None:
        self.flag = flag
        self.new_names = {self._build_key(old): normalize_label(new) for old, new in new_names.items()}
        self.unused_keys = set(self.new_names)

    def find_new_name(self, *old_names: str) -> str | None:
        """Return the new name for the first of `old_names` that has one, or `None`."""
        for key in map(self._build_key, old_names):
            if key in self.new_names:
                self.unused_keys.discard(key)
                return self.new_names[key]
        return None

    def check_keys_used(self, labels: Collection[str]) -> None:
        """Raise `InputError`, listing `labels`, if an old name has matched no label."""
        if self.unused_keys:
            raise InputError(f"{self.flag} names {min(self.unused_keys)!r}, but the labels are {format_names(labels)}")

    @staticmethod
    def _build_key(name: object) -> str:
        key = " ".join(re.sub(r"_|(?<=\w)-", " ", normalize_label(name)).casefold().split())
        return {"pos": "positive", "neg": "negative", "neu": "neutral"}.get(key, key)


def parse_label_mapping(texts: Iterable[str]) -> dict[str, str]:
    """Parse the values of a flag such as `--map-labels`: each is one `OLD=NEW` pair, or several joined by commas.

    Raises:
        InputError: If a pair has no `=` or no old name.
    """
    new_names = {}
    for text in texts:
        for pair in text.split(",") if text.count("=") > 1 else [text]:
            old_name, _, new_name = pair.rpartition("=")
            if not old_name:
                raise InputError(f"expected OLD=NEW, not {text!r}")
            new_names[old_name] = new_name
    return new_names


def rename_labels(labels: Sequence[str], new_names: Mapping[str, str], flag: str) -> list[str]:
    """Rename labels as `LabelMapping` does.

    Args:
        labels (`Sequence[str]`): The labels. Those that `new_names` does not name are unchanged.
        new_names (`Mapping[str, str]`): New names by old name.
        flag (`str`): The flag that errors name.

    Returns:
        `list[str]`: One name for each of `labels`.

    Raises:
        InputError: If a key of `new_names` matches no label.
    """
    mapping = LabelMapping(new_names, flag)
    renamed = {label: mapping.find_new_name(label) for label in dict.fromkeys(labels)}
    mapping.check_keys_used(renamed)
    return [label if (name := renamed[label]) is None else name for label in labels]


def resolve_label_names(
    source: Source, labels: list[str], class_names: list[str] | None
) -> tuple[list[str], list[str]]:
    """Merge the spellings of each label, and order the classes.

    Args:
        source (`Source`): Receives notes on doubtful labels. A new name in its `map_labels` is always a class.
        labels (`list[str]`): Each row's normalized label.
        class_names (`list[str]`, *optional*): The names of a `ClassLabel` column, which `labels` index.

    Returns:
        Each row's class name, `""` for an unlabelled row, and the class names in order.

    Raises:
        InputError: If a label joins several of the others, as `positive#negative` does.
    """
    if class_names:
        name_by_index = {str(index): name for index, name in enumerate(class_names)}
        labels = [name_by_index.get(label, "") for label in labels]
        return labels, list(class_names) if any(labels) else []

    counts = Counter(labels)
    name_by_key = {label.casefold(): label for label in sorted(counts, key=lambda label: (counts[label], label))}
    explicit_keys = {normalize_label(name).casefold() for name in (source.map_labels or {}).values() if name != ""}
    if "+" in name_by_key:
        explicit_keys.add("-")
    keys = [key for key in name_by_key if key in explicit_keys or not MISSING_VALUE.fullmatch(key)]
    numbers = sorted(filter(NUMBER.fullmatch, keys), key=float)
    words = _sort_names([key for key in keys if not NUMBER.fullmatch(key)])
    for key in words:
        parts = set(LABEL_SEPARATOR.split(key))
        if len(parts) > 1 and parts.issubset(name_by_key.keys() - numbers) and key not in explicit_keys:
            raise InputError(
                f"{source.name}: {name_by_key[key]!r} is several labels, but each row must have one label. "
                f"Give such rows a class with --map-labels {shlex.quote(name_by_key[key] + '=NAME')}"
            )
    if "-1" in numbers and "-1" not in explicit_keys:
        if not _is_signed_scale(numbers):
            numbers.remove("-1")
        elif numbers == ["-1", "0", "1"]:
            source.counts["rows with -1, read as a label on the scale -1, 0, 1 and not as unlabelled"] = counts["-1"]
    if numbers and words:
        example = name_by_key[words[0]][:40]
        source.counts[f"labels that are words among numbers, such as {example!r}, each read as a class"] = len(words)
    name_by_key = {key: name_by_key[key] for key in numbers + words}
    name_by_label = {label: name_by_key.get(label.casefold(), "") for label in counts}
    return [name_by_label[label] for label in labels], list(name_by_key.values())


def _sort_names(names: list[str]) -> list[str]:
    """Sort by grade if each name has a number of its own, as in `good (4)`, and otherwise by `_build_sort_key`."""
    name_by_grade = {key[1]: name for name in names if len(key := _build_sort_key(name)) > 1}
    if len(name_by_grade) == len(names):
        return [name_by_grade[grade] for grade in sorted(name_by_grade)]
    return sorted(names, key=_build_sort_key)


def _build_sort_key(name: str) -> list[str | float]:
    """Sort alphabetically, but compare embedded numbers by value, so that `4 stars` precedes `10 stars`."""
    if (match := re.match(r"([a-z]+)[ _-]stars?\b", name)) and match[1] in NUMBER_WORDS:
        name = f"{NUMBER_WORDS.index(match[1])}{name[match.end(1) :]}"
    return [float(part) if index % 2 else part for index, part in enumerate(EMBEDDED_NUMBER.split(name))]


def _is_signed_scale(numbers: Collection[str]) -> bool:
    """-1 is a label in -1/1, -1/0/1 and -2 to 2. Alone, or beside 0/1/2, it marks unlabelled rows."""
    return min(map(float, numbers)) < -1 or 0 < max(map(float, numbers)) <= 1
