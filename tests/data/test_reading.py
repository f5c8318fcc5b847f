import csv
import gc
import json
import re

import datasets
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.data.reading import read_rows
from hf_hybrid.errors import InputError
from hf_hybrid.linguistics.rules.base import Example

EXPECTED = [("Good café, kind staff", "positive"), ("NA", "negative")]
ROWS = [{"text": text, "label": label} for text, label in EXPECTED]
JSON_LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", 'text,label\n"Good café, kind staff",positive\nNA,negative'),
        ("excel.CSV", "\ufeffsep=;\r\n Text ;LABEL;\r\nGood café, kind staff;positive ;\r\n;;\r\nNA;negative;\r\n"),
        ("title.csv", 'Reviews, May,\n\nlabel, text\npositive, "Good café, kind staff"\nlabel, text\nnegative, NA\n'),
        ("mac.tsv", "id\tsentence\tcategory\r1\t Good café, kind staff\tpositive\r2\tNA\tnegative\r"),
        ("table.txt", "text|label\nGood café, kind staff|positive\nNA|negative\n"),
        ("fasttext.txt", "__label__positive Good café, kind staff\n\n__label__negative NA\n"),
        ("lines.jsonl", JSON_LINES + "\n"),
        ("lines.json", JSON_LINES),
        ("list.json", json.dumps(ROWS)),
        ("list.jsonl", json.dumps(ROWS, indent=1)),
        ("wrapped.json", json.dumps({"version": 1, "data": ROWS})),
        ("columns.json", json.dumps({name: [row[name] for row in ROWS] for name in ROWS[0]})),
        ("pandas.json", json.dumps({name: dict(enumerate(row[name] for row in ROWS)) for name in ROWS[0]})),
    ],
)
def test_equivalent_files_give_the_same_rows(read_pairs, save_file, name, content):
    assert read_pairs(save_file(name, content)) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "no rows"),
        ("a.csv", "text,label\n", "no rows"),
        ("a.csv", "text,label\n ,1\n", "empty in every row"),
        ("a.csv", "opinion,label\nfine,1\n", "columns are 'opinion', 'label'.*--text-column"),
        ("a.csv", "text,mood\nfine,1\n", "--label-column"),
        ("a.csv", "text,label\nfine,1\nbad, very,0\n", "line 3: 3 cells"),
        ("a.csv", 'text,label\n"fine,1\nbad,0\n', "line 2: a quoted cell"),
        ("a.csv", "text,label\nfine,1\nbad,\n", "line 3: the row is unlabelled"),
        ("a.csv", "text,label\ncafé,1\n".encode("cp1252"), "--encoding"),
        ("a.jsonl", JSON_LINES + "{\n", "line 3: not valid JSON"),
        ("a.jsonl", '{"text": ["a"], "label": 1}', "line 1: 'text' contains a list"),
        ("a.json", json.dumps({"train": ROWS, "test": ROWS}), "--split"),
        ("a.xlsx", "text,label", "not a readable xlsx"),
        ("a.parquet", "text,label", "not a readable Parquet"),
        ("a.xls", "", "Save it as"),
        ("a.xml", "<sentences>", "not valid XML"),
        ("a.seg", "The $T$ is hot\ntea\n1\nThe $T$ is cold\n-1\n", "line 4: expected three lines"),
        ("a.txt", "meta\t1\tpositive\nhi\tEng\nmeta\t2\tnegative\n", "line 3: expected a token"),
    ],
)
def test_errors_name_the_file_and_the_cause(save_file, name, content, cause):
    with pytest.raises(InputError, match=f"{re.escape(name)}.*{cause}"):
        read_corpus(save_file(name, content))


def test_a_missing_file_is_not_requested_from_the_hub():
    with pytest.raises(InputError, match="no such file"):
        read_corpus("data/absent.csv")


def test_named_columns_and_encoding(read_pairs, save_file):
    path = save_file("a.csv", "May\nReview Text,Stars\ncafé,5\n".encode("utf-16"))
    assert read_pairs(path, text_column="review_text", label_column="stars", encoding="utf-16") == [("café", "5")]


def test_literal_quotes_do_not_merge_rows(read_pairs, save_file):
    path = save_file("a.tsv", 'sentence\tlabel\n" so good\t1\nnull\t0\nso dull "\t0\n')
    assert read_pairs(path) == [('" so good', "1"), ("null", "0"), ('so dull "', "0")]


def test_a_quoted_tsv_keeps_its_line_breaks(read_pairs, save_file):
    path = save_file("a.tsv", 'label\ttext\n1\t"so\n""good"""\n0\tdull\n')
    assert read_pairs(path) == [('so\n"good"', "1"), ("dull", "0")]


def test_a_long_cell_restores_the_global_field_limit(read_pairs, save_file):
    limit = csv.field_size_limit()
    assert read_pairs(save_file("a.csv", f"text,label\n{'a' * 2 * limit},1\n")) == [("a" * 2 * limit, "1")]
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("last_line", ["a,b,c", '"a,b'])
def test_line_numbers_are_exact_across_batches(save_file, line_end, last_line):
    lines = ["text,label", *['"two', 'lines",1', "", "a long enough single line,0"] * 3000, last_line]
    with pytest.raises(InputError, match=f"line {len(lines)}:"):
        read_corpus(save_file("a.csv", line_end.join(lines)))
    assert gc.isenabled()


