"""Convert between character spans of a raw text and the word tags of the span tagger. Imports no torch.

Token ids do not determine character offsets, so the tagger's input is built from the text itself.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from .cues import WORD as WORD_PATTERN
from .input_preprocessor import Preprocessor
from .input_tables import WORD, build_tagged_table, build_untagged_table
from .spelling import Repair, apply_repairs

MAX_WINDOW_TOKENS = 96
IGNORED_TAG = -100  # special tokens, and each token of a word but the first
PADDING = -1  # fills all columns of the unused positions in `stack_windows`
SENTENCE_ENDINGS = frozenset(".!?。")
POSSESSIVE = re.compile(r"(?<=\w)['’]s$", re.IGNORECASE)

type Span = tuple[int, int]  # start and end character offsets


class SpanTag(IntEnum):
    """The BIO tags."""

    OUTSIDE = 0
    BEGIN = 1
    INSIDE = 2


class TextWindow(NamedTuple):
    """A part of a text that the encoder reads at once."""

    table: np.ndarray  # the token table, with special tokens
    word_positions: np.ndarray  # the index in `table` of each word's first token
    word_spans: np.ndarray  # (words, 2): each word's span in the text before spelling repair


def build_text_windows(preprocessor: Preprocessor, text: str) -> list[TextWindow]:
    """Repair and tag `text`, and split it into windows that together contain all of its tokens."""
    settings = preprocessor.settings
    text = text.encode(errors="replace").decode()  # each lone surrogate becomes one character
    repairs = preprocessor.speller.repairs(text) if settings.repair_spelling else []
    repaired_text = apply_repairs(text, repairs)
    encoding = preprocessor.backend.encode(repaired_text, add_special_tokens=False)
    table, words = build_tagged_table(repaired_text, encoding, 0, (0, 0), 1)
    table = preprocessor.mask_emoji(table[table[:, WORD] > 0])
    repaired_spans = np.array([match.span() for match in WORD_PATTERN.finditer(repaired_text)], int).reshape(-1, 2)
    word_spans = map_to_original_spans(repaired_spans, repairs)

    special_tokens = build_untagged_table(preprocessor.backend.encode("").ids, [0, 0])
    is_word_start = np.diff(table[:, WORD], prepend=0) > 0
    follows_sentence = np.array([False, *(word in SENTENCE_ENDINGS for word in words)])[table[:, WORD] - 1]
    token_budget = min(MAX_WINDOW_TOKENS, settings.max_tokens) - len(special_tokens)
    windows = []
    for window in _split_at_boundaries(is_word_start * (1 + follows_sentence), token_budget):
        positions = np.flatnonzero(is_word_start[window])
        window_table = np.concatenate([special_tokens[:1], table[window], special_tokens[1:]])
        windows.append(TextWindow(window_table, positions + 1, word_spans[table[window][positions, WORD] - 1]))
    return [window for window in windows if len(window.word_positions)]


def map_to_original_spans(spans: np.ndarray, repairs: Sequence[Repair]) -> np.ndarray:
    """Map `(count, 2)` spans of a repaired text to the original. One that overlaps a replacement covers all of it."""
    original_starts, original_ends, lengths = np.array(
        [(-1, -1, 0), *((start, end, len(replacement)) for start, end, replacement, _ in repairs)]
    ).T
    shifts = np.cumsum(lengths - (original_ends - original_starts))
    repaired_ends = original_ends + shifts
    starts, ends = spans.T
    first, last = (np.searchsorted(repaired_ends - lengths, index, "right") - 1 for index in (starts, ends - 1))
    starts = np.where(starts < repaired_ends[first], original_starts[first], starts - shifts[first])
    ends = np.where(ends <= repaired_ends[last], original_ends[last], ends - shifts[last])
    return np.stack([starts, ends], 1)


def _split_at_boundaries(priorities: np.ndarray, max_length: int) -> Iterator[slice]:
    """Yield consecutive slices. Each ends before the last index of the highest priority within `max_length`."""
    start = 0
    while len(priorities) - start > max_length:
        end = start + max_length - int(priorities[start + max_length : start : -1].argmax())
        yield slice(start, end)
        start = end
    yield slice(start, len(priorities))


def append_span_tags(window: TextWindow, spans: Sequence[Span]) -> np.ndarray:
    """Return the window's table with a last column of target tags, for the words that overlap `spans`."""
    tags = np.full(len(window.table), IGNORED_TAG)
    tags[window.word_positions] = SpanTag.OUTSIDE
    word_starts, word_ends = window.word_spans.T
    for start, end in sorted(spans, key=lambda span: span[1] - span[0]):  # of nested spans, the longest remains
        positions = window.word_positions[(word_starts < end) & (word_ends > start)]
        tags[positions] = SpanTag.INSIDE
        tags[positions[:1]] = SpanTag.BEGIN
    return np.column_stack([window.table, tags])


def stack_windows(tagged_tables: Sequence[np.ndarray]) -> np.ndarray:
    """Pad results of `append_span_tags` into the `(texts, longest text, columns)` array that `span_tables` takes."""
    lengths = np.array([len(table) for table in tagged_tables])
    stacked = np.full((len(lengths), lengths.max(), tagged_tables[0].shape[1]), PADDING)
    stacked[np.arange(lengths.max()) < lengths[:, None]] = np.concatenate(tagged_tables)
    return stacked


def decode_spans(text: str, word_spans: np.ndarray, probabilities: np.ndarray) -> list[Span]:
    """Join tagged words into spans.

    Args:
        text (`str`): The original text.
        word_spans (`np.ndarray`): The `(words, 2)` spans of its words, in order.
        probabilities (`np.ndarray`): The `(words, tags)` probabilities of `SpanTag`.

    Returns:
        The spans in order. They do not overlap, and each has a letter or a digit.
    """
    spans: list[Span] = []
    previous_index = -2
    for index in np.flatnonzero(probabilities[:, SpanTag.OUTSIDE] < 0.5).tolist():
        start, end = word_spans[index].tolist()
        is_inside = probabilities[index, SpanTag.INSIDE] > probabilities[index, SpanTag.BEGIN]
        if spans and (start < spans[-1][1] or (is_inside and index == previous_index + 1)):
            start = spans.pop()[0]
        spans.append((start, end))
        previous_index = index
    terms = [(start, POSSESSIVE.sub("", text[start:end])) for start, end in spans]
    return [(start, start + len(term)) for start, term in terms if any(map(str.isalnum, term))]
