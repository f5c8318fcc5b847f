from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_hybrid.errors import InputError
from hf_hybrid.linguistics.tagging import find_phenomena
from hf_hybrid.training.folds import make_folds
from hf_hybrid.training.job import Job
from hf_hybrid.training.splits import read_splits


def test_folds_are_balanced_by_label_and_phenomenon(reviews):
    folds = make_folds(reviews, 5, seed=0)
    assert sorted(index for fold in folds for index in fold.validation) == list(range(len(reviews)))
    strata = [(row["label"], *find_phenomena(row["text"])) for row in reviews]
    counts = [Counter(strata[index] for index in fold.validation) for fold in folds]
    for stratum in set(strata):
        assert max(count[stratum] for count in counts) - min(count[stratum] for count in counts) <= 1
    assert folds == make_folds(reviews, 5, seed=0) != make_folds(reviews, 5, seed=1)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(0, 30).map("text {}".format), min_size=1, max_size=3), max_size=10))
def test_source_groups_and_equal_texts_share_a_fold(source_groups):
    texts = ["a", "b", "c", " A ", *(text for group in source_groups for text in group)]
    for fold in make_folds([{"text": text, "label": 0} for text in texts], 3, 0, source_groups):
        train, validation = ({texts[index].strip().lower() for index in part} for part in fold)
        assert validation and not train & validation
        assert not any(train & {*group} and validation & {*group} for group in source_groups)


def test_an_augmented_files_variants_are_trained_on_but_never_scored(tmp_path):
    lines = ["text,label,phenomenon,source_index", "not good,0,negation,0", "good,1,clean,0", "bad,0,clean,1"]
    (tmp_path / "rows.csv").write_text("\n".join([*lines, "bda,0,typo,1"]))
    file = str(tmp_path / "rows.csv")
    splits = read_splits(Job(train_file=file, validation_file=file).get_data_settings(), 0)
    rows, source_groups = splits.train, splits.source_groups
    assert sorted(make_folds(rows, 2, 0, source_groups)) == [([0, 1], [2]), ([2, 3], [1])]
    with pytest.raises(InputError, match="3 unrelated texts, but there are 2"):
        make_folds(rows, 3, 0, source_groups)
