import json
import resource
import shutil
from itertools import islice

import pytest
import torch
from safetensors.torch import load_file
from transformers import Trainer

from hf_hybrid import METHOD_OFF, load_classifier
from hf_hybrid.cli.main import main
from hf_hybrid.linguistics.rules import Example
from hf_hybrid.model import checkpoint

LABEL_NAMES = ["negative", "positive"]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return str(path)


def read_config(directory):
    return json.loads((directory / "config.json").read_text())


@pytest.fixture(autouse=True)
def shorten_word_list(monkeypatch):
    """Indexing and saving the whole list takes longer than training a tiny model."""
    words = dict(islice(checkpoint.english_words().items(), 3000))
    monkeypatch.setattr(checkpoint, "english_words", lambda: words)


@pytest.fixture
def rows(reviews):
    return [{"text": row["text"], "label": LABEL_NAMES[row["label"]]} for row in reviews[:64]]


@pytest.fixture
def output_directory(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run_train(build_tiny_checkpoint, rows, tmp_path, output_directory, capsys):
    """`run_train(*flags)`: the command's status and what it printed. A later flag overrides an earlier one."""

    def run(*flags, rows=rows):
        default_flags = [
            "--model",
            build_tiny_checkpoint(),
            *([] if "--train" in flags else ["--train", write_jsonl(tmp_path / "train.jsonl", rows)]),
            "--output",
            output_directory,
            *([] if "ngram" in flags else ["--epochs", 1]),
        ]
        capsys.readouterr()
        return main(["train", *map(str, [*default_flags, *flags])]), *capsys.readouterr()

    return run


def test_a_new_head_is_trained_scored_and_saved(run_train, output_directory):
    status, printed, _ = run_train()
    assert status == 0
    assert "holding out" in printed and "Errors on" in printed and "before" not in printed
    assert load_classifier(output_directory).labels == LABEL_NAMES
    assert "| typo" in (output_directory / "README.md").read_text()
    assert "eval_typo_error_rate" in json.loads((output_directory / "eval_results.json").read_text())
    assert not [path for path in output_directory.iterdir() if path.suffix in (".bin", ".pt", ".pth")]


def test_model_is_replaced_only_with_overwrite_and_depends_on_seed(run_train, output_directory):
    run_train()
    weights = (output_directory / "model.safetensors").read_bytes()
    status, _, error = run_train("--seed", 1)
    assert status == 2 and "--overwrite" in error
    assert (output_directory / "model.safetensors").read_bytes() == weights
    assert run_train("--overwrite")[0] == 0
    assert (output_directory / "model.safetensors").read_bytes() == weights
    run_train("--overwrite", "--seed", 1)
    assert (output_directory / "model.safetensors").read_bytes() != weights


def test_fine_tuned_classifier_keeps_its_head_and_is_scored_before_and_after(
    run_train, build_tiny_checkpoint, rows, output_directory
):
    classifier_directory = build_tiny_checkpoint("distilbert", True)
    renamed = [{**row, "label": {"negative": "bad", "positive": "Good"}[row["label"]]} for row in rows]
    status, printed, _ = run_train("--model", classifier_directory, "--learning-rate", 1e-9, rows=renamed)
    assert status == 0 and "before" in printed and "after" in printed
    assert "'bad' = 'negative'" in printed
    assert load_classifier(output_directory).labels == LABEL_NAMES
    kept = load_file(output_directory / "model.safetensors")["classifier.out_proj.weight"]
    torch.testing.assert_close(kept, load_file(f"{classifier_directory}/model.safetensors")["classifier.weight"])


def test_other_labels_reinitialize_the_last_layer(run_train, build_tiny_checkpoint, rows, output_directory):
    topics = [{**row, "label": ("books", "food", "travel")[index % 3]} for index, row in enumerate(rows)]
    status, printed, _ = run_train("--model", build_tiny_checkpoint("bert", True), rows=topics)
    assert status == 0 and "reinitialized" in printed and "polarity is unknown" in printed
    assert load_classifier(output_directory).labels == ["books", "food", "travel"]


@pytest.mark.parametrize("head", ["pooled", "bilstm-cnn"])
def test_plain_disables_the_method_and_hybrid_enables_it_again(run_train, output_directory, tmp_path, head):
    assert run_train("--method", "plain", "--head", head)[0] == 0
    assert METHOD_OFF.items() <= read_config(output_directory).items()
    assert run_train("--model", output_directory, "--output", tmp_path / "hard")[0] == 0
    assert not METHOD_OFF.items() & {(name, read_config(tmp_path / "hard")[name]) for name in METHOD_OFF}
    weights = load_file(tmp_path / "hard" / "model.safetensors")
    assert weights["pre_classifier.affect"].any() and (weights["pre_classifier.gamma"] > 0.01).all()


def test_lora_is_saved_merged(run_train, build_tiny_checkpoint, output_directory):
    assert run_train("--lora", "--epochs", 2)[0] == 0
    before, after = (
        load_file(f"{build_tiny_checkpoint()}/model.safetensors"),
        load_file(output_directory / "model.safetensors"),
    )
    changed = {name for name in before if not torch.equal(before[name], after.get(f"bert.{name}", before[name]))}
    assert {name.split(".")[-2] for name in changed} == {"query", "value"}
    assert after["pre_classifier.up"].any() and not (output_directory / "adapter_config.json").exists()
    assert load_classifier(output_directory).labels == LABEL_NAMES
    assert "| typo" in (output_directory / "README.md").read_text()


def test_norms_set_the_affect(run_train, rows, output_directory, tmp_path):
    words = sorted({word for row in rows for word in row["text"].split() if word.isalpha() and word.islower()})
    lines = [f"{word},{8 + len(word) % 2},{1 + len(word) % 2},{4 + len(word) % 3}" for word in words]
    (tmp_path / "norms.csv").write_text("\n".join(["word,valence,arousal,dominance", *lines]))
    assert run_train("--norms", tmp_path / "norms.csv")[0] == 0
    valence, arousal, _ = load_file(output_directory / "model.safetensors")["pre_classifier.affect"].mean(0)
    assert valence > 0.4 and arousal < -0.4


def test_few_rows_and_long_texts_are_reported(run_train, rows):
    few_rows = [{"text": "good " * 200, "label": "positive"}, {"text": "", "label": "negative"}, *rows[:6]]
    status, printed, _ = run_train(rows=few_rows)
    assert status == 0 and "too few rows" in printed and "are truncated" in printed and "no text" in printed


def test_the_ngram_baseline(run_train, rows, output_directory, tmp_path):
    status, printed, _ = run_train("--model", "ngram", "--eval", write_jsonl(tmp_path / "eval.jsonl", rows[:20]))
    assert status == 0 and "Errors on" in printed
    model = load_classifier(output_directory)
    assert model.labels[model.probabilities([Example(rows[0]["text"])]).argmax()] == rows[0]["label"]
    assert run_train()[0] == 2
    assert run_train("--overwrite")[0] == 0
    assert type(load_classifier(output_directory)) is not type(model)


def test_minus_one_is_a_class_only_on_a_signed_scale(run_train, reviews):
    polar = [{**row, "label": 2 * row["label"] - 1} for row in reviews[:40]]
    neutral = [{"text": f"The parcel came on day {day}.", "label": 0} for day in range(10)]
    assert run_train("--model", "ngram", rows=polar + neutral)[0] == 0
    unlabelled = [{**row, "label": -1} for row in reviews[40:60]]
    assert "unlabelled" in run_train("--model", "ngram", "--overwrite", rows=reviews[:40] + unlabelled)[2]


TWO_ROWS = [{"text": "good", "label": 1}, {"text": "bad", "label": 0}]


@pytest.mark.parametrize(
    ("flags", "content", "cause"),
    [
        ("--alpha 1.5", TWO_ROWS, "alpha"),
        ("--sigma -1", TWO_ROWS, "sigma"),
        ("--gamma nan", TWO_ROWS, "gamma"),
        ("--epochs 0", TWO_ROWS, "epochs"),
        ("--batch-size 0", TWO_ROWS, "batch_size"),
        ("--learning-rate -1", TWO_ROWS, "learning_rate"),
        ("--seed -1", TWO_ROWS, "seed"),
        ("--max-length 2", TWO_ROWS, "max_length"),
        ("--head towering", TWO_ROWS, "towering"),
        ("--rules negation,sarcazm", TWO_ROWS, "sarcazm"),
        ("--label-column stars", TWO_ROWS, "stars"),
        ("--model ./absent", TWO_ROWS, "absent"),
        ("--model .", TWO_ROWS, "cannot load"),
        ("--model ngram --epochs -3", TWO_ROWS, "--epochs"),
        ("--model ngram --learning-rate 5", TWO_ROWS, "--learning-rate"),
        ("--model ngram --batch-size 0", TWO_ROWS, "--batch-size"),
        ("--model ngram --method plain", TWO_ROWS, "--method"),
        ("--order 99", TWO_ROWS, "--order"),
        ("--method plain --norms norms.csv", TWO_ROWS, "--norms"),
        ("--method plain --valence-weight 2", TWO_ROWS, "--valence-weight"),
        ("--aim 0 --aim-every 3", TWO_ROWS, "--aim-every"),
        ("--weight-averaging 1", TWO_ROWS, "weight_averaging"),
        ("--early-stopping-epochs 2", TWO_ROWS, "early_stopping_epochs"),
        ("--rules typo=0.5,negation", TWO_ROWS, "NAME=PROBABILITY"),
        ("--model ngram --lora", TWO_ROWS, "--lora"),
        ("--model ngram --order 0", TWO_ROWS, "order"),
        ("--norms absent.csv", TWO_ROWS, "absent.csv"),
        ("--eval absent.csv", TWO_ROWS, "absent.csv"),
        ("--eval other.jsonl", TWO_ROWS, "'maybe'"),
        ("--eval no_aspect.jsonl", [{**row, "aspect": "it"} for row in TWO_ROWS], "validation row"),
        ("--head aen --vectors g.txt --lora", TWO_ROWS, "no encoder"),
        ("--balance 2", TWO_ROWS, "balance"),
        ("--output train.jsonl/model", TWO_ROWS, "is a file"),
        ("", [], "train.jsonl"),
        ("", [{"words": "good", "label": 1}], "text"),
        ("", [{"text": "good"}], "label"),
        ("", TWO_ROWS[:1], "labels"),
        ("", [*TWO_ROWS, {"text": "fair", "label": -1}], "unlabelled"),
        ("", [{"text": "fair", "label": -1}], "unlabelled"),
    ],
)
def test_invalid_input_is_one_error_line_before_training(
    run_train, output_directory, tmp_path, monkeypatch, flags, content, cause
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Trainer, "train", lambda *args, **kwargs: pytest.fail("training began"))
    write_jsonl(tmp_path / "other.jsonl", [{"text": "fair", "label": "maybe"}])
    write_jsonl(tmp_path / "no_aspect.jsonl", TWO_ROWS)
    status, _, error = run_train(*flags.split(), rows=content)
    assert status == 2
    assert error.startswith("hf-hybrid: error: ") and error.count("\n") == 1 and cause in error
    assert not list(output_directory.glob("*"))


@pytest.mark.parametrize("names", [LABEL_NAMES, LABEL_NAMES[::-1]])
def test_generic_labels_are_named_by_predictions(
    run_train, trained_model_directory, rows, output_directory, tmp_path, names
):
    unnamed = shutil.copytree(trained_model_directory, tmp_path / "unnamed")
    settings = {key: value for key, value in read_config(unnamed).items() if key not in ("id2label", "label2id")}
    (unnamed / "config.json").write_text(json.dumps(settings))
    renamed = [{**row, "label": names[LABEL_NAMES.index(row["label"])]} for row in rows]
    status, printed, _ = run_train("--model", unnamed, "--learning-rate", 1e-9, rows=renamed)
    assert status == 0 and "before" in printed and f"LABEL_0 = {names[0]!r}" in printed
    assert load_classifier(output_directory).labels == names


def test_splits_of_one_file(run_train, rows, output_directory, tmp_path):
    (tmp_path / "both.json").write_text(json.dumps({"train": rows[:51], "dev": rows[51:]}))
    status, _, error = run_train("--train", tmp_path / "both.json")
    assert status == 2 and "--train-split" in error
    assert run_train("--train", tmp_path / "both.json", "--train-split", "train", "--validation-split", "dev")[0] == 0
    assert json.loads((output_directory / "eval_results.json").read_text())["eval_clean_count"] == 13


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.mark.parametrize("failure", ["interrupt", "full disk"])
def test_failed_overwrite_leaves_the_previous_model(run_train, rows, output_directory, monkeypatch, failure):
    run_train()
    expected = read_files(output_directory)
    topics = [{**row, "label": ("billing", "shipping")[index % 2]} for index, row in enumerate(rows)]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def interrupt(*args, **kwargs):
        raise KeyboardInterrupt

    if failure == "interrupt":
        monkeypatch.setattr("transformers.modeling_utils.safe_save_file", interrupt)
    else:
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        status = run_train("--overwrite", rows=topics)[0]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == (130 if failure == "interrupt" else 2)
    assert read_files(output_directory) == expected


@pytest.mark.parametrize(("name", "flags"), [("heads.py", []), ("config.json", ["--model", "ngram"])])
def test_foreign_file_is_never_replaced(run_train, output_directory, name, flags):
    output_directory.mkdir()
    (output_directory / name).write_text("{}")
    status, _, error = run_train("--overwrite", *flags)
    assert status == 2 and name in error
    assert read_files(output_directory) == {name: b"{}"}


def test_overwrite_removes_only_the_previous_model(run_train, output_directory):
    output_directory.mkdir()
    for name in ("README.md", "notes.py"):
        (output_directory / name).write_text("mine")
    assert run_train()[0] == run_train("--model", "ngram", "--overwrite")[0] == 0
    files = {name: content for name, content in read_files(output_directory).items() if not name.startswith(".")}
    assert files.keys() == {"README.md", "notes.py", "ngram.json", "ngram.npz"}
    assert files["README.md"] == files["notes.py"] == b"mine"


def test_saved_files_contain_no_local_path(run_train, build_tiny_checkpoint, output_directory, tmp_path):
    run_train("--lora")
    for name, content in read_files(output_directory).items():
        assert not any(str(path).encode() in content for path in (tmp_path, build_tiny_checkpoint())), name


def test_backbone_with_return_dict_false(run_train, build_tiny_checkpoint, output_directory, tmp_path):
    backbone = shutil.copytree(build_tiny_checkpoint(), tmp_path / "backbone")
    (backbone / "config.json").write_text(json.dumps(read_config(backbone) | {"return_dict": False}))
    assert run_train("--model", backbone)[0] == 0
    assert load_classifier(output_directory).labels == LABEL_NAMES


def test_read_flags_apply_to_training_and_validation_files(run_train, reviews, output_directory, tmp_path):
    lines = [f"{1 + 4 * row['label']}\t{row['text']}" for row in reviews[:40]]
    (tmp_path / "train.tsv").write_text("\n".join([*lines[:30], "3\tIt arrived."]))
    (tmp_path / "dev.tsv").write_text("\n".join(lines[30:]))
    flags = ["--no-header", "--label-column", 0, "--text-column", 1, "--map-labels", "1=negative,5=positive,3="]
    assert run_train("--train", tmp_path / "train.tsv", "--eval", tmp_path / "dev.tsv", *flags)[0] == 0
    assert load_classifier(output_directory).labels == LABEL_NAMES
    assert json.loads((output_directory / "eval_results.json").read_text())["eval_clean_count"] == 10
