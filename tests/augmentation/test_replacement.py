import pickle
from collections import Counter
from dataclasses import replace

import pytest

from hf_hybrid.augmentation.replacement import ReplacementPolicy, replace_row
from hf_hybrid.errors import InputError
from hf_hybrid.linguistics.labels import LabelScheme
from hf_hybrid.linguistics.registry import resolve_rules
from hf_hybrid.linguistics.rules import Example, Rule

THREE_CLASSES = LabelScheme.from_names(["negative", "neutral", "positive"])


class AppendName(Rule):
    def __init__(self, name):
        self.name = name

    def rewrite(self, example, rng):
        return example._replace(text=f"{example.text} {self.name}")


def build_rows(aspect=None):
    """Build imbalanced rows, of which every positive one and a fifth of the negative ones are reversible."""
    rows = [(f"The soup was {'awful' if n % 5 == 0 else 'an hour late'} at", 0) for n in range(500)]
    rows += [("The soup was served at", 1)] * 300 + [("The soup was good at", 2)] * 800
    texts = [f"{text.removesuffix(' at').replace('soup', f'{n} soup')}." for n, (text, _) in enumerate(rows)]
    return [Example(text, aspect=aspect) for text in texts], [label_id for _, label_id in rows]


def fit_policy(probabilities, scheme, examples, label_ids):
    transforms = zip(resolve_rules(list(probabilities)), probabilities.values(), strict=True)
    return ReplacementPolicy.fit(list(transforms), scheme, examples, label_ids)


def replace_rows(policy, examples, label_ids, epoch=0):
    return [replace_row(*row, policy, epoch) for row in zip(examples, label_ids, strict=True)]


def test_each_rule_is_applied_with_its_probability():
    policy = ReplacementPolicy([(AppendName("aaa"), 0.1), (AppendName("bbb"), 0.4)], THREE_CLASSES)
    suffixes = Counter(example.text[-3:] for example, _ in replace_rows(policy, *build_rows()))
    assert [suffixes["aaa"] / 1600, suffixes["bbb"] / 1600] == pytest.approx([0.1, 0.4], abs=0.03)


def test_the_result_depends_only_on_the_seed_the_epoch_and_the_row():
    examples, label_ids = (column[::40] for column in build_rows())
    policy = fit_policy({"typo": 0.3, "negation": 0.3, "exemplar": 0.3}, THREE_CLASSES, examples, label_ids)
    expected = replace_rows(policy, examples, label_ids)
    assert replace_rows(pickle.loads(pickle.dumps(policy)), examples[::-1], label_ids[::-1])[::-1] == expected
    assert replace_rows(policy, examples, label_ids, epoch=1) != expected
    assert replace_rows(replace(policy, seed=1), examples, label_ids) != expected


@pytest.mark.parametrize(
    ("probabilities", "aspect"),
    [
        ({"negation": 0.5, "sarcasm": 0.2, "exemplar": 0.3}, None),
        ({"reversed_target": 0.5, "other_aspects": 0.1, "aspect_template": 0.2}, "soup"),
    ],
)
def test_the_class_balance_is_preserved(probabilities, aspect):
    examples, label_ids = build_rows(aspect)
    policy = fit_policy(probabilities, THREE_CLASSES, examples, label_ids)
    transitions = Counter(
        (old_id, new_id)
        for epoch in range(3)
        for old_id, (_, new_id) in zip(label_ids, replace_rows(policy, examples, label_ids, epoch), strict=True)
    )
    assert set(transitions) == {(0, 0), (1, 1), (2, 2), (0, 2), (2, 0)}
    assert transitions[2, 0] == pytest.approx(transitions[0, 2], rel=0.3)


def test_generators_replace_neutral_rows_as_often_as_polar_ones():
    examples, label_ids = build_rows()
    rows = replace_rows(fit_policy({"exemplar": 0.5}, THREE_CLASSES, examples, label_ids), examples, label_ids)
    replaced = Counter(label_id for (new, label_id), old in zip(rows, examples, strict=True) if new.text != old.text)
    assert [replaced[label_id] / label_ids.count(label_id) for label_id in range(3)] == pytest.approx(
        [0.5] * 3, abs=0.08
    )


@pytest.mark.parametrize(
    ("names", "unchanged_ids"),
    [
        (["negative", "mixed", "positive"], {1}),
        (["1 star", "3 stars", "5 stars"], {0, 1, 2}),
        (["billing", "other", "positive"], {0, 1, 2}),
    ],
)
def test_mixed_graded_and_topic_rows_keep_their_content_and_label(names, unchanged_ids):
    examples, label_ids = (column[::5] for column in build_rows())
    probabilities = {"exemplar": 0.4, "informal": 0.2, "negation": 0.4}
    policy = fit_policy(probabilities, LabelScheme.from_names(names), examples, label_ids)
    for (example, new_id), old_id in zip(replace_rows(policy, examples, label_ids), label_ids, strict=True):
        assert old_id not in unchanged_ids or (new_id == old_id and "soup was" in example.text)


@pytest.mark.parametrize("probability", [-0.1, 1.1, float("nan")])
def test_invalid_probabilities_raise(probability):
    with pytest.raises(InputError, match=r"sum to at most 1, got \{'aaa'"):
        ReplacementPolicy([(AppendName("aaa"), probability)], THREE_CLASSES)
