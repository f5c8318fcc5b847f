import pytest

from hf_hybrid.reporting.local_paths import replace_paths, strip_absolute_directories, to_public_path


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/home/ann/acme/model/", "model"),
        ("../../ann/rows.csv", "rows.csv"),
        ("~/acme/rows.csv", "rows.csv"),
        ("runs/hybrid", "runs/hybrid"),
        ("stanfordnlp/sst2", "stanfordnlp/sst2"),
    ],
)
def test_paths_outside_the_working_directory_become_base_names(path, expected):
    assert to_public_path(path) == expected


def test_paths_are_removed_from_messages():
    assert replace_paths("/home/ann lee/a.csv: 2 skipped", ["/home/ann lee/a.csv"]) == "a.csv: 2 skipped"
    assert strip_absolute_directories("no '/home/ann/x.bin' and/or n/a/b") == "no 'x.bin' and/or n/a/b"
