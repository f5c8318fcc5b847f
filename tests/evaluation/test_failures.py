import csv
from collections import Counter

import numpy as np

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.evaluation.auditing import audit
from hf_hybrid.evaluation.failures import find_possible_label_errors


def read_failures(directory):
    with (directory / "failures.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_file_has_every_failure_with_its_own_row(build_classifier, easy_rows, write_file, tmp_path):
    rows = [
        row | {"id": f"{index:03}"} for index, row in enumerate([*easy_rows, {"text": "Great.", "label": "negative"}])
    ]
    report = audit(
        build_classifier(biases=(0.5, 0)),
        write_file(rows),
        tmp_path,
        rules="typo,negation,sarcasm_template",
        attack=True,
    )
    [model], failures = report["models"], read_failures(tmp_path)
    names = ("clean", "typo", "negation", "generated_sarcasm_template")
    expected = {name: model["slices"][name]["failures"] for name in names} | {"attack": model["attack"]["successes"]}
    assert Counter(failure["slice"] for failure in failures) == expected
    for failure in failures:
        assert failure["prediction"] != failure["expected_label"] and 0.5 <= float(failure["score"]) <= 1
        if failure["slice"].startswith("generated_"):
            assert failure["id"] == failure["text"] == failure["label"] == ""
        else:
            assert rows[int(failure["id"])].items() <= failure.items()
            assert (failure["variant"] == failure["text"]) == (failure["slice"] == "clean")
    flipped = {failure["slice"] for failure in failures if failure["label"] not in ("", failure["expected_label"])}
    assert flipped == {"negation"}

    corpus = read_corpus(tmp_path / "failures.csv")
    assert [example.text for example in corpus.examples] == [failure["variant"] for failure in failures]
    assert corpus.labels == [failure["expected_label"] for failure in failures]


def test_colliding_columns_are_renamed_and_formulas_stay_text(build_classifier, write_file, tmp_path):
    row = {"text": "=1+1 great", "label": "negative", "Score": 7, "input_score": "@x", "slice": "s", "model": "X1"}
    audit(build_classifier(), write_file([row]), tmp_path, rules=[])
    [failure] = read_failures(tmp_path)
    expected = {"input_input_Score": "7", "input_slice": "s", "input_model": "X1", "slice": "clean"}
    assert failure.items() >= expected.items()
    assert not any(cell.startswith(("=", "@")) for cell in failure.values())
    assert read_corpus(tmp_path / "failures.csv").examples[0].text == row["text"]


def test_numeric_labels_keep_the_files_spelling(build_classifier, write_file, tmp_path):
    rows = [{"text": text, "label": label} for text, label in [("Awful.", 0), ("Good.", 0), ("Superb.", 1)]]
    audit(build_classifier(), write_file(rows), tmp_path, rules=[])
    assert [(row["expected_label"], row["prediction"]) for row in read_failures(tmp_path)] == [("0", "1")]


def test_aspect_offset_refers_to_the_variant(build_classifier, write_file, tmp_path):
    row = {"text": "Wonderful food, and the food came.", "label": "positive", "aspect": "food", "aspect_start": 24}
    audit(build_classifier(biases=(1, 0)), write_file([row]), tmp_path, rules=[], attack=True)
    [example] = read_corpus(tmp_path / "failures.csv").examples
    assert example.text != row["text"]
    assert (example.aspect, example.aspect_start) == ("food", example.text.rindex("food"))


def test_file_without_failures_has_a_header(build_classifier, easy_rows, write_file, tmp_path):
    audit(build_classifier(), write_file(easy_rows), tmp_path, rules=[], challenge=False)
    assert (tmp_path / "failures.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "slice,text,label,variant,expected_label,prediction,score,model,possible_label_error"
    ]


def test_mislabelled_row_is_listed_with_its_location(build_classifier, easy_rows, write_file):
    rows = [*easy_rows, {"text": "Great, superb.", "label": "negative"}, {"text": "It came.", "label": "positive"}]
    [model] = audit(build_classifier(), write_file(rows), rules=[], challenge=False)["models"]
    [example] = model["label_errors"]["examples"]
    assert (model["slices"]["clean"]["failures"], example["text"], example["location"]) == (
        2,
        "Great, superb.",
        "line 41",
    )


def test_mistakes_of_an_overconfident_model_are_not_label_errors():
    positive = np.array([0.9999] * 5 + [0.99] * 3 + [0.99985])
    flagged = find_possible_label_errors(np.stack([1 - positive, positive], axis=1), np.array([1] * 5 + [0] * 4))
    assert np.flatnonzero(flagged).tolist() == [8]


def test_only_the_most_confident_twentieth_of_the_rows_can_be_label_errors():
    positive = np.concatenate([np.full(700, 0.99), np.linspace(0.999, 0.99, 300)])
    flagged = find_possible_label_errors(np.stack([1 - positive, positive], axis=1), np.repeat([1, 0], [700, 300]))
    assert np.flatnonzero(flagged).tolist() == list(range(700, 750))


def test_label_error_threshold_follows_the_confidence_of_the_predicted_class():
    positive = np.array([0.98, 0.98, 0.99, 0.9, 0.1, 0.3])
    flagged = find_possible_label_errors(np.stack([1 - positive, positive], axis=1), np.array([1, 1, 0, 0, 0, 0]))
    assert np.flatnonzero(flagged).tolist() == [2]
