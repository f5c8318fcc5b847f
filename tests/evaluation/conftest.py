import numpy as np
import pytest

from hf_hybrid.data.writing import write_rows
from hf_hybrid.linguistics.lexicon import get_word_valence


class LexiconClassifier:
    """Sums the valence of a text's words, so that typos and negation fool it."""

    def __init__(self, labels=("negative", "positive"), weights=(-4, 4), biases=0):
        self.labels, self.weights, self.biases = list(labels), weights, np.array(biases)
        self.batch_sizes = []

    def probabilities(self, examples):
        self.batch_sizes.append(len(examples))
        sums = [
            sum(get_word_valence(word.strip(".,!").lower()) for word in example.text.split()) for example in examples
        ]
        odds = np.exp(np.outer(np.tanh(sums), self.weights) + self.biases)
        return odds / odds.sum(axis=1, keepdims=True)

    def count_too_long(self, examples):
        return sum(len(example.text) > 500 for example in examples)


@pytest.fixture(scope="session")
def build_classifier():
    return LexiconClassifier


@pytest.fixture
def easy_rows():
    """Forty rows that `LexiconClassifier` predicts correctly."""
    opinions = {"positive": "great wonderful excellent lovely", "negative": "awful terrible horrible disgusting"}
    return [
        {"text": f"The {subject} was {word}.", "label": label}
        for subject in ("food", "room", "film", "service", "coffee")
        for label, words in opinions.items()
        for word in words.split()
    ]


@pytest.fixture
def write_file(tmp_path):
    def write(rows, name="rows.jsonl"):
        write_rows(tmp_path / name, rows)
        return tmp_path / name

    return write
