from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_hybrid.errors import InputError
from hf_hybrid.linguistics.rules.base import Example
from hf_hybrid.linguistics.rules.typos import Typos
from hf_hybrid.model.cues import is_negator

TEXT = "The waiter brought our wonderful dinner quickly, and everyone loved the little garden behind the house."


def sample_variants(example, rate=0.15, count=200):
    return [Typos(rate).rewrite(example, Random(seed)) for seed in range(count)]


@pytest.mark.parametrize("rate", [0.1, 0.3, 0.6, 1.0])
def test_rate_is_the_fraction_of_words_changed(rate):
    words = TEXT.split()
    changed = [a != b for v in sample_variants(Example(TEXT), rate) for a, b in zip(words, v.text.split(), strict=True)]
    assert sum(changed) / len(changed) == pytest.approx(rate, abs=0.04)


def test_always_edits_and_keeps_the_polarity():
    text = "awful , 1 2 3 4 5 6 7 8"
    assert all(v.text != text and v.polarity == -1 for v in sample_variants(Example(text, -1), rate=0.01))


def test_variants_depend_on_the_seed_alone():
    assert sample_variants(Example(TEXT)) == sample_variants(Example(TEXT))
    assert len(set(sample_variants(Example(TEXT)))) > 190


@pytest.mark.parametrize(
    "text", ["", "12 500mg @someone # hashtag me@mail.com https://site.org/page", "not never isn't"]
)
def test_returns_none_if_every_word_is_protected(text):
    assert Typos(1).rewrite(Example(text), Random(0)) is None


def test_makes_no_negator():
    for variant in sample_variants(Example("now note nod newer lock font want"), rate=1, count=1000):
        assert not any(map(is_negator, variant.text.lower().split()))


def test_makes_no_word_of_another_polarity():
    texts = {variant.text for variant in sample_variants(Example("live"), rate=1, count=2000)}
    assert "lkve" in texts and texts.isdisjoint({"love", "like"})


@pytest.mark.parametrize("start", [None, 37])
def test_keeps_the_aspect(start):
    for variant in sample_variants(
        Example("Their battery life was poor but this battery life shines", 1, "battery life", start), 1
    ):
        assert variant.text.count("battery life") == 2
        assert variant.aspect_start == (start and variant.text.rindex("battery life"))


@settings(deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(["good", "(Film),", "3.5", "@bob", "é", " ", "  ", "\n", "\t"])).map("".join),
    st.integers(),
)
def test_keeps_spacing_numbers_and_handles(text, seed):
    variant = Typos(1).rewrite(Example(text), Random(seed)) or Example(text)
    assert list(filter(str.isspace, variant.text)) == list(filter(str.isspace, text))
    assert all(a == b for a, b in zip(text.split(), variant.text.split(), strict=True) if "3" in a or "@" in a)


@pytest.mark.parametrize("rate", [0, -0.1, 1.5, float("nan")])
def test_a_rate_out_of_range_raises(rate):
    with pytest.raises(InputError, match="rate"):
        Typos(rate)
