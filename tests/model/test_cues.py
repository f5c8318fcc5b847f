import pytest

from hf_hybrid.model.cues import (
    MAX_SCOPE,
    assign_clause_indices,
    find_negation_scopes,
    find_negator_indices,
    split_words,
)


def list_scopes(text):
    words = split_words(text)
    return [" ".join(words[cue + 1 : end]) for cue, end in find_negation_scopes(words)]


@pytest.mark.parametrize(
    ("text", "scopes"),
    [
        ("It isn’t good, but it is cheap.", ["good"]),
        ("it is n't good .", ["good"]),
        ("Far from perfect.", ["perfect"]),
        ("The room was anything but clean.", ["clean"]),
        ("It is not yet usable.", ["yet usable"]),
        ("I wouldn't, all in all, call it good.", [", all in all , call it good"]),
        ("Good or not, it sold.", [""]),
        ("It never fails to amuse.", ["fails to amuse", "to amuse"]),
        ("I can't recommend it.", ["recommend it"]),
        ("not", [""]),
    ],
)
def test_a_negator_governs_the_rest_of_its_clause(text, scopes):
    assert list_scopes(text) == scopes


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Not only good but cheap.",
        "I can't recommend it enough.",
        "i ca n't praise it enough .",
        "It could not have been worse.",
        "Nothing but trouble.",
        "Nothing less than superb.",
        "It is nothing if not stylish.",
        "Without a doubt the best.",
        "It came in less than 3 days.",
    ],
)
def test_affirming_idioms_do_not_negate(text):
    assert list_scopes(text) == []


def test_a_scope_is_bounded():
    assert find_negation_scopes(["not"] + ["good"] * 50) == [(0, 1 + MAX_SCOPE)]


def test_but_starts_a_clause_unless_it_means_except():
    assert assign_clause_indices(split_words("slow but fun")) == [0, 1, 1]
    assert assign_clause_indices(split_words("nothing but fun")) == [0, 0, 0]


@pytest.mark.parametrize("text", ["படம் நல்லா இல்லை", "फ़िल्म अच्छी थी ।", "കൊള്ളാം അവന്\u200d", "cafe\u0301 no"])
def test_a_word_keeps_its_vowel_marks(text):
    assert split_words(text) == text.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("delicious penne alla vodka", ""),
        ("I loved Ila in this film", ""),
        ("I loved Ila.", ""),
        ("the Nai Harn beach is lovely", ""),
        ("padam nalla ila bro", "padam nalla"),
        ("super alla", "super"),
        ("the song is good illai", "song is good"),
        ("ye accha nai hai", "ye accha hai"),
    ],
)
def test_indic_negators_apply_only_in_code_mixed_text(text, expected):
    words = split_words(text)
    indices = find_negator_indices(words)
    assert [word for word, index in zip(words, indices, strict=True) if index is not None] == expected.split()
