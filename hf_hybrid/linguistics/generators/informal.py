"""The generator of social media posts, whose vocabulary fine-tuning on reviews would otherwise forget."""

from functools import cache
from random import Random

from ...model.method_affect import load_vader_valences
from ...model.spelling import english_words
from ...model.spelling_offensive import is_offensive
from ..rules.bank import Slots, read_bank, read_word_set
from .base import EnglishGenerator

MIN_VALENCE = 0.45
MAX_WORD_COUNT = 600
WORD_LIST_PROBABILITY = 0.4


class Informal(EnglishGenerator):
    """Write a social media post: slang, news, plans, emoticons or a list of polar words."""

    name = "informal"

    def compose_sentence(self, polarity: int, rng: Random) -> str:
        slots = Slots(read_bank("informal"), rng)
        if rng.random() < WORD_LIST_PROBABILITY:
            slots["word"], slots["word2"] = rng.sample(load_polar_words(polarity), 2)
            return slots["word lists"]
        return slots.sample_pair("posts", polarity) + slots.sample_pair("endings", polarity)


@cache
def load_polar_words(polarity: int) -> list[str]:
    """Load the most frequent inoffensive words of VADER's lexicon with `polarity` and at least `MIN_VALENCE`."""
    word_counts, excluded_prefixes = english_words(), tuple(read_word_set("informal", "excluded prefixes"))
    words = [
        word
        for word, valence in load_vader_valences().items()
        if valence * polarity >= MIN_VALENCE
        and word in word_counts
        and not (is_offensive(word) or word.startswith(excluded_prefixes))
    ]
    return sorted(words, key=lambda word: -word_counts[word])[:MAX_WORD_COUNT]
