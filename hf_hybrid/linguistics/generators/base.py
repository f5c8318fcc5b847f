"""The interface that every sentence generator implements."""

from abc import ABC, abstractmethod
from random import Random
from typing import ClassVar

from ..rules.bank import read_bank
from ..rules.base import Example
from ..rules.english import is_english
from ..rules.phrases import PolarSlots
from ..rules.style import Style

# Tokenized rows also get untokenized sentences, because "isn't" and "is n't" have different subword tokens.
TOKENIZED_PROBABILITY = 0.4


class SentenceGenerator(ABC):
    """Base class of generators. A generator writes a new sentence, which is not a variant of any row.

    Attributes:
        name (`str`): The `phenomenon` of the generated rows.
        changes_label (`bool`): Always `True`: a generator needs to know the polarity of the labels.
    """

    name: ClassVar[str]
    changes_label: ClassVar[bool] = True

    @abstractmethod
    def generate_example(self, reference: Example, rng: Random) -> Example | None:
        """Generate a sentence with the polarity, language and letter case of a row.

        Args:
            reference (`Example`): The row. Polarity 0 means that its label is neutral.
            rng (`random.Random`): The only source of randomness that the generator may use.

        Returns:
            `Example` with the polarity of `reference`, or `None` if the generator does not apply to the row.
        """


class EnglishGenerator(SentenceGenerator):
    """A generator for English rows without an aspect. Neutral rows get a sentence from `banks/neutral.txt`."""

    def generate_example(self, reference: Example, rng: Random) -> Example | None:
        if reference.aspect is not None or not is_english(reference.text):
            return None
        style = Style.from_text(reference.text)
        style = style._replace(is_tokenized=style.is_tokenized and rng.random() < TOKENIZED_PROBABILITY)
        if reference.polarity:
            sentence = self.compose_sentence(reference.polarity, rng)
        else:
            sentence = PolarSlots(read_bank("neutral", "distractors", "fragments"), rng, 1)["SENTENCE"]
        return Example(style.format_sentence(sentence), reference.polarity)

    @abstractmethod
    def compose_sentence(self, polarity: int, rng: Random) -> str:
        """Compose a sentence with `polarity`, which is 1 or -1."""
