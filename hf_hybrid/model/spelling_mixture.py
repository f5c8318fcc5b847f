"""The mixture model that classifies a passage as clean English, noisy English or another language.

Each component draws words from four sources in its own proportions. All the words of a passage determine the
component weights, so a doubtful word is repaired more readily among other misspellings.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from .spelling_likelihoods import WordLikelihoods


class MixtureComponent(NamedTuple):
    """A type of passage: its prior probability, and the fraction of its words from each source."""

    prior: float
    in_dictionary: float
    out_of_dictionary: float
    foreign: float
    misspelling: float

    def compute_likelihood(self, word: WordLikelihoods) -> float:
        """Return the probability of `word` in a passage of this type."""
        return (
            self.in_dictionary * word.in_dictionary
            + self.out_of_dictionary * word.out_of_dictionary
            + self.foreign * word.foreign
            + self.misspelling * word.misspelling
        )

    def compute_error_posterior(self, word: WordLikelihoods) -> float:
        """Return the probability that `word` is misspelt in a passage of this type."""
        return self.misspelling * word.misspelling / self.compute_likelihood(word)


class MixtureWeights(NamedTuple):
    """The posterior probability of each of `COMPONENTS` for one passage."""

    clean_english: float
    noisy_english: float
    other_language: float


CLEAN_ENGLISH = MixtureComponent(0.65, in_dictionary=0.9, out_of_dictionary=0.1, foreign=0.005, misspelling=0.0015)
NOISY_ENGLISH = MixtureComponent(0.25, in_dictionary=0.82, out_of_dictionary=0.015, foreign=0.002, misspelling=0.16)
OTHER_LANGUAGE = MixtureComponent(0.1, in_dictionary=0.35, out_of_dictionary=0.05, foreign=0.57, misspelling=0.03)
COMPONENTS = (CLEAN_ENGLISH, NOISY_ENGLISH, OTHER_LANGUAGE)


def compute_mixture_weights(words: Sequence[WordLikelihoods]) -> MixtureWeights:
    """Return the posterior probability of each component, given the `words` of a passage."""
    scores = [
        math.log(component.prior) + sum(map(math.log, map(component.compute_likelihood, words)))
        for component in COMPONENTS
    ]
    weights = [math.exp(score - max(scores)) for score in scores]
    return MixtureWeights(*(weight / sum(weights) for weight in weights))


def compute_error_probability(word: WordLikelihoods, weights: MixtureWeights) -> float:
    """Return the probability that `word` is misspelt English. In another language it is more often a cognate."""
    clean = weights.clean_english * CLEAN_ENGLISH.compute_error_posterior(word)
    return clean + weights.noisy_english * NOISY_ENGLISH.compute_error_posterior(word)
