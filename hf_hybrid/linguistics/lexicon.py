"""The valence of English words and texts, from VADER's lexicon."""

from collections.abc import Mapping
from math import hypot

from ..model.cues import find_negation_scopes, split_words
from ..model.method_affect import load_vader_valences

NEGATION_FACTOR = -0.75  # "Not great" is milder than "awful".


def get_word_valence(word: str) -> float:
    """Return the valence of `word` in [-1, 1], or 0 if the lexicon does not contain it."""
    return load_vader_valences().get(word.lower(), 0.0)


def compute_text_valence(text: str, lexicon: Mapping[str, float] | None = None) -> float:
    """Compute the valence of a text.

    Args:
        text (`str`): An English text.
        lexicon (`Mapping[str, float]`, *optional*): Valence of each lowercase word. Defaults to VADER's lexicon.

    Returns:
        `float`: The sum of the words' valences, reversed in the scope of a negator and scaled into (-1, 1).
    """
    lexicon, words = load_vader_valences() if lexicon is None else lexicon, split_words(text)
    valences = [lexicon.get(word, 0.0) for word in words]
    for scope in find_negation_scopes(words):
        negated = valences[scope.cue + 1 : scope.end]
        if any(negated):
            valences[scope.cue : scope.end] = [0.0, *(NEGATION_FACTOR * valence for valence in negated)]
    total = sum(valences)
    return total / hypot(total, 1)
