"""Tag the phenomena that a text already contains. A tag needs an explicit cue, so subtle cases are untagged."""

import re
from collections.abc import Sequence

from ..model.cues import (
    AMBIGUOUS,
    CONTRASTS,
    INTENSIFIERS,
    LEADING_NEGATORS,
    NEGATORS,
    PAIRED_NEGATORS,
    find_negation_scopes,
    is_clause_end,
    parse_word_set,
    split_words,
)
from .lexicon import get_word_valence

# Matched against lowercase words and punctuation joined by single spaces.
_SARCASTIC_PHRASE = re.compile(
    r"# (?:sarcasm|sarcastic|irony|not)\b| / s$|\byeah (?:, )?right(?: [.,!]|$)|\bthanks for nothing\b"
    r"|\bsaid no ?(?:one|body) ever\b|\bwhat could (?:possibly )?go wrong\b|\bgee (?:, )?thanks\b"
    r"|\boh (?:, )?(?:great|joy|wonderful|perfect|fantastic|brilliant|goody|lovely)(?: [.,!]|$)"
    r"|\bjust lo+ve (?:it )?(?:when|how|being|having|getting)\b|\. \. \. not(?: [.!]|$)"
)
# Praise that is sarcastic when a negative word follows it.
_PRAISE = re.compile(
    r"\b(?:love (?:it )?(?:when|how|being|getting|having|waiting)|thanks? (?:you )?(?:so much |a lot )?for \w+ing"
    r"|nothing (?:beats|better than|says)|just what i (?:needed|wanted)|(?:great|nice|good) job \w+ing|way to go)\b"
)
# Every match of the two patterns contains one of these words. "looove" is found by "just".
_SARCASM_CUES = parse_word_set("# / yeah thank thanks said wrong oh just not love nothing job way")
_NEGATION_CUES = NEGATORS.union(LEADING_NEGATORS, *PAIRED_NEGATORS.values())
_PRAISE_WINDOW = 80
_MAX_NEGATIVE_VALENCE = -0.3
_LINKING_VERBS = parse_word_set(
    "is was are were s it's that's it’s that’s be been feels felt looks seems sounds too pretty"
)
# After an ambiguous word these determine its sense: "hard to", "short of".
_DISAMBIGUATORS = parse_word_set("to of on at for with as -")
_NOT_ONLY_WINDOW = 12


def find_phenomena(text: str) -> list[str]:
    """Find the linguistic phenomena of an English text.

    Args:
        text (`str`): The text.

    Returns:
        `list[str]`: Those of "negation", "contrast", "sarcasm" and "polysemy" that it contains, in that order.

    Example:

    ```python
    >>> find_phenomena("I hoped it would be fun, but it wasn't.")
    ['negation', 'contrast']
    ```
    """
    text = text.lower()
    words = split_words(text)
    # Most texts have no cue word, which a set operation shows much faster than the detector.
    detectors = {
        "negation": ("n't" in text or "n’t" in text or not _NEGATION_CUES.isdisjoint(words), _has_negation),
        "contrast": (not CONTRASTS.isdisjoint(words), _has_contrast),
        "sarcasm": (not _SARCASM_CUES.isdisjoint(words), _has_sarcasm),
        "polysemy": (not AMBIGUOUS.isdisjoint(words), _has_polysemy),
    }
    return [name for name, (has_cue, detect) in detectors.items() if has_cue and detect(words)]


def _has_negation(words: Sequence[str]) -> bool:
    """Check for a negator with a non-empty scope, or an elliptical negated verb: "but it wasn't"."""
    return any(end > cue + 1 or words[cue].endswith(("not", "n't", "n’t")) for cue, end in find_negation_scopes(words))


def _has_contrast(words: Sequence[str]) -> bool:
    return any(word in CONTRASTS and _is_connective(words, index) for index, word in enumerate(words))


def _is_connective(words: Sequence[str], index: int) -> bool:
    word, before = words[index], words[max(0, index - _NOT_ONLY_WINDOW) : index]
    if word == "while":  # Elsewhere it is usually temporal.
        return not before or before[-1] in ".,;!?"
    if word == "yet":
        return bool(before) and before[-1] in (",", ".", ";", "and")
    if word == "but" and "not" in before and "only" in before:
        return False
    return is_clause_end(words, index)


def _has_sarcasm(words: Sequence[str]) -> bool:
    text = " ".join(words)
    return _SARCASTIC_PHRASE.search(text) is not None or any(
        get_word_valence(word) <= _MAX_NEGATIVE_VALENCE
        for praise in _PRAISE.finditer(text)
        for word in text[praise.start() : praise.end() + _PRAISE_WINDOW].split()
    )


def _has_polysemy(words: Sequence[str]) -> bool:
    """Check for an ambiguous word used as a predicate: "the beer was cold", "so cheap"."""
    return any(
        word in AMBIGUOUS
        and (words[index - 1] in _LINKING_VERBS or words[index - 1] in INTENSIFIERS)
        and _DISAMBIGUATORS.isdisjoint(words[index + 1 : index + 2])
        for index, word in enumerate(words[1:], start=1)
    )
