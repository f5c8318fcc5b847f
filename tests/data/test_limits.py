import gzip
import tracemalloc
import zipfile

import pytest

from hf_hybrid.data import limits
from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.data.records import Source
from hf_hybrid.data.rows import stream_rows
from hf_hybrid.data.writing import write_rows
from hf_hybrid.errors import InputError


@pytest.mark.parametrize("depth", [101, 200_000])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.xml"])
def test_deep_nesting_is_rejected(save_file, name, depth):
    content = "<a>" * depth if name == "a.xml" else '{"text": "a", "b": ' + "[" * depth + "]" * depth + "}\n"
    with pytest.raises(InputError, match="limit of 100 levels of nesting"):
        read_corpus(save_file(name, content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "a" * 1001),
        ("a.csv", 'text\n"' + "a\n" * 501 + '"'),
        ("a.tsv", "text\tlabel\n" + "a" * 1001 + "\t1"),
        ("a.json", '[\n{"text": "' + "a" * 1001 + '"}]'),
    ],
)
def test_a_long_cell_is_rejected(save_file, monkeypatch, name, content):
    monkeypatch.setattr(limits, "MAX_CELL_CHARACTERS", 1000)
    with pytest.raises(InputError, match="limit of 1,000 characters"):
        read_corpus(save_file(name, content))


def test_too_many_columns_are_rejected(save_file):
    with pytest.raises(InputError, match="limit of 16,384 columns"):
        read_corpus(save_file("a.csv", "text" + "," * 20_000 + "\ngood\n"))


def test_only_loading_has_a_row_limit(save_file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LOADED_ROWS", 2)
    path = save_file("a.csv", "text,label\n" + "good,1\n" * 3)
    assert len(list(stream_rows(Source(path)))) == 3
    with pytest.raises(InputError, match="limit of 2 rows"):
        read_corpus(path)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip", "a.xlsx"])
def test_a_high_compression_ratio_is_rejected(save_file, monkeypatch, name):
    monkeypatch.setattr(limits, "UNCHECKED_DECOMPRESSED_BYTES", 1000)
    content = b"\n" * 2_000_000
    path = save_file(name, gzip.compress(content))
    if not name.endswith(".gz"):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.csv", content)
    with pytest.raises(InputError, match="decompresses to more than"):
        read_corpus(path)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet"])
def test_streaming_memory_does_not_grow_with_the_row_count(tmp_path, suffix):
    peaks = []
    for row_count in (3_000, 15_000):
        path = tmp_path / f"{row_count}{suffix}"
        write_rows(path, ({"text": f"review {index}", "label": index % 2} for index in range(row_count)))
        tracemalloc.start()
        actual_count = sum(1 for _ in stream_rows(Source(path, map_labels={"0": "down", "1": "up"})))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert actual_count == row_count
    assert peaks[1] < peaks[0] + 1_500_000  # loading the extra rows would take 5 MB
