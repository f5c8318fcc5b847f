"""The generator of sentences with a word whose polarity depends on its sense."""

from functools import cache
from random import Random

from ..rules.bank import Slots, read_bank, select_polarity
from .base import EnglishGenerator


class PolysemyTemplate(EnglishGenerator):
    """Write a sentence in which context decides the polarity of a word: a long battery life, a long queue."""

    name = "polysemy_template"

    def compose_sentence(self, polarity: int, rng: Random) -> str:
        slots = Slots(read_bank("polysemy"), rng)
        clauses = rng.choice(list(load_senses(polarity).values()))
        slots["clause"] = slots.fill_template(rng.choice(clauses))
        return slots["frames"]


@cache
def load_senses(polarity: int) -> dict[str, list[str]]:
    """Map each ambiguous word to the clause templates in which it has `polarity`."""
    entries = (line.split(": ", 1) for line in read_bank("polysemy")["senses"])
    return {word: select_polarity(pair, polarity).replace("~", word).split("; ") for word, pair in entries}
