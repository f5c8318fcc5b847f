"""The generator of model-written minimal pairs."""

from functools import cache
from random import Random

from ..rules.bank import read_bank, select_polarity
from .base import EnglishGenerator

PHENOMENA = ("negation", "contrast", "sarcasm", "polysemy")


class Exemplar(EnglishGenerator):
    """Sample one sentence of a minimal pair. The other sentence has similar words and the opposite polarity."""

    name = "exemplar"

    def compose_sentence(self, polarity: int, rng: Random) -> str:
        return select_polarity(rng.choice(load_exemplar_pairs()), polarity)


@cache
def load_exemplar_pairs() -> list[str]:
    """Load every "positive / negative" pair of `banks/exemplars/`."""
    return [pair for section in read_bank(*(f"exemplars/{name}" for name in PHENOMENA)).values() for pair in section]
