"""Turn a selection of rules and generators into the probability of each."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError
from ..linguistics.registry import Transform, resolve_rules
from .defaults import UNLISTED_RULE_PROBABILITY

RuleSelection = str | Sequence[Any] | Mapping[Any, float]
RuleProbabilities = list[tuple[Transform, float]]


def resolve_rule_probabilities(rules: RuleSelection, defaults: Mapping[str, float]) -> RuleProbabilities:
    """Pair each selected rule or generator with the fraction of rows that it may replace.

    Args:
        rules (`RuleSelection`): Names or instances; a mapping from those to probabilities; or a string such as
            `"typo,negation"`, `"typo=0.1,exemplar=0.05"` or `"none"`.
        defaults (`Mapping[str, float]`): The probabilities, by name, of rules that are selected without one.

    Returns:
        `RuleProbabilities`: The pairs, in the order of `rules`.

    Raises:
        InputError: If a name is unknown, a probability is negative, or the probabilities sum to more than 1.
    """
    if isinstance(rules, str) and "=" in rules:
        rules = _parse_probabilities(rules)
    if isinstance(rules, Mapping):
        pairs = [(resolve_rules([rule])[0], probability) for rule, probability in rules.items()]
        probabilities = [probability for _, probability in pairs]
        if not (all(probability >= 0 for probability in probabilities) and sum(probabilities) <= 1 + 1e-9):
            raise InputError(f"the probabilities of rules must be 0 or more and sum to at most 1, not {probabilities}")
        return pairs
    transforms = [] if rules == "none" else resolve_rules(rules)
    probabilities = [defaults.get(transform.name, UNLISTED_RULE_PROBABILITY) for transform in transforms]
    total = max(1.0, sum(probabilities))
    return [(transform, probability / total) for transform, probability in zip(transforms, probabilities, strict=True)]


def _parse_probabilities(text: str) -> dict[str, float]:
    pairs = [item.partition("=") for item in text.split(",")]
    try:
        return {name.strip(): float(value) for name, _, value in pairs}
    except ValueError as error:
        raise InputError(f"rules must be NAME=PROBABILITY for every rule or for none, not {text!r}") from error
