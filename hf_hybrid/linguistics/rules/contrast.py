"""The contrast rule."""

from random import Random

from .base import Example, Rule
from .remarks import add_remark, has_explicit_sentiment, is_polar_english
from .statements import parse_simple_opinions

REVERSAL_PROBABILITY = 0.6


class Contrast(Rule):
    """Add an opposing opinion: another person's, which keeps the label, or a change of mind, which reverses it."""

    name = "contrast"
    changes_label = True

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        if is_polar_english(example) and parse_simple_opinions(example) and rng.random() < REVERSAL_PROBABILITY:
            return add_remark(example._replace(polarity=-example.polarity), "change of mind", rng)
        return self.rewrite_graded(example, rng)

    def rewrite_graded(self, example: Example, rng: Random) -> Example | None:
        if is_polar_english(example) and has_explicit_sentiment(example):
            return add_remark(example, "contrast with others", rng)
        return None
