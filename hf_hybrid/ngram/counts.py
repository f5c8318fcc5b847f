"""Encode n-grams as integer keys, and count them per class."""

from typing import NamedTuple, Self

import numpy as np

from .vocabulary import TokenizedTexts, Vocabulary, search_sorted_keys


def encode_ngrams(tokens: TokenizedTexts, vocabulary: Vocabulary, order: int) -> np.ndarray:
    """Return the key of the n-gram that ends at each token, with start symbols before the first word of a text.

    A key has the n-gram's word ids as its digits in base `len(vocabulary)`, so integer division gives its context.
    """
    is_first = np.roll(tokens.word_indices == 0, 1)
    keys = previous_ids = vocabulary.encode_words(tokens.words)[tokens.word_indices]
    for distance in range(1, order):  # the Markov assumption: only order - 1 previous words enter the key
        previous_ids = np.roll(previous_ids, 1)
        previous_ids[is_first] = vocabulary.start_id
        keys = keys + previous_ids * len(vocabulary) ** distance
    return keys


class CountTable(NamedTuple):
    """Per-class counts of integer keys."""

    keys: np.ndarray  # sorted and distinct
    counts: np.ndarray  # shape (key_count, class_count)

    @classmethod
    def from_keys(cls, keys: np.ndarray, class_ids: np.ndarray, class_count: int) -> Self:
        """Count occurrences of keys, where `class_ids` has the class of each occurrence."""
        counts_by_class = [np.unique(keys[class_ids == index], return_counts=True) for index in range(class_count)]
        distinct_keys = np.unique(np.concatenate([class_keys for class_keys, _ in counts_by_class]))
        counts = np.zeros((len(distinct_keys), class_count), np.int64)
        for index, (class_keys, class_counts) in enumerate(counts_by_class):
            counts[np.searchsorted(distinct_keys, class_keys), index] = class_counts
        return cls(distinct_keys, counts)

    def sum_by_context(self, vocabulary_size: int) -> CountTable:
        """Return the counts summed over the last word of each n-gram."""
        context_keys, start_indices = np.unique(self.keys // vocabulary_size, return_index=True)
        return CountTable(context_keys, np.add.reduceat(self.counts, start_indices))

    def get_counts(self, keys: np.ndarray) -> np.ndarray:
        """Return an array of shape `(len(keys), class_count)`, with zeros for absent keys."""
        indices, is_present = search_sorted_keys(self.keys, keys)
        return self.counts[indices] * is_present[:, None]
