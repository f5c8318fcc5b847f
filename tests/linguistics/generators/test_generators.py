import re
from collections import Counter
from functools import cache
from importlib.resources import files
from random import Random

import pytest
from rapidfuzz import fuzz, process, utils

from hf_hybrid.evaluation.challenge_suite import load_challenge
from hf_hybrid.linguistics.generators import GENERATORS
from hf_hybrid.linguistics.generators.exemplar import load_exemplar_pairs
from hf_hybrid.linguistics.generators.informal import load_polar_words
from hf_hybrid.linguistics.generators.polysemy import load_senses
from hf_hybrid.linguistics.generators.sarcasm import SUBJECT_WEIGHTS, inflect_verb, load_situations
from hf_hybrid.linguistics.lexicon import compute_text_valence, get_word_valence
from hf_hybrid.linguistics.rules import Example
from hf_hybrid.linguistics.rules.bank import Slots, read_bank, select_polarity
from hf_hybrid.linguistics.rules.phrases import load_word_polarities
from hf_hybrid.model.cues import is_negator, split_words
from hf_hybrid.model.spelling_offensive import is_offensive

ENGLISH_GENERATORS = [name for name in GENERATORS if name not in ("aspect_template", "code_mixed_template")]
HINDI = "this phone is really good lekin battery bilkul theek nahi hai"


@cache
def generate_texts(name, polarity, count=6000, text="We saw the Zanzibar film.", aspect=None):
    rng, reference = Random(0), Example(text, polarity, aspect)
    examples = [example for _ in range(count) if (example := GENERATORS[name].generate_example(reference, rng))]
    assert all(example.polarity == polarity and example.aspect == aspect for example in examples)
    assert not aspect or all(example.text.startswith(aspect, example.aspect_start) for example in examples)
    return [example.text for example in examples]


def count_words(name, polarity):
    return Counter(word for text in generate_texts(name, polarity) for word in set(split_words(text)))


@pytest.mark.parametrize("name", ENGLISH_GENERATORS)
@pytest.mark.parametrize("polarity", [1, -1])
def test_sentences_are_varied_fully_expanded_and_independent_of_the_row(name, polarity):
    texts = generate_texts(name, polarity)
    assert len(set(texts)) > 1000
    assert [text for text in texts if re.search(r"[{}|]|<\w+>|  | / |Zanzibar", text)] == []


def test_a_neutral_row_gets_a_neutral_sentence():
    texts = generate_texts("exemplar", 0, 2000)
    assert len(set(texts)) > 1500 and not any(re.search(r"[{}|<]", text) for text in texts)
    assert sum(abs(compute_text_valence(text)) < 0.3 for text in texts) > 0.8 * len(texts)
    assert set(texts).isdisjoint(generate_texts("exemplar", 1) + generate_texts("exemplar", -1))


@pytest.mark.parametrize("name", ENGLISH_GENERATORS)
@pytest.mark.parametrize("reference", [Example("It is good.", 1, "It"), Example("Es muy buena.", 1), Example(HINDI, 1)])
def test_english_generators_skip_aspect_rows_and_other_languages(name, reference):
    assert GENERATORS[name].generate_example(reference, Random(0)) is None


def test_banks_and_word_lists_contain_no_offensive_word():
    banks = files("hf_hybrid.linguistics.rules") / "banks"
    paths = [path for directory in (banks, banks / "exemplars") for path in directory.iterdir() if path.is_file()]
    words = {word for path in paths for word in re.findall(r"[a-z]+", path.read_text(encoding="utf-8").lower())}
    assert len(words) > 5000
    assert list(filter(is_offensive, [*words, *load_polar_words(1), *load_polar_words(-1)])) == []


@pytest.mark.parametrize(
    ("name", "pattern", "sign"),
    [
        ("negation_template", r"(?:The|This) \w+ (?:isn't|was not) (\w+)\.", -1),
        ("negation_template", r"I (?:don't|do not) think .* is (\w+)\.", -1),
        ("negation_template", r"(?:Is|Was) .* (\w+)\? No\.", -1),
        ("negation_template", r"(?:Is|Was) .* (\w+)\? Yes\.", 1),
        ("negation_template", r".* not only (\w+) but .*", 1),
        ("contrast_template", r"Despite the (\w+) \w+, (?:the|this) .*", -1),
        ("contrast_template", r".* (?:now|today|these days) it (?:is|has become) (\w+)\.", 1),
    ],
)
def test_constructions_have_the_expected_polarity(name, pattern, sign):
    words = [match[1] for text in generate_texts(name, 1) if (match := re.fullmatch(pattern, text))]
    assert {load_word_polarities()[word] for word in words if word in load_word_polarities()} == {sign}


