import json
import shutil

import pytest

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.errors import InputError
from hf_hybrid.evaluation.auditing import audit
from hf_hybrid.evaluation.thresholds import breaches
from hf_hybrid.inference.loading import load_classifier
from hf_hybrid.reporting.tables import format_audit_table


def test_audit_finds_where_a_lexicon_classifier_fails(build_classifier, easy_rows, write_file, tmp_path):
    report = audit(build_classifier(), write_file(easy_rows), tmp_path / "audit")
    [model] = report["models"]
    assert json.loads((tmp_path / "audit/report.json").read_text(), parse_constant=pytest.fail) == report
    assert (report["format_version"], report["accuracy"], model["confusion"]) == (1, 1, [[20, 0], [0, 20]])
    assert model["slices"]["negation"]["rate"] > 0.5
    assert model["slices"]["negation"]["original_rate"] == 0
    assert model["slices"]["challenge_negation"]["count"] > 100
    assert model["noise"][0]["rate"] == 1 > model["noise"][-1]["rate"]
    assert {failure["original"] for failure in model["failures"]} <= {row["text"] for row in easy_rows}
    assert audit(build_classifier(), write_file(easy_rows)) == report


def test_the_order_and_names_of_a_models_labels_do_not_change_its_scores(build_classifier, easy_rows, write_file):
    models = {"a": build_classifier(weights=(-4, 4)), "b": build_classifier(["LABEL_0", "LABEL_1"], (4, -4))}
    report = audit(models, write_file(easy_rows), map_model_labels={"label_0": "POS", "label_1": "NEG"})
    assert report["models"][0]["slices"] == report["models"][1]["slices"]


def test_a_worse_model_is_starred(build_classifier, easy_rows, write_file):
    report = audit(
        [build_classifier(), build_classifier(weights=(4, -4))], write_file(easy_rows), rules="typo", challenge=False
    )
    assert report["comparisons"][0]["slices"]["clean"]["broken"] == 40
    assert "* 100.0%" in format_audit_table(report)
    assert any("LexiconClassifier (2) does worse than chance" in note for note in report["notes"])


def test_without_labels_only_stability_is_measured(build_classifier, easy_rows, write_file, tmp_path):
    report = audit(build_classifier(), write_file({"text": row["text"]} for row in easy_rows), tmp_path)
    assert report["accuracy"] is None
    assert 0 < report["models"][0]["stability"] < 1
    assert {"negation", "challenge suite"} <= report["not_run"].keys()
    assert "Accuracy" not in format_audit_table(report) + (tmp_path / "report.html").read_text()
    assert breaches(report, {"accuracy": 0}) == ["LexiconClassifier: accuracy was not measured"]


def test_a_class_that_the_model_lacks_can_be_left_out(build_classifier, easy_rows, write_file):
    path = write_file([*easy_rows, {"text": "It is a table.", "label": "Neutral"}])
    with pytest.raises(InputError, match="--map-labels Neutral="):
        audit(build_classifier(), path)
    report = audit(build_classifier(), path, map_labels={"neutral": ""}, rules=[], challenge=False)
    assert (report["accuracy"], report["data"]["rows"]) == (1, 40)
    assert any(note.endswith("--map-labels: 1") for note in report["notes"])
    report = audit(build_classifier(), read_corpus(path), map_labels={"neutral": ""}, rules=[], challenge=False)
    assert (report["accuracy"], report["data"]["rows"]) == (1, 40)


def test_topic_models_skip_the_challenge_suite_with_a_reason(build_classifier, write_file, tmp_path):
    report = audit(
        build_classifier(["sport", "world"]), write_file([{"text": "1 2 3 " * 100, "label": "sport"}]), tmp_path
    )
    assert "no positive and negative labels" in report["not_run"]["challenge suite"]
    assert report["models"][0]["slices"]["negation"]["rate"] is None
    assert any("too long" in note for note in report["notes"])


def test_row_limits_apply_and_are_noted(build_classifier, easy_rows, write_file):
    report = audit(
        build_classifier(), write_file(easy_rows), rules="typo", challenge=False, max_rows=20, variant_rows=5
    )
    assert [report["models"][0]["slices"][tag]["count"] for tag in ("clean", "typo")] == [20, 5]
    assert report["accuracy"] == 1
    assert sum("a random" in note for note in report["notes"]) == 2


def test_aspect_robustness_requires_every_row_of_a_group(build_classifier, write_file):
    rows = [
        {"text": text, "aspect": "food", "label": "positive", "aspect_group": group}
        for text, group in [("Great food.", "a"), ("Good food, horrible bill.", "a"), ("The food was lovely.", "b")]
    ]
    report = audit(build_classifier(), write_file(rows))
    assert report["models"][0]["aspect_robustness"].items() >= {"count": 2, "rate": 0.5, "variants": "file"}.items()
    assert "aspects" in report["not_run"]["challenge suite"]
    assert (
        audit(build_classifier(), write_file(rows), max_rows=1, seed=1)["models"][0]["aspect_robustness"]["rate"] == 0
    )

    ungrouped = audit(build_classifier(), write_file(row | {"aspect_group": None} for row in rows), rules=[])
    assert ungrouped["models"][0]["aspect_robustness"]["rate"] == pytest.approx(2 / 3)


