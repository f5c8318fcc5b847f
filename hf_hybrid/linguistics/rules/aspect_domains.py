"""The aspects of restaurants, electronics and hotels, read from `banks/aspects.txt`, and opinions of them."""

from functools import cache
from random import Random
from typing import NamedTuple

from ...model.cues import split_words
from .bank import read_bank, read_word_set
from .phrases import PolarSlots, load_phrases, parse_polar_lists
from .style import SAMPLE_LENGTH

DOMAINS = ("restaurant", "electronics", "hotel")


class AspectGroup(NamedTuple):
    """Aspects that share adjectives (keyed by polarity), and the words of the targets that they are related to."""

    aspects: list[str]
    related_words: frozenset[str]
    adjectives: dict[int, list[str]]


def find_unrelated_groups(text: str, aspect: str) -> list[AspectGroup]:
    """Find the aspects in the domain of `text` that it does not mention and that are unrelated to `aspect`."""
    text, aspect = text.lower(), aspect.lower()
    all_groups = _load_groups(_detect_domain(text, aspect))
    groups = [group for group in all_groups if group.related_words.isdisjoint(split_words(aspect))]
    if len(groups) == len(all_groups):
        groups = groups[1:]  # An unlisted aspect belongs to the first group.
    return [
        group._replace(aspects=unused)
        for group in groups
        if (unused := [name for name in group.aspects if aspect not in name and name.removesuffix("s") not in text])
    ]


def get_aspect_adjectives(text: str, aspect: str) -> dict[int, list[str]]:
    """Return the adjectives that suit `aspect` in the domain of `text`, keyed by polarity."""
    for group in _load_groups(_detect_domain(text, aspect)):
        if aspect.lower() in group.aspects:
            return group.adjectives
    return parse_polar_lists(read_bank("aspects")["any adjectives"][0])


def compose_opinion(section: str, aspect: str, adjectives: dict[int, list[str]], polarity: int, rng: Random) -> str:
    """Compose a clause about `aspect` from a section of the bank."""
    slots = PolarSlots(read_bank("aspects"), rng, polarity, is_generic=True)
    if polarity:
        slots["plain"], slots["anti_plain"] = slots["adj2"], rng.choice(load_phrases("adjectives")[-polarity][:5])
        slots["adj"], slots["anti_adj"] = rng.choice(adjectives[polarity]), rng.choice(adjectives[-polarity])
    is_plural = aspect.endswith("s") and not aspect.endswith("ss")
    slots["part"], slots["is"] = aspect, rng.choice(("are", "were") if is_plural else ("is", "was"))
    return slots[section]


def mentions_aspect(words: list[str]) -> bool:
    """Check whether `words` name a known aspect, and not a whole visit or product."""
    is_whole = not read_word_set("aspects", "wholes").isdisjoint(words)
    return not is_whole and any(not _load_markers(domain).isdisjoint(words) for domain in DOMAINS)


@cache
def _load_groups(domain: str) -> list[AspectGroup]:
    entries = (line.split("; ") for line in read_bank("aspects")[domain])
    return [
        AspectGroup(aspects.split(", "), frozenset(related.split()), parse_polar_lists(adjectives))
        for aspects, related, adjectives in entries
    ]


@cache
def _load_markers(domain: str) -> frozenset[str]:
    words = (word for group in _load_groups(domain) for word in (*group.aspects, *group.related_words))
    return read_word_set("aspects", f"{domain} markers").union(words)


def _detect_domain(text: str, aspect: str) -> str:
    word_sets = set(split_words(text[:SAMPLE_LENGTH])), set(split_words(aspect))
    scores = {domain: sum(len(_load_markers(domain) & words) for words in word_sets) for domain in DOMAINS}
    domain = max(scores, key=scores.__getitem__)
    return domain if scores[domain] and aspect.lower() not in read_word_set("aspects", "wholes") else "general"
