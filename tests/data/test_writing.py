import csv
import datetime
import decimal
import json
import re
import zipfile

import datasets
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.data.formats import parquet
from hf_hybrid.data.reading import read_rows
from hf_hybrid.data.records import Source
from hf_hybrid.data.rows import stream_rows
from hf_hybrid.data.writing import WRITERS, check_output_file, write_rows
from hf_hybrid.errors import InputError


@pytest.mark.parametrize("suffix", WRITERS)
def test_text_and_late_columns_are_preserved(tmp_path, suffix):
    rows = [{"id": "007", "text": 'a "café",\nnull\t👍'}, {"id": "-1", "text": "NA", "late": "x"}]
    write_rows(tmp_path / f"a{suffix}", iter(rows))
    assert [{"late": None, **row}["late"] or None for row in read_rows(tmp_path / f"a{suffix}")] == [None, "x"]
    assert [(row["id"], row["text"]) for row in read_rows(tmp_path / f"a{suffix}")] == [
        (row["id"], row["text"]) for row in rows
    ]


@pytest.mark.parametrize("suffix", WRITERS)
def test_unusual_values_are_written(tmp_path, suffix):
    row = {"text": "a\x1b\ud83d", "big": 2**70, "tags": ["a", 1], "empty": {}, "day": datetime.date(2020, 1, 2)}
    write_rows(tmp_path / f"a{suffix}", [row])
    (actual,) = read_rows(tmp_path / f"a{suffix}")
    assert list(actual) == list(row)
    assert (str(actual["big"]), str(actual["day"])[:10]) == (str(2**70), "2020-01-02")


@pytest.mark.parametrize("suffix", WRITERS)
def test_an_interrupted_write_leaves_the_old_file(tmp_path, suffix):
    def rows():
        yield {"text": "a"}
        raise KeyboardInterrupt

    path = tmp_path / f"a{suffix}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_rows(path, rows())
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_formulas_stay_text(tmp_path):
    rows = [{"text": text, "=name": -2} for text in ("=1+1", "@user", "-3.5", "#N/A")]
    write_rows(tmp_path / "a.csv", rows)
    assert (tmp_path / "a.csv").read_text().split() == ["text,'=name", "'=1+1,-2", "'@user,-2", "-3.5,-2", "#N/A,-2"]
    write_rows(tmp_path / "a.xlsx", rows)
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(row["text"], "s") for row in rows]


def test_xlsx_keeps_dates_and_rejects_overlong_text(tmp_path):
    rows = [{"text": "a", "when": datetime.datetime(2020, 1, 2, 3, 4)}]
    write_rows(tmp_path / "a.xlsx", rows)
    assert list(read_rows(tmp_path / "a.xlsx")) == rows
    with pytest.raises(InputError, match="row 2: a text is too long"):
        write_rows(tmp_path / "a.xlsx", [{"text": "a" * 40_000}])


def test_parquet_types_are_unified_across_row_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "ROW_GROUP_ROWS", 1)
    write_rows(tmp_path / "a.parquet", [{"a": None, "b": 1, "c": 1}, {"a": [1], "b": 0.5, "c": "x", "d": True}])
    expected = [{"a": None, "b": 1.0, "c": "1", "d": None}, {"a": [1], "b": 0.5, "c": "x", "d": True}]
    assert list(read_rows(tmp_path / "a.parquet")) == expected


def test_json_has_no_nan(tmp_path):
    write_rows(tmp_path / "a.jsonl", [{"score": float("nan")}])
    assert json.loads((tmp_path / "a.jsonl").read_text()) == {"score": None}


def test_invalid_output_paths_are_rejected(tmp_path):
    (tmp_path / "in.csv").touch()
    (tmp_path / "link.csv").symlink_to(tmp_path / "in.csv")
    for name, cause in {"link.csv": "is the input", "a.doc": "must end in", ".": "is a directory"}.items():
        with pytest.raises(InputError, match=cause):
            check_output_file(tmp_path / name, tmp_path / "in.csv")
    with pytest.raises(InputError, match="input directory"):
        check_output_file(tmp_path / "in.csv", tmp_path)


