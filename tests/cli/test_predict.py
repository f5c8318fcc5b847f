import signal
from collections import Counter
from itertools import count
from pathlib import Path

import pytest

from hf_hybrid import Example, NgramClassifier, load_classifier
from hf_hybrid.cli.main import main
from hf_hybrid.data import SAMPLE_DIRECTORY
from hf_hybrid.data.reading import read_rows
from hf_hybrid.data.rows import Row
from hf_hybrid.inference import fast_classifier, row_prediction


@pytest.fixture
def model():
    return NgramClassifier.fit(["good fun", "dull mess"], ["up", "down"], alpha=0.1)


@pytest.fixture(autouse=True)
def write_inputs(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    model.save("model")
    Path("in.csv").write_text("id;Text;score\n01;good fun;5\n02;;3\n03;dull mess;1\n")


def test_predict_keeps_rows_order_and_columns(monkeypatch, capsys):
    monkeypatch.setattr(row_prediction, "CHUNK_ROWS", 2)
    assert main(["predict", "model", "in.csv", "--output", "out.jsonl"]) == 0
    rows = list(read_rows("out.jsonl"))
    assert list(rows[0]) == ["id", "Text", "input_score", "prediction", "score"]
    actual = [(row["id"], row["input_score"], row["prediction"]) for row in rows]
    assert actual == [("01", "5", "up"), ("02", "3", None), ("03", "1", "down")]
    assert 0.5 < rows[0]["score"] <= 1
    notes = capsys.readouterr().err
    assert "left without a prediction: 1" in notes
    assert "kept as 'input_score': 3" in notes


def test_probabilities_flag_adds_a_column_for_each_label(model):
    assert main(["predict", "model", "in.csv", "--output", "out.jsonl", "--probabilities"]) == 0
    first, blank, _ = ([row[f"probability_{label}"] for label in model.labels] for row in read_rows("out.jsonl"))
    assert first == pytest.approx(model.probabilities([Example("good fun")])[0])
    assert blank == [None, None]


def test_sentence_level_model_ignores_the_aspect_column(trained_model_directory, capsys):
    Path("aspects.csv").write_text("text,aspect\nthe food was great,food\n")
    arguments = ["predict", trained_model_directory, "aspects.csv", "--output", "out.jsonl"]
    assert main(arguments) == 0
    (expected,) = load_classifier(trained_model_directory).predict("the food was great")
    assert [row["score"] for row in read_rows("out.jsonl")] == [expected["score"]]
    assert "aspect is ignored" in capsys.readouterr().err
    assert main([*arguments, "--aspect-column", "aspect"]) == 2


@pytest.mark.parametrize(("flags", "expected"), [([], True), (["--exact"], False)])
def test_approximate_scores_are_reported(trained_model_directory, monkeypatch, capsys, flags, expected):
    monkeypatch.setattr(fast_classifier, "MIN_FAST_TOKENS", 1)
    monkeypatch.setattr(fast_classifier, "has_fast_bf16", lambda device: True)
    arguments = ["predict", trained_model_directory, str(SAMPLE_DIRECTORY / "validation.jsonl"), "--output", "out.csv"]
    assert main([*arguments, *flags]) == 0
    assert ("Scores are approximate" in capsys.readouterr().err) == expected


@pytest.mark.parametrize(("repeat_count", "expected"), [(1, row_prediction.CHUNK_ROWS), (500_000, 2)])
def test_predict_rows_reads_one_chunk_at_a_time(model, repeat_count, expected):
    numbers = count()
    rows = (Row("", {"id": number}, None, Example("good fun " * repeat_count)) for number in numbers)
    assert next(row_prediction.predict_rows(model, rows, Counter()))["prediction"] == "up"
    assert next(numbers) == expected


@pytest.mark.parametrize(
    ("file", "output", "cause"),
    [("in.csv", "in.csv", "is the input"), ("\x1b.csv", "a.csv", "\\x1b.csv"), ("in.csv", "in.csv/a.csv", "in.csv")],
)
def test_error_is_one_line(capsys, file, output, cause):
    assert main(["predict", "model", file, "--output", output]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_termination_leaves_no_file(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(NgramClassifier, "probabilities", lambda *_: signal.raise_signal(signal.SIGTERM))
    assert main(["predict", "model", "in.csv", "--output", "out.csv"]) == 130
    assert capsys.readouterr().err == "hf-hybrid: interrupted\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "model"]
