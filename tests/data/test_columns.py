import json

import pytest

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.data.reading import is_failures_file, read_rows
from hf_hybrid.data.records import Source
from hf_hybrid.data.rows import stream_rows
from hf_hybrid.data.writing import write_rows
from hf_hybrid.errors import InputError
from hf_hybrid.linguistics.rules.base import Example


@pytest.mark.parametrize(
    ("header", "row", "label"),
    [
        ("tweet_id,airline_sentiment,airline_sentiment_confidence,airline_sentiment_gold,text", "7,up,0.6,,T", "up"),
        ("Id,ProductId,HelpfulnessNumerator,Score,Summary,Text", "1,B0,0,5,Nice,T", "5"),
        ("reviewerID,reviewText,overall,summary,reviewTime", "A1,T,5.0,Nice,07 2014", "5"),
        ("product_category,star_rating,review_headline,review_body", "Toys,4,Nice,T", "4"),
        ("reviewId,content,score,replyContent", "a,T,3,Thanks", "3"),
        ("ItemID,Sentiment,SentimentText", "1,0,T", "0"),
        ("PhraseId,SentenceId,Phrase,Sentiment", "1,1,T,2", "2"),
        ("textID,text,selected_text,sentiment", "a,T,x,neutral", "neutral"),
        ("Title,Review Text,Rating,Class Name", "Nice,T,4,Dresses", "4"),
        ("rating,verified_reviews,feedback", "5,T,1", "5"),
        ("reviews.rating,reviews.text,reviews.title", "5,T,Nice", "5"),
        ("review,label,label_text", "T,1,positive", "1"),
        ("text,sentence,label,category,rating", "T,x,up,Toys,5", "up"),
        ("comment,sentiment,sentiment_score", "T,up,0.93", "up"),
        ("annotation_id,annotator,id,lead_time,sentiment,text", "1,1,1,2.5,Positive,T", "Positive"),
        ("id,data,label", "1,T,up", "up"),
        ("text,score", "T,0.93", None),
        ("text,predicted_label", "T,up", None),
        ("text,prediction,score,probability_1 star,probability_5 stars", "T,5 stars,1.0,0.0,1.0", None),
        ("text,input_score,prediction,score", "T,4,up,1.0", "4"),
        ("Text,Score,prediction,score", "T,4,up,1.0", "4"),
    ],
)
def test_usual_column_names_are_detected(save_file, read_pairs, header, row, label):
    assert read_pairs(save_file("a.csv", f"{header}\n{row}\n")) == [("T", label)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("category,text,rating\nToys,Fun,5", "'category', 'rating'.*--label-column"),
        ("text,Label,label\nFun,1,0", "'Label', 'label'.*--label-column"),
        ("text,sentiment,vader_sentiment\nFun,up,down", "'sentiment', 'vader_sentiment'"),
        ("Text,text\ngood,bad", "'Text', 'text'.*--text-column"),
        ("review,comment,label\ngood,bad,1", "'review', 'comment'.*--text-column"),
    ],
)
def test_ambiguous_columns_are_named(save_file, content, message):
    with pytest.raises(InputError, match=message):
        read_corpus(save_file("a.csv", content), require_labels=False)


def test_an_option_settles_an_ambiguity(save_file, read_pairs):
    path = save_file("a.csv", "category,Text,text,rating\nToys,Fun,Dull,5\n")
    assert read_pairs(path, text_column="Text", label_column="rating") == [("Fun", "5")]
    assert read_pairs(path, text_column=2, label_column=0) == [("Dull", "Toys")]
    assert read_pairs(path, text_column="text", read_labels=False) == [("Dull", None)]
    assert read_pairs(path, text_column="text", label_column="") == [("Dull", None)]


