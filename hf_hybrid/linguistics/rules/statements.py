"""Parse rows that consist only of simple opinions, and reverse them by adding or removing negation."""

import re
from functools import lru_cache
from random import Random

from .base import Example
from .clause_reversals import Reversal, list_reversals
from .splicing import apply_edits
from .style import Style

MAX_LENGTH = 200
MAX_CLAUSE_COUNT = 4

_PREAMBLE = re.compile(r"\s*(?:@\w+\s+)*(?:(?:overall|honestly|all in all|as always) ?,? )?", re.IGNORECASE)
_CLAUSE_SEPARATOR = re.compile(
    r"(?P<sentence_end>(?: ?[.!;]+(?:\s+|$)| ?\r?\n\s*|\s+(?=https?://)|\s*$)(?:https?://\S+\s*$)?)"
    r"| ?, +(?:and )?| and | - ",
    re.IGNORECASE,
)


def parse_simple_opinions(example: Example) -> list[list[Reversal]]:
    """List the reversals of each clause, if every clause is an opinion with the row's polarity. Else return `[]`."""
    if len(example.text) > MAX_LENGTH:
        return []
    start = preamble.end() if (preamble := _PREAMBLE.match(example.text)) else 0
    return _parse_clauses(example, start, MAX_CLAUSE_COUNT)


def reverse_opinions(example: Example, clauses: list[list[Reversal]], rng: Random) -> Example:
    """Apply one reversal of each clause that `parse_simple_opinions` returned, and reverse the polarity."""
    style = Style.from_text(example.text)
    edits = [(start, end, style.format_phrase(words)) for clause in clauses for start, end, words in rng.choice(clause)]
    return apply_edits(example, edits)._replace(polarity=-example.polarity)


@lru_cache(maxsize=4096)  # Three rules parse each row.
def _parse_clauses(example: Example, start: int, max_count: int) -> list[list[Reversal]]:
    separators = []
    for separator in _CLAUSE_SEPARATOR.finditer(example.text, start):
        separators.append(separator)
        if separator["sentence_end"] is not None:
            break
    # A comma or "and" can also be inside a clause, so the longest clause is tried first.
    for separator in reversed(separators):
        if reversals := list_reversals(example.text, start, separator.start(), example.polarity):
            if separator.end() == len(example.text):
                return [reversals]
            if max_count > 1 and (following := _parse_clauses(example, separator.end(), max_count - 1)):
                return [reversals, *following]
    return []