@pytest.mark.filterwarnings("ignore:invalid value")
def test_a_model_that_returns_nan_is_rejected(build_classifier, easy_rows, write_file):
    with pytest.raises(InputError, match="finite probability"):
        audit(build_classifier(weights=(float("nan"), 1)), write_file(easy_rows), rules=[])


def test_an_augmented_files_variants_are_not_clean_rows(build_classifier, easy_rows, write_file):
    rows = [
        {**row, **change, "source_index": index}
        for index, row in enumerate(easy_rows)
        for change in ({"phenomenon": "typo", "text": "xx"}, {"phenomenon": "clean"})
    ]
    rows.append({"text": "A lovely day.", "label": "negative", "phenomenon": "exemplar", "source_index": None})
    report = audit(build_classifier(), write_file(rows), challenge=False)
    assert (report["data"]["rows"], report["accuracy"]) == (40, 1)
    assert any("Variants and generated rows left out" in note for note in report["notes"])


def test_generated_sentences_change_only_their_own_slice(build_classifier, easy_rows, write_file):
    [without], [with_generator] = (
        audit(build_classifier(), write_file(easy_rows), rules=rules, challenge=False)["models"]
        for rules in ("typo", "typo,sarcasm_template")
    )
    assert with_generator["slices"].pop("generated_sarcasm_template")["failures"] > 0
    for key in ("accuracy", "stability", "mean_error_rate", "slices"):
        assert with_generator[key] == without[key]
    generated = [failure for failure in with_generator["failures"] if failure["phenomenon"].startswith("generated_")]
    assert {failure["original"] for failure in generated} == {None}


def test_no_output_file_contains_a_local_directory(build_tiny_checkpoint, easy_rows, write_file, tmp_path):
    model = shutil.copytree(build_tiny_checkpoint(head=True), tmp_path / "private-client/my-model")
    path = write_file([{"text": row["text"]} for row in easy_rows], "private-client/rows.csv")
    label_file = tmp_path / "private-client/labels.txt"
    label_file.write_text("".join(f"{row['label']}\n" for row in easy_rows))
    report = audit(model, path, path.parent / "audit", label_file=label_file, rules="typo", challenge=False)
    assert (report["models"][0]["name"], report["data"]["name"]) == ("my-model", "rows.csv")
    for name in ("report.json", "report.html", "failures.csv"):
        content = (path.parent / "audit" / name).read_text()
        assert "private-client" not in content and tmp_path.name not in content


def test_named_model_is_scored_at_full_precision(build_tiny_checkpoint, easy_rows, write_file):
    directory, options = build_tiny_checkpoint(head=True), {"rules": "typo", "challenge": False}
    by_path, by_object = (
        audit({"model": model}, write_file(easy_rows), **options)["models"]
        for model in (directory, load_classifier(directory, exact=True))
    )
    assert by_path == by_object


def test_sentence_level_model_ignores_aspects_and_has_no_aspect_score(build_tiny_checkpoint, easy_rows, write_file):
    directory, options = build_tiny_checkpoint(head=True), {"rules": [], "challenge": False}
    without_aspects = audit(directory, write_file(easy_rows), **options)
    report = audit(directory, write_file(row | {"aspect": row["text"].split()[1]} for row in easy_rows), **options)
    actual, expected = (each["models"][0]["calibration"]["expected_error"] for each in (report, without_aspects))
    assert actual == pytest.approx(expected, abs=1e-6)
    assert "aspect_robustness" not in report["models"][0]
    assert any("the aspect column was ignored" in note for note in report["notes"])


def test_foreign_file_in_the_output_directory_stops_the_audit(build_classifier, easy_rows, write_file, tmp_path):
    (tmp_path / "failures.csv").write_text("my own notes")
    classifier = build_classifier()
    with pytest.raises(FileExistsError, match=r"failures\.csv"):
        audit(classifier, write_file(easy_rows), tmp_path)
    assert (tmp_path / "failures.csv").read_text() == "my own notes"
    assert not classifier.batch_sizes


def test_failed_write_keeps_the_whole_previous_report(build_classifier, easy_rows, write_file, tmp_path, monkeypatch):
    def raise_disk_full(*args, **kwargs):
        raise OSError("No space left on device")

    output = tmp_path / "audit"
    audit(build_classifier(), write_file(easy_rows), output, challenge=False)
    previous = {path.name: path.read_bytes() for path in output.iterdir()}
    monkeypatch.setattr("hf_hybrid.reporting.audit_report.write_rows", raise_disk_full)
    with pytest.raises(OSError, match="No space"):
        audit(build_classifier(weights=(4, -4)), write_file(easy_rows), output, challenge=False)
    assert {path.name: path.read_bytes() for path in output.iterdir()} == previous