@pytest.mark.parametrize(
    ("content", "text_column"),
    [
        ("id,opinion,channel,topic\n1,good,email,price\n2,bad,text,category\n3,ok,phone,price", "opinion"),
        ("opinion,channel,topic\ngood,email,price\nbad,text,label\nok,phone,price", "opinion"),
        ("opinion,channel,topic\ngood,text,category\nbad,email,price\nok,phone,price", "opinion"),
        ("review,channel,topic\ngood,text,label\nbad,email,price\nok,phone,price", "review"),
        ("review,type\ngood,comment\nbad,text\nok,tweet", "review"),
        (",review,channel\n0,good,text\n1,bad,email\n2,ok,phone", "review"),
        ("Shop,Tea,Leeds\nMonth,May,2024\nid,text,label\n1,good,1\n2,bad,0\n3,ok,1", "text"),
        ("Reviews,May\nuser,text,label\na,good,1\nb,bad,0\nc,ok,1", "text"),
        ("review\ngood\nbad\nok", "review"),
        ("Customer reviews\n\nid,comment,mood\n1,good,a\n2,bad,b\n3,ok,c", "comment"),
        ("Exported by,Ann\nreview,rating\ngood,5\nbad,1\nok,3", "review"),
        ("Report,May,2024\nuser,text,label\na,good,1\nb,bad,0\nc,ok,1", "text"),
        ("Shop,Main Street\nMonth,May\ntext,category\ngood,1\nbad,0\nok,1", "text"),
        ("Shop,Main Street\nMonth,May\n\ntext,user\ngood,a\nbad,b\nok,c", "text"),
        ("Shop,Main Street,\nMonth,May,\nid,text,label\n1,good,1\n2,bad,0\n3,ok,1", "text"),
    ],
)
def test_the_header_is_distinguished_from_titles_and_data(save_file, content, text_column):
    assert [row[text_column] for row in read_rows(save_file("a.csv", content))] == ["good", "bad", "ok"]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        (
            "a.csv",
            '"4","17","NO_QUERY","Good, fun"\n"0","18","NO_QUERY","Dull"\n',
            {"text_column": 3, "label_column": 0},
        ),
        ("a.tsv", "0\tGood, fun\t4\n1\tDull\t0\n", {"text_column": "1", "label_column": "2"}),
        ("a.txt", "901\t4\tGood, fun\n902\t0\tDull\n", {"text_column": "2", "label_column": "1"}),
        ("a.csv", '4,"Good, fun"\n0,Dull\n', {}),
        ("a.csv", "Good, fun;4\nDull;0\n", {}),
        ("a.jsonl", '["Good, fun", 4]\n["Dull", 0]\n', {}),
    ],
)
def test_a_file_without_a_header_loses_no_row(save_file, read_pairs, name, content, options):
    path = save_file(name, content)
    for attempted_options in ({}, options):
        with pytest.raises(InputError, match="--no-header"):
            read_corpus(path, **attempted_options)
    assert read_pairs(path, no_header=True, **options) == [("Good, fun", "4"), ("Dull", "0")]


@pytest.mark.parametrize(
    "content",
    [
        "positive,Great review\nnegative,Dull film\n",
        "Really great product review\nDull\n",
        "5,Nice text\n1,Bad rating\n",
    ],
)
def test_a_first_row_that_ends_like_a_column_name_is_not_a_header(save_file, content):
    with pytest.raises(InputError, match="--no-header"):
        read_corpus(save_file("a.csv", content), require_labels=False)


@pytest.mark.parametrize("content", ["sport,x,Goal\nnews,y,Vote\n", "0,1,good\n1,0,bad\n"])
def test_an_index_never_turns_the_first_row_into_a_header(save_file, content):
    with pytest.raises(InputError, match="--no-header"):
        read_corpus(save_file("a.csv", content), text_column=2, label_column=0)


@pytest.mark.parametrize("content", ["0,1\n1,Good", "0,1,prediction\n1,Good,up", "stars,opinion\n1,Good"])
def test_an_index_selects_a_column_of_a_recognized_header(save_file, read_pairs, content):
    assert read_pairs(save_file("a.csv", content), text_column=1, label_column=0) == [("Good", "1")]


