"""Subjects and evaluative words for templates, read from `banks/phrases.txt`."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from .bank import Bank, Slots, read_bank, select_polarity

# The bank section of each evaluative slot, and the index of its form in a "base/inflected" entry.
_SLOT_SOURCES = {
    "noun": ("nouns", 0),
    "quality": ("qualities", 0),
    "verb": ("verbs", 0),
    "verbed": ("verbs", 1),
    "effect": ("effects", 0),
    "effects": ("effects", 1),
    "effected": ("effects", 2),
    "feeling": ("feelings", 0),
    "better": ("comparatives", 0),
    "best": ("superlatives", 0),
}
_DOMAIN_ADJECTIVE_PROBABILITY = 0.45
_PART_SUBJECT_PROBABILITY = 0.3
_MAX_RESAMPLES = 4


class Domain(NamedTuple):
    """Reviewed things, their parts, and the adjectives that suit both, keyed by polarity."""

    things: list[str]
    parts: list[str]
    adjectives: dict[int, list[str]]


def parse_polar_lists(pair: str) -> dict[int, list[str]]:
    """Parse "good, great / bad, poor" into lists keyed by polarity."""
    return {polarity: select_polarity(pair, polarity).split(", ") for polarity in (1, -1)}


@cache
def load_phrases(section: str) -> dict[int, list[str]]:
    """Load the evaluative phrases of one section, keyed by polarity."""
    return parse_polar_lists(read_bank("phrases")[section][0])


@cache
def load_domains() -> list[Domain]:
    """Load the review domains."""
    entries = (line.split("; ") for line in read_bank("phrases")["domains"])
    return [Domain(things.split(", "), parts.split(", "), parse_polar_lists(pair)) for things, parts, pair in entries]


@cache
def load_word_polarities() -> dict[str, int]:
    """Map each evaluative adjective and verb form to its polarity."""
    tables = [*map(load_phrases, ("adjectives", "verbs", "effects", "feelings"))]
    tables += [domain.adjectives for domain in load_domains()]
    return {
        word: polarity
        for table in tables
        for polarity, entries in table.items()
        for entry in entries
        for word in entry.split("/")
        if " " not in word
    }


class PolarSlots(Slots):
    """Slots that are sampled on first use and then fixed. Any other slot is a section of `bank`.

    An evaluative slot has `polarity`, or the opposite with the prefix `anti_`. The suffix `2` gives a second value.

    | Slot | Example |
    |---|---|
    | thing, part | hotel, bathroom |
    | it | the hotel, this hotel, the bathroom |
    | adj, noun, quality | clean, a delight, charm |
    | verb, verbed | enjoy, enjoyed |
    | effect, effects, effected | impress, impresses, impressed |
    | feeling, better, best | pleased, nicer, finest |
    | people | my sister, the critics |

    Args:
        bank (`Bank`): Sections for the other slots.
        rng (`random.Random`): The source of randomness.
        polarity (`int`): 1 or -1.
        is_generic (`bool`, *optional*, defaults to `False`): Use only adjectives and verbs that suit any subject.
    """

    def __init__(self, bank: Bank, rng: Random, polarity: int, is_generic: bool = False) -> None:
        super().__init__(bank, rng)
        self.polarity, self.is_generic = polarity, is_generic
        self.domain = rng.choice(load_domains())
        self["thing"] = rng.choice(self.domain.things)

    def __missing__(self, slot: str) -> str:
        if slot in self.bank:
            return super().__missing__(slot)
        polarity = -self.polarity if slot.startswith("anti_") else self.polarity
        for _ in range(1 + _MAX_RESAMPLES):
            phrase = self._sample_phrase(slot.removeprefix("anti_").removesuffix("2"), polarity)
            if phrase not in self.values():
                break
        self[slot] = phrase
        return phrase

    def _sample_phrase(self, slot: str, polarity: int) -> str:
        rng = self.rng
        match slot:
            case "it" if rng.random() < _PART_SUBJECT_PROBABILITY:
                return f"the {rng.choice(self.domain.parts)}"
            case "it":
                return f"{rng.choice(('the', 'this'))} {self['thing']}"
            case "part":
                return rng.choice(self.domain.parts)
            case "people":
                return rng.choice(read_bank("phrases")["people"][0].split(", "))
            case "adj" if not self.is_generic and rng.random() < _DOMAIN_ADJECTIVE_PROBABILITY:
                return rng.choice(self.domain.adjectives[polarity])
            case "adj":
                return _sample_skewed(load_phrases("adjectives")[polarity], rng)
        section, form = _SLOT_SOURCES[slot]
        entries = load_phrases(section)[polarity]
        return rng.choice(entries[:2] if self.is_generic and section == "verbs" else entries).split("/")[form]


def _sample_skewed(phrases: Sequence[str], rng: Random) -> str:
    """Sample a phrase, favoring the first ones."""
    return phrases[int(rng.random() ** 1.7 * len(phrases))]
