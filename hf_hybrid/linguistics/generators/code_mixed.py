"""The generator of code-mixed opinions."""

from random import Random

from ..rules.base import Example
from ..rules.code_mixed import build_language_slots, find_certain_language
from ..rules.style import Style
from .base import SentenceGenerator


class CodeMixedTemplate(SentenceGenerator):
    """Write a short opinion in the language of a positive or negative code-mixed row. Half are negated."""

    name = "code_mixed_template"

    def generate_example(self, reference: Example, rng: Random) -> Example | None:
        if (language := find_certain_language(reference)) is None:
            return None
        negation_sign = rng.choice((1, -1))
        slots = build_language_slots(language, reference.polarity * negation_sign, rng)
        sentence = slots.sample_pair(language, negation_sign) + slots[f"{language} endings"]
        return Example(Style.from_text(reference.text).format_sentence(sentence), reference.polarity)
