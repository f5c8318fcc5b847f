"""Tokenize texts, and map words to integer ids."""

import re
from collections import defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from itertools import chain, count
from typing import NamedTuple, Self

import numpy as np

START, END, UNKNOWN = "<s>", "</s>", "<UNK>"
_BOUNDARY = "\n"  # represents END during tokenization: unlike "</s>", it cannot be a word of a text

# Enumerated, because \W would also split at the vowel signs of Indic scripts. The ranges are dashes, quotes and emoji.
_PUNCTUATION = r"""!"#$%&()*+,./:;<=>?@\[\\\]^`{|}~¡¿«»।\u2010-\u2027\u2600-\u27bf\ufe0f\U0001f000-\U0001faff"""
_TOKEN = re.compile(rf"[^\s{_PUNCTUATION}]+|\.+|\S")


class TokenizedTexts(NamedTuple):
    """Concatenated texts, each terminated by the end symbol."""

    words: list[str]  # the distinct words; index 0 is END
    word_indices: np.ndarray  # for each token, its index in `words`
    text_indices: np.ndarray  # for each token, the index of its text


def tokenize_texts(texts: Iterable[str], split_punctuation: bool) -> TokenizedTexts:
    """Lowercase `texts` and split them at whitespace and, if `split_punctuation`, at punctuation and emoji."""
    split_text = _TOKEN.findall if split_punctuation else str.split
    index_by_word = defaultdict(count(1).__next__, {_BOUNDARY: 0})
    tokens = chain.from_iterable([*split_text(text.lower().replace("’", "'")), _BOUNDARY] for text in texts)
    word_indices = np.fromiter(map(index_by_word.__getitem__, tokens), np.int64)
    text_indices = np.roll(word_indices == 0, 1).cumsum() - 1
    return TokenizedTexts([END, *list(index_by_word)[1:]], word_indices, text_indices)


class Vocabulary:
    """A sorted array of 64-bit word hashes. The id of a word is the index of its hash."""

    def __init__(self, hashes: np.ndarray) -> None:
        self.hashes = hashes
        self.start_id, self.unknown_id = np.searchsorted(hashes, _hash_words([START, UNKNOWN])).tolist()

    @classmethod
    def from_words(cls, words: Iterable[str]) -> Self:
        """Build the vocabulary of `words` and the start, end and unknown symbols."""
        return cls(np.unique(_hash_words({START, END, UNKNOWN, *words})))

    def __len__(self) -> int:
        return len(self.hashes)

    def encode_words(self, words: Iterable[str]) -> np.ndarray:
        """Return the id of each word, or `unknown_id` for a word outside the vocabulary."""
        indices, is_present = search_sorted_keys(self.hashes, _hash_words(words))
        return np.where(is_present, indices, self.unknown_id)


def search_sorted_keys(sorted_keys: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a valid index into `sorted_keys` for each of `keys`, and a mask of the keys that are at their index."""
    indices = np.searchsorted(sorted_keys, keys).clip(max=len(sorted_keys) - 1)
    return indices, sorted_keys[indices] == keys


def _hash_words(words: Iterable[str]) -> np.ndarray:
    digests = (blake2b(word.encode(errors="replace"), digest_size=8).digest() for word in words)
    return np.frombuffer(b"".join(digests), "<u8")
