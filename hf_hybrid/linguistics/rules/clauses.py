"""Split an aspect row into clauses, one for each subject."""

import re

from ...model.cues import CONTRASTS
from .opinions import ANAPHORS, CONNECTIVES, DETERMINERS, TARGET, VERBS, Clause, Token

_TOKEN = re.compile(r"\0+|-[LR]RB-|\w+(?:['’-]\w+)*|'\w+|\S")
_LIST_BREAKS = CONTRASTS | set(".;!")
_LIST_CONNECTIVES = (["and"], [","], ["&"], [",", "and"])


def split_clauses(text: str, start: int, end: int) -> list[Clause]:
    """Split a text whose aspect is at `start:end`. List items and remarks are merged with their subject's clause."""
    aspect = text[start:end].lower()
    segments = [Clause([], [], aspect)]
    for match in _TOKEN.finditer(text[:start] + "\0" * (end - start) + text[end:]):
        is_target = match.start() <= start < match.end()
        token = Token(TARGET if is_target else match[0].lower().replace("’", "'"), *match.span())
        if token.word in CONNECTIVES and segments[-1].tokens:
            segments.append(Clause([], [], aspect))
        (segments[-1].connectives if token.word in CONNECTIVES else segments[-1].tokens).append(token)

    clauses: list[Clause] = []
    for segment in filter(lambda segment: segment.tokens, segments):
        if clauses and (_is_dependent(segment) or _is_incomplete(clauses[-1], segment)):
            clauses[-1].merge_clause(segment)
        else:
            clauses.append(segment)
    return clauses


def _is_noun_phrase(segment: Clause) -> bool:
    return VERBS.isdisjoint(segment.words) and not segment.find_opinions()


def _is_dependent(segment: Clause) -> bool:
    """Check whether a segment has no subject of its own: "and tasty", "and the wine", "but it was cold"."""
    words = segment.words
    starts_list = words[0] in DETERMINERS and any(token.word in _LIST_BREAKS for token in segment.connectives)
    if TARGET in words:
        return _is_noun_phrase(segment) and not starts_list
    if words[0] in ANAPHORS or words[0] in VERBS - {"i", "we"}:
        return True
    return not segment.has_own_subject() and VERBS.isdisjoint(words) and not starts_list


def _is_incomplete(clause: Clause, following: Clause) -> bool:
    """Check whether a clause only starts the next one: "the food (and wine were good)", "fresh (and tasty bread)"."""
    if [token.word for token in following.connectives] not in _LIST_CONNECTIVES:
        return False
    opinion_length = sum(opinion.position - opinion.phrase_start + 1 for opinion in clause.find_opinions())
    return opinion_length == len(clause.tokens) or _is_noun_phrase(clause)