FRAGMENTS = [*"ab1 é👍,;|\t\r\n\"'=+-@\\\x1b\x00\x85\u2028", "text", "label", "_x000D_", "_x0041", "007", "NA"]
CELLS = st.lists(st.sampled_from(FRAGMENTS), max_size=6).map("".join)


@pytest.mark.parametrize("suffix", WRITERS)
@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    st.sampled_from([["text"], ["text", "label"], ["label", "text"], ["=id", "review", "note", "stars"]]),
    st.lists(st.lists(CELLS, min_size=4, max_size=4), min_size=1, max_size=4),
)
def test_strings_round_trip(tmp_path_factory, suffix, names, table):
    rows = [dict(zip(names, cells, strict=False)) for cells in table]
    rows = [row for row in rows if "".join(row.values()).strip() and list(row.values()) != names]
    path = tmp_path_factory.getbasetemp() / f"round_trip{suffix}"
    write_rows(path, rows)
    assert [{name: value or "" for name, value in row.items()} for row in read_rows(path)] == rows


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(CELLS, min_size=1, max_size=5))
def test_no_csv_cell_is_a_formula(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "formulas.csv"
    write_rows(path, [{"text": text} for text in texts])
    with path.open(encoding="utf-8", newline="") as file:
        for (cell,) in csv.reader(file):
            assert not cell.lstrip().startswith(tuple("=+-@")) or re.fullmatch(r"\s*[+-][\d,]+\s*", cell)


def add_predictions(input_path, output_path, **options):
    source = Source(input_path, **options)
    write_rows(
        output_path, (row.cells | {"prediction": "up", "score": 0.9} for row in stream_rows(source)), source=source
    )


def test_xlsx_cells_keep_their_values_and_number_formats(tmp_path):
    cells = [
        (1234, "00000"),
        (0.25, "0%"),
        (12.5, '"$"0.00'),
        (datetime.datetime(2024, 3, 4), "dd/mm/yyyy"),
        (datetime.time(9, 30), "h:mm"),
        (datetime.timedelta(hours=30), "[hh]:mm:ss"),
        (True, "General"),
        ("good", "General"),
    ]
    workbook = openpyxl.Workbook()
    workbook.active.append([*"abcdefg", "text"])
    for row_number, row in enumerate([cells, [(5, "0.0"), *cells[1:]]], 2):
        for column_number, (value, number_format) in enumerate(row, 1):
            workbook.active.cell(row_number, column_number, value).number_format = number_format
    workbook.save(tmp_path / "in.xlsx")
    add_predictions(tmp_path / "in.xlsx", tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(cell.value, cell.number_format) for cell in sheet[2][:8]] == cells
    assert (sheet["A3"].value, sheet["A3"].number_format) == (5, "0.0")
    for suffix, expected in {".csv": "01234", ".jsonl": 1234, ".parquet": 1234}.items():
        add_predictions(tmp_path / "in.xlsx", tmp_path / f"out{suffix}")
        assert next(read_rows(tmp_path / f"out{suffix}"))["a"] == expected


def test_parquet_keeps_class_names(tmp_path):
    features = datasets.Features(text=datasets.Value("string"), label=datasets.ClassLabel(names=["up", "down"]))
    datasets.Dataset.from_dict({"text": ["dull", "good"], "label": [1, 0]}, features).to_parquet(
        tmp_path / "in.parquet"
    )
    add_predictions(tmp_path / "in.parquet", tmp_path / "out.parquet")
    assert datasets.Features.from_arrow_schema(pq.read_schema(tmp_path / "out.parquet"))["label"] == features["label"]
    add_predictions(tmp_path / "in.parquet", tmp_path / "mapped.parquet", map_labels={"down": "low"})
    assert read_corpus(tmp_path / "mapped.parquet").labels == ["low", "up"]


def test_parquet_keeps_column_types(tmp_path):
    table = pa.table(
        {
            "text": pa.array(["dull", "good"], pa.large_string()),
            "small": pa.array([1, None], pa.int8()),
            "unsigned": pa.array([2**63, 1], pa.uint64()),
            "ratio": pa.array([0.1, 0.2], pa.float32()),
            "price": pa.array([decimal.Decimal("1.50"), None], pa.decimal128(9, 2)),
            "time": pa.array([1_000_000_001, 2], pa.timestamp("ns", "Europe/Paris")),
            "shop": pa.array(["a", "b"]).dictionary_encode(),
            "pairs": pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int32())),
            "empty": pa.array([None, None], pa.int32()),
        }
    )
    pq.write_table(table, tmp_path / "in.parquet")
    add_predictions(tmp_path / "in.parquet", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").select(table.column_names) == pq.read_table(tmp_path / "in.parquet")


def test_a_table_without_rows_has_its_header(tmp_path):
    write_rows(tmp_path / "a.csv", [], columns=["slice", "variant"])
    assert (tmp_path / "a.csv").read_text() == "slice,variant\n"


@pytest.fixture
def save_workbook(tmp_path):
    """Return a function that saves rows with openpyxl, which stores formulas without their values."""

    def save(*rows):
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(tmp_path / "in.xlsx")
        return tmp_path / "in.xlsx"

    return save


def test_a_formula_without_a_saved_value_is_carried(tmp_path, save_workbook):
    rows = [["good", "=LEN(A2)"], ["fine", None], ["poor", "=Prices!A1"], [], ["dull", "=LEN(A6)"]]
    path = save_workbook(["text", "length"], *rows)
    add_predictions(path, tmp_path / "out.xlsx")
    actual = [(cell.value, cell.data_type) for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active["B"][1:]]
    assert actual == [("=LEN(A2)", "f"), (None, "n"), ("=Prices!A1", "s"), ("=LEN(A6)", "s")]
    for suffix in WRITERS:
        add_predictions(path, tmp_path / f"out{suffix}")
        assert next(read_rows(tmp_path / f"out{suffix}"))["length"] == "=LEN(A2)"


def test_a_formula_without_a_saved_value_is_not_a_text_or_label(save_workbook):
    path = save_workbook(["text", "label"], ["good", "up"], ["=A2", "up"], ["fine", "=B2"])
    corpus = read_corpus(path, require_labels=False)
    assert ([example.text for example in corpus.examples], corpus.labels) == (["good"], ["up"])
    assert any(re.search("formulas with no saved value.*: 2", note) for note in corpus.notes)
    with pytest.raises(InputError, match="open and save the workbook"):
        read_corpus(save_workbook(["text", "label"], ["=B2", "up"]))


@pytest.mark.parametrize(("saved_value", "expected"), [("long", "long"), ("", None)])
def test_a_formula_gives_its_saved_value(tmp_path, save_workbook, saved_value, expected):
    path = save_workbook(["text", "size"], ["good", "=C2"])
    cell = f'<c r="B2" t="str"><f>C2</f><v>{saved_value}</v></c>'.encode()
    with zipfile.ZipFile(path) as original, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as saved:
        for name in original.namelist():
            saved.writestr(name, re.sub(rb'<c r="B2".*?</c>', cell, original.read(name)))
    assert list(read_rows(tmp_path / "saved.xlsx")) == [{"text": "good", "size": expected}]


def test_class_names_are_preserved_in_other_formats_and_with_skipped_rows(tmp_path):
    features = datasets.Features(text=datasets.Value("string"), label=datasets.ClassLabel(names=["up", "down"]))
    data = datasets.Dataset.from_dict({"text": ["dull", "good", "new"], "label": [1, 0, -1]}, features)
    data.to_parquet(tmp_path / "in.parquet")
    for suffix in WRITERS:
        add_predictions(tmp_path / "in.parquet", tmp_path / f"out{suffix}", map_labels={"-1": ""})
        assert read_corpus(tmp_path / f"out{suffix}").labels == ["down", "up"]
    assert read_corpus(tmp_path / "out.parquet").label_names == ["up", "down"]
    assert read_corpus(tmp_path / "in.parquet", map_labels={"-1": ""}).label_names == ["up", "down"]
