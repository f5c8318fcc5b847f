import math

from hf_hybrid.evaluation.error_rates import robustness_scores
from hf_hybrid.evaluation.tables import error_table


def test_each_model_is_a_column_and_an_empty_slice_is_a_dash():
    tags = ["typo", ["clean", "found_negation"]]
    empty = {"sarcasm_count": 0, "sarcasm_error_rate": math.nan}
    scores = {"plain": robustness_scores([0, 1], [1, 1], tags) | empty, "new": robustness_scores([1, 1], [1, 1], tags)}
    assert error_table(scores).splitlines() == [
        "Errors on         Rows   plain   new",
        "----------------  ----  ------  ----",
        "clean                1    0.0%  0.0%",
        "sarcasm              0       -     -",
        "typo                 1  100.0%  0.0%",
        "negation (found)     1    0.0%  0.0%",
    ]


def test_names_stay_text_in_markdown():
    lines = error_table({"a|<b>\n\x1b": robustness_scores([0], [1], ["typo"])}, markdown=True).splitlines()
    assert lines[:2] == [r"| Errors on | Rows | a\|\<b\>   |", "| --------- | ---: | ---------: |"]
