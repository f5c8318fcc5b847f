"""Tokenization for spelling repair, which separates words from addresses, handles and markup.

A WordPiece decoder puts a space on each side of every punctuation character, so every pattern accepts those spaces.
"""

import re
import unicodedata

from .spelling_errors import INVISIBLE, LOOKALIKES

# Group 1 is the word. It is empty for URLs, clitics, special tokens and markup.
TOKEN = re.compile(
    rf"""
    (?:https?://|www\.)\S+
    | (?:https?\ (?::\ )?/\ ?/|www\ \.)\ \w+(?:(?:\ [-./_?=&%\#~:+])+\ \w+)*
    | ([^\W_]+ (?:[{INVISIBLE}]+[^\W_]+)* (?:(?<=[nN])\ ?['’`]\ ?[tT]\b)?)
    | ['’`]\ ?(?i:s|re|ve|ll|d|m)\b
    | \[[A-Z]+\] | </?\w+> | &\ ?[a-z]{{2,6}}\ ?;
    """,
    re.VERBOSE,
)
_DOMAIN = r"(?:com|org|net|edu|gov|io|ly|co|uk|html?|jpe?g|png|pdf|txt)\b"
_JOINED = r"(?:(?:[-.+@/]|\ [-.+@/]\ )\w+)"
_ADDRESS = re.compile(
    rf"""
    \b\w+{_JOINED}{{0,6}} (?:\.|\ \.\ ){_DOMAIN} {_JOINED}*
    | \b\w+{_JOINED}{{0,3}} (?:@|\ @\ )[\w-]{{3,63}} (?:\.|\ \.\ )[a-z]{{2,3}}\b
    | \b[^\W_]+ (?:\ ?_\ ?[^\W_]+)+
    """,
    re.VERBOSE,
)
_ADDRESS_HINT = re.compile(rf"[@_]|\. ?{_DOMAIN}")
_REMOVE_HOMOGLYPHS = str.maketrans(
    {glyph: letter for letter, glyphs in LOOKALIKES.items() for glyph in glyphs}
    | dict.fromkeys(INVISIBLE, "")
    | {"’": "'"}
)


def find_word_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each word in `text` that is not part of an address or an identifier."""
    if _ADDRESS_HINT.search(text):
        text = _ADDRESS.sub(lambda match: "\0" * len(match[0]), text)
    return [match.span() for match in TOKEN.finditer(text) if match[1]]


def is_handle_or_hashtag(text: str, start: int) -> bool:
    """Check whether "@" or "#" precedes the word at index `start` of `text`."""
    return text.endswith(("@", "#", "@ ", "# "), 0, start)


def normalize_word(observed: str) -> str:
    """Lower-case `observed`, and replace its homoglyphs if it is partly ASCII and the result is all ASCII."""
    if not observed.isascii():
        normalized = unicodedata.normalize("NFKC", observed)
        replaced = normalized.translate(_REMOVE_HOMOGLYPHS)
        observed = replaced if replaced.isascii() and any(map(str.isascii, normalized)) else observed
    return observed.lower().replace(" ", "").replace("`", "'")
