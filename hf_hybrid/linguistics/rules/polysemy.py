"""The polysemy rule."""

from collections.abc import Iterator
from functools import cache
from random import Random

from ...model.cues import is_negator, parse_word_set
from .bank import read_bank
from .base import Example, Rule
from .english import is_english
from .predicates import find_predicates, get_adjective_polarity
from .splicing import WordMatch, find_standalone_words, replace_words
from .synonym import is_replaceable

_DEGREE_BLOCKERS = parse_word_set("the so very really")
# An adjective after one of these may be attributive. The empty string starts a sentence.
_NOUN_PHRASE_OPENERS = parse_word_set("a an with had has have and such") | {""}
_DETERMINERS = parse_word_set("a an the this that my our your their")
_OBJECT_OPENERS = parse_word_set("the this their these my your that")
_NON_NOUNS = parse_word_set(
    "to for at in on of with as and but or if so the a an is was are were has had it i we this that all too though "
    "overall"
)


class Polysemy(Rule):
    """Replace a word by an ambiguous one with the same meaning in context: "great food" becomes "killer food".

    The label is kept. A row without such a word gets no variant.
    """

    name = "polysemy"

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        if example.aspect is not None or not is_english(example.text):
            return None
        if not (candidates := list(_find_candidates(example))):
            return None
        (start, end), replacements = rng.choice(candidates)
        return replace_words(example, [(start, end, rng.choice(replacements))])


@cache
def _load_replacements() -> dict[str, dict[str, list[str]]]:
    """Map each plain word to its ambiguous replacements, keyed by bank section."""
    table: dict[str, dict[str, list[str]]] = {}
    for section in ("predicates", "degrees", "attributives", "verbs", "nouns"):
        for words, replacements in (line.split(": ") for line in read_bank("polysemy")[section]):
            for word in words.split():
                table.setdefault(word, {})[section] = replacements.split(", ")
    return table


def _find_candidates(example: Example) -> Iterator[tuple[tuple[int, int], list[str]]]:
    table = _load_replacements()
    for predicate in find_predicates(example.text):
        replacements = table.get(predicate.word, {}).get("predicates")
        if replacements and predicate.match["degree"] in ("", " just", " simply"):
            yield predicate.match.span("word"), replacements
    for word in find_standalone_words(example):
        if (sections := table.get(word[1].lower())) and is_replaceable(word):
            yield from ((word.span(1), sections[name]) for name in sections if _fits_section(word, name))


def _fits_section(word: WordMatch, section: str) -> bool:
    text, (start, end) = word.string, word.span(1)
    previous = "".join(text[max(0, start - 12) : start].lower().split()[-1:])
    following = text[end + 1 : end + 20].lower().partition(" ")[0].rstrip(".,!;") if text[end : end + 1] == " " else ""
    match section:
        case "degrees":
            return bool(get_adjective_polarity(following)) and not (
                is_negator(previous) or previous in _DEGREE_BLOCKERS
            )
        case "attributives":
            starts_phrase = previous in _NOUN_PHRASE_OPENERS or previous.endswith((".", "!", ","))
            return starts_phrase and following.isalpha() and following not in _NON_NOUNS
        case "verbs":
            return previous in ("i", "we", "really", "") and following in _OBJECT_OPENERS
        case "nouns":  # Not the first word of a compound, such as "movie night".
            ends_phrase = not following or following in _NON_NOUNS
            return ends_phrase and (previous in _DETERMINERS or bool(get_adjective_polarity(previous)))
    return False