@pytest.mark.parametrize("name", ["negation_template", "contrast_template"])
def test_no_frequent_word_predicts_the_label(name):
    positive = count_words(name, 1)
    total = positive + count_words(name, -1)
    assert [word for word, count in total.items() if count >= 200 and not 0.25 < positive[word] / count < 0.75] == []
    assert all(0.45 < positive[word] / total[word] < 0.55 for word in ("not", "but", "i"))


def test_no_sarcasm_marker_predicts_the_label():
    positive, negative = count_words("sarcasm_template", 1), count_words("sarcasm_template", -1)
    for marker in ("oh", "wow", "great", "love", "thanks", "just", "best", "perfect", "lucky", "ugh", "yay", "sure"):
        assert 0.35 < positive[marker] / (positive[marker] + negative[marker]) < 0.65, marker


@pytest.mark.parametrize(
    "forms",
    ["lose lost loses losing", "log logged logs logging", "carry carried carries carrying", "die died dies dying"],
)
def test_verbs_are_inflected(forms):
    verb, *expected = forms.split()
    assert list(inflect_verb(verb)) == expected


def test_every_situation_has_two_distinct_actions_that_start_with_a_verb():
    slots = Slots(read_bank("situations"), Random(0))
    pairs = [pair for subject_type in SUBJECT_WEIGHTS for _, pair in load_situations(subject_type)]
    assert len(pairs) > 300
    for pair in pairs:
        positive, negative = (select_polarity(pair, polarity) for polarity in (1, -1))
        assert re.match(r"[a-z]+( |$)", positive) and re.match(r"[a-z]+( |$)", negative), pair
        assert slots.fill_template(positive) != slots.fill_template(negative)


@pytest.mark.parametrize("polarity", [1, -1])
def test_every_ambiguous_word_has_several_contexts_for_each_polarity(polarity):
    slots = Slots(read_bank("polysemy"), Random(0))
    assert len(load_senses(polarity)) >= 150
    for word, clauses in load_senses(polarity).items():
        assert len(clauses) >= 2 and all(word in slots.fill_template(clause) for clause in clauses), word


@pytest.mark.parametrize("polarity", [1, -1])
def test_exemplars_and_informal_words_have_the_requested_polarity(polarity):
    expected = {select_polarity(pair, polarity).lower() for pair in load_exemplar_pairs()}
    assert {text.lower() for text in generate_texts("exemplar", polarity)} <= expected
    assert all(get_word_valence(word) * polarity > 0 for word in load_polar_words(polarity))


def test_no_exemplar_is_repeated_or_resembles_the_challenge_suite():
    sentences = [sentence for pair in load_exemplar_pairs() for sentence in pair.split(" / ")]
    suite = [example.text for example in load_challenge()[0]]
    assert len(set(sentences)) == len(sentences)
    assert process.cdist(sentences, suite, scorer=fuzz.token_sort_ratio, processor=utils.default_process).max() < 70


def test_a_negator_does_not_predict_the_label_of_an_aspect_sentence():
    negated_counts = []
    for polarity in (1, -1):
        texts = generate_texts("aspect_template", polarity, 500, "We ordered the crab cakes at noon.", "crab cakes")
        assert not any("crab cakes is" in text or "noon" in text for text in texts)
        negated_counts.append(sum(any(map(is_negator, split_words(text))) for text in texts))
    assert negated_counts[0] == pytest.approx(negated_counts[1], rel=0.15) and 250 < negated_counts[0] < 450
    assert "The soup was not bland." in generate_texts("aspect_template", 1, 3000, "The soup.", "soup")
    assert "The soup was not fresh." in generate_texts("aspect_template", -1, 3000, "The soup.", "soup")


@pytest.mark.parametrize(("text", "aspect"), [("It is easy to use.", "use"), ("La sopa es muy buena.", "sopa")])
def test_an_aspect_sentence_needs_an_english_noun(text, aspect):
    assert generate_texts("aspect_template", 1, 10, text, aspect) == []


def test_negation_reverses_the_adjective_of_a_code_mixed_sentence():
    positive, negative = (generate_texts("code_mixed_template", polarity, 400, HINDI) for polarity in (1, -1))
    assert any("kharab nahi" in text for text in positive) and not any("kharab nahi" in text for text in negative)
    assert 0.7 < sum(" nahi" in text for text in positive) / sum(" nahi" in text for text in negative) < 1.4
    assert generate_texts("code_mixed_template", 0, 10, HINDI) == []
