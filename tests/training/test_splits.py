import csv

import pytest

from hf_hybrid import InputError
from hf_hybrid.training.holdout import hold_out_rows
from hf_hybrid.training.job import Job
from hf_hybrid.training.splits import read_splits

WORDS = ("awful", "great")
TEXTS = [f"Room {index} was {WORDS[index % 2]}." for index in range(100)]


def write_csv(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return str(path)


def get_texts(rows):
    return [row["text"] for row in rows]


def read_job_splits(*files, **settings):
    return read_splits(Job(train_file=files[0], extra_train_files=list(files[1:]), **settings).get_data_settings(), 0)


@pytest.fixture
def train_file(tmp_path):
    return write_csv(tmp_path / "rows.csv", ["words", "label"], [[text, index % 2] for index, text in enumerate(TEXTS)])


@pytest.fixture
def failures_file(tmp_path):
    """A variant of each training text, under the label names of the audited model."""
    rows = [[text, "typo", f"{text} lol", ("negative", "positive")[index % 2]] for index, text in enumerate(TEXTS)]
    return write_csv(tmp_path / "failures.csv", ["words", "slice", "variant", "expected_label"], rows)


def test_variants_of_held_out_texts_are_dropped():
    source_groups = [[f"text {index}", f"variant {index}"] for index in range(40)]
    rows = [{"text": text, "label": 0} for texts in source_groups for text in texts]
    train, held_out = hold_out_rows(rows, 0, source_groups)
    assert [text.split()[0] for text in get_texts(held_out)] == ["text"] * 4
    assert len(train) == 72
    assert not {text.split()[1] for text in get_texts(held_out)} & {text.split()[1] for text in get_texts(train)}


def test_case_and_spacing_variants_stay_in_one_split():
    rows = [{"text": copy, "label": 0} for text in TEXTS for copy in (text, text.upper(), text.replace(" ", "  "))]
    train, held_out = hold_out_rows(rows, 42)
    assert (len(train), len(held_out)) == (270, 30)
    assert not {text.split()[1] for text in get_texts(held_out)} & {text.split()[1] for text in get_texts(train)}


@pytest.mark.parametrize("order", [1, -1])
def test_failures_add_training_rows_and_leave_the_held_out_split_unchanged(train_file, failures_file, order):
    expected = read_job_splits(train_file, text_column="words")
    actual = read_job_splits(*[train_file, failures_file][::order], text_column="words")
    assert actual.validation == expected.validation and len(actual.validation) == 10
    assert actual.label_names == ["0", "1"]
    assert actual.train == expected.train + [{**row, "text": f"{row['text']} lol"} for row in expected.train]


def test_failures_alone_are_all_training_rows(failures_file):
    splits = read_job_splits(failures_file)
    assert (len(splits.train), splits.validation, splits.label_names) == (100, [], ["negative", "positive"])


def test_failures_that_all_derive_from_validation_rows_raise(train_file, failures_file):
    with pytest.raises(InputError, match="derives from a validation row"):
        read_job_splits(failures_file, validation_file=train_file, text_column="words")


def test_empty_failures_file_adds_nothing(train_file, tmp_path):
    empty_file = write_csv(tmp_path / "failures.csv", ["words", "slice", "variant", "expected_label"], [])
    assert read_job_splits(train_file, empty_file, text_column="words") == read_job_splits(
        train_file, text_column="words"
    )


def test_extra_file_with_unknown_label_raises(train_file, tmp_path):
    extra_file = write_csv(tmp_path / "extra.csv", ["words", "label"], [["It arrived.", "maybe"]])
    with pytest.raises(InputError, match="'maybe'"):
        read_job_splits(train_file, extra_file, text_column="words")
