"""The names that text and label columns usually have."""

import re
from collections.abc import Iterable

from .records import normalize_column_name

# A name matches if it is one of these words, or its plural, or ends with one: `review_text`, `reviewText`.
TEXT_WORDS = ("text", "sentence", "review", "comment", "tweet", "content", "body", "phrase", "message", "feedback")
LABEL_WORDS = ("label", "sentiment", "polarity", "rating", "star", "score")
# These match only as the whole name: `product_category` is not a label.
WHOLE_TEXT_NAMES = ("utterance", "document", "post")
WHOLE_LABEL_NAMES = ("category", "class", "target", "overall", "emotion", "choice", "cats")
FALLBACK_TEXT_NAMES = ("headline", "data")  # taken only if no other name matches

FAILURE_TEXT_COLUMN = "variant"
FAILURE_LABEL_COLUMN = "expected_label"
FAILURE_OFFSET_COLUMN = "variant_aspect_start"

MAX_NAME_WORDS = 4
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
SENTENCE_PUNCTUATION = re.compile(r"[,;|\t!?]|\.(\s|$)")
MODEL_OUTPUT_WORDS = {"predicted", "prediction", "pred", "model", "probability", "confidence"}


def split_name(name: str) -> list[str]:
    """Split a column name into lowercase words at separators and case changes."""
    return [word.lower() for word in WORD.findall(name)]


def is_text_name(name: str) -> bool:
    """Return whether `name` is a usual name for a text column."""
    is_class_name = normalize_column_name(name) == "labeltext"  # SetFit's data sets store class names under it
    return _matches_name(name, TEXT_WORDS, WHOLE_TEXT_NAMES) and not is_class_name


def is_label_name(name: str) -> bool:
    """Return whether `name` is a usual name for a label column, and not for a model's output."""
    return _matches_name(name, LABEL_WORDS, WHOLE_LABEL_NAMES) and MODEL_OUTPUT_WORDS.isdisjoint(split_name(name))


def is_failure_table(columns: Iterable[str]) -> bool:
    """Return whether `columns` are those of the `failures.csv` that `hf-hybrid evaluate` writes."""
    return {"slice", FAILURE_TEXT_COLUMN, FAILURE_LABEL_COLUMN}.issubset(columns)


def _matches_name(name: str, last_words: tuple[str, ...], whole_names: tuple[str, ...]) -> bool:
    if len(name) > 80 or SENTENCE_PUNCTUATION.search(name):
        return False
    words = split_name(name)
    if normalize_column_name(name).removesuffix("s") in {word.removesuffix("s") for word in last_words + whole_names}:
        return True
    return 0 < len(words) <= MAX_NAME_WORDS and words[-1].removesuffix("s") in last_words
