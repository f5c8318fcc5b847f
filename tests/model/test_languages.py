import pytest

from hf_hybrid.model.languages import find_language


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("yaar ye movie bahut bakwas thi", "hindi"),
        ("padam semma mass thalaiva", "tamil"),
        ("trailer kidilan aanu", "malayalam"),
        ("trailer polichu", "malayalam"),
        ("pongal ku padam varum", "tamil"),
        ("hoy estoy muy happy", "spanish"),
        ("The staff were friendly and the room was clean.", None),
        ("@bhai_yaar see https://t.co/nahi", None),
        ("", None),
    ],
)
def test_detects_the_mixed_language(text, expected):
    assert find_language(text) == expected
    assert find_language(text, min_margin=2) == expected


def test_min_margin_rejects_words_that_two_languages_share():
    assert find_language("oru nalla padam") == "tamil"
    assert find_language("oru nalla padam", min_margin=2) is None
