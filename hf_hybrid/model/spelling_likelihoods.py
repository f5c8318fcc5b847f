"""The likelihood of one observed word as a dictionary word, a name or coinage, a foreign word and a misspelling."""

import itertools
import math
import re
import string
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .spelling_dictionary import ELONGATION, MAX_WORD_LENGTH, Dictionary, list_shortened_forms
from .spelling_errors import is_adjacent_key_error
from .spelling_versions import VersionSettings
from .spelling_word_lists import FOREIGN_WORDS

CACHE_SIZE = 50_000
MIN_KNOWN_PROBABILITY = 2e-6  # of a word in the tokenizer's vocabulary
CODE_PROBABILITY = 1e-4  # of a given number, product code or single letter
CHAT_PROBABILITY = 2e-5  # of a given chat spelling
NAME_PROBABILITY = 2e-5  # of a given listed name, among out-of-dictionary words
DIGIT_PROBABILITY = 0.02  # of a given digit inside an out-of-dictionary word
NUMBER_SUFFIX_PROBABILITY = 2e-3  # of a given number attached to a word, as in "note8"
AFFIX_FRACTION = 0.005  # of out-of-dictionary words: a dictionary word with a given affix
COMPOUND_FRACTION = 0.1  # of out-of-dictionary words: two dictionary words
MAX_STEM_PROBABILITY = 3e-6  # the derivatives of more frequent stems are already in the dictionary
AVERAGE_WORD_LENGTH = 6
MAX_EXTRA_LENGTH = 4

PREFIXES = ("un", "re", "non", "anti", "over", "under", "pre", "mis", "semi", "super", "ultra")
SUFFIXES = ("s", "ly", "less", "ness", "ish", "esque", "like", "able", "er", "ers", "ed", "y")
REPEATED_LETTER = re.compile(r"(.)(?=\1)")
BRAND_AFFIX = re.compile(r"^[eiux]|[aiox]$")  # as in "iheart" and "spacex"
CODE = re.compile(
    r"""
    \d+ (?:st|nd|rd|th|s|[ap]m|[kmgt]b?|[gkm]?hz|[cmk]m|kg|ml|mp|mah|[dhpvwx]|ft|in|lbs?|oz|hrs?|mins?|yrs?)?
    | [a-z] (?:[1-9]|\d{2,}) | [a-z]{2}[2-7] | [a-z]+\d{3}.* | (?:[a-z]*\d){4}.*
    | [a-z]{1,2}
    """,
    re.VERBOSE,
)

ALPHABET = "`" + string.ascii_lowercase  # the character before "a" is the word boundary
OUTSIDE_ALPHABET = re.compile("[^`a-z]")
SMOOTHING_COUNT = 8.0
UNIGRAM_WEIGHT = 0.2


class WordLikelihoods(NamedTuple):
    """The probability of an observed word under each source.

    `candidates` lists the terms of `misspelling` as `(probability, intended word)`, in descending order.
    """

    in_dictionary: float
    out_of_dictionary: float = 0.0
    foreign: float = 0.0
    misspelling: float = 0.0
    candidates: Sequence[tuple[float, str]] = ()


class CharacterTrigramModel:
    """A character trigram model of `words`, interpolated with a unigram model."""

    def __init__(self, words: Iterable[str]) -> None:
        size = len(ALPHABET)
        codes = np.frombuffer(_pad_word("``".join(words)).encode(), np.uint8).astype(np.intp) - ord("`")
        trigrams = (codes[:-2] * size + codes[1:-1]) * size + codes[2:]
        counts = np.bincount(trigrams, minlength=size**3).reshape(size, size, size)
        counts[:, 0, 0] = 0  # the padding between words
        unigrams = _smooth_counts(counts.sum((0, 1)), np.full(size, 1 / size))
        bigrams = _smooth_counts(counts.sum(0), unigrams)
        table = (1 - UNIGRAM_WEIGHT) * _smooth_counts(counts, bigrams) + UNIGRAM_WEIGHT * unigrams
        keys = map("".join, itertools.product(ALPHABET, repeat=3))
        self._table: dict[str, float] = dict(zip(keys, table.ravel().tolist(), strict=True))

    def compute_probability(self, word: str) -> float:
        """Return the probability that the model generates `word`."""
        padded = _pad_word(word)
        return math.prod([self._table[padded[index : index + 3]] for index in range(len(word) + 1)])


