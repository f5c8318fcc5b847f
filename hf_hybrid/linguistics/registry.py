"""Look up rules and generators by name, and choose the defaults for a task."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from ..errors import InputError
from ..model.languages import find_language
from .generators import GENERATORS, SentenceGenerator
from .rules import DEFAULT_RULES, RULES, Example, Rule
from .rules.neural import Neural

type Transform = Rule | SentenceGenerator
type TransformSelection = str | Transform | Iterable[str | Transform] | None


class Task(Enum):
    """The type of data set, which determines the default rules."""

    ENGLISH = auto()
    ASPECTS = auto()
    CODE_MIXED = auto()


TASK_RULES = {
    Task.ENGLISH: ("typo", "negation", "contrast", "sarcasm", "polysemy", "distractor", "synonym"),
    Task.ASPECTS: (
        "typo",
        "distractor",
        "synonym",
        "other_aspects",
        "reversed_target",
        "negated_target",
        "reversed_others",
    ),
    Task.CODE_MIXED: ("typo", "romanisation", "mixed_negation"),
}
TASK_SAMPLE_SIZE = 500

_TRANSFORMS: dict[str, Transform] = {**RULES, Neural.name: Neural(), **GENERATORS}
_CHOICES = f"the rules {', '.join([*RULES, Neural.name])} or the generators {', '.join(GENERATORS)}"


def detect_task(examples: Sequence[Example]) -> Task:
    """Detect the task from an evenly spaced sample of the examples.

    Args:
        examples (`Sequence[Example]`): The examples of a data set.

    Returns:
        `Task.ASPECTS` if over half have an aspect, else `Task.CODE_MIXED` if over a quarter are code-mixed, else
        `Task.ENGLISH`.
    """
    sample = examples[:: len(examples) // TASK_SAMPLE_SIZE + 1]
    if 2 * sum(bool(example.aspect) for example in sample) > len(sample):
        return Task.ASPECTS
    code_mixed_count = sum(bool(find_language(example.text)) for example in sample)
    return Task.CODE_MIXED if 4 * code_mixed_count > len(sample) else Task.ENGLISH


def get_evaluation_rules(examples: Sequence[Example]) -> list[Rule]:
    """Return the rules that suit the task of `examples`, without generators."""
    return [RULES[name] for name in TASK_RULES[detect_task(examples)]]


def resolve_rules(rules: TransformSelection = None) -> list[Transform]:
    """Resolve names to rules and generators, dropping duplicates.

    Args:
        rules (`str`, `Rule`, `SentenceGenerator` or an iterable of them, *optional*): A string may contain several
            comma-separated names. Defaults to `DEFAULT_RULES`, which has no generator.

    Returns:
        `list[Rule | SentenceGenerator]` in the requested order.

    Raises:
        InputError: If a name is unknown, or an item is neither a name nor a named instance.
    """
    if rules is None:
        rules = DEFAULT_RULES
    elif isinstance(rules, str):
        if not (names := rules.replace(",", " ").split()):
            raise InputError(f"rules={rules!r} contains no rule name: choose from {_CHOICES}")
        rules = names
    elif not isinstance(rules, Iterable):
        rules = [rules]
    return list({id(transform): transform for transform in map(_resolve_transform, rules)}.values())


def _resolve_transform(item: str | Transform) -> Transform:
    if isinstance(item, Rule | SentenceGenerator):
        if getattr(item, "name", "clean") == "clean":
            raise InputError(f"{type(item).__name__} needs a `name` attribute other than 'clean'")
        return item
    if not isinstance(item, str):
        raise InputError(f"each item of `rules` must be a name or an instance of Rule, got {item!r}")
    name = item.strip().lower()
    if transform := _TRANSFORMS.get("typo" if name == "typos" else name):
        return transform
    raise InputError(f"unknown rule {item!r}: choose from {_CHOICES}")
