import json

import pytest

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.errors import InputError

EXPECTED = [("Good", "Positive"), ("Dull", "Negative")]
ROWS = [{"text": text, "label": label} for text, label in EXPECTED]


def build_annotation(*choices, name="mood", **fields):
    return {"result": [{"from_name": name, "type": "choices", "value": {"choices": list(choices)}}], **fields}


def build_task(text, *annotations):
    return {"id": 1, "data": {"review": text, "label": "stale"}, "annotations": list(annotations), "predictions": []}


@pytest.mark.parametrize(
    "content",
    [
        {"text": "Export of March", "reviews": ROWS},
        {"text": "Export of March", "rating": 4.5, "reviews": ROWS},
        {"response": {"users": [{"name": "Ann"}], "reviews": ROWS}},
        [{"text": text, "sentiment": {"label": label, "score": 0.93}} for text, label in EXPECTED],
        {"r1": ROWS[0], "r2": ROWS[1]},
        {"columns": ["text", "label"], "index": [0, 1], "data": EXPECTED},
        {"features": [{"name": "text"}], "rows": [{"row_idx": 0, "row": row} for row in ROWS]},
        [{"text": text, "label": [label]} for text, label in EXPECTED] + [{"text": "Not annotated", "label": []}],
        [{"text": text, "sentiment": {"choices": [label]}, "annotation_id": 1} for text, label in EXPECTED]
        + [{"text": "Skipped"}],
        [build_task("Skipped"), *(build_task(text, build_annotation(label)) for text, label in EXPECTED)],
        [
            build_task("Good", *map(build_annotation, ["Negative", "Positive", "Positive"])),
            build_task("Dull", build_annotation("Positive"), build_annotation("Negative", ground_truth=True)),
            build_task("Tied", build_annotation("Positive"), build_annotation("Negative")),
            build_task("Cancelled", build_annotation("Positive", was_cancelled=True)),
        ],
    ],
)
def test_wrappers_and_labelling_exports_are_read(save_file, read_pairs, content):
    assert read_pairs(save_file("a.json", json.dumps(content)), require_labels=True) == EXPECTED


def test_a_single_row_with_a_list_of_objects_stays_one_row(save_file, read_pairs):
    content = json.dumps(ROWS[0] | {"entities": [{"text": "Ann"}]})
    assert read_pairs(save_file("a.json", content)) == read_pairs(save_file("a.jsonl", content)) == EXPECTED[:1]


def test_two_label_studio_controls_need_an_option(save_file, read_pairs):
    rating = {"result": [{"from_name": "stars", "type": "rating", "value": {"rating": 4}}]}
    path = save_file("a.json", json.dumps([build_task("Good", build_annotation("Positive"), rating)]))
    with pytest.raises(InputError, match="'mood', 'stars'"):
        read_corpus(path)
    assert read_pairs(path, label_column="stars") == [("Good", "4")]
    choices_path = "annotations.0.result.0.value.choices"
    assert read_pairs(path, text_column="data.review", label_column=choices_path) == EXPECTED[:1]


@pytest.mark.parametrize("cell", ['"[""up""]"', "['up']", '"{""choices"": [""up""]}"', '"[{""rating"": ""up""}]"'])
def test_a_serialized_list_in_a_csv_is_its_label(save_file, read_pairs, cell):
    assert read_pairs(save_file("a.csv", f"text,label\nGood,{cell}\n")) == [("Good", "up")]


@pytest.mark.parametrize(("label", "message"), [(["up", "toys"], "several labels"), ([[0, 4, "up"]], "spans")])
def test_a_list_that_is_not_one_label_is_rejected(save_file, label, message):
    with pytest.raises(InputError, match=message):
        read_corpus(save_file("a.jsonl", json.dumps({"text": "Good", "label": label})))


def test_one_list_for_each_class(save_file, read_pairs):
    assert read_pairs(save_file("a.json", json.dumps({"Positive": ["Good"], "Negative": ["Dull"]}))) == EXPECTED
