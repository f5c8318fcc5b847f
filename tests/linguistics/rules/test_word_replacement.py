"""The synonym and polysemy rules."""

from random import Random

import pytest

from hf_hybrid.errors import InputError
from hf_hybrid.linguistics.lexicon import get_word_valence
from hf_hybrid.linguistics.rules import RULES, Example
from hf_hybrid.linguistics.rules.synonym import Synonym, load_synonyms


def sample_texts(name, text):
    return {variant.text for seed in range(200) if (variant := RULES[name].rewrite(Example(text), Random(seed)))}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The show was great.", "The show was wicked."),
        ("We had an excellent lunch.", "We had a killer lunch."),
        ("It is very useful to me.", "It is terribly useful to me."),
        ("I loved the decor.", "I dug the decor."),
        ("We saw the movie at 9.", "We saw the picture at 9."),
    ],
)
def test_polysemy_replaces_a_word_by_an_ambiguous_one(text, expected):
    assert expected in sample_texts("polysemy", text)


def test_polysemy_makes_no_variant_if_no_word_is_replaceable():
    assert sample_texts("polysemy", "The movie night was a great deal of work.") == set()


def test_synonyms_never_cross_polarity():
    pairs = [(word, synonym) for word, synonyms in load_synonyms().items() for synonym in synonyms]
    assert len({word for pair in pairs for word in pair}) >= 1000
    assert [pair for pair in pairs if get_word_valence(pair[0]) * get_word_valence(pair[1]) < -0.1] == []


def test_synonyms_correct_the_article():
    assert {"It has an excellent cast.", "It has a superb cast."} <= sample_texts("synonym", "It has a great cast.")


def test_synonyms_skip_names_and_fixed_phrases():
    assert sample_texts("synonym", "We saw The Great Escape and a good deal more.") == set()


def test_synonyms_keep_the_aspect_and_shift_its_offset():
    text = "An excellent film, but the film score was an awful thing."
    for seed in range(50):
        variant = Synonym().rewrite(Example(text, -1, "film score", text.index("film score")), Random(seed))
        assert variant.text[variant.aspect_start :].startswith("film score was")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They do not work.", {"They don't work."}),
        ("they do n't work .", {"they do not work ."}),
        ("Isn't it the one?", set()),
        ("It's been a year.", set()),
    ],
)
def test_contractions_are_toggled_where_unambiguous(text, expected):
    assert sample_texts("synonym", text) == expected


def test_a_rate_out_of_range_raises():
    with pytest.raises(InputError, match="from 0 to 1, got 2"):
        Synonym(rate=2)
