import json

import pytest

from hf_hybrid.cli.main import main


@pytest.fixture
def run_augment(tmp_path):
    def run_augment(rows, *flags):
        source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
        source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        output.unlink(missing_ok=True)
        if main(["augment", str(source), "--output", str(output), *flags]):
            assert not output.exists()
            return None
        return [json.loads(line) for line in output.read_bytes().splitlines()]

    return run_augment


def test_polarity_is_inferred_and_no_row_is_lost(run_augment, capsys):
    rows = [{"text": f"Room {n} was {('great', 'awful')[n % 2]}.", "label": n % 2, "id": n} for n in range(40)]
    rows += [{"text": "", "label": 0, "id": 40}, {"text": "Nobody rated this one.", "label": -1, "id": 41}]
    written = run_augment(rows, "--rules", "negation,typos")
    assert "negative: '1'; positive: '0'" in capsys.readouterr().err
    clean = [row for row in written if row["phenomenon"] == "clean"]
    assert clean == [row | {"phenomenon": "clean", "source_index": row["id"]} for row in rows]
    changed = {row["phenomenon"] for row in written if row["label"] != rows[row["source_index"]]["label"]}
    assert changed == {"negation"}
    assert {row["label"] for row in written} == {-1, 0, 1}


def test_unknown_polarity_raises_until_labels_are_named(run_augment, capsys):
    rows = [{"text": "The room was good.", "label": "a"}, {"text": "The room was bad.", "label": "b"}]
    assert run_augment(rows, "--rules", "negation") is None
    assert "--labels" in capsys.readouterr().err
    assert run_augment(rows, "--labels", "positive") is None
    written = run_augment(rows, "--rules", "negation", "--labels", "positive,negative", "--variants", "9")
    assert {"text": "The room wasn't good.", "label": "b", "phenomenon": "negation", "source_index": 0} in written


def test_generated_rows_have_no_source_and_are_not_a_default(run_augment):
    rows = [{"text": "The room was good.", "label": "pos", "id": 7}, {"text": "It was bad.", "label": "neg", "id": 8}]
    assert all(row["id"] == 7 + row["source_index"] for row in run_augment(rows))
    generated = run_augment(rows, "--rules", "informal")[1::2]
    assert [(row["label"], row["id"], row["source_index"]) for row in generated] == [
        ("pos", None, None),
        ("neg", None, None),
    ]


def test_a_generated_row_keeps_nested_text_and_label_columns_only(run_augment):
    rows = [{"data": {"body": f"It was {word}.", "user": "ann", "tag": word}} for word in ("good", "bad")]
    generated = run_augment(rows, "--rules", "exemplar", "--text-column", "data.body", "--label-column", "data.tag")[1]
    assert generated["data"].pop("body") != "It was good."
    assert generated == {"data": {"user": None, "tag": "good"}, "phenomenon": "exemplar", "source_index": None}


def test_star_ratings_keep_their_grade_unless_mapped_to_classes(run_augment):
    adjectives = ["awful", "bad", "average", "good", "great"]
    rows = [{"text": f"Room {n} was {adjectives[n % 5]}.", "stars": n % 5 + 1} for n in range(100)]
    flags = "--label-column", "stars", "--rules", "negation,sarcasm,polysemy"
    written = run_augment(rows, *flags)
    assert {row["phenomenon"] for row in written} == {"clean", "negation", "sarcasm", "polysemy"}
    assert all(row["stars"] == rows[row["source_index"]]["stars"] for row in written)
    written = run_augment(rows, *flags, "--map-labels", "1=negative,2=negative,3=neutral,4=positive,5=positive")
    assert {row["stars"] for row in written if row["source_index"] % 5 == 3} == {"positive", "negative"}


def test_unlabelled_aspect_rows_keep_their_offsets(run_augment):
    written = run_augment(
        [{"text": "  Really lovely hot soup today ", "aspect": "soup", "aspect_start": 20}], "--variants", "4"
    )
    assert len(written) > 4
    assert all(row["text"][row["aspect_start"] :].startswith("soup") for row in written)


def test_the_output_cannot_overwrite_the_label_file(tmp_path):
    texts, labels = tmp_path / "texts.csv", tmp_path / "labels.csv"
    texts.write_text("text\nIt was good.\nIt was bad.\n")
    labels.write_text("positive\nnegative\n")
    assert main(["augment", str(texts), "--label-file", str(labels), "--output", str(labels)])
    assert labels.read_text() == "positive\nnegative\n"
