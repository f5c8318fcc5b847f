"""Expand sentence templates.

A template is English text with alternatives, which nest and may be empty, and slots:
`"{I|we} {{really |}liked|loved} <thing>: <a adj> one."`. `<a adj>` is the slot `adj` preceded by "a" or "an".
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from random import Random
from typing import NamedTuple

_SYNTAX = re.compile(r"([{|}]|<[\w ]+>)")
_VOWEL_SOUND = re.compile(r"hon[eo]|hour|[aei]|o(?!ne)|u(?!s[aeu]|ni[qfv]|nanim)")


class _Slot(NamedTuple):
    name: str
    has_article: bool


# A list contains alternatives, each a sequence of nodes.
type _Node = str | _Slot | list[list[_Node]]


def expand_template(template: str, rng: Random, slots: Mapping[str, str] | None = None) -> str:
    """Sample one expansion of a template.

    Args:
        template (`str`): The template.
        rng (`random.Random`): Chooses among alternatives.
        slots (`Mapping[str, str]`, *optional*): Slot values. They are inserted literally, never parsed as templates.

    Returns:
        `str`: The expanded text.

    Raises:
        ValueError: If the braces of `template` are unbalanced.
    """
    return _render_nodes(_parse_template(template), rng, {} if slots is None else slots)


def get_indefinite_article(phrase: str) -> str:
    """Return "a" or "an", according to the first sound of `phrase`."""
    return "an" if _VOWEL_SOUND.match(phrase.lower()) else "a"


@lru_cache(maxsize=4096)
def _parse_template(template: str) -> list[_Node]:
    stack: list[list[list[_Node]]] = [[[]]]
    for token in filter(None, _SYNTAX.split(template)):
        if token == "{":
            stack.append([[]])
        elif token in "|}" and len(stack) == 1:
            raise ValueError(f"{token!r} outside braces in the template {template!r}")
        elif token == "|":
            stack[-1].append([])
        elif token == "}":
            alternatives = stack.pop()
            stack[-1][-1].append(alternatives)
        elif _SYNTAX.fullmatch(token):
            stack[-1][-1].append(_Slot(token[1:-1].removeprefix("a "), token.startswith("<a ")))
        else:
            stack[-1][-1].append(token)
    if len(stack) > 1:
        raise ValueError(f"unclosed brace in the template {template!r}")
    return stack[0][0]


def _render_nodes(nodes: list[_Node], rng: Random, slots: Mapping[str, str]) -> str:
    text = ""
    for node in nodes:
        if isinstance(node, str):
            text += node
        elif isinstance(node, list):
            text += _render_nodes(node[int(rng.random() * len(node))], rng, slots)
        else:
            value = slots[node.name]
            text += f"{get_indefinite_article(value)} {value}" if node.has_article else value
    return text
