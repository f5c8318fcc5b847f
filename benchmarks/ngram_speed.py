"""Compare the CPU time of NgramClassifier and NLTK's Lidstone: python benchmarks/ngram_speed.py DATA"""

import argparse
import math
import time
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import numpy as np
from nltk.lm import Lidstone, Vocabulary
from nltk.util import ngrams

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.ngram import END, START, NgramClassifier

ALPHA = 0.1

Scorer = Callable[[list[str]], np.ndarray]


def fit_hf_hybrid(texts: list[str], labels: list[str], order: int) -> Scorer:
    """Fit `NgramClassifier`, and return its function from texts to per-class log-likelihoods."""
    return NgramClassifier.fit(texts, labels, order=order, alpha=ALPHA, split_punctuation=False).compute_log_likelihoods


def fit_nltk(texts: list[str], labels: list[str], order: int) -> Scorer:
    """Fit NLTK on the highest-order n-grams only, which minimizes its work, and return the equivalent function."""

    def pad_text(text: str) -> list[str]:
        return [*[START] * (order - 1), *text.lower().split(), END]

    sentences = [pad_text(text) for text in texts]
    vocabulary = Vocabulary(chain.from_iterable(sentences))
    models = {name: Lidstone(ALPHA, order, vocabulary=vocabulary) for name in sorted(set(labels))}
    for name, model in models.items():
        model.fit(ngrams(words, order) for words, label in zip(sentences, labels, strict=True) if label == name)

    def compute_log_likelihood(model: Lidstone, text: str) -> float:
        return sum(math.log(model.score(gram[-1], gram[:-1])) for gram in ngrams(pad_text(text), order))

    return lambda texts: np.array(
        [[compute_log_likelihood(model, text) for model in models.values()] for text in texts]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a directory that contains sst2/train.tsv and sst2/dev.tsv")
    data_directory = parser.parse_args().data / "sst2"
    train = read_corpus(data_directory / "train.tsv")
    texts, labels = [example.text for example in train.examples], train.labels or []
    dev = [example.text for example in read_corpus(data_directory / "dev.tsv").examples]
    del train
    print("| Order | Step | NLTK, s | hf_hybrid, s | Speedup |\n|---|---|---|---|---|")
    for order in (2, 3):
        seconds, scores = [], []
        for fit in (fit_nltk, fit_hf_hybrid):
            start_time = time.process_time()
            score_texts = fit(texts, labels, order)
            fit_end_time = time.process_time()
            scores.append(score_texts(dev))
            seconds.append((fit_end_time - start_time, time.process_time() - fit_end_time))
            del score_texts
        np.testing.assert_allclose(scores[0], scores[1], rtol=1e-12)
        for step, nltk_seconds, hybrid_seconds in zip(("fit", "score"), *seconds, strict=True):
            speedup = nltk_seconds / hybrid_seconds
            print(f"| {order} | {step} | {nltk_seconds:.3f} | {hybrid_seconds:.3f} | {speedup:.1f} |")


if __name__ == "__main__":
    main()
