import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from hf_hybrid import BertForHybridRobustClassification, Example, load_classifier
from hf_hybrid.inference.hardware import get_thread_limit
from hf_hybrid.inference.transformer import TransformerClassifier


@pytest.fixture
def frequent_thread_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.usefixtures("frequent_thread_switches")
@pytest.mark.parametrize("head", [None, "bilstm-cnn"])
def test_concurrent_calls_give_the_sequential_results(build_tiny_checkpoint, head):
    if head:
        model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), head=head)
        classifier = TransformerClassifier(model.eval(), model.tokenizer)
    else:
        classifier = load_classifier(build_tiny_checkpoint(head=True))
    examples = [Example("very good " * 100), Example("dull")]
    methods = [classifier.probabilities, classifier.count_too_long, classifier.branch_probabilities]
    expected = [method(examples) for method in methods]
    assert expected[1] == 1
    assert len(expected[2]) > 2 if head else expected[2] == {}
    with ThreadPoolExecutor(3) as pool:
        np.testing.assert_equal(list(pool.map(lambda method: method(examples), methods * 15)), expected * 15)


def test_prediction_never_sets_the_thread_count(trained_model_directory, reviews, monkeypatch):
    thread_counts = []
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    monkeypatch.setattr(torch, "set_num_threads", thread_counts.append)
    assert len(load_classifier(trained_model_directory, exact=True).predict(row["text"] for row in reviews)) == 800
    assert thread_counts == []


@pytest.mark.parametrize(("variable", "expected"), [("1", 1), ("3,2", 3), ("64", 4), ("0", 4), ("", 4)])
def test_thread_limit_follows_the_environment_and_the_affinity_mask(monkeypatch, variable, expected):
    monkeypatch.delitem(sys.modules, "torch")
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {0, 1, 2, 3}, raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", variable)
    assert get_thread_limit() == expected
