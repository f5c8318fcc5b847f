"""The synonym rule."""

import re
from functools import cache
from random import Random

from ...errors import InputError
from .bank import read_bank
from .base import Example, Rule
from .english import is_english
from .splicing import WordMatch, find_standalone_words, is_possible_name, replace_words
from .style import Style

CONTRACTION_PROBABILITY = 0.2

_CONTRACTIONS = {
    **{f"{verb} not": f"{verb}n't" for verb in ("is", "are", "was", "were", "do", "does", "did", "could")},
    "cannot": "can't",
    "will not": "won't",
    "i am": "i'm",
    **{f"{subject} are": f"{subject}'re" for subject in ("we", "you", "they")},
    **{f"{subject} is": f"{subject}'s" for subject in ("it", "that", "there")},
}
_EXPANSIONS = {
    Style(is_tokenized=is_tokenized).format_phrase(contraction): expansion
    for expansion, contraction in _CONTRACTIONS.items()
    for is_tokenized in (False, True)
}
# Excludes questions ("isn't it"), "not only", "'s" meaning "has", and the end of a clause ("what it is").
_CONTRACTIBLE = re.compile(
    rf"(?<!\S)(?:{'|'.join([*_CONTRACTIONS, *_EXPANSIONS])})"
    r"(?= (?!(?:i|you|he|she|it|we|they|there|this|that|been|got|had|only|not|\w+ed)\b|n't)\w)",
    re.IGNORECASE | re.ASCII,
)


class Synonym(Rule):
    """Replace words by near-synonyms, and sometimes contract or expand a verb. The label is kept.

    Args:
        rate (`float`, *optional*, defaults to 0.6): Fraction of the eligible words to replace. At least one is.

    Raises:
        InputError: If `rate` is outside [0, 1].
    """

    name = "synonym"

    def __init__(self, rate: float = 0.6) -> None:
        if not 0 <= rate <= 1:
            raise InputError(f"rate must be from 0 to 1, got {rate}")
        self.rate = rate

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        if not is_english(example.text):
            return None
        synonyms = load_synonyms()
        words = [
            word for word in find_standalone_words(example) if word[1].lower() in synonyms and is_replaceable(word)
        ]
        chosen = [word for word in words if rng.random() < self.rate] or rng.sample(words, min(1, len(words)))
        variant = replace_words(example, [(*word.span(1), rng.choice(synonyms[word[1].lower()])) for word in chosen])
        if example.aspect is None and (not chosen or rng.random() < CONTRACTION_PROBABILITY):
            variant = _toggle_contraction(variant, rng)
        return variant if variant != example else None


@cache
def load_synonyms() -> dict[str, list[str]]:
    """Map each replaceable word to its replacements."""
    synonyms: dict[str, list[str]] = {}
    for line in read_bank("synonyms")["synonyms"]:
        members = line.replace("|", "").split()
        for word in line.partition("|")[0].split():
            synonyms.setdefault(word, []).extend(member for member in members if member != word)
    return synonyms


@cache
def _load_fixed_phrases() -> frozenset[str]:
    return frozenset(", ".join(read_bank("synonyms")["fixed"]).split(", "))


def is_replaceable(word: WordMatch) -> bool:
    """Check that a word is no name, and that no neighbor gives it another sense, as in "a good deal"."""
    text, (start, end), lowercase = word.string, word.span(1), word[1].lower()
    before = text[max(0, start - 12) : start].lower().split()[-1:]
    after = text[end : end + 12].lower().split()[:1]
    bigrams = " ".join([*before, lowercase]), " ".join([lowercase, *after]).rstrip(".,!?")
    return _load_fixed_phrases().isdisjoint(bigrams) and not is_possible_name(word)


def _toggle_contraction(example: Example, rng: Random) -> Example:
    if not (matches := list(_CONTRACTIBLE.finditer(example.text))):
        return example
    match = rng.choice(matches)
    phrase, style = match[0].lower(), Style(is_tokenized=Style.from_text(example.text).is_tokenized)
    replacement = _EXPANSIONS.get(phrase) or style.format_phrase(_CONTRACTIONS[phrase])
    return replace_words(example, [(*match.span(), replacement)])
