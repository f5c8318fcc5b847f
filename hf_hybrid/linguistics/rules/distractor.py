"""The distractor rule."""

from random import Random
from string import ascii_lowercase, digits

from .bank import Slots, read_bank
from .base import Example, Rule
from .english import is_english
from .splicing import append_sentence, apply_edits, prepend_sentence

_SECTION_WEIGHTS = {"facts": 35, "neutral senses": 25, "tautologies": 12, "handle": 14, "link": 14}
_PREFIX_PROBABILITIES = {"handle": 0.7, "link": 0.15}


class Distractor(Rule):
    """Add a neutral fact, a tautology, a polar word in a neutral sense, a handle or a link. The label is kept."""

    name = "distractor"

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        if not is_english(example.text):
            return None
        (section,) = rng.choices(list(_SECTION_WEIGHTS), list(_SECTION_WEIGHTS.values()))
        slots = Slots(read_bank("distractors"), rng)
        if section not in _PREFIX_PROBABILITIES:
            return (prepend_sentence if rng.random() < 0.5 else append_sentence)(example, slots[section])
        slots["code"] = "".join(rng.choices(ascii_lowercase + digits, k=rng.randint(3, 8)))
        if rng.random() < _PREFIX_PROBABILITIES[section]:
            return apply_edits(example, [(0, 0, f"{slots[section]} ")])
        return example._replace(text=f"{example.text} {slots[section]}")
