import pytest

from hf_hybrid.linguistics.labels import LabelScheme

POSITIVE, NEGATIVE, NEUTRAL = "a great and lovely stay", "an awful, boring stay", "we stayed on tuesday"


def infer_scheme(names, *classes):
    rows = [(text, label) for label, texts in enumerate(classes) for text in texts]
    return LabelScheme.infer(names, *zip(*rows, strict=True))


def build_texts(positive_percent):
    return [POSITIVE] * positive_percent + [NEGATIVE] * (100 - positive_percent)


@pytest.mark.parametrize(
    ("names", "polarities"),
    [
        (["POSITIVE", "neg", "Neutral", "Mixed_feelings"], [1, -1, 0, 0]),
        (["VeryNegative", "very_positive ", "bad", "Good"], [-1, 1, -1, 1]),
        (["1 star", "2 star", "3 stars", "4 stars", "5 stars"], [-1, -1, 0, 1, 1]),
        (["1 star", "5 stars", "6 stars", "10 stars"], [-1, 0, 0, 1]),
        (["0", "1", "LABEL_0", "LABEL_1", "-1"], [0] * 5),
        (["not positive", "non-negative", "goods", "postal"], [0] * 4),
    ],
)
def test_polarity_from_names(names, polarities):
    assert LabelScheme.from_names(names).polarities == polarities


@pytest.mark.parametrize(
    ("names", "opposites"),
    [
        (["positive", "neutral", "negative"], [2, None, 0]),
        (["positive", "neutral"], [None, None]),
        (["negative", "positive", "very negative", "very positive"], [None] * 4),
        (["1 star", "5 stars"], [None, None]),
    ],
)
def test_only_ungraded_polar_labels_have_an_opposite(names, opposites):
    scheme = LabelScheme.from_names(names)
    assert [scheme.get_opposite_id(label_id) for label_id in range(-1, len(names))] == [None, *opposites]


def test_intensities_follow_the_names():
    assert LabelScheme.from_names(["very negative", "negative", "neutral", "positive"]).intensities == [-1.5, -1, 0, 1]


def test_inference_does_not_assume_that_1_is_positive():
    assert infer_scheme(["0", "1"], build_texts(85), build_texts(20)).polarities == [1, -1]
    assert infer_scheme(["0", "1", "2"], build_texts(15), build_texts(90), [NEUTRAL] * 50).polarities == [-1, 1, 0]


def test_star_ratings_are_inferred_as_grades():
    scheme = infer_scheme("12345", *map(build_texts, (20, 40, 65, 85, 92)))
    assert scheme.polarities == [-1, -1, 0, 1, 1]
    assert scheme.is_graded and scheme.intensities == [-2, -1, 0, 1, 2]


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (["war", "weddings"], [build_texts(5), build_texts(95)]),
        ("01", [["dozens killed as the war and the crisis deepen"] * 99, ["the festival celebrates a wedding"] * 99]),
        ("0123", [build_texts(20), build_texts(90), build_texts(55), build_texts(60)]),
        ("01", [build_texts(45), build_texts(60)]),
        ("01", [[NEGATIVE] * 2, [POSITIVE] * 2]),
        ("01", [["una película malísima"] * 99, ["una película preciosa"] * 99]),
        ("01", [build_texts(5), [NEUTRAL] * 99]),
        ("01", [build_texts(90), []]),
    ],
)
def test_topics_and_weak_evidence_stay_unknown(names, classes):
    scheme = infer_scheme(names, *classes)
    assert not any(scheme.polarities)
    assert "unknown" in scheme.format_summary()


def test_names_take_precedence_over_texts():
    scheme = infer_scheme(["negative", "positive", "other"], build_texts(99), build_texts(1), [NEUTRAL])
    assert scheme.format_summary() == "Labels read as negative: 'negative'; positive: 'positive'; neither: 'other'."
