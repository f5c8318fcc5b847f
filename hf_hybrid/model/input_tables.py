"""The token table: one row for each token of a text, with its id and the tags that the method reads."""

from bisect import bisect_left
from collections.abc import Sequence
from enum import IntEnum
from hashlib import blake2b
from itertools import chain

import numpy as np
from tokenizers import Encoding

from .cues import AMBIGUOUS, INTENSIFIERS, SARCASM_CUES, assign_clause_indices, find_negator_indices
from .cues import WORD as WORD_PATTERN

# Column indices. `Tokens` documents them under the same names. The bilstm-cnn head appends character columns.
ID, TYPE, WORD, CLAUSE, CUE, NEGATOR, TARGET = range(7)
COLUMNS = 7
MAX_WORD_CHARACTERS = 20
CHARACTER_ID_COUNT = 1024  # character ids are below this value, and 0 pads a word


class Cue(IntEnum):
    """Values of the `CUE` column."""

    NONE = 0
    EXAGGERATION = 1
    AMBIGUOUS = 2


CUE_BY_WORD = dict.fromkeys(AMBIGUOUS, Cue.AMBIGUOUS) | dict.fromkeys(INTENSIFIERS | SARCASM_CUES, Cue.EXAGGERATION)


def build_untagged_table(ids: Sequence[int], types: Sequence[int]) -> np.ndarray:
    """Return a `(len(ids), COLUMNS)` table with all tags 0."""
    table = np.zeros((len(ids), COLUMNS), np.int64)
    table[:, ID], table[:, TYPE] = ids, types
    return table


def build_tagged_table(
    text: str, encoding: Encoding, token_type: int, aspect_span: tuple[int, int], first_word: int
) -> tuple[np.ndarray, list[str]]:
    """Tag the words of `text`, and give each token the tags of its word.

    Args:
        text (`str`): One segment of a row.
        encoding (`Encoding`): The tokens of `text`, without special tokens.
        token_type (`int`): The segment's token type id.
        aspect_span (`tuple[int, int]`): Character span of the aspect in `text`; empty if there is none.
        first_word (`int`): The number of the segment's first word within the row, counted from 1.

    Returns:
        The `(tokens, COLUMNS)` table, and the lowercase words.
    """
    matches = list(WORD_PATTERN.finditer(text))
    words = [match[0].lower() for match in matches]
    aspect_start, aspect_end = aspect_span
    word_tags = [
        (
            first_word + index,
            first_word + clause,
            CUE_BY_WORD.get(word, 0),
            0 if negator is None else first_word + negator,
            match.start() < aspect_end and match.end() > aspect_start,
        )
        for index, (match, word, clause, negator) in enumerate(
            zip(matches, words, assign_clause_indices(words), find_negator_indices(words), strict=True)
        )
    ]
    word_tags.append((0, 0, 0, 0, False))  # for trailing whitespace
    word_ends = [match.end() for match in matches]
    rows = (
        (token_id, token_type, *word_tags[bisect_left(word_ends, end)])
        for token_id, (_, end) in zip(encoding.ids, encoding.offsets, strict=True)
    )
    return np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, COLUMNS), words


def tag_first_token(table: np.ndarray) -> None:
    """If `table` has an aspect, make its first token part of it, and give all of it the clause of the mention."""
    if (is_target := table[:, TARGET] > 0).any():
        is_target[0] = table[0, TARGET] = True
        table[is_target, CLAUSE] = table[1:, CLAUSE][is_target[1:]][0]


def hash_word(word: str) -> int:
    """Return the positive 56-bit key under which a checkpoint stores the vector of `word`."""
    return int.from_bytes(blake2b(word.encode(errors="replace"), digest_size=7).digest()) + 1


def append_character_columns(table: np.ndarray, words: Sequence[str]) -> np.ndarray:
    """Append to each token its word's hash and first character ids. Special tokens get zeros."""
    columns = np.zeros((len(words) + 1, 1 + MAX_WORD_CHARACTERS), np.int64)
    for row, word in zip(columns[1:], words, strict=True):
        character_ids = [1 + ord(character) % (CHARACTER_ID_COUNT - 1) for character in word[:MAX_WORD_CHARACTERS]]
        row[: 1 + len(character_ids)] = [hash_word(word), *character_ids]
    return np.hstack([table, columns[table[:, WORD]]])
