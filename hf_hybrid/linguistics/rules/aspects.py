"""Rules for aspect rows, which edit the opinion of the target or of other aspects."""

import re
from abc import abstractmethod
from itertools import pairwise
from random import Random

from ...model.aspects import find_occurrences
from .aspect_domains import compose_opinion, find_unrelated_groups, mentions_aspect
from .base import Example, Rule
from .clauses import split_clauses
from .english import is_english
from .opinions import TARGET, Clause
from .predicates import find_predicates, restate_predicate
from .splicing import Edit, append_sentence, apply_edits, ends_with_word, prepend_sentence, replace_words
from .style import Style
from .templates import expand_template

# A longer row may discuss the target anywhere, so it is only appended to.
MAX_LENGTH = 400
# Longer clauses and rows usually imply the original opinion in words that no edit changes.
MAX_CLAUSE_TOKENS, MAX_REVERSED_TOKENS = 12, 24
AGREEMENT_PROBABILITY = 0.25

_OPPOSING_CONNECTIVES = {
    "conjunction": "{but|but|but|yet|and}",
    "subordinator": "{although|though|even though|while|whereas}",
    "adverb": "{however|on the other hand|that said|then again}",
}
_AGREEING_CONNECTIVES = {
    "conjunction": "{and|and|and|plus}",
    "subordinator": "{while|just as}",
    "adverb": "{also|besides|what is more}",
}
_PRONOUN = re.compile(r"\b(?:it|its|they|them|he|she|which)\b", re.IGNORECASE)
# A consequence of an opinion would contradict its reversal: "We go back because the food is good".
_QUESTION_OR_REASON = re.compile(r"\?|\b(?:because|cause|since|why|so (?:\w+ )?(?:that|it|i|we|you))\b", re.IGNORECASE)


class _AspectRule(Rule):
    """A rule for English rows that have an aspect."""

    def rewrite(self, example: Example, rng: Random) -> Example | None:
        if not example.aspect or not example.aspect.strip() or not is_english(example.text):
            return None
        spans = find_occurrences(example.text, example.aspect)
        is_parsable = len(spans) == 1 and len(example.text) <= MAX_LENGTH
        return self.edit_clauses(example, split_clauses(example.text, *spans[0]) if is_parsable else [], rng)

    @abstractmethod
    def edit_clauses(self, example: Example, clauses: list[Clause], rng: Random) -> Example | None:
        """Return the variant. `clauses` is empty if the row is long or does not mention the aspect exactly once."""


class OtherAspects(_AspectRule):
    """Add one to three opinions of other aspects, most of which oppose the target's. The label is kept."""

    name = "other_aspects"

    def edit_clauses(self, example: Example, clauses: list[Clause], rng: Random) -> Example | None:
        text = example.text
        if not (groups := find_unrelated_groups(text, example.aspect or "")):
            return None
        agrees = rng.random() < AGREEMENT_PROBABILITY
        polarity = (example.polarity or rng.choice((1, -1))) * (1 if agrees else -1)
        *leading, last = (
            compose_opinion("opinions", rng.choice(group.aspects), group.adjectives, polarity, rng)
            for group in rng.sample(groups, min(len(groups), rng.randint(1, 3)))
        )
        connectives = _AGREEING_CONNECTIVES if agrees else _OPPOSING_CONNECTIVES
        slots = {name: expand_template(template, rng) for name, template in connectives.items()}
        slots["others"] = f"{', '.join(leading)}{rng.choice((' and', ', and'))} {last}" if leading else last

        def insert_clause(offset: int, template: str) -> Example:
            clause = Style.from_text(text).format_phrase(expand_template(template, rng, slots))
            return apply_edits(example, [(offset, offset, clause)])

        # A pronoun after the new clauses would seem to refer to them.
        boundaries = [
            clause.connectives[0].start
            for clause in clauses[1:]
            if clause.has_own_subject() and clause.connectives[0].word != "and"
        ]
        if boundaries and rng.random() < 0.4 and not _PRONOUN.search(text, boundary := rng.choice(boundaries)):
            template = ", <subordinator> <others>" if text[boundary] in ",;.!" else " (<subordinator> <others>)"
            return insert_clause(len(text[:boundary].rstrip()), template)
        if len(text) <= MAX_LENGTH and rng.random() < 0.4 and not _PRONOUN.search(text[:20]):
            if text[0].islower() or text.startswith("I "):
                sentence = expand_template("{<others>, <conjunction>|<subordinator> <others>,}", rng, slots)
                return prepend_sentence(example, sentence)
            return prepend_sentence(example, f"{slots['others']}.")
        body = text.rstrip(".! ")
        if len(text) <= MAX_LENGTH and ends_with_word(body) and rng.random() < 0.8:
            return insert_clause(len(body), "{, <conjunction>|, <conjunction>|, <subordinator>|;} <others>")
        return append_sentence(example, expand_template("{|<adverb>, }<others>.", rng, slots))


