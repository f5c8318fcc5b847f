"""The public data sets that the benchmarks read. docs/reference/data.md describes their directory."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.evaluation.challenge_suite import load_challenge

TYPO_FILES = ("Keyboard", "Ocr", "SpellingError", "Typos", "Typos-swap")
HUMAN_SETS = ("sarcasm_mishra", "informal_tweets", "review_sentences", "tweeteval", "dynasent")
BINARY = {"0": "negative", "1": "positive"}
TERNARY = {"0": "negative", "1": "neutral", "2": "positive"}


class LabelledTexts(NamedTuple):
    texts: list[str]
    labels: list[str]

    def select(self, indices):
        return LabelledTexts([self.texts[index] for index in indices], [self.labels[index] for index in indices])

    def split(self, row_count, seed=0):
        """Return a random sample of `row_count` rows, and the other rows."""
        order = Random(seed).sample(range(len(self.texts)), len(self.texts))
        return self.select(order[:row_count]), self.select(order[row_count:])


def read_labelled_texts(path: Path, names: Mapping[str, str] | None = None, **options) -> LabelledTexts:
    corpus = read_corpus(path, **options)
    labels = [names[label] if names else label.lower() for label in corpus.labels]
    return LabelledTexts([example.text for example in corpus.examples], labels)


def read_sentences(data_directory: Path) -> LabelledTexts:
    """Return the 6,920 SST-2 training sentences."""
    return read_labelled_texts(data_directory / "sst2/stsa.binary.train", BINARY)


def read_long_reviews(data_directory: Path, split: str) -> LabelledTexts:
    return read_labelled_texts(data_directory / f"cad_imdb/{split}_paired.tsv", label_column="Sentiment")


@cache
def read_test_sets(data_directory: Path) -> dict[str, LabelledTexts]:
    """Return every reported set by name. Some have neutral rows."""
    sets = {"clean": read_labelled_texts(data_directory / "sst2/dev.tsv", BINARY)}
    for name in TYPO_FILES:
        path = data_directory / f"textflint_sst2_dev/{name}.jsonl"
        sets[name] = read_labelled_texts(path, text_column="x", label_column="y")
    for example, slice_name in zip(*load_challenge(), strict=True):
        texts, labels = sets.setdefault(slice_name.removesuffix("_control"), LabelledTexts([], []))
        texts.append(example.text)
        labels.append("positive" if example.polarity > 0 else "negative")
    for name in HUMAN_SETS[:3]:
        sets[name] = read_labelled_texts(data_directory / f"human_dev/{name}.jsonl", label_column="label")
    tweets = data_directory / "tweeteval"
    sets["tweeteval"] = read_labelled_texts(tweets / "val_text.txt", TERNARY, label_file=tweets / "val_labels.txt")
    dynasent = next((data_directory / "dynasent").glob("*.jsonl"))
    sets["dynasent"] = read_labelled_texts(dynasent, text_column="sentence", label_column="gold_label")
    sets["imdb"] = read_long_reviews(data_directory, "dev")
    return sets


def read_training_task(data_directory: Path, name: str) -> tuple[LabelledTexts, LabelledTexts]:
    """Return the training rows and the in-domain test rows of a task."""
    if name == "sst2":
        return read_sentences(data_directory), read_test_sets(data_directory)["clean"]
    if name == "tweets3":
        return read_test_sets(data_directory)["tweeteval"].split(1200)
    if name == "dynasent3":
        return read_labelled_texts(data_directory / "open_corpora/dynasent_r1.jsonl").split(5000)
    if name == "stars5":  # the edits of one review share a group, and stay on one side
        corpus = read_corpus(data_directory / "open_corpora/cebab.jsonl", label_column="stars")
        rows = LabelledTexts([example.text for example in corpus.examples], corpus.labels)
        remainders = [int(row.cells["group"]) % 8 for row in corpus.rows]
        return tuple(
            rows.select([i for i, value in enumerate(remainders) if value in part]) for part in ((0, 1, 2), (3,))
        )
    raise ValueError(f"task must be sst2, tweets3, dynasent3 or stars5, not {name!r}")
