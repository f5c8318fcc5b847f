"""Add a remark from `banks/remarks.txt` before or after a row."""

import re
from functools import lru_cache
from random import Random

from ..lexicon import compute_text_valence
from .bank import read_bank
from .base import Example
from .english import is_english
from .phrases import PolarSlots
from .splicing import append_sentence, prepend_sentence

MIN_VALENCE = 0.3
# Truncation could remove a remark that follows a longer text.
MAX_LENGTH = 600

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")


def is_polar_english(example: Example) -> bool:
    """Check whether an example is English, has no aspect, and is positive or negative."""
    return bool(example.polarity) and example.aspect is None and is_english(example.text)


def has_explicit_sentiment(example: Example) -> bool:
    """Check whether the words of a short text show its polarity, and it does not end in a question."""
    text = example.text.rstrip()
    return len(text) <= MAX_LENGTH and not text.endswith("?") and _is_valence_consistent(text, example.polarity)


@lru_cache(maxsize=4096)  # Three rules check each row.
def _is_valence_consistent(text: str, polarity: int) -> bool:
    last_sentence = _SENTENCE_BREAK.split(text)[-1]
    return compute_text_valence(text) * polarity >= MIN_VALENCE and compute_text_valence(last_sentence) * polarity >= 0


def add_remark(example: Example, section: str, rng: Random) -> Example:
    """Add a remark that has the polarity of the example.

    Args:
        example (`Example`): A positive or negative example.
        section (`str`): The bank section. An entry is a template or a "positive / negative" pair of templates, which
            starts or ends with `@`, the position of the row.
        rng (`random.Random`): The source of randomness.

    Returns:
        `Example` whose text contains the original text.
    """
    slots = PolarSlots(read_bank("remarks", "fragments"), rng, example.polarity, is_generic=True)
    is_paired = " / " in slots.bank[section][0]
    remark = slots.sample_pair(section, example.polarity) if is_paired else slots[section]
    if remark.startswith("@"):
        return append_sentence(example, remark.removeprefix("@ "))
    return prepend_sentence(example, remark.removesuffix(" @"))
