import json
import math
import re
import runpy
from pathlib import Path
from random import Random

import numpy as np
import pytest
from nltk.lm import Lidstone, Vocabulary
from nltk.util import ngrams

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.errors import InputError
from hf_hybrid.linguistics.rules.base import Example
from hf_hybrid.ngram import END, START, NgramClassifier
from hf_hybrid.ngram.classifier import MAX_TEXT_CHARACTERS
from hf_hybrid.ngram.smoothing import find_independent_texts
from hf_hybrid.ngram.vocabulary import tokenize_texts

TEXTS, LABELS = ["the film is good", "The cast is good", "a dull film"], ["up", "up", "down"]


def generate_random_texts(rng, words, count):
    return [" ".join(rng.choices(words, k=rng.randrange(7))) for _ in range(count)]


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("alpha", [0.001, 0.5])
def test_probabilities_match_nltk(order, alpha):
    def list_ngrams(text):
        return list(ngrams([*[START] * (order - 1), *text.split(), END], order))

    rng = Random(0)
    texts, labels = generate_random_texts(rng, "abcde", 40), rng.choices("xyz", k=40)
    model = NgramClassifier.fit(texts, labels, order=order, alpha=alpha)
    vocabulary = Vocabulary([START, END, *"abcde"])
    assert model.vocabulary_size == len(vocabulary)
    unseen = generate_random_texts(rng, "abcdefg", 20)
    for column, name in enumerate(model.labels):
        reference_model = Lidstone(alpha, order, vocabulary=vocabulary)
        reference_model.fit(list_ngrams(text) for text, label in zip(texts, labels, strict=True) if label == name)
        expected = [
            [math.log(reference_model.score(gram[-1], gram[:-1])) for gram in list_ngrams(text)] for text in unseen
        ]
        assert model.compute_log_likelihoods(unseen)[:, column] == pytest.approx([sum(words) for words in expected])
        for text, words in zip(unseen, expected, strict=True):
            assert model.sentence_log_probability(text, name) == pytest.approx(sum(words))
            assert model.word_log_probability(END, text.split(), name) == pytest.approx(words[-1])


def test_counts_priors_and_bayes_rule():
    model = NgramClassifier.fit(TEXTS, LABELS, alpha=0.5)
    assert model.priors == {"down": 1 / 3, "up": 2 / 3}
    assert (model.count(START, "the"), model.count("film"), model.count("film", label="up")) == (2, 2, 1)
    assert model.word_log_probability("good", ["is"]) == pytest.approx(math.log(2.5 / (2 + 0.5 * 10)))
    joint = [prior * math.exp(model.sentence_log_probability("a film", name)) for name, prior in model.priors.items()]
    assert model.probabilities([Example("a film")])[0] == pytest.approx(np.array(joint) / sum(joint))
    assert model.probabilities([Example("good " * 50_000), Example("")]).sum(axis=1) == pytest.approx(1)
    assert model.probabilities([]).shape == (0, 2)


def test_predict_returns_the_pipeline_format():
    model = NgramClassifier.fit(TEXTS, LABELS)
    probabilities = model.probabilities([Example("a dull plot"), Example("the film is good")])
    expected = [{"label": "down", "score": probabilities[0, 0]}, {"label": "up", "score": probabilities[1, 1]}]
    assert model.predict(iter(["a dull plot", {"text": "the film is good", "aspect": "film"}])) == expected
    assert model.predict("a dull plot") == model.predict(Example("a dull plot")) == expected[:1]
    assert model.predict([]) == []
    with pytest.raises(InputError, match=r"texts\[1\] must be a string.*None"):
        model.predict(["fine", None])


def test_only_the_beginning_and_end_of_a_huge_text_are_read():
    model = NgramClassifier.fit(TEXTS, LABELS)
    padding = " " * MAX_TEXT_CHARACTERS
    example = Example(f"a dull{padding}{'the film is good ' * 100_000}{padding}film")
    assert model.probabilities([example]) == pytest.approx(model.probabilities([Example("a dull film")]))
    assert model.count_too_long([example, Example(padding)]) == 1


def test_duplicates_excerpts_and_edits_are_not_independent():
    texts = ["b c d e", "a b c d e f g", "a b c d e f g", "a b c d e f x", "p q", "u v w u v w u v w", ""]
    assert find_independent_texts(tokenize_texts(texts, True)).tolist() == [1, 5]


def test_overlapping_phrases_do_not_reduce_alpha(reviews):
    texts, labels = [row["text"] for row in reviews], [str(row["label"]) for row in reviews]
    phrases = [" ".join(text.split()[start:]) for start in (1, 2, 3) for text in texts]
    assert NgramClassifier.fit(texts + phrases, labels * 4).alpha == NgramClassifier.fit(texts, labels).alpha >= 0.01


