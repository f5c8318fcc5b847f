from random import Random

import pytest

from hf_hybrid.augmentation.variants import make_variants
from hf_hybrid.linguistics.labels import LabelScheme
from hf_hybrid.linguistics.lexicon import compute_text_valence
from hf_hybrid.linguistics.rules.aspects import NegatedTarget, OtherAspects, ReversedOthers, ReversedTarget
from hf_hybrid.linguistics.rules.base import Example

RULES = (OtherAspects(), ReversedTarget(), NegatedTarget(), ReversedOthers())
SCHEME = LabelScheme.from_names(["negative", "neutral", "positive"])


def parse_marked_row(marked, polarity):
    before, aspect, after = marked.split("*")
    return Example(before + aspect + after, polarity, aspect, len(before))


def sample_variants(rule, example, count=60):
    return [variant for seed in range(count) if (variant := rule.rewrite(example, Random(seed)))]


@pytest.mark.parametrize("rule", RULES)
def test_rows_without_an_aspect_or_in_another_language_are_skipped(rule):
    assert not sample_variants(rule, Example("The soup was great and the staff were rude.", 1))
    assert not sample_variants(rule, Example("The soup was great.", 1, " "))
    assert not sample_variants(rule, parse_marked_row("La *sopa* es muy buena pero el servicio es malo.", 1))


@pytest.mark.parametrize("rule", RULES)
def test_the_aspect_is_preserved_and_located(rule):
    tokens = ["the", "was", "is not", "great", "rude", "staff", "soup", "and", "but", "I love", "too", "<adj>", "an"]
    tokens += ",.!İ\n@{\0"
    variant_count = 0
    for seed in range(1500):
        rng = Random(seed)
        before, after = (" ".join(rng.choices(tokens, k=rng.randrange(4))) for _ in range(2))
        aspect = rng.choice(("soup", "Great Wall tea", "mac and cheese", "Yahoo!", "C++", "a"))
        example = parse_marked_row(
            f"{before} the *{aspect}* was good, the staff were polite {after}", rng.choice((1, 0, -1))
        )
        for variant, *_ in make_variants(example, example.polarity + 1, [rule], SCHEME, seed):
            variant_count += 1
            assert variant.text.startswith(aspect, variant.aspect_start)
            assert variant.text[variant.aspect_start + len(aspect) :].startswith(" was")
            assert variant.polarity == (-1 if isinstance(rule, ReversedTarget) else 1) * example.polarity
    assert variant_count > 50


def test_the_second_mention_remains_the_target():
    for variant in sample_variants(
        OtherAspects(), parse_marked_row("The lunch soup was fine but the dinner *soup* was bad.", -1)
    ):
        assert variant.text[: variant.aspect_start].endswith("dinner ")


def test_other_aspects_mostly_oppose_the_target_and_suit_its_domain():
    texts = [
        variant.text
        for variant in sample_variants(OtherAspects(), parse_marked_row("The *keyboard* is well spaced.", 1), 300)
    ]
    added = [compute_text_valence(text.lower().replace("well spaced", "")) for text in texts]
    assert sum(score < 0 for score in added) > 2 * sum(score > 0 for score in added) > 40
    assert any("battery" in text for text in texts)
    assert not any(word in text for text in texts for word in ("touchpad", "pizza"))


def test_the_parts_of_a_whole_are_not_other_aspects():
    texts = [variant.text for variant in sample_variants(OtherAspects(), parse_marked_row("The *laptop* is great.", 1))]
    assert texts and not any("battery" in text or "screen" in text for text in texts)


@pytest.mark.parametrize(
    ("marked", "polarity", "expected"),
    [
        ("The *bread* was fresh and the staff were kind.", 1, "The bread was stale but the staff were kind."),
        ("The *bread* was fresh but the staff were rude.", 1, "The bread was not fresh and the staff were rude."),
        ("The *screen* isn't bright.", -1, "The screen is bright."),
        ("The *prices* are too high .", -1, "The prices are low ."),
        ("It has a great *screen*.", 1, "It has an awful screen."),
    ],
)
def test_the_target_is_reversed(marked, polarity, expected):
    assert expected in [
        variant.text for variant in sample_variants(ReversedTarget(), parse_marked_row(marked, polarity))
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "I wish the *soup* was good.",
        "The *soup* was good and piping hot.",
        "The *soup* was bad.",
        "We had *soup*.",
        "They serve a good and warming *soup*.",
        "Huge portions, great and attentive *service*.",
        "The *soup* was not bad at all.",
        "The *soup* was good, velvety actually.",
        "The *soup* was creamy and good.",
        "We come back because the *soup* is good.",
        "The *soup* was good - we licked our bowls.",
    ],
)
def test_an_unclear_target_is_not_reversed(marked):
    assert not sample_variants(ReversedTarget(), parse_marked_row(marked, 1))


def test_only_other_clauses_are_reversed():
    texts = {
        v.text
        for v in sample_variants(ReversedOthers(), parse_marked_row("The *soup* was tasty and the bread was fresh.", 1))
    }
    assert "The soup was tasty but the bread was stale." in texts
    assert all(text.startswith("The soup was tasty but ") for text in texts)


@pytest.mark.parametrize(
    "marked", ["The *soup* and the bread were great.", "Great bread and *soup*.", "I had *soup*, and it was great."]
)
def test_an_opinion_shared_with_the_target_is_not_another(marked):
    assert not sample_variants(ReversedOthers(), parse_marked_row(marked, 1))


def test_the_target_is_restated_with_a_negator_and_keeps_its_label():
    example = parse_marked_row("The soup was bland but the *waiter* was rude.", -1)
    outputs = sample_variants(NegatedTarget(), example, 200)
    assert example._replace(text="The soup was bland but the waiter was not polite.") in outputs
    assert all(output.text.startswith("The soup was bland but the waiter was ") for output in outputs)
    assert {output.polarity for output in outputs} == {-1}


@pytest.mark.parametrize("marked", ["We ordered the *crab cakes*.", "We had *soup* and the staff were friendly."])
def test_a_target_without_a_predicate_is_not_negated(marked):
    assert not sample_variants(NegatedTarget(), parse_marked_row(marked, 1))
