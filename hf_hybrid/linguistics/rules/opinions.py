"""The opinions in one clause of an aspect row, and the edits that reverse them."""

from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import NamedTuple

from ...model.cues import CONTRASTS, INTENSIFIERS, is_negator, parse_word_set
from ..lexicon import get_word_valence
from .antonyms import OpinionWord, load_measure_words, load_opinion_words
from .splicing import Edit

# Placeholder for the aspect, so that its own words are never split or read as opinions.
TARGET = "<target>"
COPULAS = parse_word_set("is was are were 's 're am 'm isn't wasn't aren't weren't")
DEGREE_ADVERBS = INTENSIFIERS | parse_word_set(
    "quite pretty rather always too fairly consistently amazingly also still somewhat most all both way kinda usually "
    "little bit"
)
_PUNCTUATION = parse_word_set(", ; : . ! ? ( ) - – — … -lrb- -rrb-")
CONNECTIVES = _PUNCTUATION | CONTRASTS | parse_word_set("and & because")
_REMARK_OPENERS = _PUNCTUATION | parse_word_set("so as you")
_LINKING_VERBS = COPULAS | parse_word_set(
    "be been looks look looked tastes tasted feels felt seems seemed sounds works worked runs ran performs remains"
)
VERBS = _LINKING_VERBS | parse_word_set(
    "has have had do does did get got makes made comes came offers serves will would can i we"
)
ANAPHORS = parse_word_set("he she his her it it's its they they're them which that that's this these everything one")
DETERMINERS = parse_word_set("the a an their its my our this these those his her")
_PREPOSITIONS = parse_word_set("for with to in on at from by about than as like or if when that")
# Words that are opinions only after one of the listed words. The empty string is the start of a clause.
_REQUIRED_PRECEDING_WORDS = {
    "like": parse_word_set("i we you they 'll do did n't don't didn't"),
    "try": {""},
    "well": _LINKING_VERBS | {"work", "run", "not"},
}
_FIXED_PHRASES = frozenset(
    ("fast food", "dim sum", "fine dining", "happy hour", "best buy", "good luck", "great deal", "good bit")
)
# These make a clause hypothetical or comparative, or keep their force when the opinion is reversed.
_IRREVERSIBLE_CLAUSE_WORDS = parse_word_set(
    "if unless which wish be could should than better worse enough expected expect supposed only worth"
)
_AFFIRMATIVE_BY_NEGATOR = {"not": "", "n't": ""} | {
    f"{verb}n't": verb for verb in parse_word_set("is was are were do does did")
}
_MIN_VALENCE = 0.25
# A predicate with this valence magnitude is an opinion even without a listed antonym, unlike "okay".
_MIN_PREDICATE_VALENCE = 0.35


class Token(NamedTuple):
    """A lowercase word or punctuation character, with its offsets in the text."""

    word: str
    start: int
    end: int


class Opinion(NamedTuple):
    """An opinion word in a clause.

    Attributes:
        position (`int`): Index of the word in the clause's tokens.
        phrase_start (`int`): Index of its first degree adverb, or `position` if it has none. A negator precedes it.
        entry (`OpinionWord`): The word's polarity and antonyms.
        is_negated (`bool`): Whether "not" or a contraction of it directly precedes `phrase_start`.
    """

    position: int
    phrase_start: int
    entry: OpinionWord
    is_negated: bool

    @property
    def polarity(self) -> int:
        """1 or -1: the polarity of the word, inverted if it is negated."""
        return -self.entry.polarity if self.is_negated else self.entry.polarity