def test_one_column_keeps_its_commas(save_file):
    assert list(read_rows(save_file("a.csv", 'text\ngood, fun\n"so, so"\n'))) == [
        {"text": "good, fun"},
        {"text": "so, so"},
    ]


def test_blank_and_repeated_column_names_lose_nothing(save_file):
    assert list(read_rows(save_file("a.csv", ",text,text\n0,a,b\n"))) == [{"column_1": "0", "text": "a", "text_3": "b"}]


def test_skipped_rows_are_counted(save_file):
    path = save_file("a.csv", "My title\ntext,label\ngood,1\n,\n,0\ndull,\n")
    corpus = read_corpus(path, require_labels=False)
    assert corpus.labels == ["1"]
    skipped = ["rows above the header", "empty rows", "rows with no text", "unlabelled rows"]
    assert corpus.notes[0] == f"{path}: text column 'text', label column 'label'"
    assert set(corpus.notes[1:]) == {f"{path}: {description} skipped: 1" for description in skipped}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.text("ab é,;|\t\r\n\"'\\\u2028", max_size=12).map("x{}".format), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_well_formed_table_is_read_exactly(tmp_path_factory, texts, delimiter, quoting):
    if delimiter == "\t" and quoting == csv.QUOTE_MINIMAL:
        texts = [
            text.replace("\t", " ") for text in texts
        ]  # with line breaks too, it would be a valid file with literal quotes
    path = tmp_path_factory.getbasetemp() / "table.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(
            [["label", "text"], *(["1", t] for t in texts)]
        )
    assert list(read_rows(path)) == [{"label": "1", "text": text} for text in texts]


@pytest.mark.parametrize(
    ("cells", "labels", "names"),
    [
        (["10", 2, 2.0, "+2", "2,0"], ["10", "2", "2", "2", "2"], ["2", "10"]),
        (["Good ", "Good", "GOOD.", "bad"], ["Good", "Good", "Good", "bad"], ["bad", "Good"]),
        ([1, -1], ["1", "-1"], ["-1", "1"]),
        ([1, 0, -1], ["1", "0", "-1"], ["-1", "0", "1"]),
        ([2, 1, 0, -1], ["2", "1", "0"], ["0", "1", "2"]),
        (["good", -1, "None", "N/A", "NULL", "bad"], ["good", "bad"], ["bad", "good"]),
        ([1, 0, "n/a", None, "#DIV/0!", float("nan")], ["1", "0"], ["0", "1"]),
        ([-1, -1], None, []),
    ],
)
def test_label_spellings_and_order(save_file, cells, labels, names):
    path = save_file("a.json", json.dumps([{"text": "a", "label": cell} for cell in cells]))
    corpus = read_corpus(path, require_labels=False)
    assert (corpus.labels, corpus.label_names) == (labels, names)


def test_labels_in_a_file_of_their_own(read_pairs, save_file):
    texts = save_file("a.csv", "id,text\n7,good\n8,dull\n")
    assert read_pairs(texts, label_file=save_file("lines.txt", "1\n0\n")) == [("good", "1"), ("dull", "0")]
    assert read_pairs(texts, label_file=save_file("ids.txt", "Uid,Mood\n8,0\n7,1\n")) == [("good", "1"), ("dull", "0")]
    with pytest.raises(InputError, match="1 labels for 2 rows"):
        read_corpus(texts, label_file=save_file("short.txt", "1\n"))