def test_a_question_can_be_a_column_name(save_file, read_pairs):
    path = save_file("a.csv", "Tell us about your stay.,2024\nGood,1\nDull,0\n")
    assert read_pairs(path, text_column="Tell us about your stay.", label_column="2024") == [
        ("Good", "1"),
        ("Dull", "0"),
    ]


def test_nested_columns_are_read_and_rewritten(save_file, read_pairs):
    row = {"user": {"rating": 2}, "review": {"body": "Good", "stars": 5}, "replies": [{"note": "Thanks"}]}
    path = save_file("a.jsonl", json.dumps(row))
    assert read_pairs(path) == [("Good", "5")]
    assert read_pairs(path, text_column="replies.0.note", label_column="user.rating") == [("Thanks", "2")]
    (actual,) = stream_rows(Source(path, text_column="replies.0.note", read_labels=False))
    assert actual.build_variant_cells(Example("Thx")) == row | {"replies": [{"note": "Thx"}]}
    assert actual.cells == row
    with pytest.raises(InputError, match=r"no column 'review\.text'.*'review\.body'"):
        read_corpus(path, text_column="review.text")


def test_a_label_that_first_appears_after_the_sample_is_read(save_file, read_pairs):
    content = '{"text": "a"}\n' * 150 + '{"Sentence": "b", "sentiment": "up"}\n'
    assert read_pairs(save_file("a.jsonl", content)) == [("b", "up")]


def test_setfit_ordinals_select_the_occurrence(save_file):
    path = save_file("a.csv", "text,span,label,ordinal\nGood tea or bad tea,tea,up,0\nGood tea or bad tea,tea,down,1\n")
    corpus = read_corpus(path)
    assert [(example.aspect, example.aspect_start) for example in corpus.examples] == [("tea", 5), ("tea", 16)]
    assert corpus.rows[1].build_variant_cells(Example("tea: good tea, bad tea", 0, "tea", 19))["ordinal"] == 2


def test_a_failures_file_gives_its_variants(tmp_path):
    row = {"slice": "typo", "text": "good tea", "aspect": "tea", "aspect_start": 5, "label": 5, "variant": "gud tea"}
    row |= {"variant_aspect_start": 4, "expected_label": "positive", "prediction": "negative", "score": 0.9}
    write_rows(tmp_path / "failures.csv", [row])
    corpus = read_corpus(tmp_path / "failures.csv")
    assert (corpus.examples, corpus.labels) == ([Example("gud tea", 0, "tea", 4)], ["positive"])
    write_rows(tmp_path / "other.csv", [{"text": "good", "variant": "red"}])
    assert is_failures_file(tmp_path / "failures.csv")
    assert not is_failures_file(tmp_path / "other.csv")


def test_upvotes_are_not_labels(save_file):
    path = save_file("a.csv", "body,score\n" + "".join(f"Good,{index * 7}\n" for index in range(30)))
    assert read_corpus(path, require_labels=False).labels is None


def test_the_text_column_is_not_offered_as_the_label(save_file):
    path = save_file("a.txt", "Good\nDull\n")
    with pytest.raises(InputError, match=r"its only column is 'text'.*--label-file"):
        read_corpus(path)
    with pytest.raises(InputError, match="which is the text column"):
        read_corpus(path, label_column="text")


def test_a_label_that_prodigy_rejected_is_not_taken(save_file, read_pairs):
    rows = [
        {"text": "Good", "label": "UP", "answer": "accept", "_task_hash": 1},
        {"text": "Dull", "label": "UP", "answer": "reject", "_task_hash": 2},
    ]
    with pytest.raises(InputError, match=r"'label', 'answer'.*--label-column"):
        read_corpus(save_file("a.json", json.dumps(rows)))
    path = save_file("a.json", json.dumps([rows[0] | {"accept": ["DOWN"]}]))
    assert read_pairs(path) == [("Good", "DOWN")]
