"""The negation, contrast and sarcasm rules, which share the parser of simple opinions."""

import re
from random import Random

import pytest

from hf_hybrid.linguistics.rules import RULES, Example
from hf_hybrid.linguistics.rules.statements import parse_simple_opinions


def sample_polarities(name, text, polarity, method="rewrite"):
    """Map the text of each variant to its polarity."""
    variants = (getattr(RULES[name], method)(Example(text, polarity), Random(seed)) for seed in range(300))
    return {variant.text: variant.polarity for variant in variants if variant}


@pytest.mark.parametrize(
    ("text", "polarity", "expected_text", "expected_polarity"),
    [
        ("The food was really good.", 1, "The food wasn't good.", -1),
        ("the film is good .", 1, "the film is n't good .", -1),
        ("The view is amazing.", 1, "The view is far from amazing.", -1),
        ("The staff are friendly and helpful!", 1, "The staff are not friendly or helpful!", -1),
        ("The tea was good and the bed was nice.", 1, "The tea was not good and the bed was not nice.", -1),
        ("@SomeAir I loved the 2 seats.", 1, "@SomeAir I didn't love the 2 seats.", -1),
        ("We didn't like the view.", -1, "We liked the view.", 1),
        ("The sequel doesn't disappoint.", 1, "The sequel disappoints.", -1),
        ("I would recommend it.", 1, "I would not recommend it.", -1),
        ("The bed isn't very comfortable.", -1, "The bed is comfortable.", 1),
        ("The waiter was rude.", -1, "The waiter was not rude but polite.", 1),
        ("Great service, and very tasty food!", 1, "Not so great service, and not so tasty food!", -1),
        ("The  tea is good\nThe bed is nice", 1, "The  tea is not good\nThe bed is not nice", -1),
        ("Not a good day", -1, "A good day", 1),
        ("It is an awful film.", -1, "It is not an awful but a good film.", 1),
        ("Worst martini ever!", -1, "Not the worst but the best martini ever!", 1),
        ("It is the best phone I've ever had.", 1, "It is far from the best phone I've ever had.", -1),
        ("The app has been really useful.", 1, "The app has not been useful.", -1),
        ("Love this headset! Works great.", 1, "Don't love this headset! Doesn't work well.", -1),
        ("We hated it.", -1, "We did not hate but loved it.", 1),
        ("We won't be back.", -1, "We will be back.", 1),
        ("The waiter was rude. We left.", -1, "The waiter was far from polite. We left.", -1),
        ("The bed is comfortable. We slept.", 1, "The bed is nothing if not comfortable. We slept.", 1),
        ("At  $4.50 the tea was good, but we left.", -1, "At  $4.50 the tea was not bad but good, but we left.", -1),
    ],
)
def test_negation_edits_in_place(text, polarity, expected_text, expected_polarity):
    assert sample_polarities("negation", text, polarity)[expected_text] == expected_polarity


def test_negation_always_reverses_a_simple_opinion():
    variants = sample_polarities("negation", "The food was great", 1)
    assert variants == {"The food was not great": -1, "The food wasn't great": -1}


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("The food is good, and we came back twice.", 1),
        ("The wonderful cast is great.", 1),
        ("The food is good.", -1),
        ("It is like a dream.", 1),
        ("It isn't good at all.", -1),
        ("Nothing is better.", 1),
        ("Films like this.", 1),
        ("I hate having to wait in line.", -1),
        ("Good morning!", 1),
        ("Enjoy the show.", 1),
        ("I will return it.", -1),
        ("We are well behind.", 1),
        ("The list is great - the prices a bit high.", 1),
        ("I would love a refund.", 1),
        ("I love it :)", 1),
        ("They said it was good.", 1),
        ("The room was good?", 1),
    ],
)
def test_a_row_that_is_not_only_simple_opinions_is_not_reversible(text, polarity):
    assert parse_simple_opinions(Example(text, polarity)) == []


@pytest.mark.parametrize("name", ["negation", "contrast", "sarcasm"])
@pytest.mark.parametrize(
    "text",
    [
        "@Railways why is my train still at the depot",
        "@Railways put us on the next one instead of apologising",
        "three days without hot water and counting",
        "Do you think the service was good?",
    ],
)
def test_questions_orders_and_fragments_keep_their_text_and_label(name, text):
    variants = sample_polarities(name, text, -1)
    assert all(text in variant and polarity == -1 for variant, polarity in variants.items())


@pytest.mark.parametrize("text", ["Nothing was good.", "I wish it was good.", "If it is good, tell me."])
def test_a_negated_or_hypothetical_predicate_is_not_restated(text):
    assert all(text in variant for variant in sample_polarities("negation", text, -1))


@pytest.mark.parametrize("name", ["negation", "contrast", "sarcasm"])
def test_a_graded_row_keeps_its_polarity_and_its_adjective(name):
    variants = sample_polarities(name, "The food was great.", 1, "rewrite_graded")
    assert set(variants.values()) == {1} and all("great" in text for text in variants)


@pytest.mark.parametrize(("text", "polarity"), [("The food was great.", 1), ("The food was awful.", -1)])
def test_contrast_reverses_the_label_exactly_when_the_row_is_disowned(text, polarity):
    variants = sample_polarities("contrast", text, polarity)
    assert set(variants.values()) == {1, -1}
    for variant, variant_polarity in variants.items():
        is_disowned = re.search(r"That's what|my old view|So .* told me", variant) is not None
        assert variant_polarity == (-polarity if is_disowned else polarity)


def test_sarcasm_uses_the_same_cheers_for_both_labels_and_retracts_only_praise():
    praise = sample_polarities("sarcasm", "It was great.", 1)
    complaint = sample_polarities("sarcasm", "It was awful.", -1)
    assert (praise["It was great. What a treat."], complaint["It was awful. What a treat."]) == (1, -1)
    assert praise["It was great. Said no one ever."] == -1
    assert set(complaint.values()) == {-1}
