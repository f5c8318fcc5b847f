"""The negation rule."""

from random import Random

from .base import Example, Rule
from .predicates import find_predicates, restate_predicate
from .remarks import add_remark, has_explicit_sentiment, is_polar_english
from .statements import parse_simple_opinions, reverse_opinions


class Negation(Rule):
    """Add or remove a negation.

    A row of simple opinions is reversed ("was good" becomes "wasn't good"). Otherwise the label is kept: a
    predicate is restated ("was rude" becomes "was far from polite"), or a negated remark is added.

    Example:

    ```python
    variant = Negation().rewrite(Example("The food was good.", polarity=1), Random(0))
    ```
    """

    name = "negation"
    changes_label = True

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        if not is_polar_english(example):
            return None
        if clauses := parse_simple_opinions(example):
            return reverse_opinions(example, clauses, rng)
        return _negate_keeping_label(example, rng, keep_intensity=False)

    def rewrite_graded(self, example: Example, rng: Random) -> Example | None:
        return _negate_keeping_label(example, rng, keep_intensity=True) if is_polar_english(example) else None


def _negate_keeping_label(example: Example, rng: Random, keep_intensity: bool) -> Example | None:
    if predicates := find_predicates(example.text):
        return restate_predicate(example, rng.choice(predicates), rng, keep_intensity)
    if not (has_explicit_sentiment(example) or parse_simple_opinions(example)):
        return None
    section = "negation out of scope" if keep_intensity or rng.random() < 0.4 else "negated verdict"
    return add_remark(example, section, rng)
