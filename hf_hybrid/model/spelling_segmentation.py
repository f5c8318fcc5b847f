"""Word segmentation that rejoins a word split by a stray space, or by punctuation typed in place of a letter."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .spelling_likelihoods import WordLikelihoodModel, WordLikelihoods
from .spelling_mixture import COMPONENTS, NOISY_ENGLISH
from .spelling_tokens import find_word_spans, is_handle_or_hashtag, normalize_word

# The prior odds that a gap with this punctuation is an error. Other punctuation is rare between words.
GAP_ERROR_ODDS = {"": 1e-3, ",": 10.0, ".": 10.0}
DEFAULT_GAP_ERROR_ODDS = 300.0
# The likelihoods of the empty word on the outer side of leading or trailing punctuation.
EMPTY_WORD = WordLikelihoods(in_dictionary=1.0, foreign=1.0)

RARE_PUNCTUATION = re.compile(r"[@#$%^&*<>]")
LEADING_PUNCTUATION = re.compile(r"[$%^&<>] ?\Z")
TRAILING_PUNCTUATION = re.compile(r" ?[$%^&<>](?! ?\d)| ?[@#](?! ?\w)")
POSSESSIVE = re.compile(r" ?['’] ?s\b", re.IGNORECASE)
JOINABLE_GAP = re.compile(r" |[!@#$%^&*()\[{;:,.<>?]{1,2}| (?:[!@#$%^&*()\[{;:,.<>?] ){1,2}")


class Word(NamedTuple):
    """The word `text[start:end]`, with its normalized `form`."""

    start: int
    end: int
    form: str
    likelihoods: WordLikelihoods


class WordContext(NamedTuple):
    """The words that only whitespace separates from a word, and whether "'s" follows it."""

    left: Word | None
    right: Word | None
    is_possessive: bool


def segment_words(text: str, model: WordLikelihoodModel) -> list[Word]:
    """Find the words that are eligible for repair.

    Args:
        text (`str`): Text as written, or as decoded by a tokenizer.
        model (`WordLikelihoodModel`): Scores the words, and decides whether two fragments are one word.

    Returns:
        `list[Word]`: The words in order, without addresses, handles and hashtags.
    """
    words: list[Word] = []
    for start, end in find_word_spans(text):
        form = normalize_word(text[start:end])
        word = Word(start, end, form, model.get_likelihoods(form))
        if words and (joined := _join_fragments(words[-1], text[words[-1].end : start], word, model)):
            words[-1] = joined
        elif not is_handle_or_hashtag(text, start):
            words.append(word)
    if RARE_PUNCTUATION.search(text):
        for index, word in enumerate(words):
            words[index] = _absorb_punctuation(text, word, words[index - 1].end if index else 0, model)
    return words


def get_context(text: str, words: Sequence[Word], index: int) -> WordContext:
    """Return the context of `words[index]` in `text`."""
    start, end = words[index].start, words[index].end
    left = words[index - 1] if index and text[words[index - 1].end : start].isspace() else None
    right = words[index + 1] if index + 1 < len(words) and text[end : words[index + 1].start].isspace() else None
    return WordContext(left, right, is_possessive=bool(POSSESSIVE.match(text, end)))


def get_likeliest_form(word: Word | None) -> str:
    """Return the dictionary word that `word` most probably stands for, or an empty string for `None`."""
    if word is None:
        return ""
    candidates = word.likelihoods.candidates
    return candidates[0][1] if candidates and not word.likelihoods.in_dictionary else word.form


def _absorb_punctuation(text: str, word: Word, min_start: int, model: WordLikelihoodModel) -> Word:
    """Extend `word` over punctuation that replaces its first or last letter, as in "$tupid"."""
    if match := LEADING_PUNCTUATION.search(text, max(word.start - 2, min_start), word.start):
        empty = Word(match.start(), match.start(), "", EMPTY_WORD)
        if joined := _join_fragments(empty, match[0].strip(), word, model):
            return joined
    if match := TRAILING_PUNCTUATION.match(text, word.end):
        return _join_fragments(word, match[0].strip(), Word(match.end(), match.end(), "", EMPTY_WORD), model) or word
    return word


def _join_fragments(left: Word, gap: str, right: Word, model: WordLikelihoodModel) -> Word | None:
    """Return `left` and `right` as one word if a typing error is the likeliest cause of `gap`."""
    common_words = model.dictionary.common_words
    are_both_common = left.form in common_words and right.form in common_words
    if (are_both_common and not RARE_PUNCTUATION.search(gap)) or not JOINABLE_GAP.fullmatch(gap):
        return None
    punctuation = gap.replace(" ", "")
    form = left.form + punctuation + right.form
    is_initials = len(form) < 4 and punctuation in ("", ".", "&")
    is_complete = not (left.form and right.form) and left.form + right.form in common_words
    if is_initials or is_complete or right.form == "n't" or left.form.isdigit() or right.form.isdigit():
        return None
    if punctuation:
        candidates = model.get_likelihoods(form).candidates
    else:
        candidates = [(model.dictionary.get_probability(form), form)]
    candidates = [(probability, word) for probability, word in candidates if word not in (left.form, right.form)]
    misspelling = sum(probability for probability, _ in candidates)
    gap_odds = GAP_ERROR_ODDS.get(punctuation, DEFAULT_GAP_ERROR_ODDS)
    clean, noisy, foreign = (
        component.compute_likelihood(left.likelihoods) * component.compute_likelihood(right.likelihoods) / gap_odds
        for component in COMPONENTS
    )
    if NOISY_ENGLISH.misspelling * misspelling <= noisy:
        return None
    return Word(left.start, right.end, form, WordLikelihoods(clean, 0.0, foreign, misspelling, candidates))
