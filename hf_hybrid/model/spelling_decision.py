"""The decision between repairing a doubtful word and preserving it as a name.

The noisy channel model estimates how probable a misspelling is. A repair also needs a benefit: restoring a frequent or
polar word helps a classifier, while replacing a name with a rare noun does not. The weights are log-odds, fitted by
logistic regression on lower-cased names and misspellings in reviews and comments.
"""

import math

from rapidfuzz.distance import OSA

from .cues import parse_word_set
from .method_affect_anchors import get_anchor_norms
from .spelling_dictionary import Dictionary
from .spelling_names import NAME_PREFIXES, NAMES
from .spelling_segmentation import Word, WordContext, get_likeliest_form

MIN_LOG_ODDS = 1.1
MIN_ERROR_PROBABILITY = 0.05  # for a typical error. Any other must be more probable than not
REFERENCE_PROBABILITY = 1e-5  # of a candidate whose frequency adds nothing to the log-odds
MAX_NAME_ERROR_ODDS = 10.0  # an out-of-dictionary neighbour with higher odds is a misspelling, not a name

# A change to the anchor words changes this set, and so needs a new preprocessing version.
POLAR_WORDS = frozenset(word for word, (valence, _, _) in get_anchor_norms().items() if abs(valence) >= 0.5)
NAME_PREPOSITIONS = parse_word_set("at by from via vs with")
NAME_ENDINGS = "aiouz"
BRAND_PREFIXES = "eiux"


def should_repair(
    form: str, candidate: str, error_probability: float, context: WordContext, dictionary: Dictionary
) -> bool:
    """Decide whether to replace an out-of-dictionary word that could be a name.

    Args:
        form (`str`): The normalized word.
        candidate (`str`): The likeliest intended word.
        error_probability (`float`): The noisy channel model's probability that `form` is misspelt.
        context (`WordContext`): The word's neighbours.
        dictionary (`Dictionary`): The English words and their probabilities.

    Returns:
        `bool`: Whether the benefit of the repair outweighs the evidence for a name.
    """
    if error_probability <= (MIN_ERROR_PROBABILITY if _is_typical_error(form, candidate) else 0.5):
        return False
    weight = _score_benefit(candidate, dictionary) + _score_edit(form, candidate, dictionary)
    weight += _score_context(candidate, context, dictionary)
    return error_probability * math.exp(weight - MIN_LOG_ODDS) > 1 - error_probability


def _is_typical_error(form: str, candidate: str) -> bool:
    """Match one deletion, one transposition or, in a polar word, one substitution, all before the last letter."""
    is_polar_substitution = candidate in POLAR_WORDS and len(form) == len(candidate) > 3
    is_typical = len(form) < len(candidate) or sorted(form) == sorted(candidate) or is_polar_substitution
    return is_typical and form[-1] == candidate[-1] and OSA.distance(form, candidate) == 1


def _score_benefit(candidate: str, dictionary: Dictionary) -> float:
    return (
        0.7 * math.log10(dictionary.get_probability(candidate) / REFERENCE_PROBABILITY)
        + 1.5 * (candidate in POLAR_WORDS)
        - 0.8 * (not dictionary.is_inflectable(candidate))
    )


def _score_edit(form: str, candidate: str, dictionary: Dictionary) -> float:
    is_brand_like = len(form) > 5 and form[0] in BRAND_PREFIXES and form[1:] in dictionary.common_words
    return (
        1.8 * (len(form) < len(candidate))
        + 1.3 * (sorted(form) == sorted(candidate))
        - 1.9 * (len(form) < 4)
        - 4.0 * (form[-1] in NAME_ENDINGS and form[-1] != candidate[-1])  # "paradiso", "dayz"
        - 4.0 * is_brand_like  # "iheart", "xforce"
    )


def _score_context(candidate: str, context: WordContext, dictionary: Dictionary) -> float:
    left, right, is_possessive = context
    before, after = get_likeliest_form(left), get_likeliest_form(right)
    lift = dictionary.compute_bigram_lift(before, candidate) * dictionary.compute_bigram_lift(candidate, after)
    follows_preposition = left is not None and left.form in NAME_PREPOSITIONS
    return (
        0.7 * math.log(lift)
        - 3.7 * (is_possessive or (follows_preposition and candidate not in POLAR_WORDS))
        - 2.1 * any(_is_name_like(word, dictionary) for word in (left, right) if word)
    )


def _is_name_like(word: Word, dictionary: Dictionary) -> bool:
    form, likelihoods = word.form, word.likelihoods
    if form in NAMES or form in NAME_PREFIXES:
        return True
    if dictionary.get_probability(form):
        return not dictionary.is_inflectable(form)
    is_misspelt = likelihoods.misspelling >= MAX_NAME_ERROR_ODDS * likelihoods.out_of_dictionary
    return form.isalpha() and len(form) > 2 and not is_misspelt
