import pytest

from hf_hybrid.errors import InputError
from hf_hybrid.linguistics.generators import GENERATORS
from hf_hybrid.linguistics.registry import Task, detect_task, get_evaluation_rules, resolve_rules
from hf_hybrid.linguistics.rules import DEFAULT_RULES, RULES, Example, Rule
from hf_hybrid.linguistics.rules.typos import Typos


def test_names_and_instances_resolve_without_duplicates():
    custom = Typos(rate=0.5)
    assert resolve_rules("Typos, negation,typo") == [RULES["typo"], RULES["negation"]]
    assert resolve_rules(["exemplar", custom]) == [GENERATORS["exemplar"], custom]
    assert resolve_rules(custom) == [custom]


def test_defaults_exclude_generators_and_the_neural_rule():
    assert [rule.name for rule in resolve_rules(None)] == list(DEFAULT_RULES)
    assert {"neural", *GENERATORS}.isdisjoint(DEFAULT_RULES)


@pytest.mark.parametrize(
    ("example", "task", "rule_name"),
    [
        (Example("It is good."), Task.ENGLISH, "sarcasm"),
        (Example("The tea is good.", aspect="tea"), Task.ASPECTS, "reversed_target"),
        (Example("yeh phone bahut accha hai"), Task.CODE_MIXED, "romanisation"),
    ],
)
def test_each_task_is_detected_and_evaluated_only_with_rules(example, task, rule_name):
    rules = get_evaluation_rules([example])
    assert detect_task([example]) is task
    assert RULES[rule_name] in rules and all(isinstance(rule, Rule) for rule in rules)


@pytest.mark.parametrize(("rules", "message"), [("irony", "'irony'.*sarcasm"), ([Typos], "instance"), (",", "no rule")])
def test_invalid_rules_raise(rules, message):
    with pytest.raises(InputError, match=message):
        resolve_rules(rules)
