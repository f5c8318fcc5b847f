"""The sarcasm rule."""

from random import Random

from ...model.cues import CONTRASTS, is_negator, split_words
from ..lexicon import get_word_valence
from .base import Example, Rule
from .remarks import add_remark, has_explicit_sentiment, is_polar_english
from .statements import parse_simple_opinions

RETRACTION_PROBABILITY = 0.5
MIN_PRAISE_VALENCE = 0.55


class Sarcasm(Rule):
    """Add a cheer, which is sarcastic beside a complaint and sincere beside praise, so the label is kept.

    Simple praise may instead be retracted ("Said no one ever."), which reverses the label.
    """

    name = "sarcasm"
    changes_label = True

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        # A retraction covers only the clause before it.
        is_simple_praise = (
            example.polarity > 0 and is_polar_english(example) and len(parse_simple_opinions(example)) == 1
        )
        if is_simple_praise and rng.random() < RETRACTION_PROBABILITY:
            return add_remark(example._replace(polarity=-1), "sarcastic retraction", rng)
        return self.rewrite_graded(example, rng)

    def rewrite_graded(self, example: Example, rng: Random) -> Example | None:
        if not (is_polar_english(example) and has_explicit_sentiment(example)):
            return None
        return (
            add_remark(example, "cheer", rng) if example.polarity < 0 or _is_unreserved_praise(example.text) else None
        )


def _is_unreserved_praise(text: str) -> bool:
    """Check for strong praise and no reservation, beside which a cheer would read as sarcasm."""
    words = split_words(text)
    valences = list(map(get_word_valence, words))
    has_reservation = min(valences) < 0 or any(word in CONTRASTS or is_negator(word) for word in words)
    return max(valences) >= MIN_PRAISE_VALENCE and not has_reservation
