"""Enumerate label-keeping edits of single words, for adversarial search."""

from typing import NamedTuple

from ..linguistics.rules import Example
from ..linguistics.rules.splicing import find_standalone_words, replace_words
from ..linguistics.rules.style import match_case
from ..linguistics.rules.synonym import Synonym, load_synonyms
from ..linguistics.rules.typos import MIN_LENGTH, Typos, is_label_safe_typo, list_typos
from ..model.cues import CONTRASTS, is_negator
from .variants import introduces_offensive_word

__all__ = ["WordEdit", "find_editable_words", "list_word_edits", "replace_words"]

MAX_WORD_LENGTH = 30


class WordEdit(NamedTuple):
    """A replacement for one word, and the name of the rule that could make it."""

    replacement: str
    rule_name: str


def find_editable_words(example: Example) -> list[tuple[int, int]]:
    """Find the spans of the words that a label-keeping edit may change.

    Negators, contrastive conjunctions, numbers, addresses, the aspect and very short words are excluded.
    """
    return [word.span(1) for word in find_standalone_words(example) if _is_editable(word[1])]


def list_word_edits(word: str) -> list[WordEdit]:
    """List the synonyms and single-character typos of a word.

    Args:
        word (`str`): A word without surrounding punctuation.

    Returns:
        `list[WordEdit]` without duplicates or offensive words, synonyms first, in a deterministic order. Apply one
        with `replace_words(example, [(start, end, edit.replacement)])`.
    """
    if not _is_editable(word):
        return []
    synonyms = [match_case(word, synonym) for synonym in load_synonyms().get(word.lower(), ())]
    typos = [typo for typo in list_typos(word) if is_label_safe_typo(word, typo) and typo not in synonyms]
    edits = [WordEdit(synonym, Synonym.name) for synonym in synonyms] + [WordEdit(typo, Typos.name) for typo in typos]
    return [edit for edit in dict.fromkeys(edits) if not introduces_offensive_word(word, edit.replacement)]


def _is_editable(word: str) -> bool:
    return MIN_LENGTH <= len(word) <= MAX_WORD_LENGTH and not (is_negator(word.lower()) or word.lower() in CONTRASTS)
