from random import Random

import pytest

from hf_hybrid.errors import InputError
from hf_hybrid.linguistics.registry import resolve_rules
from hf_hybrid.linguistics.rules.bank import read_bank
from hf_hybrid.linguistics.rules.base import Example
from hf_hybrid.linguistics.rules.code_mixed import NEGATOR_SPELLINGS, MixedNegation, Romanisation
from hf_hybrid.model.cues import LEADING_NEGATORS, NEGATORS, TRAILING_NEGATORS
from hf_hybrid.model.languages import find_language

ROWS = {
    "hindi": "this phone is really good lekin battery bilkul theek nahi hai",
    "tamil": "the songs are great aana kadhai romba nalla illa",
    "malayalam": "the songs are great pakshe katha enikku ishtam alla",
    "spanish": "the party was great pero no quiero volver",
}


@pytest.mark.parametrize(("language", "text"), ROWS.items())
def test_english_rules_skip_code_mixed_text(language, text):
    assert find_language(text) == language
    for rule in resolve_rules("negation,contrast,sarcasm,polysemy,distractor,synonym"):
        assert rule.rewrite(Example(text, 1), Random(0)) is None


@pytest.mark.parametrize("text", ["", "The chili con carne was great.", "We flew to Los Angeles.", "No, not a pro."])
@pytest.mark.parametrize("rule", [Romanisation(), MixedNegation()])
def test_plain_english_is_skipped(rule, text):
    assert rule.rewrite(Example(text, 1), Random(0)) is None


@pytest.mark.parametrize(("language", "text"), ROWS.items())
def test_respelling_keeps_addresses_numbers_negators_and_the_aspect(language, text):
    protected = "@ raja _ kumar #vaazhga 2019 https // t . co / Waqaa https://example.com/aaku"
    negators = {word for spellings in NEGATOR_SPELLINGS[language] for word in spellings}
    example = Example(f"{text} Kaveri {protected}", -1, "Kaveri", len(text) + 1)
    variants = [Romanisation(rate=1).rewrite(example, Random(seed)) for seed in range(100)]
    assert len({variant.text for variant in variants}) > 20
    for variant in variants:
        assert variant.text[variant.aspect_start :] == f"Kaveri {protected}"
        assert [w in negators for w in variant.text.split()] == [w in negators for w in example.text.split()]
        assert variant.polarity == -1


def test_a_rate_out_of_range_raises():
    with pytest.raises(InputError, match="rate"):
        Romanisation(rate=0)


@pytest.mark.parametrize("polarity", [1, -1])
def test_mixed_negation_appends_the_negated_opposite_adjective(polarity):
    variants = [MixedNegation().rewrite(Example(ROWS["hindi"], polarity), Random(seed)) for seed in range(200)]
    assert all(variant.text.startswith(ROWS["hindi"]) and variant.polarity == polarity for variant in variants)
    assert any("kharab nahi" in variant.text for variant in variants) == (polarity == 1)
    assert any("badhiya nahi" in variant.text for variant in variants) == (polarity == -1)
    assert MixedNegation().rewrite(Example(ROWS["hindi"], 0), Random(0)) is None


def test_no_words_are_added_if_tamil_and_malayalam_are_equally_likely():
    assert MixedNegation().rewrite(Example("oru nalla padam", 1), Random(0)) is None


def test_the_model_knows_every_negator_that_the_rules_write():
    for language, spellings in NEGATOR_SPELLINGS.items():
        written = read_bank("code_mixed")[f"{language} negators"][0].strip("{}").split("|")
        assert {*written, *spellings[0]} <= NEGATORS | LEADING_NEGATORS | TRAILING_NEGATORS
