"""Spelling repair for English text that leaves names, addresses and other languages unchanged."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from .languages import find_language
from .spelling_apostrophes import find_damaged_apostrophes
from .spelling_decision import should_repair
from .spelling_dictionary import ELONGATION, Dictionary
from .spelling_emoji import describe_emoji
from .spelling_likelihoods import WordLikelihoodModel, WordLikelihoods
from .spelling_mixture import MixtureWeights, compute_error_probability, compute_mixture_weights
from .spelling_offensive import is_offensive
from .spelling_segmentation import RARE_PUNCTUATION, Word, get_context, get_likeliest_form, segment_words
from .spelling_tokens import TOKEN, normalize_word
from .spelling_versions import LATEST_VERSION, get_version_settings
from .spelling_word_lists import ACRONYMS, build_word_counts

__all__ = ["LATEST_VERSION", "Repair", "Speller", "apply_repairs", "english_words"]

MAX_PASSAGE_WORDS = 64
# The mixture weights of a passage this short are unreliable, so `find_language` is consulted too.
SHORT_PASSAGE_WORDS = 10
CAPITALIZED_NAME_ODDS = 1e4
EVIDENT_ERROR_ODDS = 100.0  # the likelihood ratio above which a word is evidently misspelt
REPETITION_EXPONENT = 4  # n occurrences of one spelling divide its error likelihood by n to this power

INTENDED_CAPITALS = re.compile(r"(?:[A-Z][a-z]+|[ie])[A-Z][a-z]{2,}|[A-Z]{2,3}s|(?!SO|NO)[A-Z]{2}")  # YouTube, DVDs, US
INNER_PUNCTUATION = re.compile(r"[,(/&] ?\Z|-\Z")  # a capital after it does not start a sentence
UPPERCASE_WORD = re.compile(r"[A-Z'’]+")
UPPERCASE_CLITIC = re.compile(r"['’](?:S|RE|VE|LL|D|M)\b")


class Repair(NamedTuple):
    """The replacement of `text[start:end]`.

    Attributes:
        start (`int`): Index of the first replaced character.
        end (`int`): Index after the last replaced character.
        replacement (`str`): The new text.
        kind (`str`): `"typo"`, `"stretch"`, `"split"`, `"case"`, `"lookalike"`, `"chat"`, `"apostrophe"` or `"emoji"`.
    """

    start: int
    end: int
    replacement: str
    kind: str


@cache
def english_words() -> dict[str, int]:
    """Load the default word counts for `Speller`, which are based on those of the symspellpy package.

    Returns:
        `dict[str, int]`: Counts of lower-case words, and of frequent bigrams under keys such as `"of the"`. All
        callers share the result: copy it before changing it.
    """
    return build_word_counts()


class Speller:
    """Repair misspellings, chat spellings, damaged apostrophes and emoji in English text.

    A noisy channel model decides which words are misspelt. An instance is thread-safe, and its run time is linear in
    the length of the text.

    Args:
        counts (`Mapping[str, int]`): Word and bigram counts, such as those of `english_words`.
        known (`Container[str]`): The words and emoji that the tokenizer can represent. These words are repaired only
            on strong evidence, and these emoji are never replaced.
        version (`int`, *optional*, defaults to the latest): The `preprocessing_version` of the model.

    Raises:
        ValueError: If `version` is not supported.

    Example:

    ```python
    >>> Speller(english_words(), known=set()).repair("the food was terrivle")
    'the food was terrible'
    ```
    """

    def __init__(self, counts: Mapping[str, int], known: Container[str], version: int = LATEST_VERSION) -> None:
        self._version = version
        self._settings = get_version_settings(version)
        self._known = known
        self._dictionary = Dictionary(counts)
        self._trusted_words = self._dictionary.common_words.difference(self._settings.chat_spellings)
        self._model = WordLikelihoodModel(self._dictionary, known, self._settings)

    def repair(self, text: str) -> str:
        """Return `text` with all of its `repairs` applied."""
        return apply_repairs(text, self.repairs(text))

    def repairs(self, text: str) -> list[Repair]:
        """Find the replacements that `repair` makes.

        Args:
            text (`str`): Text as written, or as decoded by a tokenizer.

        Returns:
            `list[Repair]`: Non-overlapping replacements, ordered by position.
        """
        spans = find_damaged_apostrophes(text) if self._settings.repairs_apostrophes else ()
        apostrophes = [Repair(*span, "apostrophe") for span in spans]
        # Padding keeps the indices valid while the other repairs see the restored contractions.
        text = apply_repairs(
            text, [Repair(start, end, word.ljust(end - start), kind) for start, end, word, kind in apostrophes]
        )
        replaced_indices = {index for start, end, _, _ in apostrophes for index in range(start, end)}
        emoji = [Repair(*span, "emoji") for span in describe_emoji(text, self._known, self._version)]
        word_repairs = [
            repair
            for repair in self._find_word_repairs(text)
            if replaced_indices.isdisjoint(range(repair.start, repair.end))
            and (repair.kind == "case" or not is_offensive(repair.replacement))
        ]
        return sorted(apostrophes + emoji + word_repairs)

    def _find_word_repairs(self, text: str) -> Iterator[Repair]:
        uncommon_words = set(TOKEN.findall(text)).difference(self._trusted_words)
        if not RARE_PUNCTUATION.search(text) and all(map(self._is_well_formed, uncommon_words)):
            return
        words = segment_words(text, self._model)
        passage_count = math.ceil(len(words) / MAX_PASSAGE_WORDS)
        for index in range(passage_count):
            start, end = index * len(words) // passage_count, (index + 1) * len(words) // passage_count
            yield from self._find_passage_repairs(text, words[start:end])

    def _is_well_formed(self, observed: str) -> bool:
        form = normalize_word(observed)
        is_word = len(form) < 2 or form.isdigit() or form in self._known or self._dictionary.get_probability(form) > 0
        is_plain = not _has_homoglyphs(observed, form) and observed[1:] == observed[1:].lower()
        return is_word and is_plain and form not in self._settings.chat_spellings

    def _find_passage_repairs(self, text: str, words: Sequence[Word]) -> Iterator[Repair]:
        likelihoods = list(self._apply_context(text, words))
        weights = compute_mixture_weights(likelihoods)
        if weights.other_language > 0.5 or (len(words) <= SHORT_PASSAGE_WORDS and find_language(text)):
            return
        is_uppercase = len(words) > 2 and text[words[0].start : words[-1].end].isupper()
        for index, ((start, end, form, _), word_likelihoods) in enumerate(zip(words, likelihoods, strict=True)):
            observed, is_in_dictionary = text[start:end], self._dictionary.get_probability(form) > 0
            if expansion := self._expand_chat_spelling(observed, form):
                yield Repair(start, end, _match_case(expansion, observed), "chat")
            elif self._is_misspelt(text, words, index, word_likelihoods, weights):
                intended = word_likelihoods.candidates[0][1]
                kind = "split" if intended == form else "stretch" if ELONGATION.search(form) else "typo"
                yield Repair(start, end, _match_case(intended, observed), kind)
            elif is_in_dictionary and _has_homoglyphs(observed, form):
                yield Repair(start, end, _match_case(form, observed), "lookalike")
            elif (is_uppercase and observed not in ("I", observed.lower())) or (
                is_in_dictionary and _has_irregular_capitals(observed)
            ):
                end = clitic.end() if (clitic := UPPERCASE_CLITIC.match(text, end)) else end
                yield Repair(start, end, text[start:end].lower(), "case")

    def _is_misspelt(
        self, text: str, words: Sequence[Word], index: int, likelihoods: WordLikelihoods, weights: MixtureWeights
    ) -> bool:
        start, end, form, _ = words[index]
        is_censored = "*" in form and any(is_offensive(word) for _, word in likelihoods.candidates)
        if not likelihoods.candidates or (is_censored and self._settings.preserves_censored_words):
            return False
        probability = compute_error_probability(likelihoods, weights)
        may_be_name = text[start:end].isalpha() and not (
            self._dictionary.get_probability(form) or ELONGATION.search(form)
        )
        if not (self._settings.weighs_benefit and may_be_name):
            return probability > 0.5
        context = get_context(text, words, index)
        return should_repair(form, likelihoods.candidates[0][1], probability, context, self._dictionary)

    def _expand_chat_spelling(self, observed: str, form: str) -> str | None:
        # The segmentation can join two tokens into one form, which then is not a chat spelling.
        return self._settings.chat_spellings.get(self._model.find_chat_spelling(form)) if observed.isalnum() else None

    def _apply_context(self, text: str, words: Sequence[Word]) -> Iterator[WordLikelihoods]:
        """Scale each word's likelihoods by its bigrams and by the evidence that it is a name."""
        get_lift = self._dictionary.compute_bigram_lift
        evident_error_count = sum(_is_evident_error(word.likelihoods) for word in words)
        occurrence_counts = Counter(word.form for word in words)
        for index, (_, _, form, likelihoods) in enumerate(words):
            if not likelihoods.candidates:
                yield likelihoods
                continue
            left, right, _ = get_context(text, words, index)
            before, after = get_likeliest_form(left), get_likeliest_form(right)
            candidates = [
                (probability * get_lift(before, word) * get_lift(word, after), word)
                for probability, word in likelihoods.candidates
            ]
            name_odds = self._compute_name_odds(text, words[index], left, right)
            if evident_error_count > _is_evident_error(likelihoods):
                name_odds /= self._settings.other_error_odds
            misspelling = sum(probability for probability, _ in candidates)
            yield likelihoods._replace(
                in_dictionary=likelihoods.in_dictionary * get_lift(before, form) * get_lift(form, after),
                misspelling=misspelling / name_odds / occurrence_counts[form] ** REPETITION_EXPONENT,
                candidates=sorted(candidates, reverse=True),
            )

    def _compute_name_odds(self, text: str, word: Word, left: Word | None, right: Word | None) -> float:
        """Return the factor by which capitalization and the adjacent words favour a name over a misspelling."""
        observed = text[word.start : word.end]
        if left and observed.istitle() and observed.isalpha():
            return CAPITALIZED_NAME_ODDS
        if not observed.isalpha():
            return 1.0
        neighbours = [text[other.start : other.end] for other in (left, right) if other]
        is_inside_sentence = observed.istitle() and INNER_PUNCTUATION.search(text, max(word.start - 2, 0), word.start)
        if is_inside_sentence or _is_capitalized_like_name(observed, neighbours):
            return self._settings.capitalization_odds
        if left and left.form in self._settings.name_prefixes:
            return self._settings.name_prefix_odds
        return 1.0


