"""Properties of every built-in rule."""

import random
import re
import time
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_hybrid.augmentation.variants import MAX_TEXT_LENGTH
from hf_hybrid.linguistics.rules import RULES, Example

ENGLISH_RULES = ["negation", "contrast", "sarcasm", "polysemy", "distractor", "synonym"]
PROTECTED = "paid  $1,200.50\tat 6:20 https://Example.com/A?b={c|d} me@example.com @great #great"
ENGLISH_ROW = Example(f"The room was great. We {PROTECTED} and it is a very clean place.", 1)
ASPECT_ROW = Example("The soup was great and  the staff were friendly.", 1, "soup", 4)
CODE_MIXED_ROW = Example(f"yeh phone bahut accha hai yaar lekin {PROTECTED} kya baat hai", 1)
ROW_BY_RULE = {
    **dict.fromkeys(["typo", *ENGLISH_RULES], ENGLISH_ROW),
    **dict.fromkeys(["other_aspects", "reversed_target", "negated_target", "reversed_others"], ASPECT_ROW),
    **dict.fromkeys(["romanisation", "mixed_negation"], CODE_MIXED_ROW),
}


def sample_variants(name, example, count=200):
    return [RULES[name].rewrite(example, Random(seed)) for seed in range(count)]


@pytest.mark.parametrize("name", RULES)
def test_a_variant_is_an_edit_that_preserves_spacing_numbers_and_addresses(name):
    example = ROW_BY_RULE[name]
    variants = sample_variants(name, example)
    assert len(set(variants)) > 3
    for variant in variants:
        assert variant.text != example.text
        if example.aspect:
            assert variant.text[variant.aspect_start :].startswith("soup was ") and "  the staff were" in variant.text
        else:
            protected = re.findall(r"  \$1,200\.50\t|6:20|https\S+|\S*[@#]\S+", example.text)
            assert all(token in variant.text for token in protected)
        assert not re.search(r"[{}<>|~]", variant.text.replace("{c|d}", "")) or name == "typo"


@pytest.mark.parametrize("name", ["contrast", "sarcasm", "distractor", "mixed_negation"])
def test_an_adding_rule_keeps_the_row_verbatim(name):
    example = ROW_BY_RULE[name]._replace(text=f" {ROW_BY_RULE[name].text}\n")
    assert all(example.text in variant.text for variant in sample_variants(name, example))


@pytest.mark.parametrize("name", RULES)
def test_only_the_given_random_generator_is_used(name):
    state = random.getstate()
    assert sample_variants(name, ROW_BY_RULE[name], 20) == sample_variants(name, ROW_BY_RULE[name], 20)
    assert random.getstate() == state


@pytest.mark.parametrize("name", ENGLISH_RULES)
@pytest.mark.parametrize("text", ["La comida es muy buena y el servicio excellent.", "这部电影很好看", "", "  "])
def test_english_rules_skip_other_languages_and_empty_rows(name, text):
    assert set(sample_variants(name, Example(text, 1), 10)) == {None}


@pytest.mark.parametrize("name", ["negation", "contrast", "sarcasm"])
@pytest.mark.parametrize("example", [Example("It is good.", 0), Example("The tea is good.", 1, "tea")])
def test_label_changing_rules_need_an_overall_polarity(name, example):
    assert set(sample_variants(name, example, 10)) == {None}


@pytest.mark.parametrize("name", ENGLISH_RULES)
def test_new_words_match_a_lowercase_tokenized_row(name):
    texts = {variant.text for variant in sample_variants(name, Example("it 's a great film , and it is good .", 1))}
    assert [text for text in texts if not text.islower() or re.search(r"\w, |\wn't", text)] == []


@pytest.mark.parametrize("name", ENGLISH_RULES)
@settings(max_examples=50, derandomize=True, deadline=None)
@given(suffix=st.text("abc İſ.,!?'\n\t@#{}<>\0😀", max_size=12), seed=st.integers(0, 1000))
def test_any_suffix_is_preserved_in_a_variant_of_the_same_polarity(name, suffix, seed):
    example = Example(f"We think that the room was great, and it is one of the best. 1{suffix}1", 1)
    variant = RULES[name].rewrite(example, Random(seed)) or pytest.fail("no variant")
    assert variant.polarity == 1 and variant.text != example.text and f"1{suffix}1" in variant.text


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("filler", ["a great film. ", "a", "a-", " ", "very ", "it is ", "@a _ ", "!", "soup"])
def test_the_longest_text_takes_bounded_time_and_keeps_its_label_and_length(name, filler):
    row = ROW_BY_RULE[name]
    text = " ".join([row.text] * 9) + " " + filler * (MAX_TEXT_LENGTH // len(filler))
    RULES[name].rewrite(row, Random(0))  # Loads the banks.
    start = time.process_time()
    variant = RULES[name].rewrite(row._replace(text=text), Random(0))
    assert time.process_time() - start < 1
    if name in ("contrast", "sarcasm", "reversed_target", "negated_target", "reversed_others"):
        assert variant is None
    else:
        assert variant.polarity == 1 and variant.text != text and len(variant.text) > 0.8 * len(text)