class WordLikelihoodModel:
    """Computes and caches the context-free `WordLikelihoods` of normalized words.

    Args:
        dictionary (`Dictionary`): The English words and their probabilities.
        known (`Container[str]`): The whole words in the tokenizer's vocabulary.
        settings (`VersionSettings`): The word lists and weights of one preprocessing version.
    """

    def __init__(self, dictionary: Dictionary, known: Container[str], settings: VersionSettings) -> None:
        self.dictionary = dictionary
        self._known = known
        self._settings = settings
        self._english_model = CharacterTrigramModel(dictionary.words)
        self._foreign_model = CharacterTrigramModel(sorted(FOREIGN_WORDS))
        self._name_model = CharacterTrigramModel(sorted(settings.names))
        self._cache: dict[str, WordLikelihoods] = {}

    def get_likelihoods(self, form: str) -> WordLikelihoods:
        """Return the likelihoods of the normalized word `form`."""
        if len(form) > 2 * MAX_WORD_LENGTH:
            return WordLikelihoods(CODE_PROBABILITY, foreign=CODE_PROBABILITY)
        # No lock is needed: each dict operation is atomic, and a lost entry is only recomputed.
        likelihoods = self._cache.get(form)
        if likelihoods is None:
            if len(self._cache) >= CACHE_SIZE:
                self._cache.clear()
            likelihoods = self._cache[form] = self._compute_likelihoods(form)
        return likelihoods

    def find_chat_spelling(self, form: str) -> str:
        """Return the chat spelling that `form` equals or elongates ("plzzz"), or an empty string."""
        if form in self._settings.chat_spellings:
            return form
        forms = list_shortened_forms(form) if len(form) <= MAX_WORD_LENGTH and ELONGATION.search(form) else []
        if not self.dictionary.common_words.isdisjoint(forms):
            return ""
        return next((form for form in forms if form in self._settings.chat_spellings), "")

    def _compute_likelihoods(self, form: str) -> WordLikelihoods:
        if not form.isascii():
            return WordLikelihoods(0.0, foreign=1.0)
        get_probability = self.dictionary.get_probability
        in_dictionary = max(get_probability(form), MIN_KNOWN_PROBABILITY if form in self._known else 0.0)
        foreign = (self._foreign_model.compute_probability(form) + (form in FOREIGN_WORDS) / len(FOREIGN_WORDS)) / 2
        if form in self.dictionary.common_words or form in FOREIGN_WORDS:
            return WordLikelihoods(in_dictionary, foreign=foreign)
        if CODE.fullmatch(form):
            return WordLikelihoods(CODE_PROBABILITY, foreign=CODE_PROBABILITY)
        if self.find_chat_spelling(form):
            return WordLikelihoods(CHAT_PROBABILITY, foreign=foreign)
        candidates = self.dictionary.find_candidates(form)
        stem = form.strip(string.digits)
        if stem != form and len(stem) > 2 and get_probability(stem):
            in_dictionary += NUMBER_SUFFIX_PROBABILITY * get_probability(stem)
            candidates = [(score, word) for score, word in candidates if len(word) == len(form) and stem in word]
        if not in_dictionary:
            candidates = [(score * self._compute_error_odds(form, word), word) for score, word in candidates]
        misspelling = sum(probability for probability, _ in candidates)
        return WordLikelihoods(in_dictionary, self._compute_novel_probability(form), foreign, misspelling, candidates)

    def _compute_error_odds(self, form: str, candidate: str) -> float:
        """Return the factor by which the shapes of the two words favour a misspelling of `candidate` over a name."""
        settings = self._settings
        if not form.isalpha():
            return settings.symbol_odds
        if sorted(form) == sorted(candidate):
            return settings.transposition_odds
        extra_length = min(max(len(form) - AVERAGE_WORD_LENGTH, 0), MAX_EXTRA_LENGTH)
        odds = settings.base_error_odds * settings.length_odds**extra_length
        if REPEATED_LETTER.sub("", form) == REPEATED_LETTER.sub("", candidate):
            odds *= settings.doubling_odds
        if len(form) > 3 and is_adjacent_key_error(form, candidate):  # shorter words have too many neighbours
            odds *= settings.adjacent_key_odds
        is_brand_like = BRAND_AFFIX.sub("", form) == candidate
        is_name_like = is_brand_like or not self.dictionary.is_inflectable(candidate)
        return odds / settings.proper_noun_odds if is_name_like else odds

    def _compute_novel_probability(self, form: str) -> float:
        """Return the probability of `form` as a name, a coinage, a derivative or a compound."""
        get_probability, settings = self.dictionary.get_probability, self._settings
        stems = [form.removeprefix(prefix) for prefix in PREFIXES if form.startswith(prefix)]
        stems += [form.removesuffix(suffix) for suffix in SUFFIXES if form.endswith(suffix)]
        derivative = sum(min(get_probability(stem), MAX_STEM_PROBABILITY) for stem in stems if len(stem) > 3)
        split_indices = range(3, len(form) - 3)
        compound = sum(get_probability(form[:index]) * get_probability(form[index:]) for index in split_indices)
        coinage = (1 - settings.name_model_weight) * self._english_model.compute_probability(form)
        coinage += settings.name_model_weight * self._name_model.compute_probability(form)
        coinage *= DIGIT_PROBABILITY ** sum(map(str.isdigit, form))
        name = NAME_PROBABILITY * (form in settings.names)
        return coinage + AFFIX_FRACTION * derivative + COMPOUND_FRACTION * compound + name


def _pad_word(word: str) -> str:
    return f"``{OUTSIDE_ALPHABET.sub('`', word)}`"


def _smooth_counts(counts: NDArray[np.intp], prior: NDArray[np.float64]) -> NDArray[np.float64]:
    totals = counts.sum(-1, keepdims=True)
    probabilities: NDArray[np.float64] = (counts + SMOOTHING_COUNT * prior) / (totals + SMOOTHING_COUNT)
    return probabilities
