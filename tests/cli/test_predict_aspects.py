import json
from itertools import product
from pathlib import Path

import pytest
from transformers import TrainingArguments, set_seed

from hf_hybrid import BertForHybridRobustClassification, HybridTrainer, InputError, load_classifier
from hf_hybrid.cli.main import main
from hf_hybrid.data.reading import read_rows

TEXTS = ["  The food was good. The staff was bad.", "We came back.", "", "The FOOD was good."]


@pytest.fixture(scope="module")
def model_directory(build_tiny_checkpoint, tmp_path_factory):
    directory = str(tmp_path_factory.mktemp("aspects"))
    clauses = list(product(["food", "staff"], enumerate(["bad", "good"])))
    rows = [{"text": f"The {term} was {word}.", "aspect": term, "label": label} for term, (label, word) in clauses]
    pairs = [pair for pair in product(rows, rows) if pair[0]["aspect"] != pair[1]["aspect"]]
    rows += [row | {"text": f"{pair[0]['text']} {pair[1]['text']}"} for pair in pairs for row in pair]
    set_seed(0)
    labels = {0: "negative", 1: "positive"}
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), id2label=labels, aim=0.0)
    arguments = TrainingArguments(directory, max_steps=40, learning_rate=1e-2, use_cpu=True, save_strategy="no")
    HybridTrainer(model, arguments, train_dataset=rows, rules=[], unlabelled_rows=[{"text": TEXTS[1]}]).train()
    model.save_pretrained(directory)
    return directory


@pytest.fixture(autouse=True)
def input_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_text("".join(json.dumps({"id": i, "text": text}) + "\n" for i, text in enumerate(TEXTS)))


def run_predict(model, *flags, output="out.jsonl"):
    return main(["predict", model, "in.jsonl", "--output", output, *flags])


def read_output():
    return list(map(json.loads, Path("out.jsonl").read_text().splitlines()))


def test_each_mention_gets_a_row_and_a_summary(model_directory, capsys):
    assert run_predict(model_directory, "--extract-aspects") == 0
    rows = read_output()
    assert list(rows[0]) == ["id", "text", "aspect", "aspect_start", "prediction", "score"]
    expected = [(0, "food", 6), (0, "staff", 25), (1, "", None), (2, "", None), (3, "FOOD", 4)]
    assert [(row["id"], row["aspect"], row["aspect_start"]) for row in rows] == expected
    assert (rows[2]["prediction"], rows[2]["score"]) == (None, None)
    table = capsys.readouterr().out.splitlines()
    assert [line.split()[:2] for line in table[2:]] == [["food", "2"], ["staff", "1"]]
    assert "3 mentions" in Path("out.html").read_text()

    mentions = [mention for mentions in load_classifier(model_directory).extract_aspects(TEXTS) for mention in mentions]
    expected = load_classifier(model_directory).predict(TEXTS[0].strip(), ["food", "staff"])
    for row, mention, result in zip(rows[:2], mentions, expected, strict=False):
        assert row["prediction"] == mention["label"] == result["label"]
        assert [mention["score"], result["score"]] == pytest.approx([row["score"]] * 2, abs=1e-5)


def test_a_fixed_list_applies_to_every_text(model_directory):
    assert run_predict(model_directory, "--aspects", "price, food,price,ood,Food", "--probabilities") == 0
    rows = read_output()
    assert [row["id"] for row in rows] == [0, 0, 0, 1, 1, 1, 2, 3, 3, 3]
    assert [(row["aspect"], row["aspect_start"]) for row in rows[:3]] == [("price", None), ("food", 6), ("ood", None)]
    assert rows[0]["score"] == max(rows[0]["probability_negative"], rows[0]["probability_positive"])


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_an_existing_aspect_column_is_kept(model_directory, suffix):
    Path("in.jsonl").write_text(json.dumps({"text": TEXTS[0], "aspect": "staff"}))
    assert run_predict(model_directory, "--extract-aspects", output=f"out.{suffix}") == 0
    actual = [(row["input_aspect"], row["aspect"]) for row in read_rows(f"out.{suffix}")]
    assert actual == [("staff", "food"), ("staff", "staff")]


def test_each_sentence_of_semeval_xml_is_read_once(model_directory):
    terms = '<aspectTerm term="food" polarity="positive"/><aspectTerm term="staff" polarity="negative"/>'
    sentences = f'<sentence id="a"><text>{TEXTS[0]}</text>{terms}</sentence>'
    Path("in.xml").write_text(f'<root>{sentences}<sentence id="b"><text>{TEXTS[1]}</text></sentence></root>')
    assert main(["predict", model_directory, "in.xml", "--extract-aspects", "--output", "out.jsonl"]) == 0
    assert [(row["id"], row["aspect"]) for row in read_output()] == [("a", "food"), ("a", "staff"), ("b", "")]


@pytest.mark.parametrize("export_format", ["onnx", "transformers"])
def test_an_export_classifies_a_fixed_list_but_has_no_tagger(model_directory, capsys, export_format):
    if export_format == "onnx":
        pytest.importorskip("onnxruntime")
    check_rows = [{"text": f"The food was good {count} times.", "aspect": "food"} for count in range(20)]
    Path("check.jsonl").write_text("\n".join(map(json.dumps, check_rows)))
    assert (
        main(["export", model_directory, "--output", "export", "--format", export_format, "--check", "check.jsonl"])
        == 0
    )
    assert run_predict("export", "--aspects", "food") == 0
    assert [row["aspect"] for row in read_output()] == ["food", "food", "", "food"]
    assert run_predict("export", "--extract-aspects") == 2
    assert "no span tagger" in capsys.readouterr().err


def test_all_of_a_long_text_is_read(model_directory):
    text = "The food was good. " * 60
    (mentions,) = load_classifier(model_directory).extract_aspects(text)
    assert all(text[mention["aspect_start"] :].startswith(mention["aspect"]) for mention in mentions)
    assert mentions[-1]["aspect_start"] > len(text) - 200


def test_another_programs_page_stops_the_command(model_directory, capsys):
    Path("out.html").write_text("mine")
    assert run_predict(model_directory, "--extract-aspects") == 2
    assert "would replace out.html" in capsys.readouterr().err
    assert Path("out.html").read_text() == "mine" and not Path("out.jsonl").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--extract-aspects"], "no span tagger"),
        (["--aspects", "price"], "classifies whole texts"),
        (["--aspects", " ,"], "one or more names"),
        (["--extract-aspects", "--aspect-column", "id"], "cannot be combined"),
    ],
)
def test_unsuitable_models_and_flags_write_nothing(build_tiny_checkpoint, capsys, flags, message):
    assert run_predict(build_tiny_checkpoint(head=True), *flags) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]


def test_a_text_must_be_a_string(model_directory):
    with pytest.raises(InputError, match=r"texts\[1\] must be a string"):
        load_classifier(model_directory).extract_aspects(["fine", None])


@pytest.mark.parametrize("texts", [None, {"text": "The food was good."}])
def test_a_single_input_must_be_a_string(model_directory, texts):
    with pytest.raises(InputError, match=r"texts\[0\] must be a string"):
        load_classifier(model_directory).extract_aspects(texts)
