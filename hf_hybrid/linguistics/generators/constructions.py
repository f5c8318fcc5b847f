"""Generators of negation and contrast constructions."""

from random import Random

from ..rules.bank import read_bank
from ..rules.phrases import PolarSlots
from .base import EnglishGenerator

IDIOM_PROBABILITY = 0.08
EXCLAMATION_PROBABILITY = 0.08


class NegationTemplate(EnglishGenerator):
    """Write a negated opinion, or a control in which a negator reverses nothing."""

    name = "negation_template"

    def compose_sentence(self, polarity: int, rng: Random) -> str:
        slots = PolarSlots(read_bank(self.name, "fragments"), rng, polarity)
        is_idiom = rng.random() < IDIOM_PROBABILITY
        return _add_final_punctuation(slots.sample_pair("idioms", polarity) if is_idiom else slots["SENTENCE"], rng)


class ContrastTemplate(EnglishGenerator):
    """Write two opinions, of which one determines the polarity of the sentence."""

    name = "contrast_template"

    def compose_sentence(self, polarity: int, rng: Random) -> str:
        return _add_final_punctuation(PolarSlots(read_bank(self.name, "fragments"), rng, polarity)["SENTENCE"], rng)


def _add_final_punctuation(sentence: str, rng: Random) -> str:
    return sentence + ("!" if rng.random() < EXCLAMATION_PROBABILITY else ".")
