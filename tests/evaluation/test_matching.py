import pytest

from hf_hybrid.errors import InputError
from hf_hybrid.evaluation.matching import IGNORED, match_labels

TEXTS = {"-": "An awful, hateful mess.", "+": "A lovely, wonderful day.", "0": "It is a table."}
STARS = "1 star,2 stars,3 stars,4 stars,5 stars"


def get_matched_labels(file, sentiments, model, copies=1):
    """Return the file's label for each of the model's labels, or "?" if there is none."""
    labels = file.split(",") * copies
    matching = match_labels(
        [TEXTS[sentiment] for sentiment in sentiments * copies], labels, {"model": model.split(",")}
    )
    label_by_id = dict(zip(matching.label_ids, labels, strict=True))
    return ",".join(label_by_id.get(i, "?") for i in matching.class_ids["model"])


@pytest.mark.parametrize(
    ("file", "sentiments", "model", "expected"),
    [
        ("Negative,positive", "-+", "POSITIVE,NEGATIVE", "positive,Negative"),
        ("neg,neu,pos", "-0+", "positive,negative,neutral", "pos,neg,neu"),
        ("bad,good", "-+", "negative,neutral,positive", "bad,?,good"),
        ("negative,positive", "-+", STARS, "negative,negative,?,positive,positive"),
        ("positive", "+", "negative,positive", "?,positive"),
        ("sport,world", "00", "World,Sport", "world,sport"),
        ("0,1", "-+", "NEGATIVE,POSITIVE", "0,1"),
        ("1", "+", "NEGATIVE,POSITIVE", "?,1"),
        ("0,1", "00", "World,Sport", "0,1"),
        ("0,1", "+-", "LABEL_0,LABEL_1", "0,1"),
        ("1,2", "-+", "1,2,3", "1,2,?"),
        ("-1,0,1", "-0+", "negative,neutral,positive", "-1,0,1"),
        ("0,1", "-+", "negative,neutral,positive", "0,?,1"),
        ("1,5", "-+", "positive,negative,neutral", "5,1,?"),
        ("1 star,3 stars,5 stars", "-0+", "negative,neutral,positive", "1 star,3 stars,5 stars"),
        ("negative,neutral,positive", "-0+", STARS, "negative,negative,neutral,positive,positive"),
        ("1,2,3,4,5", "--0++", STARS, "1,2,3,4,5"),
    ],
)
def test_labels_with_one_reading_are_matched(file, sentiments, model, expected):
    assert get_matched_labels(file, sentiments, model) == expected


@pytest.mark.parametrize(
    ("file", "sentiments", "model", "flag"),
    [
        ("negative,positive", "-+", "LABEL_0,LABEL_1", "--map-model-labels LABEL_0=NAME"),
        ("negative,neutral,positive", "-0+", "NEGATIVE,POSITIVE", "--map-labels neutral="),
        ("0,1", "+-", "NEGATIVE,POSITIVE", "--map-labels"),
        ("0,1", "-+", "POSITIVE,NEGATIVE", "--map-labels"),
        ("0,1", "-+", "LABEL_0,LABEL_1,LABEL_2", "--map-labels"),
        ("1,2", "-+", "LABEL_0,LABEL_1", "--map-labels"),
        ("0,1,2", "-0+", "NEGATIVE,POSITIVE", "--map-labels"),
        ("0,1", "+-", "negative,neutral,positive", "--map-labels"),
        ("0,1", "00", "negative,neutral,positive", "--map-labels"),
        ("no,yes", "-+", "NEGATIVE,POSITIVE", "--map-labels"),
    ],
)
def test_ambiguous_labels_stop_and_name_the_flag(file, sentiments, model, flag):
    with pytest.raises(InputError, match=flag):
        get_matched_labels(file, sentiments, model)


def test_strong_evidence_in_the_texts_settles_what_numbers_mean():
    assert get_matched_labels("0,1", "+-", "NEGATIVE,POSITIVE", copies=30) == "1,0"
    assert get_matched_labels("0,1", "-+", "positive,negative,neutral", copies=30) == "1,0,?"


def test_models_with_different_labels_share_classes():
    models = {"a": ["LABEL_0", "LABEL_1"], "b": ["NEG", "POS"]}
    matching = match_labels([TEXTS["+"], TEXTS["-"]], ["1", "0"], models)
    assert (matching.scheme.polarities, matching.class_ids) == ([-1, 1], {"a": [0, 1], "b": [0, 1]})


@pytest.mark.parametrize(
    ("labels", "model_labels", "expected"),
    [
        (["negative", "positive"], ["negative", "neutral", "positive"], [0, IGNORED, 1]),
        (["positive", "positive"], ["negative", "neutral", "positive"], [1, 2, 0]),
        (["sport", "world"], ["sport", "science", "world"], [0, 2, 1]),
    ],
)
def test_only_neutral_is_ignored_and_only_if_both_polarities_occur(labels, model_labels, expected):
    matching = match_labels([TEXTS["-"], TEXTS["+"]], labels, {"model": model_labels}, ignore_absent_neutral=True)
    assert matching.class_ids["model"] == expected
