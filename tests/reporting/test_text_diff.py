from hypothesis import given, settings
from hypothesis import strategies as st

from hf_hybrid.reporting.text_diff import diff_words


def test_changed_words_are_marked():
    runs = diff_words("The food was great", "The fod was not great")
    assert [run for run in runs if run[0] != "same"] == [("del", "food"), ("ins", "fod"), ("ins", "not")]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(*[st.lists(st.sampled_from(["a", "b", "not", "é"]), min_size=1, max_size=12).map(" ".join)] * 2)
def test_runs_reconstruct_both_texts(original, text):
    runs = diff_words(original, text)
    assert " ".join(words for operation, words in runs if operation != "ins") == original
    assert " ".join(words for operation, words in runs if operation != "del") == text
