import pytest

from hf_hybrid.errors import InputError
from hf_hybrid.evaluation.auditing import audit
from hf_hybrid.evaluation.label_scales import infer_polarity_mapping

TEXTS = {"-": "An awful, hateful mess.", "+": "A lovely, wonderful day.", "0": "It is a table."}
SYMBOLS = {"negative": "-", "neutral": "0", "positive": "+"}
THREE_CLASSES = ["negative", "neutral", "positive"]
STARS = ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"]


def build_rows(labels, sentiments):
    return [{"text": TEXTS[symbol], "label": label} for label, symbol in zip(labels, sentiments, strict=True)]


@pytest.mark.parametrize(
    ("labels", "sentiments", "expected"),
    [
        ("1,2,3,4,5", "--0++", "--0++"),
        ("0,1,2,3,4", "--0++", "--0++"),
        ("-2,-1,0,1,2", "--0++", "--0++"),
        ("1,4,5,6,7,10", "--00++", "--00++"),
        ("3,4,5", "0++", "0++"),
        (",".join(STARS), "--0++", "--0++"),
        ("very negative,negative,positive", "--+", "--+"),
        ("1,2,3,4,5", "++0--", ""),
        ("1,2,3,4,5", "00000", ""),
        ("0,1,2", "-0+", ""),
    ],
)
def test_grades_are_grouped_only_if_their_meaning_is_clear(labels, sentiments, expected):
    labels = labels.split(",")
    mapping = infer_polarity_mapping([TEXTS[symbol] for symbol in sentiments], labels, [THREE_CLASSES])
    assert "".join(SYMBOLS[mapping[label]] for label in labels if mapping) == expected


def test_grades_are_kept_for_a_model_that_predicts_them():
    assert infer_polarity_mapping([TEXTS[symbol] for symbol in "--0++"], STARS, [STARS]) == {}


@pytest.mark.parametrize("labels", [("negative", "positive"), (0, 1), (-1, 1), (1, 2), (1, 5), ("1 star", "5 stars")])
def test_neutral_predictions_are_not_errors_on_a_two_class_file(labels, build_classifier, write_file):
    mostly_neutral = build_classifier(THREE_CLASSES, weights=(-1, 0, 1), biases=(0, 5, 0))
    report = audit(mostly_neutral, write_file(build_rows(labels, "-+")), challenge=False)
    [model] = report["models"]
    assert (report["accuracy"], model["f1"], model["confusion"]) == (1, 1, [[1, 0], [0, 1]])
    assert model["ignored_labels"] == {"labels": ["neutral"], "predicted_rows": 2}
    assert any("most probable of the file's classes" in note for note in report["notes"])


def test_three_class_and_star_models_are_compared_on_polarity(build_classifier, write_file):
    models = {
        "three": build_classifier(THREE_CLASSES, weights=(-4, 0, 4), biases=(0, 1, 0)),
        "stars": build_classifier(STARS, weights=(-4, -4, 0, 4, 4), biases=(0, 0, 1, 0, 0)),
    }
    report = audit(models, write_file(build_rows(range(1, 6), "--0++")), challenge=False)
    assert [model["confusion"] for model in report["models"]] == [[[2, 0, 0], [0, 1, 0], [0, 0, 2]]] * 2
    assert "1, 2 as negative; 3 as neutral; 4, 5 as positive" in report["scoring"][0]


def test_two_class_model_needs_the_middle_grade_dropped(build_classifier, write_file):
    path = write_file(build_rows(range(1, 6), "--0++"))
    with pytest.raises(InputError, match=r"--map-labels 3=$"):
        audit(build_classifier(), path)
    assert audit(build_classifier(), path, map_labels={"3": ""}, challenge=False)["accuracy"] == 1