def apply_repairs(text: str, repairs: Sequence[Repair]) -> str:
    """Apply replacements to a text.

    Args:
        text (`str`): The original text.
        repairs (`Sequence[Repair]`): Non-overlapping replacements, ordered by position.

    Returns:
        `str`: The text with each span replaced.
    """
    segments: list[str] = []
    position = 0
    for start, end, replacement, _ in repairs:
        segments += text[position:start], replacement
        position = end
    return "".join(segments) + text[position:]


def _is_evident_error(likelihoods: WordLikelihoods) -> bool:
    return likelihoods.misspelling > EVIDENT_ERROR_ODDS * (likelihoods.in_dictionary + likelihoods.out_of_dictionary)


def _is_capitalized_like_name(observed: str, neighbours: Sequence[str]) -> bool:
    """Match "Roald" in "Roald Dahl", "SoCal", and a short uppercase word among lower-case ones."""
    if observed.istitle():
        return any(neighbour.istitle() and len(neighbour) > 1 for neighbour in neighbours)
    if observed.isupper():
        return len(observed) <= 4 and bool(neighbours) and not any(map(UPPERCASE_WORD.fullmatch, neighbours))
    return observed[0].isupper() and bool(INTENDED_CAPITALS.fullmatch(observed))


def _match_case(word: str, observed: str) -> str:
    return word.capitalize() if observed.istitle() else word


def _has_homoglyphs(observed: str, form: str) -> bool:
    return form.isascii() and not observed.replace("’", "").isascii()


def _has_irregular_capitals(observed: str) -> bool:
    is_intended = INTENDED_CAPITALS.fullmatch(observed) or observed.lower() in ACRONYMS
    return observed[1:] != observed[1:].lower() and not is_intended
