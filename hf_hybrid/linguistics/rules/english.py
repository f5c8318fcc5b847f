"""Decide whether English words may be added to a text."""

import re
from functools import cache, lru_cache
from statistics import fmean

from ...model.languages import ADDRESS, find_language
from ...model.spelling_word_lists import build_unigram_counts
from .bank import read_word_set
from .style import SAMPLE_LENGTH

MIN_FUNCTION_WORD_FRACTION = 0.25
MIN_DICTIONARY_FRACTION = 0.75
# Rarer dictionary entries include many words of other languages: "vera", "mast", "poli".
MIN_WORD_COUNT = 3_000_000

_WORD = re.compile(r"[^\W\d_]+")
_CLITIC = re.compile(r"n?['’]\w+")
_LINK = re.compile(r"https?://\S+")
_load_word_counts = cache(build_unigram_counts)


def is_english(text: str) -> bool:
    """Check whether the first `SAMPLE_LENGTH` characters of `text` are English and not code-mixed."""
    return _is_english_prefix(text[:SAMPLE_LENGTH])


@lru_cache(maxsize=2**15)  # Every rule checks every row.
def _is_english_prefix(text: str) -> bool:
    sample = ADDRESS.sub(" ", _LINK.sub(" ", text)).lower()
    if not sample.isascii() and sum(char.isalpha() and not char.isascii() for char in sample) * 20 > len(sample):
        return False
    words = _WORD.findall(_CLITIC.sub("", sample))
    if not words or find_language(text):
        return False
    foreign_count = len(read_word_set("function_words", "foreign").intersection(words))
    english_count = sum(map(read_word_set("function_words", "english").__contains__, words))
    if foreign_count and english_count <= 2 * foreign_count:
        return False
    counts = _load_word_counts()
    dictionary_fraction = fmean([word in counts for word in words])
    if english_count >= MIN_FUNCTION_WORD_FRACTION * len(words):
        return dictionary_fraction > 0.5
    if english_count:
        return dictionary_fraction >= MIN_DICTIONARY_FRACTION
    frequent_fraction = fmean([counts.get(word, 0) >= MIN_WORD_COUNT for word in words])
    return dictionary_fraction == 1 or frequent_fraction >= MIN_DICTIONARY_FRACTION
