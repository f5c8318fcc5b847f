"""The typo rule: keyboard, OCR and phonetic errors, and other character noise."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from random import Random

from ...errors import InputError
from ...model.cues import is_negator
from ...model.spelling_errors import INVISIBLE, KEYBOARD, LOOKALIKES, OCR, SOUNDS, VOWELS
from ..lexicon import get_word_valence
from .base import Example, Rule

# The arguments are a word, an index before its last character, and a random integer that selects among options.
type CharacterEdit = Callable[[str, int, int], str]

MIN_LENGTH = 3
# A word with its surrounding punctuation. Numbers, handles and addresses do not match.
_PUNCTUATED_WORD = re.compile(
    r"""(?<!\S)["'“‘(]*(?:[A-Za-z]+-)?([A-Za-z]{3,})(?:-[A-Za-z]+)*(?:['’]s)?[.,;:!?)"'”’…]*(?!\S)"""
)


def _build_substitution(table: Mapping[str, Sequence[str]]) -> CharacterEdit:
    def substitute_characters(word: str, index: int, choice: int) -> str:
        index += choice & 1
        end = index + 2 if word[index : index + 2] in table else index + 1
        options = table.get(word[index:end])
        return word[:index] + options[(choice >> 1) % len(options)] + word[end:] if options else word

    return substitute_characters


def _transpose_characters(word: str, index: int, choice: int) -> str:
    return word[:index] + word[index + 1] + word[index] + word[index + 2 :]


def _delete_character(word: str, index: int, choice: int) -> str:
    return word[: index + 1] + word[index + 2 :]


def _insert_character(word: str, index: int, choice: int) -> str:
    return word[: index + 1] + "abcdefghijklmnopqrstuvwxyz"[choice % 26] + word[index + 1 :]


def _double_character(word: str, index: int, choice: int) -> str:
    return word[: index + 1] + word[index:]


def _elongate_character(word: str, index: int, choice: int) -> str:
    index = index if word[index] in VOWELS else len(word) - 1
    return word[:index] + word[index] * (2 + choice % 4) + word[index:]


def _change_case(word: str, index: int, choice: int) -> str:
    return word.upper() if choice & 1 else word[:index] + word[index : index + 2].swapcase() + word[index + 2 :]


def _insert_invisible_character(word: str, index: int, choice: int) -> str:
    return word[: index + 1] + INVISIBLE[choice % len(INVISIBLE)] + word[index + 1 :]


_EDIT_WEIGHTS: dict[CharacterEdit, int] = {
    _build_substitution(KEYBOARD): 7,
    _build_substitution(SOUNDS): 5,
    _build_substitution(OCR): 4,
    _transpose_characters: 4,
    _delete_character: 4,
    _insert_character: 2,
    _double_character: 2,
    _elongate_character: 1,
    _change_case: 1,
    _build_substitution(LOOKALIKES): 1,
    _insert_invisible_character: 1,
}
_EDITS = [edit for edit, weight in _EDIT_WEIGHTS.items() for _ in range(weight)]


class Typos(Rule):
    """Misspell words, except negators, numbers, addresses and the aspect. The label is kept.

    Args:
        rate (`float`, *optional*, defaults to 0.15): Fraction of the words to misspell. At least one is.

    Raises:
        InputError: If `rate` is outside (0, 1].
    """

    name = "typo"

    def __init__(self, rate: float = 0.15) -> None:
        if not 0 < rate <= 1:
            raise InputError(f"rate must be above 0 and at most 1, got {rate}")
        self.rate = rate

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        text, polarity, aspect, aspect_start = example
        words = text.split(" ")
        has_protected_tokens = aspect or "@ " in text or "# " in text
        editable = _mask_protected_tokens(text, aspect) if has_protected_tokens else words
        # Each window of `stride` tokens gets one edit: at a random token, or the next editable one.
        token_count = len(words)
        stride = min(1 / self.rate, token_count)
        window_start, index, is_changed = 0.0, -1, False
        while window_start < token_count:
            first = max(index + 1, int(window_start + rng.random() * stride))
            window_start += stride
            # The first edit is required, so its search wraps around.
            for index in range(first, token_count if is_changed else first + token_count):
                token = editable[index % token_count]
                if len(token) >= MIN_LENGTH and (typo := _misspell_token(token, rng)):
                    words[index % token_count], is_changed = typo, True
                    break
            if index >= token_count - 1:
                break
        if not is_changed:
            return None
        if aspect_start is not None:
            before = text.count(" ", 0, aspect_start)
            aspect_start += sum(map(len, words[:before])) - sum(map(len, text.split(" ")[:before]))
        return Example(" ".join(words), polarity, aspect, aspect_start)


def list_typos(word: str) -> list[str]:
    """List the transpositions, deletions, doublings and keyboard, phonetic and OCR substitutions of `word`."""
    edits = _transpose_characters, _delete_character, _double_character
    typos = [edit(word, index, 0) for edit in edits for index in range(len(word) - 1)]
    typos += [
        word[:index] + option + word[index + length :]
        for table in (KEYBOARD, SOUNDS, OCR)
        for length in (1, 2)
        for index in range(len(word) - length + 1)
        for option in table.get(word[index : index + length], ())
        if option.isalnum()
    ]
    return list(dict.fromkeys(typos))


def is_label_safe_typo(word: str, typo: str) -> bool:
    """Check that `typo` differs from `word` and is neither a negator nor a word of another polarity."""
    valence = get_word_valence(typo)
    return typo != word and not is_negator(typo.lower()) and (not valence or valence * get_word_valence(word) > 0)


def _misspell_token(token: str, rng: Random) -> str | None:
    """Apply one random edit to the word in `token`. Return `None` if it must not change."""
    if not (token.isalpha() and token.isascii()):
        match = _PUNCTUATED_WORD.search(token)
        typo = match and _misspell_token(match[1], rng)
        return token[: match.start(1)] + typo + token[match.end(1) :] if match and typo else None
    if is_negator(token.lower()):
        return None
    for _ in range(8):
        bits = rng.getrandbits(30)
        typo = _EDITS[(bits & 1023) % len(_EDITS)](token, (bits >> 10 & 1023) % (len(token) - 1), bits >> 20)
        if is_label_safe_typo(token, typo):
            return typo
    return None


def _mask_protected_tokens(text: str, aspect: str | None) -> list[str]:
    """Split `text` at spaces, emptying each token that overlaps the aspect or follows a detached "@" or "#"."""
    if aspect:
        text = re.sub(re.escape(aspect), re.sub("[^ ]", "\0", aspect), text, flags=re.IGNORECASE)
    pairs = pairwise(["", *text.split(" ")])
    return ["" if "\0" in token or previous in ("@", "#") else token for previous, token in pairs]
