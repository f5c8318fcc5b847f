"""Word probabilities, and the search for the intended word behind a misspelling."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from .spelling_errors import OCR, compute_edit_cost

MAX_WORD_LENGTH = 24
COMMON_WORD_PROBABILITY = 1e-5  # a more probable word is never treated as a misspelling
# Candidates are ranked by an approximate cost, and the exact cost is computed only for the best.
APPROXIMATE_EDIT_COST = 6.0
APPROXIMATE_MARGIN = 7.0
MAX_CANDIDATES = 8
ELONGATION_COST = 3.0
UNSEEN_BIGRAM_LIFT = 0.9  # of two words that are too rare to have a bigram count
UNSEEN_BIGRAM_COUNT = 300_000  # assumed for two common words without a bigram count
MIN_BIGRAM_LIFT = 0.1

INFLECTIONS = ("s", "e", "es", "ed", "ing", "ly", "y", "ies", "ness", "est", "al", "ally", "ity", "ion")
ELONGATION = re.compile(r"([a-z])\1{2,}")
# Mapping symbols to similar letters brings "6o0d" within the edit distance limit of "good".
SYMBOL_TO_LETTER = str.maketrans(
    {symbol: letter for letter in "abgestolz" for symbol in OCR[letter] if not symbol.isalpha()}
)
LETTER_BITS = np.array([1 << (code - ord("a")) if "a" <= chr(code) <= "z" else 0 for code in range(256)], np.uint64)
LENGTH_BITS = np.array(
    [(2 ** min(max(length - 2, 0), 12) - 1) << 52 for length in range(MAX_WORD_LENGTH + 1)], np.uint64
)


class Dictionary:
    """Word probabilities with an edit distance index.

    Args:
        counts (`Mapping[str, int]`): Counts of words, and optionally of bigrams under keys such as `"of the"`.
    """

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = counts
        self.words = sorted((key for key in counts if " " not in key), key=len)
        word_counts = np.array([counts[word] for word in self.words], float)
        self._total = float(word_counts.sum()) or 1.0
        self.common_words = frozenset(
            itertools.compress(self.words, word_counts > COMMON_WORD_PROBABILITY * self._total)
        )
        self._log_counts = np.log(word_counts)
        self._signatures = _compute_signatures(self.words)
        self._start_by_length = np.searchsorted(list(map(len, self.words)), np.arange(MAX_WORD_LENGTH + 5)).tolist()

    def get_probability(self, word: str) -> float:
        """Return the unigram probability of `word`, which is 0 if it is not in the dictionary."""
        return self._counts.get(word, 0) / self._total

    def is_inflectable(self, word: str) -> bool:
        """Check whether `word` is common or has a related form in the dictionary, unlike most proper nouns."""
        stems = {word, *(word.removesuffix(suffix) for suffix in INFLECTIONS)}
        forms = (stem + suffix for stem in stems if len(stem) > 2 for suffix in ("", *INFLECTIONS))
        return word in self.common_words or any(form != word and form in self._counts for form in forms)

    def compute_bigram_lift(self, first: str, second: str) -> float:
        """Return the count of the bigram `first second` divided by its expected count under independence."""
        expected = self.get_probability(first) * self._counts.get(second, 0)
        if not expected:
            return 1.0
        count = self._counts.get(f"{first} {second}") or min(UNSEEN_BIGRAM_LIFT * expected, UNSEEN_BIGRAM_COUNT)
        return max(count / expected, MIN_BIGRAM_LIFT)

    def find_candidates(self, observed: str) -> list[tuple[float, str]]:
        """Return `(P(word) * P(observed | word), word)` for the likeliest other words, in descending order."""
        if ELONGATION.search(observed):
            costs = {
                word: ELONGATION_COST
                for word in list_shortened_forms(observed)
                if word in self._counts and word != observed
            }
            shortened = ELONGATION.sub(r"\1\1", observed)
            costs = costs or {
                word: ELONGATION_COST + compute_edit_cost(shortened, word)
                for word in self._find_similar_words(shortened)
            }
        else:
            costs = {word: compute_edit_cost(observed, word) for word in self._find_similar_words(observed)}
        return sorted(
            ((self.get_probability(word) * math.exp(-cost), word) for word, cost in costs.items()), reverse=True
        )

    def _find_similar_words(self, observed: str) -> list[str]:
        if len(observed) > MAX_WORD_LENGTH:
            return []
        max_distance = 1 if len(observed) < 4 or observed in self._counts else 2 if len(observed) < 8 else 3
        query = observed.translate(SYMBOL_TO_LETTER)
        start = self._start_by_length[max(len(query) - max_distance, 1)]
        end = self._start_by_length[len(query) + max_distance + 1]
        differences = np.bitwise_count(self._signatures[start:end] ^ _compute_signatures([query]))
        indices = (start + np.flatnonzero(differences <= 2 * max_distance)).tolist()
        words = list(map(self.words.__getitem__, indices))
        matches = process.extract(query, words, scorer=OSA.distance, score_cutoff=max_distance, limit=None)
        ranked = sorted(
            (APPROXIMATE_EDIT_COST * max(distance, 0.5) - self._log_counts[indices[index]], word)
            for word, distance, index in matches
            if word != observed
        )
        return [word for cost, word in ranked[:MAX_CANDIDATES] if cost < ranked[0][0] + APPROXIMATE_MARGIN]


def _compute_signatures(words: Sequence[str]) -> NDArray[np.uint64]:
    """Encode each letter, each repeated letter and the length in unary as bits. One edit flips at most two."""
    codes = np.array(words, dtype=f"U{MAX_WORD_LENGTH}").view(np.uint32).reshape(-1, MAX_WORD_LENGTH)
    letters = np.sort(codes.clip(max=255))
    bits = LETTER_BITS[letters]
    bits[:, 1:] <<= (letters[:, 1:] == letters[:, :-1]) * np.uint64(26)
    signatures: NDArray[np.uint64] = np.bitwise_or.reduce(bits, axis=1) | LENGTH_BITS[(codes > 0).sum(axis=1)]
    return signatures


def list_shortened_forms(observed: str) -> list[str]:
    """Return up to 64 spellings of `observed` in which each run of a letter has length 1 or 2."""
    runs = [(letter, letter * 2) if len(list(run)) > 1 else (letter,) for letter, run in itertools.groupby(observed)]
    return ["".join(choice) for choice in itertools.islice(itertools.product(*runs), 64)]
