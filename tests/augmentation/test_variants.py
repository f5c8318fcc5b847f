from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_hybrid.augmentation.seeding import RowRandom
from hf_hybrid.augmentation.variants import MAX_TEXT_LENGTH, make_variants
from hf_hybrid.linguistics.labels import LabelScheme
from hf_hybrid.linguistics.registry import resolve_rules
from hf_hybrid.linguistics.rules import Example, Rule
from hf_hybrid.linguistics.rules.typos import Typos
from hf_hybrid.model.spelling_offensive import is_offensive

STARS = LabelScheme.from_names(f"{n} stars" for n in range(1, 6))
THREE_CLASSES = LabelScheme.from_names(["negative", "neutral", "positive"])
REVIEW = Example("The soup was really good and the waiter was friendly.")


class Edit(Rule):
    name = "edit"

    def __init__(self, edit, factor=None):
        self.edit, self.factor, self.changes_label = edit, factor or 1, factor is not None

    def rewrite(self, example, rng):
        return example._replace(text=self.edit(example.text), polarity=example.polarity * self.factor)


@pytest.mark.parametrize(
    ("scheme", "factor", "expected"),
    [
        (STARS, None, [[0], [1], [2], [3], [4], [-1]]),
        (STARS, 1, [[0], [1], [], [3], [4], []]),
        (STARS, -1, [[], [], [], [], [], []]),
        (THREE_CLASSES, -1, [[2], [], [0], []]),
    ],
)
def test_only_ungraded_polar_labels_are_flipped(scheme, factor, expected):
    label_ids = [*range(len(scheme.names)), -1]
    outputs = [make_variants(REVIEW, label_id, [Edit(str.upper, factor)], scheme, 0) for label_id in label_ids]
    assert [[variant.label for variant in variants] for variants in outputs] == expected


def test_generators_are_marked_and_keep_the_label():
    for label_id in range(3):
        variants = make_variants(REVIEW, label_id, resolve_rules("typo,exemplar"), THREE_CLASSES, 0)
        assert [(variant.label, variant.is_generated) for variant in variants] == [(label_id, False), (label_id, True)]


def test_no_rule_introduces_an_offensive_word():
    source = Example("shirt shot duck rake")
    unfiltered = [Typos(1).rewrite(source, Random(seed)).text for seed in range(300)]
    filtered = [variant.example.text for variant in make_variants(source, None, [Typos(1)], STARS, 0, count=300)]
    offensive = [word for text in unfiltered for word in text.split() if is_offensive(word)]
    assert offensive and len(filtered) == 300
    assert not any(is_offensive(word) for text in filtered for word in text.split())

    append_word = Edit(lambda text: f"{text} {offensive[0].upper()}!")
    assert make_variants(source, None, [append_word], STARS, 0) == []
    assert len(make_variants(Example(offensive[0]), None, [append_word], STARS, 0)) == 1


def test_a_text_over_the_length_limit_gets_no_variant():
    text = "It is good. " * (MAX_TEXT_LENGTH // 12)
    assert len(make_variants(Example(text), 4, resolve_rules("typo"), STARS, 0)) == 1
    assert make_variants(Example(text * 2), 4, resolve_rules(None), STARS, 0) == []


def test_variants_differ_and_ignore_the_other_rules():
    typos = make_variants(REVIEW, 4, resolve_rules("typo"), STARS, 0, count=5)
    assert len({variant.example.text for variant in typos} - {REVIEW.text}) == 5
    assert make_variants(REVIEW, 4, resolve_rules("negation,typo"), STARS, 0, count=5)[-5:] == typos
    assert make_variants(REVIEW, 4, resolve_rules("typo"), STARS, 1, count=5) != typos
    assert len(make_variants(REVIEW, 4, [Edit(str.upper), Edit(str)], STARS, 0, count=5)) == 1


@pytest.mark.parametrize(
    ("edit", "starts"),
    [
        (lambda text: "Well, " + text, [20]),
        (lambda text: "No tea today. " + text, [28]),
        (lambda text: text.replace("bad tea", "bad teaa"), []),
        (lambda text: "Something else.", []),
    ],
)
def test_the_aspect_is_tracked_or_the_variant_dropped(edit, starts):
    example = Example("good tea, bad tea", aspect="tea", aspect_start=14)
    assert [variant.example.aspect_start for variant in make_variants(example, 0, [Edit(edit)], STARS, 0)] == starts


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(max_size=20), st.text(max_size=20), st.integers(0, 4), st.integers())
def test_built_in_rules_preserve_the_aspect(before, after, label, seed):
    example = Example(f"{before} the soup was good {after}", aspect="soup", aspect_start=len(before) + 5)
    for variant in make_variants(example, label, resolve_rules(None), STARS, seed):
        assert variant.example.text[variant.example.aspect_start :].startswith("soup")
        assert variant.label == label


def test_the_row_generator_is_uniform_from_its_first_sample():
    counts = Counter((rng.randrange(3), rng.choice("ab")) for rng in map(RowRandom, range(6000)))
    assert len(counts) == 6 and all(850 < count < 1150 for count in counts.values())
    assert max(RowRandom(seed).getrandbits(70) for seed in range(20)).bit_length() == 70


def test_the_row_generator_can_be_reseeded_and_restored():
    rng = RowRandom()
    rng.seed("text")
    state, first = rng.getstate(), rng.random()
    rng.setstate(state)
    assert rng.random() == first
    rng.seed("text")
    assert rng.random() == first
