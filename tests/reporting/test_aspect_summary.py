import pytest

from hf_hybrid.reporting import aspect_summary
from hf_hybrid.reporting.aspect_summary import AspectSummary, Excerpt

LABELS = ["positive", "neutral", "negative"]


def add_mention(summary, text, aspect, label, score=0.9):
    start = text.find(aspect)
    mention = {"aspect": aspect, "aspect_start": None if start < 0 else start, "label": label, "score": score}
    summary.add_text(text, [mention])


def test_the_table_has_counts_shares_and_the_most_confident_example():
    summary = AspectSummary(LABELS)
    add_mention(summary, "Nice screen", "screen", "positive")
    add_mention(summary, "Battery died", "Battery", "negative", 0.7)
    add_mention(summary, "Awful\nbattery", "battery", "negative", 0.99)
    add_mention(summary, "Good battery", "battery", "positive")
    add_mention(summary, "It has a battery", "battery", "neutral")
    header, _, *rows = (line.split() for line in summary.format_table().split("\n"))
    assert header == ["Aspect", "Mentions", "negative", "neutral", "positive", "Example"]
    assert rows == [
        ["battery", "4", "50%", "25%", "25%", "Awful", "battery"],
        ["screen", "1", "0%", "0%", "100%", "Nice", "screen"],
    ]


def test_the_example_of_a_requested_aspect_mentions_it_if_any_text_does():
    summary = AspectSummary(LABELS, is_fixed_list=True)
    add_mention(summary, "Fair price", "price", "positive", 0.7)
    add_mention(summary, "Lovely staff", "price", "positive", 0.99)
    assert summary.list_examples(summary.aspects["price"]) == [("positive", ("Fair ", "price", ""))]


def test_an_excerpt_keeps_whole_words_around_the_mention():
    assert Excerpt("aaa bbb ccc ", "x", " ddd eee fff").shorten(6) == ("...ccc ", "x", " ddd...")
    assert Excerpt("", "x", " ddd eee fff").shorten(6) == ("", "x", " ddd eee fff")


def test_memory_is_bounded_and_frequent_aspects_keep_their_counts(monkeypatch):
    monkeypatch.setattr(aspect_summary, "MAX_TRACKED_ASPECTS", 10)
    summary = AspectSummary(LABELS)
    for index in range(100):
        add_mention(summary, "price", "price", "negative")
        add_mention(summary, f"term{index}", f"term{index}", "neutral")
    assert len(summary.aspects) <= 10
    assert (summary.list_top_aspects(1)[0].mention_count, summary.mention_count) == (100, 200)


def test_the_page_escapes_text_and_replaces_only_its_own_file(tmp_path):
    summary, path = AspectSummary(["<i>", "b"]), tmp_path / "out.html"
    summary.write_page(path)
    assert "No aspect was found" in path.read_text()
    add_mention(summary, "<script>alert(1)</script> \ud800", "<script>", "<i>")
    summary.write_page(path)
    html = path.read_text()
    assert "<b>&lt;script&gt;</b>alert(1)" in html and "<script>" not in html and "<i>" not in html

    path.write_text("mine")
    with pytest.raises(FileExistsError, match=r"out\.html"):
        summary.write_page(path)
    assert path.read_text() == "mine"
