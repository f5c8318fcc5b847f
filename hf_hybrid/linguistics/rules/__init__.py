"""The built-in rules. Each one edits a row and leaves the rest of its text unchanged."""

from .aspects import NegatedTarget, OtherAspects, ReversedOthers, ReversedTarget
from .base import Example, Rule
from .code_mixed import MixedNegation, Romanisation
from .contrast import Contrast
from .distractor import Distractor
from .negation import Negation
from .polysemy import Polysemy
from .sarcasm import Sarcasm
from .synonym import Synonym
from .typos import Typos

__all__ = ["DEFAULT_RULES", "RULES", "Example", "Rule"]

RULES: dict[str, Rule] = {
    rule.name: rule
    for rule in (
        *(Typos(), Negation(), Contrast(), Sarcasm(), Polysemy(), Distractor(), Synonym()),
        *(OtherAspects(), ReversedTarget(), NegatedTarget(), ReversedOthers()),
        *(Romanisation(), MixedNegation()),
    )
}
DEFAULT_RULES = tuple(RULES)
