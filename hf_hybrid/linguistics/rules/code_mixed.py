"""Rules for romanized Hindi, Tamil or Malayalam, or Spanish, mixed with English."""

import re
from random import Random

from ...errors import InputError
from ...model.cues import is_negator
from ...model.languages import find_language
from ..lexicon import get_word_valence
from .bank import Slots, read_bank
from .base import Example, Rule
from .splicing import Edit, append_sentence, apply_edits, find_standalone_words
from .style import match_case

# Tamil and Malayalam share marker words, so adding words requires this lead over the second language.
MIN_LANGUAGE_MARGIN = 5


def _parse_respellings(pairs: str) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(old), new) for old, new in (pair.split(">") for pair in pairs.split())]


_INDIC = r"aa>a (?<=[^aeiou])a(?=[^aeiou]|$)>aa ee>i (?<=[^aeiou])i(?=[^aeiou]|$)>ee oo>u \Bu(?=[^aeiou])>oo w>v v>w "
_DRAVIDIAN = _INDIC + r"zh>l th>t \Bth>dh dh>th \Bt(?=[aeiou])>th kk>k pp>p tt>t nn>n (?<=[aeiou])k(?=[aeiou])>kk"
# Each is "pattern>replacement".
_RESPELLINGS = {
    "hindi": _parse_respellings(_INDIC + r"ph>f z>j q>k cch>ch chh>ch ai$>e ein$>e ye$>e iya>ia"),
    "tamil": _parse_respellings(_DRAVIDIAN + r" ch>s \Bg>k"),
    "malayalam": _parse_respellings(_DRAVIDIAN + r" (?<=[^aeiou])u$> ^po>pwo"),
    "spanish": _parse_respellings(
        r"^que$>q ^que$>k qu(?=[ei])>k ^ke$>que c(?=[aou])>k c(?=[ei])>s z>s v>b ll>y ^h(?=[aeiou])> ado$>ao ^por>x"
    ),
}
_INNER_VOWEL = re.compile(r"(?<=[^aeiou])[aeu](?=[^aeiou])")
# Tamil and Malayalam negate a verb with a suffix: "pidikala", "kollilla".
_NEGATIVE_SUFFIX = re.compile(r"(?:[ia]l+[ae]+i?|aa?[td]h[ue]|nda|maa?t+[ae][an])$")
# Spellings of one negator. Some are English words too, so they count only in a row of their language.
NEGATOR_SPELLINGS = {
    "hindi": (("nahi", "nahin", "nhi", "nahee", "nai"), ("na",), ("naa",), ("ni",), ("mat",), ("bina",)),
    "tamil": (("illa", "ila", "illai", "ille"), ("venam", "vendam", "venaam"), ("kidayathu", "kedayathu")),
    "malayalam": (("illa", "ila", "illaa"), ("alla", "allaa"), ("venda", "vendaa"), ("pora", "poraa")),
    "spanish": (("no",), ("ni",), ("sin",), ("nunca", "nunka"), ("tampoco", "tampoko"), ("nada",), ("nadie",)),
}


class Romanisation(Rule):
    """Respell words of a code-mixed row: another transliteration, a dropped vowel or an elongation. The label is kept.

    Args:
        rate (`float`, *optional*, defaults to 0.25): Fraction of the words to respell. At least one is.

    Raises:
        InputError: If `rate` is outside (0, 1].
    """

    name = "romanisation"

    def __init__(self, rate: float = 0.25) -> None:
        if not 0 < rate <= 1:
            raise InputError(f"rate must be above 0 and at most 1, got {rate}")
        self.rate = rate

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        if (language := find_language(example.text)) is None:
            return None
        words = [word for word in find_standalone_words(example) if word[1].isalpha()]
        rng.shuffle(words)
        edit_count = max(1, round(self.rate * len(words)))
        edits: list[Edit] = []
        for word in words:
            if len(edits) < edit_count and (respelling := _respell_word(word[1].lower(), language, rng)):
                edits.append((*word.span(1), match_case(word[1], respelling)))
        return apply_edits(example, edits) if edits else None


class MixedNegation(Rule):
    """Append a negated opinion in the language of a code-mixed row. It has the row's polarity, so the label is kept."""

    name = "mixed_negation"
    changes_label = True

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        if (language := find_certain_language(example)) is None:
            return None
        slots = build_language_slots(language, -example.polarity, rng)
        return append_sentence(example, slots[f"{language} remarks"])

    def rewrite_graded(self, example: Example, rng: Random) -> Example | None:
        return None  # A second opinion changes the intensity.


def find_certain_language(example: Example) -> str | None:
    """Return the language of a positive or negative example without an aspect, if no other language is close."""
    if not example.polarity or example.aspect is not None:
        return None
    return find_language(example.text, min_margin=MIN_LANGUAGE_MARGIN)


def build_language_slots(language: str, adjective_polarity: int, rng: Random) -> Slots:
    """Build the `thing`, `adj` and `not` slots of `banks/code_mixed.txt` for one language."""
    slots = Slots(read_bank("code_mixed"), rng)
    slots["thing"], slots["not"] = slots[f"{language} things"], slots[f"{language} negators"]
    slots["adj"] = slots.sample_pair(f"{language} adjectives", adjective_polarity)
    return slots


def _is_negation(word: str, language: str) -> bool:
    if language in ("tamil", "malayalam") and _NEGATIVE_SUFFIX.search(word):
        return True
    return is_negator(word) or any(word in spellings for spellings in NEGATOR_SPELLINGS[language])


def _respell_word(word: str, language: str, rng: Random) -> str | None:
    """Respell a word. A negator only takes another listed spelling, and no other word becomes a negator."""
    if _is_negation(word, language):
        others = [new for known in NEGATOR_SPELLINGS[language] if word in known for new in known if new != word]
        return rng.choice(others) if others else None
    if len(word) < 3:
        return None
    sample = rng.random()
    if sample < 0.12:
        new = word + word[-1] * rng.randint(2, 4)
    elif get_word_valence(word):  # English, where another vowel makes another word
        return None
    else:
        edits = [(_INNER_VOWEL, "")] if sample < 0.35 and len(word) > 3 else _RESPELLINGS[language]
        matches = [(match, replacement) for pattern, replacement in edits for match in pattern.finditer(word)]
        if not matches:
            return None
        match, replacement = rng.choice(matches)
        new = word[: match.start()] + replacement + word[match.end() :]
    return None if _is_negation(new, language) or get_word_valence(new) else new
