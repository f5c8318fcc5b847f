"""Find evaluative predicates, such as "was very good", and restate them with a negator."""

import re
from random import Random
from typing import NamedTuple

from ...model.cues import is_negator, parse_word_set, split_words
from .antonyms import load_opinion_words
from .bank import read_word_set
from .base import Example
from .phrases import load_word_polarities
from .splicing import apply_edits
from .style import Style

SEARCH_LENGTH = 1000
DEGREE_WORDS = (
    "very|really|so|quite|pretty|just|simply|truly|absolutely|totally|utterly|extremely|incredibly|highly|"
    "completely|definitely|thoroughly|rather|super"
)
# The predicate ends its clause, or is the first of a list.
_PREDICATE = re.compile(
    rf"(?:(?<!\S)(?:is|was|are|were)|\b(?:it|that) ?['’]s)(?P<degree>(?: (?:{DEGREE_WORDS}))*+) (?P<word>[a-z]++)"
    r"(?= ?[.!;,]+(?:\s|$)|\s*$| (?:but|and) )",
    re.IGNORECASE,
)
# In the same sentence, these make a predicate hypothetical, reported or interrogative.
NONFACTUAL_MARKERS = parse_word_set(
    'if unless whether wish hope hoped hoping thought said says claim claims told hear heard how sure until ? " “'
)
_SENTENCE_END = re.compile(r"[.!?]+(?:\s|$)")


class Predicate(NamedTuple):
    """An adjective after a copula. `match` has the groups `degree` and `word`."""

    match: re.Match[str]
    word: str
    polarity: int


def get_adjective_polarity(word: str) -> int:
    """Return the polarity of a lowercase evaluative adjective, or 0 if it is unlisted or depends on its subject."""
    if word in read_word_set("antonyms", "context dependent"):
        return 0
    if entry := load_opinion_words().get(word):
        return 0 if entry.is_verb else entry.polarity
    return load_word_polarities().get(word, 0)


def list_antonyms(word: str) -> list[str]:
    """List the most common antonyms of an evaluative adjective."""
    if entry := load_opinion_words().get(word):
        return entry.antonyms[:3]
    return ["bad" if get_adjective_polarity(word) > 0 else "good"]


def find_predicates(text: str) -> list[Predicate]:
    """Find the evaluative predicates that the first `SEARCH_LENGTH` characters assert without negation."""
    predicates = []
    for match in _PREDICATE.finditer(text, 0, SEARCH_LENGTH):
        word = match["word"].lower()
        if match.end() < SEARCH_LENGTH - 1 and (polarity := get_adjective_polarity(word)):
            before = split_words(_SENTENCE_END.split(text[: match.start()])[-1])
            sentence_end = _SENTENCE_END.search(text, match.end(), 2 * SEARCH_LENGTH)
            is_question = sentence_end is not None and "?" in sentence_end[0]
            if not (is_question or any(map(is_negator, before))) and NONFACTUAL_MARKERS.isdisjoint(before):
                predicates.append(Predicate(match, word, polarity))
    return predicates


def restate_predicate(example: Example, predicate: Predicate, rng: Random, keep_intensity: bool) -> Example:
    """Restate a predicate with a negator, keeping its polarity.

    Args:
        example (`Example`): The example that contains `predicate`.
        predicate (`Predicate`): The predicate to restate.
        rng (`random.Random`): The source of randomness.
        keep_intensity (`bool`): Keep the adjective ("not bad but great"). If `False`, it may be replaced by its
            negated antonym ("far from good"), which is weaker.

    Returns:
        `Example` with the same polarity.
    """
    match, style = predicate.match, Style.from_text(example.text)
    start, antonym = match.start("degree"), rng.choice(list_antonyms(predicate.word))
    ends_clause = not example.text.startswith((" and", ","), match.end())
    if ends_clause and not keep_intensity and rng.random() < 0.6:
        # "Not terrible" is not praise, so a positive adjective becomes only the idiom "not bad at all".
        if predicate.polarity < 0:
            negator = rng.choice(("not", "not at all", "far from", "anything but", "by no means"))
            return apply_edits(example, [(start, match.end(), style.format_phrase(f" {negator} {antonym}"))])
        if predicate.word in ("good", "nice", "great"):
            return apply_edits(example, [(start, match.end(), style.format_phrase(" not bad at all"))])
    insertions = [f" not {antonym} but"]
    if not match["degree"]:
        insertions.append(rng.choice((" nothing if not", " nothing short of", " without a doubt")))
    return apply_edits(example, [(start, start, style.format_phrase(rng.choice(insertions)))])
