import bz2
import gzip
import lzma
import shutil

import datasets
import pytest

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.data.writing import write_rows
from hf_hybrid.errors import InputError

CSV = "text,label\nGood,up\nDull,down\n"
EXPECTED = [("Good", "up"), ("Dull", "down")]


@pytest.fixture
def save_shards(tmp_path):
    def save(*names):
        for name in names:
            write_rows(tmp_path / "set" / name, [{"text": name, "label": "up"}])
        return tmp_path / "set"

    return save


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_compressed_files_are_read(save_file, read_pairs, suffix, module):
    content = module.compress(CSV.encode())
    assert read_pairs(save_file(f"a.csv{suffix}", content)) == EXPECTED
    with pytest.raises(InputError, match=f"cannot be extracted as a {suffix} file"):
        read_corpus(save_file(f"b.csv{suffix}", content[:-12]))


@pytest.mark.parametrize("archive_format", ["zip", "gztar"])
def test_an_archive_with_several_files_needs_a_split(tmp_path, save_file, read_pairs, archive_format):
    for name in ("set/may.csv", "set/README.txt", "__MACOSX/set/._may.csv"):
        save_file(f"content/{name}", CSV)
    assert read_pairs(shutil.make_archive(tmp_path / "a", archive_format, tmp_path / "content")) == EXPECTED
    save_file("content/set/june.txt", "Fine\t1\nPoor\t0\n")
    path = shutil.make_archive(tmp_path / "a", archive_format, tmp_path / "content")
    with pytest.raises(InputError, match=r"'june\.txt', 'may\.csv'.*--split"):
        read_corpus(path)
    assert read_pairs(path, split="may") == read_pairs(path, split="may.csv") == EXPECTED


def test_class_directories_are_read_as_in_imdb(tmp_path, save_file, read_pairs):
    files = {"train/pos/10_9.txt": "Fun\nfilm", "train/pos/2_7.txt": "Good", "train/neg/0_1.txt": "Dull"}
    files |= {"train/unsup/0_0.txt": "Unknown", "train/urls_pos.txt": "x", "train/labeledBow.feat": "x"}
    files |= {"train/pos/.DS_Store": "x", "test/pos/0_8.txt": "Fine", "imdb.vocab": "x", "README": "x"}
    for name, content in files.items():
        save_file(f"imdb/{name}", content)
    expected = [("Dull", "neg"), ("Good", "pos"), ("Fun\nfilm", "pos")]
    archive = shutil.make_archive(tmp_path / "imdb", "gztar", tmp_path, "imdb")
    assert read_pairs(tmp_path / "imdb") == read_pairs(tmp_path / "imdb/train") == read_pairs(archive) == expected
    assert read_pairs(tmp_path / "imdb", split="test") == [("Fine", "pos")]


@pytest.mark.parametrize(
    ("train_names", "other_names"),
    [
        (
            ["data/train-00000-of-00002.parquet", "data/train-00001-of-00002.parquet"],
            ["data/test-00000-of-00001.parquet"],
        ),
        (["train/0000.parquet", "train/0001.parquet"], ["test/0000.parquet"]),
        (["train.parquet", "train_2.parquet"], ["test.parquet"]),
        (["train.csv"], ["dev.csv", "test.csv"]),
        (["train/a.jsonl", "train/b.jsonl"], ["test/a.jsonl"]),
        (["a.parquet", "b.parquet"], []),
        (["part-00000-1f.snappy.parquet", "part-00001-2e.snappy.parquet"], []),
    ],
)
def test_every_file_of_the_split_is_read(save_shards, read_pairs, train_names, other_names):
    directory = save_shards(*train_names, *other_names)
    assert [text for text, _ in read_pairs(directory)] == train_names
    if other_names:
        assert read_pairs(directory, split="test") == [(other_names[-1], "up")]


@pytest.mark.parametrize(
    "names", [["train.parquet", "extra.parquet"], ["en/train.parquet", "fr/train.parquet"], ["dev.csv", "test.csv"]]
)
def test_a_directory_is_never_read_in_part_silently(save_shards, names):
    with pytest.raises(InputError, match="choose one with --split"):
        read_corpus(save_shards(*names))


def test_partition_directories_are_columns(tmp_path, read_pairs):
    for text, label in EXPECTED:
        write_rows(tmp_path / f"label={label}" / "0.parquet", [{"text": text}])
    assert read_pairs(tmp_path) == EXPECTED[::-1]


def test_saved_data_sets_keep_their_class_names(tmp_path, read_pairs):
    features = datasets.Features(text=datasets.Value("string"), label=datasets.ClassLabel(names=["up", "down"]))
    data = datasets.Dataset.from_dict({"text": ["Good", "Dull"], "label": [0, 1]}, features)
    datasets.DatasetDict(train=data, test=data.select([1])).save_to_disk(tmp_path)
    assert read_pairs(tmp_path) == read_pairs(tmp_path / "train") == EXPECTED
    assert read_pairs(next(tmp_path.glob("train/*.arrow"))) == EXPECTED
    assert read_pairs(tmp_path, split="test") == EXPECTED[1:]
    assert read_corpus(tmp_path).label_names == ["up", "down"]
    assert read_corpus(tmp_path, map_labels={"0": "high"}).labels == ["high", "down"]


def test_a_split_is_rejected_for_a_file_without_splits(save_file):
    with pytest.raises(InputError, match=r"--split is 'test', but .* has no splits"):
        read_corpus(save_file("a.csv", CSV), split="test")


@pytest.mark.parametrize(
    "template", ["rt-polarity.{}", "{}.txt", "train_{}.txt", "train/{}.txt", "tokens/{}/cv000.txt", "{}/reviews.csv"]
)
def test_the_class_is_taken_from_the_path(tmp_path, save_file, read_pairs, template):
    save_file("poldata.README.2.0", "Version 2")
    for label, text in {"pos": "Good", "neg": "Dull"}.items():
        save_file(template.format(label), "text\n" * template.endswith(".csv") + text)
    assert read_pairs(tmp_path) == [("Dull", "neg"), ("Good", "pos")]


def test_all_files_can_be_read_together(tmp_path, save_file, read_pairs):
    save_file("ann.jsonl", '{"text": "Good", "label": ["up"]}')
    save_file("bob.jsonl", '{"text": "Dull", "label": ["down"]}')
    with pytest.raises(InputError, match=r"'all', 'ann\.jsonl'.*--split"):
        read_corpus(tmp_path)
    assert read_pairs(tmp_path, split="all") == EXPECTED
    save_file("cat.csv", "review,label\nFine,up")
    with pytest.raises(InputError, match=r"cat\.csv does not have the text column 'text'"):
        read_corpus(tmp_path, split="all")


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_compressed_content_is_not_reported_as_an_encoding_error(save_file, suffix, module):
    with pytest.raises(InputError, match=f"not text but a {suffix} file"):
        read_corpus(save_file("a.csv", module.compress(CSV.encode())))
