"""The Aspect Robustness Test Set (Xing et al. 2020)."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..records import Record


def is_arts(items: Mapping[str, Any]) -> bool:
    """Return whether a JSON object maps ids to ARTS items."""
    return all(isinstance(item, dict) and {"sentence", "term"} <= item.keys() for item in items.values())


def parse_arts(items: Mapping[str, Any]) -> Iterator[Record]:
    """Yield one record per item. `aspect_group` links an item to its variants."""
    for key, item in items.items():
        cells = {
            "id": key,
            "text": item["sentence"],
            "aspect": item["term"],
            "aspect_start": item.get("from"),
            "label": item.get("polarity"),
            "aspect_group": re.sub(r"_adv\d+$", "", key),
        }
        yield f"item {key}", cells