class ReversedTarget(_AspectRule):
    """Reverse the opinion of the target, by antonym or negation. The label is reversed."""

    name = "reversed_target"
    changes_label = True

    def edit_clauses(self, example: Example, clauses: list[Clause], rng: Random) -> Example | None:
        target = _find_target_clause(clauses)
        if target is None or target.compute_polarity() != example.polarity:
            return None
        if not (target.is_reversible() and target.has_opinion_on_target()) or len(target.tokens) > MAX_CLAUSE_TOKENS:
            return None
        if sum(len(clause.tokens) for clause in clauses) > MAX_REVERSED_TOKENS:
            return None
        if target.has_trailing_remark() or _QUESTION_OR_REASON.search(example.text):
            return None
        # A clause without its own subject may repeat the opinion: "Great pizza. I loved it".
        if not all(clause.has_own_subject() for clause in clauses if clause is not target):
            return None
        if any(right is target and right.continues_list(left) for left, right in pairwise(clauses)):
            return None
        edits = target.build_reversal_edits(rng) + _build_conjunction_edits(clauses, [target])
        return replace_words(example, edits)._replace(polarity=-example.polarity)


class NegatedTarget(_AspectRule):
    """Restate the opinion of the target with a negator: "was rude" becomes "was not polite". The label is kept."""

    name = "negated_target"
    changes_label = True

    def edit_clauses(self, example: Example, clauses: list[Clause], rng: Random) -> Example | None:
        if (target := _find_target_clause(clauses)) is None:
            return None
        (aspect_span,) = find_occurrences(example.text, example.aspect)
        predicates = [
            predicate
            for predicate in find_predicates(example.text)
            if predicate.polarity == example.polarity
            and aspect_span[1] <= predicate.match.start() < target.tokens[-1].end
        ]
        return restate_predicate(example, predicates[0], rng, keep_intensity=False) if predicates else None

    def rewrite_graded(self, example: Example, rng: Random) -> Example | None:
        return None  # A negated antonym is weaker than the adjective that it replaces.


class ReversedOthers(_AspectRule):
    """Reverse the opinions of other aspects, or intensify those that oppose the target's. The label is kept."""

    name = "reversed_others"

    def edit_clauses(self, example: Example, clauses: list[Clause], rng: Random) -> Example | None:
        if (target := _find_target_clause(clauses)) is None:
            return None
        # Unless the target's clause explains the label, the label may depend on the clauses that agree with it.
        explains_label = target.compute_polarity() == example.polarity and (
            not example.polarity or target.has_opinion_on_target()
        )
        edits, reversed_clauses = [], []
        for clause in clauses:
            if clause is target or not mentions_aspect(clause.words):
                continue
            if not (clause.has_own_subject() and clause.is_reversible()):
                continue
            intensifies = clause.compute_polarity() == -example.polarity and (not explains_label or rng.random() < 0.5)
            if intensifies and (intensifier_edits := clause.build_intensifier_edits(rng)):
                edits += intensifier_edits
            elif explains_label:
                edits += clause.build_reversal_edits(rng)
                reversed_clauses.append(clause)
        return replace_words(example, edits + _build_conjunction_edits(clauses, reversed_clauses)) if edits else None


def _find_target_clause(clauses: list[Clause]) -> Clause | None:
    return next((clause for clause in clauses if TARGET in clause.words), None)


def _build_conjunction_edits(clauses: list[Clause], reversed_clauses: list[Clause]) -> list[Edit]:
    """Exchange "and" and "but" between adjacent clauses of which exactly one is reversed."""
    edits = []
    for left, right in pairwise(clauses):
        agreement = left.compute_polarity() * right.compute_polarity()
        if agreement and (left in reversed_clauses) != (right in reversed_clauses):
            old, new = (("and",), "but") if agreement > 0 else (("but", "yet"), "and")
            edits += [(token.start, token.end, new) for token in right.connectives if token.word in old]
    return edits
