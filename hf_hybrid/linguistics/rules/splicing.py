"""Apply edits to an example, leaving all other characters unchanged."""

import re
from collections.abc import Iterable

from ...model.aspects import find_occurrences
from ...model.languages import ADDRESS
from ...model.spelling import Repair, apply_repairs
from .base import Example
from .style import Style, match_case
from .templates import get_indefinite_article

type Edit = tuple[int, int, str]
"""The start offset, end offset and replacement of a span. An insertion has `start == end`."""

type WordMatch = re.Match[str]
"""A match whose group 1 is a word."""

_STANDALONE_WORD = re.compile(r"""(?<!\S)["“(]?([A-Za-z]+(?:[-'’][A-Za-z]+)*)(?=[.,;:!?"”)…]*(?:\s|$))""")
_PRECEDING_ARTICLE = re.compile(r"""(?<!\S)(an?)\s["“(]?\Z""", re.IGNORECASE)


def apply_edits(example: Example, edits: Iterable[Edit]) -> Example:
    """Apply non-overlapping edits to the text, and shift `aspect_start` accordingly."""
    repairs = [Repair(*edit, "edit") for edit in sorted(edits)]
    if (offset := example.aspect_start) is not None:
        offset += sum(len(replacement) - (end - start) for start, end, replacement, _ in repairs if end <= offset)
    return example._replace(text=apply_repairs(example.text, repairs), aspect_start=offset)


def replace_words(example: Example, edits: Iterable[Edit]) -> Example:
    """Apply edits in the letter case of the replaced words, and correct a preceding "a" or "an"."""
    text, position = example.text, 0
    adjusted: list[Edit] = []
    for start, end, replacement in sorted(edits):
        replacement = match_case(text[start:end], replacement)
        if match := _PRECEDING_ARTICLE.search(text, max(position, start - 4), start):
            article = get_indefinite_article(replacement)
            if article != match[1].lower():
                adjusted.append((*match.span(1), article.upper() if text.isupper() else match_case(match[1], article)))
        adjusted.append((start, end, replacement))
        position = end
    return apply_edits(example, adjusted)


def prepend_sentence(example: Example, sentence: str) -> Example:
    """Insert `sentence` before the text, in the style of the text."""
    return apply_edits(example, [(0, 0, Style.from_text(example.text).format_sentence(sentence) + " ")])


def append_sentence(example: Example, sentence: str) -> Example:
    """Insert `sentence` after the text, in the style of the text."""
    text, style = example.text, Style.from_text(example.text)
    if text[-1:].isspace():
        separator = ""
    elif ends_with_word(text):
        separator = " . " if style.is_tokenized else ". "
    else:
        separator = " "  # A period would extend an address, a number or an emoticon.
    return example._replace(text=text + separator + style.format_sentence(sentence))


def ends_with_word(text: str) -> bool:
    """Check whether the last space-separated token of `text` consists of letters."""
    return text.rpartition(" ")[2].replace("'", "").replace("-", "").isalpha()


def find_standalone_words(example: Example) -> list[WordMatch]:
    """Find the words that are not part of an address, a handle, a hashtag, a number or the aspect."""
    spans = [match.span() for match in ADDRESS.finditer(example.text)] + find_occurrences(example.text, example.aspect)
    protected = {offset for span in spans for offset in range(*span)}
    words = _STANDALONE_WORD.finditer(example.text)
    return [word for word in words if not protected or protected.isdisjoint(range(*word.span(1)))]


def is_possible_name(word: WordMatch) -> bool:
    """Check whether a word has a capital letter that the start of a sentence does not explain."""
    if word[1].islower() or word[1].isupper():
        return False
    start = word.start(1)
    before = word.string[max(0, start - 4) : start].rstrip(" ")
    after = word.string[word.end() : word.end() + 2]
    return (bool(before) and before[-1] not in ".!?\n") or (after[:1] == " " and after[1:].isupper())