@dataclass
class Clause:
    """The tokens about one subject. `connectives` are the punctuation and conjunctions before them."""

    connectives: list[Token]
    tokens: list[Token]
    aspect: str

    @property
    def words(self) -> list[str]:
        """The lowercase text of each token. The aspect is `TARGET`."""
        return [token.word for token in self.tokens]

    def merge_clause(self, following: Clause) -> None:
        """Append the next clause to this one."""
        self.tokens += following.connectives + following.tokens

    def find_opinions(self) -> list[Opinion]:
        """Find the words with a known antonym, and the polar predicates, in the order of the tokens."""
        words, opinions = self.words, []
        nouns = [*words, *self.aspect.split()] if TARGET in words else words
        measures = {word: entry for noun in nouns for word, entry in load_measure_words().get(noun, {}).items()}
        for index, word in enumerate(words):
            entry = measures.get(word) or load_opinion_words().get(word)
            if word in DEGREE_ADVERBS or not (entry or get_word_valence(word)):
                continue
            phrase_start = index
            while phrase_start and words[phrase_start - 1] in DEGREE_ADVERBS:
                phrase_start -= 1
            before = words[phrase_start - 1] if phrase_start else ""
            after = words[index + 1] if index + 1 < len(words) else "."
            if (
                entry is None
                and before in COPULAS
                and after in CONNECTIVES
                and abs(get_word_valence(word)) >= _MIN_PREDICATE_VALENCE
            ):
                entry = load_opinion_words()["good" if get_word_valence(word) > 0 else "bad"]
            is_context_allowed = before in _REQUIRED_PRECEDING_WORDS.get(word, (before,))
            if entry and is_context_allowed and f"{word} {after}" not in _FIXED_PHRASES:
                opinions.append(Opinion(index, phrase_start, entry, before in _AFFIRMATIVE_BY_NEGATOR))
        return opinions

    def compute_polarity(self) -> int:
        """Return 1 or -1 if all polar words agree, and otherwise 0."""
        words, opinions = self.words, self.find_opinions()
        polarities = {opinion.polarity for opinion in opinions}
        polarities |= {1 if get_word_valence(word) > 0 else -1 for word in self._find_other_polar_words(opinions)}
        unattached_negator_count = sum(map(is_negator, words)) - sum(opinion.is_negated for opinion in opinions)
        return polarities.pop() if len(polarities) == 1 and not unattached_negator_count else 0

    def is_reversible(self) -> bool:
        """Check whether reversing each word of `find_opinions` reverses all of the clause's sentiment."""
        words, opinions = self.words, self.find_opinions()
        if (
            not (opinions and self.compute_polarity())
            or self._find_other_polar_words(opinions)
            or not _IRREVERSIBLE_CLAUSE_WORDS.isdisjoint(words)
        ):
            return False
        if ("at", "all") in pairwise(words):  # "At all" requires the negator.
            return False
        opinion_starts = {opinion.phrase_start - opinion.is_negated for opinion in opinions}
        opinion_ends = {opinion.position for opinion in opinions}
        # An unknown word that is paired with an opinion, as in "friendly and personable", would not be reversed.
        for index, word in enumerate(words[1:-1], 1):
            is_paired = word in ("and", ",", "&") and words[index + 1] not in CONNECTIVES | DETERMINERS | ANAPHORS
            if (
                is_paired
                and words[index - 1] not in CONNECTIVES
                and (index - 1 in opinion_ends) != (index + 1 in opinion_starts)
            ):
                return False
        # Each list item after an opinion must be another opinion, or a further noun that the opinion describes.
        target_index = words.index(TARGET) if TARGET in words else 0
        item_indices = [
            index + 1
            for index, word in enumerate(words[:-1])
            if word in CONNECTIVES and words[index + 1] not in CONNECTIVES
        ]
        last_anchor_index = max(target_index, opinions[0].position)
        lists_nouns = opinions[-1].position < target_index and VERBS.isdisjoint(words[target_index:])
        return lists_nouns or all(
            index in opinion_starts or index <= last_anchor_index or words[index] in DETERMINERS
            for index in item_indices
        )

    def has_opinion_on_target(self) -> bool:
        """Check whether an opinion directly precedes the target, or is its predicate after a verb such as "is"."""
        words = self.words
        target_index = words.index(TARGET)
        for opinion in self.find_opinions():
            if opinion.position < target_index:
                between = words[opinion.position + 1 : target_index]
                if between in (["to"], ["to", "use"]) and not opinion.entry.is_verb:
                    return True
                is_adjacent = opinion.entry.is_verb or DETERMINERS.isdisjoint(between)
                if (
                    is_adjacent
                    and len(between) <= 3
                    and _PREPOSITIONS.isdisjoint(between)
                    and VERBS.isdisjoint(between)
                ):
                    return True
            else:
                between = words[target_index + 1 : opinion.phrase_start]
                is_subject = _PREPOSITIONS.isdisjoint(words[max(0, target_index - 2) : target_index])
                takes_object = opinion.entry.is_verb and opinion.position + 1 < len(words)
                if (
                    is_subject
                    and not takes_object
                    and len(between) <= 6
                    and not (between and _LINKING_VERBS.isdisjoint(between))
                ):
                    return True
        return False

    def has_own_subject(self) -> bool:
        """Check whether the clause is about a noun that it names, and not about one named elsewhere."""
        words, opinions = self.words, self.find_opinions()
        if not opinions or not ANAPHORS.isdisjoint(words):
            return False
        first_opinion = opinions[0]
        following = words[first_opinion.position + 1 : first_opinion.position + 2]
        if first_opinion.entry.is_verb:
            return following in (["the"], ["their"])
        if _LINKING_VERBS.isdisjoint(words[: first_opinion.position]):
            is_noun = bool(following) and following[0] not in _PREPOSITIONS | CONNECTIVES
            return is_noun and opinions[-1].position < len(words) - 1
        return words[0] not in VERBS | {"you"}

    def has_trailing_remark(self) -> bool:
        """Check whether a remark follows both the target and the opinions: "The soup was awful, atrocious actually"."""
        words = self.words
        return not _REMARK_OPENERS.isdisjoint(words[1 + max(words.index(TARGET), self.find_opinions()[-1].position) :])

    def continues_list(self, previous: Clause) -> bool:
        """Check whether an opinion that opens the clause may be paired with the word before: "cozy and warm place"."""
        ends_in_opinion = any(opinion.position == len(previous.tokens) - 1 for opinion in previous.find_opinions())
        return (
            ends_in_opinion
            and [token.word for token in self.connectives] == ["and"]
            and not self.find_opinions()[0].phrase_start
        )

    def build_reversal_edits(self, rng: Random) -> list[Edit]:
        """Build the edits that reverse every opinion, by antonym or negation."""
        opinions = self.find_opinions()
        return [
            self._build_reversal_edit(opinion, len(opinions) == 1 and rng.random() < 0.35, rng) for opinion in opinions
        ]

    def build_intensifier_edits(self, rng: Random) -> list[Edit]:
        """Build the edits that add an intensifier to each unmodified adjective."""
        return [
            (token.start, token.end, f"{rng.choice(('really', 'truly', 'absolutely', 'extremely'))} {token.word}")
            for opinion in self.find_opinions()
            if opinion.phrase_start == opinion.position and not opinion.is_negated and not opinion.entry.is_verb
            if not (token := self.tokens[opinion.position]).word.endswith(("est", "rst", "ite"))
        ]

    def _build_reversal_edit(self, opinion: Opinion, prefer_negation: bool, rng: Random) -> Edit:
        token, first_token = self.tokens[opinion.position], self.tokens[opinion.phrase_start]
        before = self.tokens[opinion.phrase_start - 1].word if opinion.phrase_start else ""
        if opinion.is_negated:
            affirmative = f"{_AFFIRMATIVE_BY_NEGATOR[before]} {token.word}".lstrip()
            return self.tokens[opinion.phrase_start - 1].start, token.end, affirmative
        if prefer_negation and before in COPULAS and opinion.entry.polarity > 0:
            return first_token.start, token.end, f"{rng.choice(('not', 'not at all', 'far from'))} {token.word}"
        if prefer_negation and before in ("i", "we") and opinion.entry.is_verb and opinion.entry.polarity > 0:
            negator = "never" if token.word.endswith("ed") else "do not"
            return first_token.start, token.end, f"{negator} {token.word}"
        replaces_degree = not {"too", "highly"}.isdisjoint(self.words[opinion.phrase_start : opinion.position])
        return (first_token if replaces_degree else token).start, token.end, rng.choice(opinion.entry.antonyms)

    def _find_other_polar_words(self, opinions: list[Opinion]) -> list[str]:
        opinion_positions = {opinion.position for opinion in opinions}
        return [
            word
            for index, word in enumerate(self.words)
            if index not in opinion_positions
            and word not in DEGREE_ADVERBS
            and abs(get_word_valence(word)) >= _MIN_VALENCE
        ]
