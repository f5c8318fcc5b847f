import pytest

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.errors import InputError

TEXTS = ["Great review", '"Good", says @ann; 5 of them', "Dull .", "Fun at 9@home"]


@pytest.mark.parametrize(
    "template",
    [
        "{text}\t{label}",
        "{label}\t{text}",
        "{text}@{label}",
        "{label}@{text}",
        "{label} ||| {text}",
        "{text} ||| {label}",
        "{text};{label}",
        "{text},{label}",
        "{label},{text}",
        "__label__{label} {text}",
        "__label__{label},{text}",
        "__label__{label} , {text}",
        "__label__{label}\t{text}",
        "{text} __label__{label}",
    ],
)
@pytest.mark.parametrize("labels", [["1", "1", "0", "1"], ["positive", "positive", "negative", "neutral"]])
def test_labels_are_separated_from_texts(save_file, read_pairs, template, labels):
    expected = list(zip(TEXTS, labels, strict=True))
    content = "".join(template.format(text=text, label=label) + "\r\n" for text, label in expected)
    assert read_pairs(save_file("a.txt", content)) == expected


@pytest.mark.parametrize(
    "lines",
    [
        ["5 stars, loved it", "1 star, awful", "2 hours of waiting"],
        ["1 star", "0 stars if I could", "1 hour late"],
        ["3 out of 5", "4 out of 5, decent"],
        ["Thanks @united", "Late again @united", "Lost my bag @delta", "Great crew @delta"],
        ["RT @ann: good", "RT @bob: bad", "RT @cy: fine"],
        ["Write to ann@example", "Or to bob@example"],
        ["@ann good", "@bob bad"],
        ["Great; thanks", "Slow; sorry"],
        ["Great review", "Bad rating"],
        ["Nice comment, good rating", "Slow, cheap", "Fine, thanks"],
        ["{not json}", "[nor this]"],
    ],
)
def test_unlabelled_lines_stay_whole(save_file, read_pairs, lines):
    assert read_pairs(save_file("a.txt", "\n".join(lines))) == [(line, None) for line in lines]


@pytest.mark.parametrize(
    "lines",
    [
        ["3 waiters ignored us", "2 kids loved it"],
        ["4 great meals in a row", "2 cold pizzas arrived", "1 broken plate"],
        ["1 good", "2 bad", "3 ok", "4 fun"],
    ],
)
def test_an_ambiguous_leading_digit_is_settled_by_an_option(save_file, read_pairs, lines):
    path = save_file("a.txt", "\n".join(lines))
    with pytest.raises(InputError, match="--text-column line"):
        read_corpus(path)
    assert read_pairs(path, text_column="line") == [(line, None) for line in lines]
    assert read_pairs(path, label_column="label") == [(line[2:], line[0]) for line in lines]


@pytest.mark.parametrize("template", ["__label__{label} {text}", "{text}\t{label}", "{text}@{label}"])
def test_one_incomplete_line_does_not_change_the_others(save_file, template):
    lines = [template.format(text=text, label="positive") for text in ("Good", "", "Fun", "Fine")]
    corpus = read_corpus(save_file("a.txt", "\n".join(["No label here", *lines])), require_labels=False)
    assert [example.text for example in corpus.examples] == ["Good", "Fun", "Fine"]
    assert [note.split(": ", 1)[1] for note in corpus.notes[1:]] == [
        "rows with no text skipped: 1",
        "unlabelled rows skipped: 1",
    ]


def test_quotes_that_a_spreadsheet_added_are_removed(save_file, read_pairs):
    content = '"Good, ""fresh"" tea"\t"1"\n"Dull" tea\t0\n'
    assert read_pairs(save_file("a.txt", content)) == [('Good, "fresh" tea', "1"), ('"Dull" tea', "0")]


def test_a_header_with_an_unusual_text_name_is_not_a_row(save_file):
    with pytest.raises(InputError, match="Its columns are 'opinion', 'sentiment'"):
        read_corpus(save_file("a.txt", "opinion\tsentiment\n" + "Good\tpositive\nDull\tnegative\n" * 3))


@pytest.mark.parametrize("labels", [["ham", "spam", "ham"], ["5 stars", "1 star", "3 stars"]])
def test_other_class_names_are_labels(save_file, read_pairs, labels):
    expected = list(zip(["Good tea", "Dull film", "Fine day"], labels, strict=True))
    assert read_pairs(save_file("a.txt", "\n".join(map("\t".join, expected)))) == expected


def test_several_fasttext_labels_are_rejected_only_if_labels_are_read(save_file, read_pairs):
    path = save_file("a.txt", "__label__up __label__toys Good\n")
    with pytest.raises(InputError, match="line 1: 'label' has several labels, 'up', 'toys'"):
        read_corpus(path)
    assert read_pairs(path, read_labels=False) == [("Good", None)]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt"])
def test_quotes_in_a_single_column(save_file, read_pairs, name):
    path = save_file(name, 'text\n"Great" food\n"Bad ""tea"",\n\n""never"" again"\n5" thick\n"so, so"\n')
    expected = ['"Great" food', 'Bad "tea",\n\n"never" again', '5" thick', "so, so"]
    assert read_pairs(path) == [(text, None) for text in expected]


@pytest.mark.parametrize("template", ["{text}\t{label}\n", "{label}\t{text}\n", "{text},{label}\n"])
def test_a_quoted_text_is_not_split_at_its_line_break(save_file, read_pairs, template):
    expected = [("Good food.\nWould come again", "1"), ("Dull place", "0"), ("Fine tea", "1"), ("Cold soup", "0")]
    lines = (template.format(text=f'"{text}"' if "\n" in text else text, label=label) for text, label in expected)
    path = save_file("a.txt", "".join(lines))
    with pytest.raises(InputError, match=r"unmatched quote.*--no-header"):
        read_corpus(path, require_labels=False)
    assert read_pairs(path, no_header=True) == expected


def test_empty_lines_are_counted(save_file):
    path = save_file("a.txt", "Good\n\nDull\n")
    assert f"{path}: empty rows skipped: 1" in read_corpus(path, require_labels=False).notes
