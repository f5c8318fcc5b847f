"""The generator of opinions about an aspect."""

import re
from random import Random

from ...model.aspects import find_occurrences
from ..rules.aspect_domains import compose_opinion, get_aspect_adjectives
from ..rules.aspects import OtherAspects
from ..rules.base import Example
from ..rules.english import is_english
from ..rules.style import Style
from .base import SentenceGenerator

NEGATION_PROBABILITY = 0.75
OTHER_ASPECTS_PROBABILITY = 0.5

_PRECEDING_DETERMINER = re.compile(r"\b(?:the|their|its|my|our|an?|this) (?:\w+ )?$", re.IGNORECASE)


class AspectTemplate(SentenceGenerator):
    """Write a new sentence about a row's aspect: usually a negated opinion, and often beside other aspects."""

    name = "aspect_template"

    def generate_example(self, reference: Example, rng: Random) -> Example | None:
        text, polarity, aspect, _ = reference
        spans = find_occurrences(text, aspect)
        # The templates need a noun, and a determiner identifies one.
        if not (aspect and spans and _PRECEDING_DETERMINER.search(text[: spans[0][0]][-40:]) and is_english(text)):
            return None
        section = "neutral" if not polarity else "negated" if rng.random() < NEGATION_PROBABILITY else "opinions"
        clause = compose_opinion(section, aspect, get_aspect_adjectives(text, aspect), polarity, rng)
        example = Example(Style.from_text(text).format_sentence(f"{clause}."), polarity, aspect)
        if rng.random() < OTHER_ASPECTS_PROBABILITY:
            example = OtherAspects().rewrite(example, rng) or example
        spans = find_occurrences(example.text, aspect)
        return example._replace(aspect_start=spans[0][0]) if len(spans) == 1 else None