def test_xlsx_selects_the_only_data_sheet_and_rejects_two(read_pairs, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About this workbook"])
    sheet = workbook.create_sheet("May")
    for row in [["Reviews"], [], [None, "Text", "Label"], *([None, *pair] for pair in EXPECTED)]:
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert read_pairs(tmp_path / "a.xlsx") == EXPECTED
    workbook.copy_worksheet(sheet)
    workbook.save(tmp_path / "a.xlsx")
    assert read_pairs(tmp_path / "a.xlsx", split="may") == EXPECTED
    with pytest.raises(InputError, match="--split"):
        read_corpus(tmp_path / "a.xlsx")


def test_class_labels_keep_their_names_and_order(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    features = datasets.Features(sentence=datasets.Value("string"), label=datasets.ClassLabel(names=["up", "down"]))
    for split, labels in {"train": [1, 0], "test": [-1, -1]}.items():
        data = datasets.Dataset.from_dict({"sentence": ["dull", "good"], "label": labels}, features)
        data.to_parquet(tmp_path / "reviews" / f"{split}.parquet")
    for source in (tmp_path / "reviews", tmp_path / "reviews" / "train.parquet"):
        corpus = read_corpus(source)
        assert (corpus.labels, corpus.label_names) == (["down", "up"], ["up", "down"])
    with pytest.raises(InputError, match="unlabelled"):
        read_corpus(tmp_path / "reviews", split="test")
    with pytest.raises(InputError, match="dev"):
        read_corpus(tmp_path / "reviews", split="dev")


def test_the_aspect_formats_agree(save_file):
    xml = """<sentences><sentence id="1"><text>Tea pots, bad tea</text><aspectTerms>
        <aspectTerm term="tea" polarity="negative" from="14"/><aspectTerm term="pots" polarity="conflict" from="4"/>
        </aspectTerms></sentence></sentences>"""
    item = {"sentence": "Tea pots, bad tea", "term": "tea", "polarity": "negative", "from": 14}
    files = {
        "a.xml": xml,
        "a.raw": "Tea pots, bad $T$\ntea\n-1\n",
        "a.json": json.dumps({"1_0": item}),
        "a.tsv": "text\tAspect\taspect start\tlabel\n  Tea pots, bad tea\ttea\t16\tnegative\n",
    }
    for name, content in files.items():
        corpus = read_corpus(save_file(name, content))
        assert (corpus.examples, corpus.labels) == ([Example("Tea pots, bad tea", 0, "tea", 14)], ["negative"])
    arts = read_corpus(save_file("a.json", json.dumps({"1_0": item, "1_0_adv2": item | {"from": 3}, "1_1": item})))
    assert arts.groups == ["1_0", "1_0", "1_1"]
    assert [example.aspect_start for example in arts.examples] == [14, None, 14]


def test_sentimix_has_meta_as_a_word_too(read_pairs, save_file):
    path = save_file("a.txt", "meta\t1\tpositive\r\nla\tlang2\r\nmeta\tlang2\r\n\r\nmeta\t2\tneutral\r\nok\tlang1\r\n")
    assert read_pairs(path) == [("la meta", "positive"), ("ok", "neutral")]


def test_the_phenomenon_column_is_read(save_file):
    assert read_corpus(save_file("a.csv", "text,label,Phenomenon\na,1,typo\nb,0,\n")).phenomena == ["typo", ""]


@pytest.mark.parametrize(
    ("name", "row_count", "class_count", "options"),
    [
        ("sst2/dev.tsv", 872, 2, {}),
        ("sst2/stsa.binary.train", 6920, 2, {}),
        ("cad_imdb/train_paired.tsv", 3414, 2, {"label_column": "sentiment"}),
        ("semeval14/Restaurants_Test_Gold.xml", 1120, 3, {}),
        ("semeval14/Laptops_Train.xml.seg", 2328, 3, {}),
        ("acl14_twitter/test.raw", 692, 3, {}),
        ("arts/rest_test_enriched.json", 3530, 3, {}),
        ("dravidian_fire2020/tamil_train.tsv", 11335, 5, {}),
        ("sentimix_spanglish/final_trial.conll", 2998, 3, {}),
        ("tweeteval/val_text.txt", 2000, 3, {"label_file": "val_labels.txt"}),
        (
            "sentimix_hinglish/Hinglish_test_unalbelled_conll_updated.txt",
            3000,
            3,
            {"label_file": "Hinglish_test_labels.txt"},
        ),
    ],
)
def test_public_data_has_its_published_size(public_data_directory, monkeypatch, name, row_count, class_count, options):
    monkeypatch.chdir((public_data_directory / name).parent)
    corpus = read_corpus(public_data_directory / name, **options)
    assert (len(corpus.examples), len(corpus.label_names)) == (row_count, class_count)


@pytest.mark.parametrize("index", range(4))
def test_prose_that_contains_the_word_text_is_not_a_header(save_file, index):
    lines = ["Good phone", "Slow, but cheap", "It broke"]
    lines.insert(index, "I can call, text, and browse")
    assert [row["text"] for row in read_rows(save_file("lines.txt", "\n".join(lines)))] == lines


def test_a_cell_equal_to_text_is_not_a_header(save_file):
    path = save_file("types.csv", "id,review,type\n1,Good,voice\n2,Bad,text\n3,Fine,voice\n")
    assert [row["review"] for row in read_rows(path)] == ["Good", "Bad", "Fine"]


def test_a_missing_json_split_is_rejected(save_file):
    with pytest.raises(InputError, match="has the lists 'train'"):
        read_corpus(save_file("splits.json", json.dumps({"train": ROWS})), split="test")


def test_semeval_can_keep_every_sentence(save_file):
    xml = """<sentences><sentence><text>We went.</text></sentence><sentence><text>Tea pots</text><aspectTerms>
        <aspectTerm term="Tea" polarity="negative" from="0"/><aspectTerm term="pots" polarity="conflict" from="4"/>
        </aspectTerms></sentence></sentences>"""
    corpus = read_corpus(save_file("a.xml", xml), keep_all_sentences=True, require_labels=False)
    assert [(example.aspect, example.aspect_start) for example in corpus.examples] == [
        (None, None),
        ("Tea", 0),
        ("pots", 4),
    ]
    assert corpus.labels == ["", "negative", ""]


def test_xlsx_character_escapes_are_decoded(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [["text"], ["good_x000D_\nfood _xD83D__xDC4D_"]]:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert list(read_rows(tmp_path / "a.xlsx")) == [{"text": "good\r\nfood 👍"}]
