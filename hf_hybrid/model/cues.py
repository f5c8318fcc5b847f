"""Cue words and their scopes, defined once for the model, the text rules and the tagger."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .languages import has_indic_markers

# What \w lacks: combining accents, the vowel marks of Arabic and of the Indic scripts, and their joiners.
_LETTERS = r"\w[\w\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u200c\u200d]*"
# A word keeps its apostrophes; any other visible character is a separate token.
WORD = re.compile(rf"{_LETTERS}(?:['’]{_LETTERS})*|\S")


def parse_word_set(words: str) -> frozenset[str]:
    """Split `words` at whitespace into a set."""
    return frozenset(words.split())


NEGATORS = parse_word_set(
    "not no never none nothing nobody nowhere neither nor without hardly barely scarcely rarely seldom cannot "
    "lack lacks lacked lacking fail fails failed failing devoid dont doesnt didnt isnt wasnt arent werent cant "
    "couldnt wont wouldnt shouldnt hasnt havent hadnt aint"
)
# Words that negate only after one of the given words: "far from", "anything but".
PAIRED_NEGATORS = {
    "from": parse_word_set("far"),
    "but": parse_word_set("anything"),
    "than": parse_word_set("less"),
    "of": parse_word_set("free opposite instead"),
    "to": parse_word_set("unable refuse refuses refused ceases ceased"),
}
# After a negator these cancel it: "not only good", "no doubt great".
NOT_NEGATED = parse_word_set("only just merely doubt wonder matter")
# Idioms that affirm. "can't" stands for every spelling of "cannot" and "could not".
AFFIRMING_IDIOMS = frozenset(
    tuple(idiom.split("_"))
    for idiom in parse_word_set(
        "nothing_but nothing_short_of nothing_less_than nothing_if_not none_other no_less no_question no_denying "
        "without_a_doubt without_question not_to_mention can't_help can't_wait can't_deny"
    )
)
CONTRASTS = parse_word_set("but yet however although though whereas while despite nevertheless nonetheless except")
CLAUSE_ENDS = CONTRASTS | frozenset(".,;:!?()—…")
INTENSIFIERS = parse_word_set(
    "absolutely totally really so truly just simply utterly completely incredibly extremely very such super "
    "definitely exactly clearly obviously thoroughly perfectly highly deeply seriously especially"
)
SARCASM_CUES = parse_word_set("oh wow yeah yay gee thanks congratulations congrats bravo kudos sure hooray woohoo")
AMBIGUOUS = parse_word_set(
    "sick wicked killer insane crazy mad fire bomb cheap cool cold hot light heavy sharp flat rich dry soft hard "
    "slow fast quick long short small thin loud quiet simple dark deep sweet solid tight smooth stiff dense fresh "
    "unpredictable predictable ridiculous unreal unbelievable terribly awfully"
)
# In code-mixed text. Those of Tamil and Malayalam follow what they negate, and Hindi's stand on either side.
HINDI_NEGATORS = parse_word_set("nahi nahin nhi nahee nahii nai")
LEADING_NEGATORS = HINDI_NEGATORS | parse_word_set(
    "nunca nunka tampoco tampoko jamás jamas nadie ningún ninguno ninguna"
)
TRAILING_NEGATORS = HINDI_NEGATORS | parse_word_set(
    "illa ila illaa illai ille alla allaa kidayathu kedayathu venam venaam vendam venda vendaa mudiyathu mudiyala"
)
# These are also names or loanwords in English text: "Ila", "Nai Harn", "penne alla vodka".
AMBIGUOUS_NEGATORS = parse_word_set("ila alla ille venda nai nhi")
LANGUAGE_WINDOW = 32  # words on each side of an ambiguous negator that are searched for its language
TRAILING_SCOPE = 3
MAX_SCOPE = 8
# The longest parenthetical that a scope can span: "I wouldn't, all things considered, call it good".
MAX_PARENTHETICAL_LENGTH = 20

# With the words that end in "t", as "isn't" does, these are the only words that can start a scope.
_CANDIDATE_CUES = NEGATORS.union(LEADING_NEGATORS, PAIRED_NEGATORS)
_UNABLE = parse_word_set("can't can’t cant cannot couldn't couldn’t couldnt")
_MODALS = parse_word_set("can ca could")
_DEGREES = parse_word_set("enough better worse happier more")
_BUT_AS_EXCEPT = parse_word_set("anything nothing all help")
_ENGLISH_FUNCTION_WORDS = parse_word_set("i we my the this that is was were are in at of with and")
_SENTENCE_ENDS = frozenset(".!?;")


class Scope(NamedTuple):
    """The negator at index `cue` governs the words from `cue + 1` up to, but excluding, `end`."""

    cue: int
    end: int


def split_words(text: str) -> list[str]:
    """Split `text` into the lower-case words and punctuation characters that the other functions take."""
    return WORD.findall(text.lower())


def is_negator(word: str) -> bool:
    """Check whether the lower-case `word` is an English negator."""
    return word in NEGATORS or word.endswith(("n't", "n’t"))


def is_clause_end(words: Sequence[str], index: int) -> bool:
    """Check whether `words[index]` is punctuation or a contrast word, except in "nothing but" and "not yet"."""
    word = words[index]
    if index and word == "but":
        return words[index - 1] not in _BUT_AS_EXCEPT
    if index and word == "yet":
        return not is_negator(words[index - 1])
    return word in CLAUSE_ENDS


def find_negation_scopes(words: Sequence[str]) -> list[Scope]:
    """Find each negator that precedes its scope, except in affirming idioms such as "not only".

    Args:
        words (`Sequence[str]`): The result of `split_words`.

    Returns:
        `list[Scope]`: The scopes in order. Each ends with its clause, or after `MAX_SCOPE` words.
    """
    scopes = []
    idiom_end = 0
    for cue in [index for index, word in enumerate(words) if word in _CANDIDATE_CUES or word[-1:] == "t"]:
        word = words[cue]
        is_paired = cue > 0 and word in PAIRED_NEGATORS and words[cue - 1] in PAIRED_NEGATORS[word]
        is_cue = is_paired or is_negator(word) or _is_code_mixed_negator(words, cue, LEADING_NEGATORS)
        if cue < idiom_end or not is_cue:
            continue
        start = _find_scope_start(words, cue)
        limit = min(len(words), start + MAX_SCOPE)
        end = next((i for i in range(start, limit) if is_clause_end(words, i)), limit)
        if length := _get_affirming_idiom_length(words, cue, end):
            idiom_end = cue + length
        elif not (word == "than" and cue + 1 < len(words) and words[cue + 1][:1].isdigit()):
            scopes.append(Scope(cue, end))
    return scopes


def find_negator_indices(words: Sequence[str]) -> list[int | None]:
    """Find the negator that governs each word, including the negators that follow their scope in code-mixed text.

    Args:
        words (`Sequence[str]`): The result of `split_words`.

    Returns:
        `list[int | None]`: For each word, the index of its negator, or `None` if it is not negated.
    """
    negator_indices: list[int | None] = [None] * len(words)
    for cue in range(len(words)):
        if _is_code_mixed_negator(words, cue, TRAILING_NEGATORS):
            for index in range(cue - 1, max(cue - TRAILING_SCOPE, 0) - 1, -1):
                if is_clause_end(words, index):
                    break
                negator_indices[index] = cue
    for cue, end in find_negation_scopes(words):
        negator_indices[cue + 1 : end] = [cue] * (end - cue - 1)
    return negator_indices


def assign_clause_indices(words: Sequence[str]) -> list[int]:
    """Return the index of the clause of each of `words`."""
    clause_indices, clause = [], 0
    for index, word in enumerate(words):
        clause += word in CLAUSE_ENDS and is_clause_end(words, index)
        clause_indices.append(clause)
    return clause_indices


def _is_code_mixed_negator(words: Sequence[str], index: int, negators: frozenset[str]) -> bool:
    """Check whether `words[index]` is one of `negators`, and not a name or loanword in English text."""
    word = words[index]
    if word not in negators or word not in AMBIGUOUS_NEGATORS:
        return word in negators
    context = set(words[max(index - LANGUAGE_WINDOW, 0) : index + LANGUAGE_WINDOW]) - {word}
    is_clause_final = index + 1 == len(words) or not words[index + 1].isalpha()
    return has_indic_markers(context) or (is_clause_final and _ENGLISH_FUNCTION_WORDS.isdisjoint(context))


def _find_scope_start(words: Sequence[str], cue: int) -> int:
    """Return the index after `cue`, or after a parenthetical that follows a negated verb."""
    if cue + 1 < len(words) and words[cue + 1] == "," and words[cue].endswith(("not", "n't", "n’t")):
        for index in range(cue + 2, min(len(words), cue + 2 + MAX_PARENTHETICAL_LENGTH)):
            if words[index] == ",":
                return index + 1
            if words[index] in _SENTENCE_ENDS or words[index] == "but":
                break
    return cue + 1


def _get_affirming_idiom_length(words: Sequence[str], cue: int, end: int) -> int:
    """Return the word count of the affirming idiom that starts at index `cue`, or 0."""
    word, following = words[cue], words[cue + 1 : cue + 3]
    if word in _UNABLE or (cue and words[cue - 1] in _MODALS and word in ("not", "n't", "n’t")):
        word = "can't"
        # "Can't praise it enough" and "couldn't be worse" intensify.
        if not _DEGREES.isdisjoint(words[cue + 2 : end]):
            return 1
    if following and following[0] in NOT_NEGATED:
        return 2
    return next((n + 1 for n in (1, 2) if (word, *following[:n]) in AFFIRMING_IDIOMS), 0)
