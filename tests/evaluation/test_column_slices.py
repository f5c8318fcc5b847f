import pytest

from hf_hybrid.errors import InputError
from hf_hybrid.evaluation.auditing import audit
from hf_hybrid.evaluation.column_slices import build_length_slices

OPTIONS = {"rules": [], "challenge": False}


def get_counts(report, column):
    slices = report["models"][0]["slices"]
    return {name: (row["failures"], row["count"]) for name, row in slices.items() if name.startswith(f"{column}=")}


def test_each_value_is_a_slice_with_an_interval(build_classifier, easy_rows, write_file):
    rows = [row | {"Channel": "web", "tags": ["a", "b"]} for row in easy_rows]
    rows += [
        {"text": "Great, broken again.", "label": "negative", "Channel": value, "tags": ["b"]} for value in (0, " ")
    ]
    report = audit(build_classifier(biases=(0, 1)), write_file(rows), slice_by=["channel", "tags"], **OPTIONS)
    assert get_counts(report, "Channel") == {"Channel=web": (0, 40), "Channel=0": (1, 1), "Channel=(empty)": (1, 1)}
    assert get_counts(report, "tags") == {"tags=a": (0, 40), "tags=b": (2, 42)}
    assert get_counts(report, "length") == {"length=1-5 words": (2, 42)}
    assert report["models"][0]["slices"]["Channel=web"]["high"] == pytest.approx(0.0876, abs=1e-4)


def test_slices_stay_aligned_when_rows_are_sampled(build_classifier, easy_rows, write_file):
    rows = [row | {"label": "positive", "truth": row["label"]} for row in easy_rows]
    slices = audit(build_classifier(), write_file(rows), slice_by="truth", max_rows=15, **OPTIONS)["models"][0][
        "slices"
    ]
    assert (slices["truth=negative"]["rate"], slices["truth=positive"]["rate"]) == (1, 0)


def test_missing_column_is_reported_before_a_model_is_loaded(easy_rows, write_file):
    with pytest.raises(InputError, match=r"--slice-by: there is no column 'shop'\. The columns are 'text', 'label'"):
        audit("./absent-model", write_file(easy_rows), slice_by="shop")


def test_rare_values_share_one_slice(build_classifier, easy_rows, write_file):
    rows = [row | {"id": index} for index, row in enumerate(easy_rows * 5)] + [easy_rows[0] | {"id": 99}]
    report = audit(build_classifier(), write_file(rows), slice_by="id", **OPTIONS)
    counts = get_counts(report, "id")
    assert (len(counts), counts["id=99"], counts["id=(other)"]) == (101, (0, 2), (0, 100))
    assert any("id=(other)" in note for note in report["notes"])


def test_without_labels_a_row_fails_if_any_variant_changes_its_prediction(build_classifier, easy_rows, write_file):
    rows = [{"text": row["text"], "tone": row["label"]} for row in easy_rows]
    report = audit(build_classifier(), write_file(rows), slice_by="tone", rules="typo")
    changed_count = report["models"][0]["slices"]["typo"]["failures"]
    assert changed_count > 0
    assert get_counts(report, "tone") == {"tone=negative": (0, 20), "tone=positive": (changed_count, 20)}


def test_length_ranges_include_their_upper_bound_and_count_han_characters():
    texts = ["a " * 5, "a " * 6, "a " * 301, "这家餐厅很好吃"]
    assert build_length_slices(texts) == {
        "length=1-5 words": [0],
        "length=6-15 words": [1, 3],
        "length=301+ words": [2],
    }
