"""Hold out rows so that no copy or variant of a held-out text remains among the training rows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from .defaults import HELD_OUT_FRACTION, MAX_HELD_OUT_ROWS

Rows = list[dict[str, Any]]
SourceGroups = Sequence[Sequence[str]]  # in each group, an original text followed by its variants
TextKey = Callable[[str], str]


def normalize_text(text: str) -> str:
    """Remove the differences of letter case and spacing, which an uncased model cannot see."""
    return " ".join(text.casefold().split())


def find_variant_texts(source_groups: SourceGroups) -> set[str]:
    """Return the texts that occur as a variant and never as an original."""
    return {text for texts in source_groups for text in texts[1:]} - {texts[0] for texts in source_groups}


def hold_out_rows(
    rows: Rows, seed: int, source_groups: SourceGroups = (), text_key: TextKey = normalize_text
) -> tuple[Rows, Rows]:
    """Split off `HELD_OUT_FRACTION` of each label's texts.

    Args:
        rows (`Rows`): Rows with `text` and `label`.
        seed (`int`): Seed of the selection.
        source_groups (`SourceGroups`): Variants are never held out, and those of a held-out text are dropped.
        text_key (`TextKey`): Texts with equal keys stay on the same side.

    Returns:
        `tuple[Rows, Rows]`: The remaining rows and the held-out rows.
    """
    variant_texts = find_variant_texts(source_groups)
    label_by_key = {text_key(row["text"]): row["label"] for row in reversed(rows) if row["text"] not in variant_texts}
    keys_by_label = defaultdict(list)
    for key, label in label_by_key.items():
        keys_by_label[label].append(key)
    fraction, rng = min(HELD_OUT_FRACTION, MAX_HELD_OUT_ROWS / max(1, len(label_by_key))), Random(seed)
    held_out_keys = {key for keys in keys_by_label.values() for key in rng.sample(keys, int(fraction * len(keys)))}
    excluded_keys = held_out_keys.union(
        *(map(text_key, texts) for texts in source_groups if text_key(texts[0]) in held_out_keys)
    )
    return (
        [row for row in rows if text_key(row["text"]) not in excluded_keys],
        [row for row in rows if text_key(row["text"]) in held_out_keys and row["text"] not in variant_texts],
    )
