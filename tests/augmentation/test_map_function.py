import importlib
import os
import subprocess
import sys

import pytest
from datasets import ClassLabel, Dataset
from datasets.fingerprint import Hasher

from hf_hybrid.augmentation import fingerprint
from hf_hybrid.augmentation.map_function import augment
from hf_hybrid.errors import InputError
from hf_hybrid.linguistics.rules import Rule

NAMES = ["negative", "positive"]
TEXTS = [f"The {thing} was really {word}." for thing in ("film", "soup", "room", "phone") for word in ("bad", "good")]


class Deny(Rule):
    name = "deny"
    changes_label = True

    def rewrite(self, example, rng):
        return example._replace(text=f"It is false that: {example.text}", polarity=-example.polarity)


@pytest.fixture
def data():
    return Dataset.from_dict({"sentence": TEXTS, "label": [0, 1] * 4, "meta": [{"id": [i]} for i in range(8)]})


def map_augment(data, options=None, **kwargs):
    return data.map(augment, batched=True, with_indices=True, fn_kwargs=kwargs, **options or {})


def test_originals_and_columns_are_kept(data):
    rows = map_augment(data, labels=NAMES).to_list()
    assert [row["sentence"] for row in rows if row["phenomenon"] == "clean"] == TEXTS
    assert {"typo", "negation", "sarcasm", "polysemy"} <= {row["phenomenon"] for row in rows}
    assert all(row["meta"] == {"id": [row["source_index"]]} for row in rows)


def test_batches_workers_streams_and_formats_give_the_same_rows(data):
    expected = map_augment(data, labels=NAMES).to_list()
    assert map_augment(data, {"batch_size": 1}, labels=NAMES).to_list() == expected
    assert map_augment(data, {"num_proc": 2, "batch_size": 3}, labels=NAMES).to_list() == expected
    assert list(map_augment(data.to_iterable_dataset(2), {"batch_size": 3}, labels=NAMES)) == expected
    for format_name in ("numpy", "pandas"):
        assert map_augment(data.with_format(format_name), labels=NAMES).to_list() == expected
    assert map_augment(data, labels=NAMES, seed=1).to_list() != expected


