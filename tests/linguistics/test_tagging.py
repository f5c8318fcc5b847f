import pytest

from hf_hybrid.linguistics.tagging import find_phenomena


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("The soup wasn't good.", ["negation"]),
        ("It is anything but tasty.", ["negation"]),
        ("I hoped it would be fun, but it wasn't.", ["negation", "contrast"]),
        ("While the plot drags, the cast shines.", ["contrast"]),
        ("Oh great, another update.", ["sarcasm"]),
        ("I love it when the app ruins my work.", ["sarcasm"]),
        ("Thanks for losing my bag.", ["sarcasm"]),
        ("The beer was cold.", ["polysemy"]),
        ("IT WASN'T FUN.", ["negation"]),
        ("It is far from good.", ["negation"]),
    ],
)
def test_explicit_cues_are_tagged(text, tags):
    assert find_phenomena(text) == tags


@pytest.mark.parametrize(
    "text",
    [
        "",
        "A lovely film.",
        "Not only tasty but generous.",
        "Nothing but praise.",
        "I read it while flying home.",
        "Their best album yet.",
        "I love it when the sun comes out.",
        "Thanks for helping me.",
        "We had a cold beer after a long day.",
        "It is hard to say.",
    ],
)
def test_similar_phrases_are_not_tagged(text):
    assert find_phenomena(text) == []
