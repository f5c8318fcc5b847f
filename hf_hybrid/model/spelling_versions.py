"""What differs between the versions of spelling repair.

A model's weights depend on the preprocessing that it was trained with, so a released version never changes.
"""

from collections.abc import Mapping
from typing import NamedTuple

from .spelling_chat import CHAT_SPELLINGS
from .spelling_names import NAME_PREFIXES, NAMES

LATEST_VERSION = 2


class VersionSettings(NamedTuple):
    """The word lists and weights of one version. The defaults are those of version 1."""

    repairs_apostrophes: bool = False
    preserves_censored_words: bool = False
    weighs_benefit: bool = False  # `should_repair` decides on words that could be names
    chat_spellings: Mapping[str, str | None] = {}  # `None` leaves the spelling unchanged
    names: frozenset[str] = frozenset()
    name_prefixes: frozenset[str] = frozenset()  # words that often precede a name
    name_model_weight: float = 0.0  # of the character trigram model of `names`, against that of English

    # Factors in favour of a name.
    name_prefix_odds: float = 1.0  # after one of `name_prefixes`
    capitalization_odds: float = 1.0  # for "Roald" in "Roald Dahl", "SoCal" or an acronym
    proper_noun_odds: float = 1.0  # if the candidate looks like a proper noun itself, so that a repair gains nothing

    # Factors in favour of a misspelling.
    base_error_odds: float = 1.0  # if neither of the next two applies
    symbol_odds: float = 1.0  # if the word contains a digit or punctuation
    transposition_odds: float = 1.0  # if it is an anagram of the candidate
    doubling_odds: float = 1.0  # if only repeated letters differ
    adjacent_key_odds: float = 1.0  # if one letter is replaced by the consonant on an adjacent key
    length_odds: float = 1.0  # for each letter above the average length: a long name rarely resembles a word
    other_error_odds: float = 1.0  # if another word of the passage is evidently misspelt


_SETTINGS = {
    1: VersionSettings(),
    2: VersionSettings(
        repairs_apostrophes=True,
        preserves_censored_words=True,
        weighs_benefit=True,
        chat_spellings=CHAT_SPELLINGS,
        names=NAMES,
        name_prefixes=NAME_PREFIXES,
        name_model_weight=0.7,
        name_prefix_odds=100.0,
        capitalization_odds=100.0,
        proper_noun_odds=10.0,
        base_error_odds=0.35,
        symbol_odds=10.0,
        transposition_odds=10.0,
        doubling_odds=5.0,
        adjacent_key_odds=3.0,
        length_odds=1.7,
        other_error_odds=4.0,
    ),
}


def get_version_settings(version: int) -> VersionSettings:
    """Return the settings of `version`, or raise `ValueError` if it is not supported."""
    if version not in _SETTINGS:
        raise ValueError(f"version must be one of {list(_SETTINGS)}, got {version!r}")
    return _SETTINGS[version]
