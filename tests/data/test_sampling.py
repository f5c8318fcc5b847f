import pytest

from hf_hybrid.data.sampling import sample_grouped_indices, sample_indices, sample_rows


def test_sample_is_sorted_distinct_and_depends_only_on_the_seed():
    indices = sample_indices(100, 10, seed=1)
    assert indices == sorted(set(indices)) == sample_indices(100, 10, seed=1) != sample_indices(100, 10, seed=2)
    assert len(indices) == 10


@pytest.mark.parametrize("limit", [0, 4, 9])
def test_zero_or_large_limit_selects_every_row(limit):
    assert sample_indices(4, limit, seed=0) == sample_grouped_indices("abab", limit, seed=0) == [0, 1, 2, 3]


def test_groups_are_not_split():
    assert {tuple(sample_grouped_indices("abab", 1, seed)) for seed in range(20)} == {(0, 2), (1, 3)}


def test_sample_rows_indexes_a_sequence_and_truncates_a_stream():
    assert sample_rows(range(100, 200), 5, seed=3) == [100 + index for index in sample_indices(100, 5, seed=3)]
    assert sample_rows(iter(range(100)), 3) == [0, 1, 2]