def test_rows_and_fingerprint_are_the_same_in_every_process():
    code = (
        "import pickle, sys; sys.argv = ['hf-hybrid']; "  # as the command, which starts without torch
        "from hf_hybrid.augmentation.map_function import augment; "
        f"print(pickle.dumps(augment), augment(dict(text={TEXTS}, label={NAMES * 4}), range(8), variants=3))"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


def test_the_cache_is_reused_until_the_rules_change(data, tmp_path, monkeypatch):
    data.save_to_disk(tmp_path)
    stored, before = Dataset.load_from_disk(tmp_path), Hasher.hash(augment)
    first = map_augment(stored, labels=NAMES).cache_files
    assert map_augment(stored, labels=NAMES).cache_files == first
    monkeypatch.setattr(fingerprint, "compute_source_digest", lambda: "edited")
    assert Hasher.hash(augment) != before
    assert map_augment(stored, labels=NAMES).cache_files != first


@pytest.mark.parametrize("file", ["linguistics/rules/negation.py", "linguistics/rules/banks/sarcasm.txt"])
def test_both_code_and_phrase_banks_count_as_rules(tmp_path, monkeypatch, file):
    monkeypatch.setattr(fingerprint, "__file__", str(tmp_path / "data" / "fingerprint.py"))
    (tmp_path / file).parent.mkdir(parents=True)
    before = fingerprint.compute_source_digest.__wrapped__()
    (tmp_path / file).write_text("edited")
    assert fingerprint.compute_source_digest.__wrapped__() != before


def test_editing_an_imported_rule_invalidates_the_cache(data, tmp_path, monkeypatch):
    data.save_to_disk(tmp_path / "data")
    stored = Dataset.load_from_disk(tmp_path / "data")
    monkeypatch.syspath_prepend(tmp_path)

    def run_rule(suffix):
        (tmp_path / "custom_rule.py").write_text(
            "from hf_hybrid.linguistics.rules import Rule\n"
            "class Suffix(Rule):\n"
            "    name = 'suffix'\n"
            f"    def rewrite(self, example, rng): return example._replace(text=example.text + {suffix!r})\n"
        )
        monkeypatch.delitem(sys.modules, "custom_rule", raising=False)
        return map_augment(stored, rules=importlib.import_module("custom_rule").Suffix())

    first = run_rule(" one")
    assert run_rule(" one").cache_files == first.cache_files
    assert run_rule(" another")["sentence"][1] == f"{TEXTS[0]} another"


def test_generated_rows_inherit_only_the_label(data):
    rows = map_augment(data.add_column("phenomenon", ["slang"] * 8), labels=NAMES, rules="exemplar").to_list()
    assert [row["source_index"] for row in rows[::2]] == list(range(8))
    for source, generated in zip(rows[::2], rows[1::2], strict=True):
        assert generated.pop("sentence") not in TEXTS
        assert generated == {"label": source["label"], "meta": None, "phenomenon": "exemplar", "source_index": None}


def test_short_code_mixed_rows_get_no_english_rule():
    batch = {"text": ["amazing acting kalakitinga", "boring padam"], "label": [1, 0]}
    assert set(augment(batch, [0, 1], labels=NAMES)["phenomenon"]) <= {"clean", "typo", "romanisation"}


def test_class_labels_supply_the_names(data):
    result = map_augment(data.cast_column("label", ClassLabel(names=["pos", "neg"])), rules=Deny())
    assert result["label"][:4] == [0, 1, 1, 0]
    assert result.features["label"].names == ["pos", "neg"]


@pytest.mark.parametrize(
    ("value", "labels", "expected"),
    [
        ("Positive", None, ["Positive", "Negative"]),
        ("Very Positive", None, ["Very Positive"]),
        ("NEG", None, ["NEG", "POS"]),
        ("neutral", None, ["neutral"]),
        ("poor", ["poor", "good"], ["poor", "good"]),
        ("1", NAMES, ["1", "0"]),
        (2, {n: f"{n} stars" for n in range(1, 6)}, [2]),
        (-1, {-1: "negative", 1: "positive"}, [-1, 1]),
        (-1, NAMES, [-1]),
        (None, NAMES, [None]),
    ],
)
def test_changed_labels_are_written_in_the_columns_own_form(value, labels, expected):
    assert augment({"text": ["Fine."], "label": [value]}, [0], labels=labels, rules=Deny())["label"] == expected


def test_unnamed_class_ids_keep_their_labels_and_warn(data):
    with pytest.warns(UserWarning, match="negation.*which labels are positive"):
        rows = map_augment(data).to_list()
    assert all(row["label"] == row["source_index"] % 2 and row["phenomenon"] != "negation" for row in rows)


def test_rows_without_text_pass_through():
    result = augment({"text": [None, "", " "], "label": [0, 1, 1]}, [5, 6, 7], labels=NAMES)
    assert result["text"] == [None, "", " "] and result["source_index"] == [5, 6, 7]


def test_a_second_pass_keeps_tags_and_sources(data):
    twice = map_augment(map_augment(data, labels=NAMES, rules=Deny()), rules="typo")
    assert twice["phenomenon"][:4] == ["clean", "typo", "deny", "deny,typo"]
    assert twice["source_index"][:5] == [0, 0, 0, 0, 1]


def test_aspect_offsets_follow_the_text():
    batch = {"text": ["The soup was good."], "label": [1], "aspect": ["soup"], "aspect_start": [4]}
    assert augment(batch, [0], labels=NAMES, rules=Deny())["aspect_start"] == [4, 22]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"input_ids": [[1]]}, {}, "tokenized"),
        ({}, {"rules": "negation"}, "which labels are positive"),
        ({}, {"rules": "negation", "labels": ["sport", "politics"]}, "which labels are positive"),
        ({"label": [2]}, {"labels": NAMES}, "label 2 is not in"),
        ({"label": [[0, 1]]}, {}, "one label per row"),
        ({"text": [[1]]}, {"labels": NAMES}, "not text"),
        ({}, {"labels": "negative,positive"}, "list of names"),
        ({}, {"text_column": "review"}, "no 'review' column"),
        ({}, {"label_column": "stars"}, "no 'stars' column"),
        ({}, {"rules": "exemplar", "labels": ["1 star", "5 stars"]}, "graded labels"),
        ({}, {"variants": 0}, "1 or more"),
    ],
)
def test_invalid_arguments_raise(columns, options, message):
    with pytest.raises(InputError, match=message):
        augment({"text": ["Good."], "label": [1]} | columns, [0], **options)