def test_alpha_is_small_if_heavy_smoothing_would_suppress_a_rare_class():
    rng = Random(0)
    filler_words = [f"w{index}" for index in range(5000)]
    labels = ["rare" if index % 10 == 0 else "common" for index in range(500)]
    # With heavy smoothing, the shared words favor the class that has more texts, and outweigh the label's own word.
    texts = [" ".join([label, "a b c d e f", *rng.choices(filler_words, k=8)]) for label in labels]
    model = NgramClassifier.fit(texts, labels)
    assert model.predict("rare a b c d e f")[0]["label"] == "rare"
    model.alpha = 1.0
    assert model.predict("rare a b c d e f")[0]["label"] == "common"


def test_alpha_has_a_default_for_too_few_independent_texts():
    assert NgramClassifier.fit(TEXTS * 200, LABELS * 200).alpha == 0.1
    assert NgramClassifier.fit(["", "good"], ["down", "up"]).alpha == 0.1


def test_default_alpha_on_sst2_phrases(public_data_directory):
    train, dev = (read_corpus(public_data_directory / "sst2" / name) for name in ("train.tsv", "dev.tsv"))
    model = NgramClassifier.fit([example.text for example in train.examples], train.labels)
    predictions = [prediction["label"] for prediction in model.predict(dev.examples)]
    assert np.mean(np.array(predictions) == dev.labels) > 0.74


def test_save_warns_that_the_training_texts_are_recoverable(tmp_path, caplog):
    NgramClassifier.fit(TEXTS, LABELS).save(tmp_path)
    assert "sentences can be reconstructed" in caplog.text
    assert "sentences can be reconstructed" in json.loads((tmp_path / "ngram.json").read_text())["notice"]


def test_failed_save_keeps_the_previous_model(tmp_path):
    NgramClassifier.fit(TEXTS, LABELS).save(tmp_path)
    expected = NgramClassifier.load(tmp_path).predict(TEXTS)
    with pytest.raises(TypeError, match="JSON"):  # raised after the counts are written
        NgramClassifier.fit(["other", "words"], [b"a", b"b"]).save(tmp_path)
    assert NgramClassifier.load(tmp_path).predict(TEXTS) == expected


def test_punctuation_is_split_but_words_of_any_script_are_whole():
    assert tokenize_texts(["Don’t... நல்ல, so-so👍"], True).words == [END, "don't", "...", "நல்ல", ",", "so-so", "👍"]


def test_saved_model_round_trips_with_integer_arrays_only(tmp_path):
    model = NgramClassifier.fit(TEXTS, LABELS, order=3, label_names=["up", "unused", "down"])
    model.save(tmp_path)
    loaded, examples = NgramClassifier.load(tmp_path), [Example("the new film is dull")]
    assert loaded.labels == ["up", "unused", "down"]
    assert (loaded.probabilities(examples) == model.probabilities(examples)).all()
    with np.load(tmp_path / "ngram.npz") as arrays:
        assert all(array.dtype.kind in "iu" for array in arrays.values())


def test_newer_or_corrupt_model_is_rejected(tmp_path):
    NgramClassifier.fit(TEXTS, LABELS).save(tmp_path)
    (tmp_path / "ngram.npz").write_bytes(b"PK\x03\x04")
    with pytest.raises(InputError, match="not a readable n-gram model"):
        NgramClassifier.load(tmp_path)
    (tmp_path / "ngram.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(InputError, match="version 2"):
        NgramClassifier.load(tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"order": 4}, "order"),
        ({"alpha": 0}, "alpha"),
        ({"alpha": math.nan}, "alpha"),
        ({"labels": ["up"] * 3}, "two labels"),
        ({"texts": []}, "0 texts"),
        ({"label_names": ["up"]}, "'down'"),
    ],
)
def test_invalid_settings_are_rejected(change, cause):
    with pytest.raises(InputError, match=cause):
        NgramClassifier.fit(**{"texts": TEXTS, "labels": LABELS} | change)


def test_walkthrough_reports_counts_and_held_out_accuracy(tmp_path, monkeypatch, capsys):
    train_rows = [f"the good film {index}\t1\na dull film {index}\t0\n" for index in range(200)]
    (tmp_path / "train.tsv").write_text("sentence\tlabel\n" + "".join(train_rows))
    # The last label contradicts its text, so a correct model scores 3 of 4.
    (tmp_path / "dev.tsv").write_text(
        "sentence\tlabel\nthe good plot\t1\na dull plot\t0\na dull cast\t0\na dull end\t1\n"
    )
    monkeypatch.setattr("sys.argv", ["walkthrough", str(tmp_path / "train.tsv"), str(tmp_path / "dev.tsv")])
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "ngram_walkthrough.py"), run_name="__main__")
    output = capsys.readouterr().out
    assert re.findall(r"([\d.]+)% +([\d.]+)%", output) == [("100.0", "75.0")] * 6
    positive_prior = float(re.search(r"'1': ([\d.]+)", output)[1])
    assert f'start with "the": {round(positive_prior * 200)}\n' in output  # 200 rows remain after the two splits
