import re
import shlex

import pytest

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.data.label_names import parse_label_mapping, rename_labels
from hf_hybrid.errors import InputError


@pytest.fixture
def save_labels(save_file):
    return lambda labels: save_file("a.tsv", "text\tlabel\n" + "".join(f"t\t{label}\n" for label in labels))


@pytest.mark.parametrize(
    "names",
    [
        ["1 star", "4 Stars", "4.5 stars", "10 stars"],
        ["LABEL_2", "LABEL_10"],
        ["one star", "two stars", "five stars"],
        ["-2 awful", "-1 poor", "1 good"],
        ["Poor (-1)", "Good (4)", "Excellent (5)"],
        ["2/10", "10/10"],
        ["+", "-"],
    ],
)
def test_classes_are_sorted_by_their_numbers(save_labels, names):
    assert read_corpus(save_labels(reversed(names))).label_names == names


@pytest.mark.parametrize("missing", ["N/A", "NA", "None", "NULL", "nan", "<NA>", r"\N", "-", "?", "(blank)"])
def test_missing_values_are_not_classes(save_labels, missing):
    path = save_labels(["up", missing, "down"])
    assert read_corpus(path, require_labels=False).labels == ["up", "down"]
    with pytest.raises(InputError, match=r"line 3: the row is unlabelled.*--map-labels"):
        read_corpus(path)
    assert read_corpus(path, map_labels={missing: missing}).labels == ["up", missing, "down"]
    assert read_corpus(path, map_labels={missing: ""}).labels == ["up", "down"]


def test_a_spreadsheet_total_is_not_a_class(save_file):
    assert read_corpus(save_file("a.csv", "text,stars\nGood,5\nPoor,1\nTotal,6\n")).labels == ["5", "1"]
    assert read_corpus(save_file("a.csv", "text,stars\nGood,5\nPoor,1\nTotal,1\n")).labels == ["5", "1", "1"]


def test_stars_become_classes(save_labels):
    path = save_labels([5, "1.0", 3, 4])
    corpus = read_corpus(path, map_labels=parse_label_mapping(["1=negative,2=negative,3=", "4=positive", "5=positive"]))
    assert (corpus.labels, corpus.label_names) == (["positive", "negative", "positive"], ["negative", "positive"])
    assert f"{path}: rows left out by --map-labels: 1" in corpus.notes


def test_a_misspelled_mapping_is_rejected(save_labels):
    path = save_labels(["good", "neutral"])
    with pytest.raises(InputError, match="--map-labels names 'nuetral', but the labels are 'good', 'neutral'"):
        read_corpus(path, map_labels={"nuetral": ""})
    assert read_corpus(path, map_labels={"nuetral": ""}, allow_unused_mappings=True).labels == ["good", "neutral"]
    with pytest.raises(InputError, match="leaves no rows"):
        read_corpus(path, map_labels={"good": "", "neutral": ""})


def test_renaming_ignores_case_and_can_swap():
    assert rename_labels(["0", "1", "Mixed"], {0: 1, "1": "0", "mixed": ""}, "--flag") == ["1", "0", ""]


def test_the_suggested_mapping_skips_every_unlabelled_row(save_labels):
    path = save_labels(["0", "-1", "N/A", "", "None", r"\N", "1", "2"])
    with pytest.raises(InputError) as error:
        read_corpus(path)
    (argument,) = shlex.split(re.search(r"Skip them with (.*?)\. If", str(error.value))[1])
    mapping = parse_label_mapping([argument.removeprefix("--map-labels=")])
    assert read_corpus(path, map_labels=mapping).labels == ["0", "1", "2"]


def test_an_omitted_label_can_be_mapped(save_file):
    path = save_file("a.jsonl", '{"text": "a", "sentiment": "up"}\n{"text": "b"}\n{"text": "c", "sentiment": null}')
    assert read_corpus(path, map_labels={"blank": ""}).labels == ["up"]
    assert read_corpus(path, map_labels={"blank": "flat"}).labels == ["up", "flat", "flat"]


@pytest.mark.parametrize("joined", ["up#down", "up, down", "down|up"])
def test_joined_labels_are_not_a_class(save_labels, joined):
    path = save_labels(["up", joined, "down"])
    with pytest.raises(InputError, match=r"is several labels.*--map-labels"):
        read_corpus(path)
    assert read_corpus(path, map_labels=parse_label_mapping([f"{joined}=mixed"])).labels == ["up", "mixed", "down"]
