import pytest

from hf_hybrid.linguistics.rules.english import is_english


@pytest.mark.parametrize(
    "text", ["Great value", "it 's a dud .", "The café was a treat.", "@SomeAir gate 12, 6:20 and still no crew"]
)
def test_english_is_accepted(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        *("", "12345", "La comida es muy buena.", "Das ist nicht gut.", "Очень хорошо", "ye movie bahut bad hai"),
        *("vera level trailer", "amazing acting kalakitinga", "boring padam", "really jhakaas gaana"),
    ],
)
def test_other_languages_and_short_code_mixed_rows_are_rejected(text):
    assert not is_english(text)
