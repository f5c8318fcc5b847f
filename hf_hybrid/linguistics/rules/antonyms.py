"""Opinion words and their antonyms, read from `banks/antonyms.txt`."""

from functools import cache
from typing import NamedTuple

from .bank import read_bank


class OpinionWord(NamedTuple):
    """The lexicon entry of an opinion word."""

    polarity: int
    antonyms: list[str]
    is_verb: bool = False


@cache
def load_opinion_words() -> dict[str, OpinionWord]:
    """Load the words that are opinions of any subject."""
    bank = read_bank("antonyms")
    tables = [_parse_entry(line, section == "verbs") for section in ("adjectives", "verbs") for line in bank[section]]
    return {word: entry for table in tables for word, entry in table.items()}


@cache
def load_measure_words() -> dict[str, dict[str, OpinionWord]]:
    """Load the adjectives that are opinions only of certain nouns ("low" of "price"), keyed by noun."""
    entries = (line.split(": ") for line in read_bank("antonyms")["measures"])
    return {noun: _parse_entry(pair) for nouns, pair in entries for noun in nouns.split()}


def _parse_entry(line: str, is_verb: bool = False) -> dict[str, OpinionWord]:
    positive, negative = line.split(" / ")
    return {
        word: OpinionWord(polarity, opposites.partition("|")[0].split(), is_verb)
        for polarity, words, opposites in ((1, positive, negative), (-1, negative, positive))
        for word in words.replace("|", "").split()
    }
