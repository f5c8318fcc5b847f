import pytest

from hf_hybrid.linguistics.rules import Example
from hf_hybrid.linguistics.rules.splicing import append_sentence, apply_edits, find_standalone_words, replace_words


def test_edits_shift_the_aspect_offset_only_if_they_precede_it():
    example = Example("good tea is hot", 1, "tea", 5)
    edits = [(12, 15, "cold"), (0, 4, "very bad"), (5, 5, "iced ")]
    assert apply_edits(example, edits) == Example("very bad iced tea is cold", 1, "tea", 14)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("A great day", "An excellent day"), ("A GREAT DAY", "AN EXCELLENT DAY"), ("banana great", "banana excellent")],
)
def test_a_replacement_matches_the_case_and_corrects_the_article(text, expected):
    start = text.lower().index("great")
    assert replace_words(Example(text), [(start, start + 5, "excellent")]).text == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Great value", "Great value. It isn't new. So?"),
        ("IT WORKS!", "IT WORKS! IT ISN'T NEW. SO?"),
        ("it 's good .", "it 's good . it is n't new . so ?"),
        ("See https://example.com/a", "See https://example.com/a It isn't new. So?"),
        ("Gate 12", "Gate 12 It isn't new. So?"),
        ("Fine.\n", "Fine.\nIt isn't new. So?"),
    ],
)
def test_an_appended_sentence_follows_the_style_and_extends_no_token(text, expected):
    assert append_sentence(Example(text), "it isn't new. so?").text == expected


def test_standalone_words_exclude_addresses_numbers_and_the_aspect():
    example = Example("Good tea, @bob # tag me@mail.com 5kg (really)", aspect="tea")
    assert [word[1] for word in find_standalone_words(example)] == ["Good", "really"]
