"""Collect the openly licensed corpora and this project's own sentences."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from zlib import crc32

from hf_hybrid.model.method_affect import load_vader_valences
from hf_hybrid.model.spelling import english_words

from .entities import NAMES
from .rows import LABELS, Row

HELD_OUT_PERCENT = 5
COMMON_WORD_COUNT = 25_000
WORD_TEMPLATES = ("{}", "so {}", "It was {}.", "a {} piece of work", "What {}!", "full of {}", "not {}", "no {} at all")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z\"])|\n+")


def collect_corpus(data_directory: Path) -> list[Row]:
    """Return every row once, with a held-out fraction of the labelled ones."""
    rows = [*read_open_corpora(data_directory), *read_film_reviews(data_directory)]
    rows += [*read_sarcastic_tweets(data_directory), *read_own_sentences(), *build_word_rows()]
    unique_rows: dict[str, Row] = {}
    for row in sorted(rows, key=lambda row: row.label is None):
        unique_rows.setdefault(row.text.casefold(), row)
    return list(unique_rows.values())


def is_held_out(group: str) -> bool:
    return crc32(group.encode()) % 100 < HELD_OUT_PERCENT


def read_open_corpora(data_directory: Path) -> Iterator[Row]:
    rng = Random(0)
    for source in ("cebab", "dynasent_r1", "goemotions", "mams", "poem", "vader_tweets"):
        with (data_directory / "open_corpora" / f"{source}.jsonl").open(encoding="utf-8") as file:
            for record in map(json.loads, file):
                text = re.sub(r"\[NAME\]", lambda _: rng.choice(NAMES), record["text"])
                if source == "mams":  # its labels belong to aspects, not to sentences
                    yield Row(text, source)
                else:
                    yield Row(text, source, LABELS.index(record["label"]), is_held_out(record.get("group", text)))


def read_film_reviews(data_directory: Path) -> Iterator[Row]:
    """Yield each review's sentences, without labels."""
    with (data_directory / "cad_imdb/train_paired.tsv").open(encoding="utf-8", newline="") as file:
        for record in csv.DictReader(file, delimiter="\t"):
            text = record["Text"].replace("<br />", "\n")
            sentences = (sentence.strip() for sentence in SENTENCE_END.split(text))
            yield from (Row(sentence, "film_sentences") for sentence in sentences if 15 < len(sentence) < 300)


def read_sarcastic_tweets(data_directory: Path) -> Iterator[Row]:
    with (data_directory / "isarcasmeval/train.En.csv").open(encoding="utf-8", newline="") as file:
        for record in csv.DictReader(file):
            if record["tweet"].strip():
                yield Row(record["tweet"], "isarcasm")


def read_own_sentences() -> Iterator[Row]:
    """Yield the model-written, model-labelled sentences beside this file and in the package's exemplar banks."""
    for path in sorted(Path(__file__).with_name("sentences").glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            sign, text = line.split("\t")
            yield Row(text, path.stem, "-0+".index(sign), is_held_out(text))
    for path in sorted((Path(__file__).parents[2] / "hf_hybrid").rglob("exemplars/*.txt")):
        for pair in path.read_text(encoding="utf-8").splitlines():
            if pair and pair[0] not in "#[":
                for text, label in zip(pair.split(" / "), ("positive", "negative"), strict=True):
                    yield Row(text, "exemplars", LABELS.index(label), is_held_out(pair))


def build_word_rows() -> Iterator[Row]:
    """Yield unlabelled phrases around single words, from which a student learns the teacher's lexicon."""
    counts, rng = english_words(), Random(0)
    words = sorted((word for word in counts if word.isalpha()), key=lambda word: -counts[word])[:COMMON_WORD_COUNT]
    for word in [*words, *load_vader_valences()]:
        yield from (Row(template.format(word), "words") for template in ("{}", rng.choice(WORD_TEMPLATES)))
