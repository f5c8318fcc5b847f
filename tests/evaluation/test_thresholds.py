import pytest

from hf_hybrid.evaluation.thresholds import breaches

RATES = {"clean": 0.6, "typo": 0.2, "negation": 0.5, "shop=a": 0.9, "generated_exemplar": 0.9, "challenge_sarcasm": 0.9}
SLICES = {name: {"count": 10, "rate": rate} for name, rate in RATES.items()}
ATTACK = {"count": 4, "success_rate": 0.75}
REPORT = {"models": [{"name": "m", "accuracy": 0.4, "stability": None, "slices": SLICES, "attack": ATTACK}]}


def test_passing_report_gives_an_empty_list():
    assert breaches(REPORT, {"accuracy": 0.4}, {"": 0.2, "negation": 0.5}) == []


@pytest.mark.parametrize(
    ("minima", "maxima", "expected"),
    [
        ({"accuracy": 0.5}, None, "m: accuracy is 0.4000, below 0.5"),
        ({"stability": 0}, None, "m: stability was not measured"),
        ({}, {"": 0.3}, "m: the error rate on negation is 0.5000, above 0.3"),
        ({}, {"shop=a": 0.5}, "m: the error rate on shop=a is 0.9000, above 0.5"),
        ({}, {"attack": 0.5}, "m: the error rate on attack is 0.7500, above 0.5"),
        ({}, {"shop=b": 1}, "m: 'shop=b' was not measured. The slices include shop=a"),
    ],
)
def test_each_violation_gives_one_message(minima, maxima, expected):
    assert breaches(REPORT, minima, maxima) == [expected]
