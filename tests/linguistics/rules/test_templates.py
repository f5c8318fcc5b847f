from random import Random

import pytest

from hf_hybrid.linguistics.rules.phrases import PolarSlots, load_domains, load_word_polarities
from hf_hybrid.linguistics.rules.templates import expand_template, get_indefinite_article


def test_alternatives_nest_and_slot_values_are_literal():
    expansions = {expand_template("{a|{b|c}{|!}} <x>", Random(seed), {"x": "{y|z}"}) for seed in range(200)}
    assert expansions == {f"{start} {{y|z}}" for start in ("a", "b", "c", "b!", "c!")}


@pytest.mark.parametrize("template", ["{a|b", "a}", "a|b"])
def test_unbalanced_braces_raise(template):
    with pytest.raises(ValueError, match="template"):
        expand_template(template, Random(0))


@pytest.mark.parametrize("phrase", ["an awful", "a useful", "an unusable", "an honest", "a good", "an original"])
def test_the_article_depends_on_the_first_sound(phrase):
    article, word = phrase.split()
    assert get_indefinite_article(word) == article


def test_polar_slots_are_fixed_and_have_their_polarity():
    polarities = load_word_polarities()
    for seed in range(200):
        slots = PolarSlots({}, Random(seed), -1)
        assert slots["adj"] == slots["adj"]
        assert (polarities[slots["verb"]], polarities[slots["anti_verbed"]]) == (-1, 1)


def test_no_adjective_is_listed_under_both_polarities():
    for domain in load_domains():
        for polarity, adjectives in domain.adjectives.items():
            assert all(load_word_polarities().get(adjective, polarity) == polarity for adjective in adjectives)
