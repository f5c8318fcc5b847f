"""The neural rule: word replacement by a masked language model, filtered by valence."""

import re
from functools import cached_property
from random import Random
from typing import Any

from ...errors import InputError
from ...model.cues import is_negator
from ..lexicon import get_word_valence
from .base import Example, Rule
from .english import is_english
from .splicing import WordMatch, find_standalone_words, is_possible_name, replace_words

# The model reads this many characters on each side of the word: under 512 tokens even at one token per byte.
_CONTEXT_LENGTH = 120
_TOP_K = 20
_MAX_ATTEMPTS = 3
_MIN_VALENCE = 0.25
_VALENCE_TOLERANCE = 0.25
# Words with the same suffix are likely to be the same part of speech.
_INFLECTION = re.compile(r"(?:ly|ing|ed|est|(?<![su])s|)$")


def _is_evaluative(word: str) -> bool:
    return abs(get_word_valence(word)) >= _MIN_VALENCE and word.isalpha() and not is_negator(word.lower())


def _is_valid_replacement(original: str, replacement: str) -> bool:
    # The tolerance is below twice the minimum valence, so the sign cannot change.
    has_same_suffix = _INFLECTION.findall(original)[0] == _INFLECTION.findall(replacement)[0]
    return (
        replacement != original
        and has_same_suffix
        and _is_evaluative(replacement)
        and abs(get_word_valence(original) - get_word_valence(replacement)) <= _VALENCE_TOLERANCE
    )


class Neural(Rule):
    """Replace an evaluative word by a masked language model's prediction of similar valence. The label is kept.

    Args:
        model (`str`, *optional*, defaults to `"distilbert/distilbert-base-uncased"`): Hub id or directory of the
            masked language model. It is loaded on first use and runs on the CPU.
    """

    name = "neural"

    def __init__(self, model: str = "distilbert/distilbert-base-uncased") -> None:
        self.model = model

    @cached_property
    def _fill_mask_pipeline(self) -> Any:
        from transformers import pipeline

        try:
            return pipeline("fill-mask", model=self.model, device="cpu")
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"cannot load the masked language model {self.model!r}: {cause}") from error

    def __getstate__(self) -> dict[str, str]:
        # Worker processes and dataset fingerprints receive the model id, not the weights.
        return {"model": self.model}

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        text = example.text
        if example.aspect is not None or not is_english(text):
            return None
        words = [
            word for word in find_standalone_words(example) if _is_evaluative(word[1]) and not is_possible_name(word)
        ]
        for word in rng.sample(words, min(_MAX_ATTEMPTS, len(words))):
            if candidates := self._predict_replacements(word):
                return replace_words(example, [(*word.span(1), rng.choice(candidates[:2]))])
        return None

    def _predict_replacements(self, word: WordMatch) -> list[str]:
        """Return the replacements that pass the filter, most probable first."""
        tokenizer, text, (start, end) = self._fill_mask_pipeline.tokenizer, word.string, word.span(1)
        contexts = text[max(0, start - _CONTEXT_LENGTH) : start], text[end : end + _CONTEXT_LENGTH]
        masked = tokenizer.mask_token.join(part.replace(tokenizer.mask_token, " ") for part in contexts)
        top_k = min(_TOP_K, len(tokenizer))
        predictions = self._fill_mask_pipeline(masked, top_k=top_k, tokenizer_kwargs={"truncation": True})
        candidates = (prediction["token_str"].strip().lower() for prediction in predictions)
        return [candidate for candidate in candidates if _is_valid_replacement(word[1].lower(), candidate)]
