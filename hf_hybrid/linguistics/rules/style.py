"""Format new words in the letter case and spacing of a row."""

import re
from typing import NamedTuple, Self

SAMPLE_LENGTH = 400

_SENTENCE_START = re.compile(r"(?:^|[.!?] )[a-z]")
_TOKEN_BOUNDARY = re.compile(r"(?<=[^ ])(?=n't\b|'(?:s|d|m|ll|re|ve)\b|[,.;:!?](?: |$))")
_DETACHED_TOKEN = re.compile(r" (?:[,.;!?](?: |$)|n't\b|'s\b)")
_ATTACHED_TOKEN = re.compile(r"\w\w\w(?:[,.;!?](?: |$)|n't\b)|\w's\b")


class Style(NamedTuple):
    """The typography of a text. Tokenized text has a space before punctuation and clitics: "it 's not bad ."."""

    is_lowercase: bool = False
    is_uppercase: bool = False
    is_tokenized: bool = False

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Detect the style of the first `SAMPLE_LENGTH` characters of `text`."""
        sample = text[:SAMPLE_LENGTH]
        detached_count = len(_DETACHED_TOKEN.findall(sample))
        is_tokenized = detached_count > 0 and detached_count > len(_ATTACHED_TOKEN.findall(sample))
        return cls(sample.islower(), sample.isupper(), is_tokenized)

    def format_phrase(self, phrase: str) -> str:
        """Format words that go inside a sentence."""
        if self.is_tokenized:
            phrase = _TOKEN_BOUNDARY.sub(" ", phrase)
        return phrase.lower() if self.is_lowercase else phrase.upper() if self.is_uppercase else phrase

    def format_sentence(self, sentence: str) -> str:
        """Format one or more sentences, capitalizing each unless the style is lowercase."""
        return self.format_phrase(_SENTENCE_START.sub(lambda start: start[0].upper(), sentence))


def match_case(reference: str, word: str) -> str:
    """Return `word` in uppercase or capitalized if `reference` is."""
    if len(reference) > 1 and reference.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if reference[:1].isupper() else word
