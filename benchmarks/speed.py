"""Time hf_hybrid and the best alternative side by side, and print the tables of docs/reference/speed.md.

python benchmarks/speed.py DATA
python benchmarks/speed.py DATA --rows bulk-int8 single-int8 --texts sentences
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout
from functools import cache, cached_property, partial
from pathlib import Path
from random import Random
from statistics import median

import numpy as np
import torch
from datasets import Dataset, disable_progress_bars
from peers import FAST, LABELS, build_peer_trainer, export_peer_onnx, load_peer_onnx
from public_sets import read_long_reviews, read_sentences, read_test_sets
from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

from hf_hybrid import Example, augment, load_classifier
from hf_hybrid.cli.main import main as run_command
from hf_hybrid.inference.hardware import get_best_device, has_fast_bf16
from hf_hybrid.training.job import Job
from hf_hybrid.training.recipe import fine_tune

MINILM, BERT = "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"
REPEATS = 3
BULK_ROWS = {"sentences": 1700, "reviews": 200}  # in each repeat
TRAINING_ROWS = {"sentences": 6920, "reviews": 600}
PEER_BATCH_SIZE = {"sentences": 32, "reviews": 8}
ACCURACY_SETS = {"clean": "Clean", "Keyboard": "Misspelt", "challenge_negation": "Negated", "imdb": "Reviews"}
PIPELINE_SCRIPT = """
import json, sys
from transformers import pipeline
texts = [json.loads(line)["text"] for line in open(sys.argv[2])]
print(pipeline("text-classification", sys.argv[1])(texts, truncation=True))
"""


def measure_seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def measure_median_seconds(functions, batches):
    """Warm up on the first batch. Then alternate between the functions on new batches, which no cache contains."""
    seconds = [[measure_seconds(partial(function, batch)) for function in functions] for batch in batches]
    return [median(column) for column in zip(*seconds[1:], strict=True)]


def format_markdown_table(header, rows):
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *rows])


def format_rates(row_count, seconds, peer_seconds):
    return f"{row_count / seconds:,.0f} / {row_count / peer_seconds:,.0f} rows/s, **{peer_seconds / seconds:.1f}×**"


def format_durations(seconds, peer_seconds, scale=1, unit="s"):
    return f"{seconds * scale:,.1f} / {peer_seconds * scale:,.1f} {unit}, **{peer_seconds / seconds:.1f}×**"


def predict_polar_labels(classifier, texts):
    """Return "negative" or "positive" for each text, ignoring a neutral class between the two."""
    return np.take(LABELS, classifier.probabilities([Example(text) for text in texts])[:, [0, -1]].argmax(1))


class Benchmark:
    """Each `measure_*` method takes `"sentences"` or `"reviews"`, and returns one cell of the table."""

    def __init__(self, data_directory, model, directory):
        self.model, self.directory = model, directory
        self.test_sets = read_test_sets(data_directory)
        self.rows = {}
        sets = {"sentences": read_sentences(data_directory), "reviews": read_long_reviews(data_directory, "train")}
        for text_type, columns in sets.items():
            rows = list(zip(*columns, strict=True))
            self.rows[text_type] = Random(0).sample(rows, len(rows))

    @cached_property
    def export_directory(self):
        if run_command(["export", self.model, "--output", str(self.directory / "export"), "--int8"]):
            raise SystemExit("the export failed")
        return self.directory / "export"

    @cached_property
    def peer_directory(self):
        """A standard classifier on the backbone. Its head is untrained, which does not affect its speed."""
        AutoModelForSequenceClassification.from_pretrained(MINILM).save_pretrained(self.directory / "peer")
        AutoTokenizer.from_pretrained(MINILM).save_pretrained(self.directory / "peer")
        return self.directory / "peer"

    @cached_property
    def predict_with_peer(self):
        export_peer_onnx(self.peer_directory, self.directory / "peer.onnx")
        return load_peer_onnx(self.peer_directory, self.directory / "peer.onnx")

    def get_batches(self, text_type, row_count):
        texts = [text for text, _ in self.rows[text_type]]
        return [texts[index * row_count : (index + 1) * row_count] for index in range(1 + REPEATS)]

    def write_jsonl(self, rows):
        path = self.directory / "rows.jsonl"
        path.write_text("".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in rows))
        return str(path)

    def measure_bulk(self, text_type, exported):
        classifier = load_classifier(self.export_directory if exported else self.model)
        batches = self.get_batches(text_type, BULK_ROWS[text_type])
        return format_rates(
            len(batches[0]), *measure_median_seconds([classifier.predict, self.predict_with_peer], batches)
        )

    def measure_single(self, text_type):
        functions = [
            lambda texts, predict=predict: [predict([text]) for text in texts]
            for predict in (load_classifier(self.export_directory).predict, self.predict_with_peer)
        ]
        batches = self.get_batches(text_type, BULK_ROWS[text_type] // 4)
        return format_durations(*measure_median_seconds(functions, batches), 1000 / len(batches[0]), "ms")

    def measure_shell(self, text_type):
        path, output = self.write_jsonl(self.rows[text_type][:10]), self.directory / "predictions.jsonl"
        commands = [
            [sys.executable, "-m", "hf_hybrid.cli.main", "predict", self.export_directory, path, "--output", output],
            [sys.executable, "-c", PIPELINE_SCRIPT, self.peer_directory, path],
        ]
        functions = [
            lambda _, command=command: subprocess.run(command, capture_output=True, check=True) for command in commands
        ]
        return format_durations(*measure_median_seconds(functions, range(1 + REPEATS)))

    @cache  # noqa: B019 (the single instance lives as long as the process)
    def train_peer(self, text_type, backbone):
        """Return the seconds of a whole run, and its test accuracy."""
        start = time.perf_counter()
        texts, labels = map(list, zip(*self.rows[text_type][: TRAINING_ROWS[text_type]], strict=True))
        settings = {"num_train_epochs": 4, "per_device_train_batch_size": PEER_BATCH_SIZE[text_type], **FAST}
        settings["bf16"] = has_fast_bf16(get_best_device())
        trainer = build_peer_trainer(
            "standard",
            backbone,
            texts,
            list(map(LABELS.index, labels)),
            learning_rate=1e-4 if backbone == MINILM else 3e-5,
            **settings,
        )
        trainer.train()
        trainer.save_model(self.directory / "trained_peer")
        return time.perf_counter() - start, self.compute_accuracy(self.directory / "trained_peer", text_type)

    def measure_training(self, text_type, model, backbone=MINILM):
        path = self.write_jsonl(self.rows[text_type][: TRAINING_ROWS[text_type]])
        job, directory = Job(model_name_or_path=model, train_file=path, overwrite=True), self.directory / "trained"
        seconds = measure_seconds(partial(fine_tune, job, directory, disable_tqdm=True))
        peer_seconds, peer_accuracy = self.train_peer(text_type, backbone)
        accuracies = f"accuracy {self.compute_accuracy(directory, text_type):.1%} / {peer_accuracy:.1%}"
        return f"{format_durations(seconds, peer_seconds)}; {accuracies}"

    def compute_accuracy(self, model, text_type):
        texts, labels = self.test_sets["clean" if text_type == "sentences" else "imdb"]
        return np.mean(predict_polar_labels(load_classifier(model, exact=True), texts) == labels)

    def measure_augmentation(self, text_type, rule):
        """The typo rule changes about 3% of the characters, so textnoisr gets that noise level."""
        if rule == "typo":
            from textnoisr.noise import CharNoiseAugmenter

            rewrite_text = CharNoiseAugmenter(noise_level=0.03).add_noise
        else:
            from nlpaug.augmenter.word import SynonymAug

            rewrite_text = SynonymAug().augment
        options = {"with_indices": True, "fn_kwargs": {"rules": [rule], "labels": LABELS}}
        functions = [
            lambda rows: rows.map(augment, batched=True, **options),
            lambda rows: rows.map(lambda batch: {"noisy": list(map(rewrite_text, batch["text"]))}, batched=True),
        ]
        batches = self.get_batches(text_type, BULK_ROWS[text_type])
        datasets = [Dataset.from_dict({"text": texts, "label": [1] * len(texts)}) for texts in batches]
        return format_rates(len(batches[0]), *measure_median_seconds(functions, datasets))

    def format_accuracy_table(self):
        """Return the accuracy of each approximate path, and its agreement with `exact=True`."""
        texts = [text for name in ACCURACY_SETS for text in self.test_sets[name].texts]
        labels = np.array([label for name in ACCURACY_SETS for label in self.test_sets[name].labels])
        set_names = np.array([name for name in ACCURACY_SETS for _ in self.test_sets[name].labels])
        predictions = {
            "`--exact`": predict_polar_labels(load_classifier(self.model, exact=True), texts),
            "Default": predict_polar_labels(load_classifier(self.model), texts),
            "`export --int8`": predict_polar_labels(load_classifier(self.export_directory), texts),
        }
        rows = [
            [
                title,
                *(f"{np.mean((actual == labels)[set_names == name]):.1%}" for name in ACCURACY_SETS),
                f"{np.mean(actual == predictions['`--exact`']):.1%}",
            ]
            for title, actual in predictions.items()
        ]
        return format_markdown_table(["Accuracy", *ACCURACY_SETS.values(), "Same label"], rows)


TRAINER, RUNTIME = "Trainer: bf16 if faster, length grouping, 4 epochs", "ONNX Runtime: fused, int8, sorted batches"
# Name: the work, the peer, the method that measures it, and that method's further arguments.
ROWS = {
    "train": ("Default `train`", TRAINER, Benchmark.measure_training, None),
    "train-backbone": ("`train` from the backbone", TRAINER, Benchmark.measure_training, MINILM),
    "train-gpu": ("`train` from BERT-base on a GPU", TRAINER, Benchmark.measure_training, BERT, BERT),
    "bulk-int8": ("Bulk prediction, `export --int8`", RUNTIME, Benchmark.measure_bulk, True),
    "single-int8": ("One text, `export --int8`", RUNTIME, Benchmark.measure_single),
    "bulk": ("Bulk prediction, no export", RUNTIME, Benchmark.measure_bulk, False),
    "shell": ("Ten rows from the shell, `export --int8`", "`pipeline` in a new process", Benchmark.measure_shell),
    "typo": ("The `typo` rule", "textnoisr", Benchmark.measure_augmentation, "typo"),
    "synonym": ("The `synonym` rule", "nlpaug with WordNet", Benchmark.measure_augmentation, "synonym"),
}
CPU_ROWS = ["train", "train-backbone", "bulk-int8", "single-int8", "bulk", "shell", "accuracy"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the directory of public data sets")
    parser.add_argument("--model", default="sentiment-small", help="the hybrid MiniLM model of the prediction rows")
    default_rows = ["train-gpu"] if torch.cuda.is_available() else CPU_ROWS
    parser.add_argument("--rows", nargs="+", choices=[*ROWS, "accuracy"], default=default_rows)
    parser.add_argument("--texts", nargs="+", choices=list(BULK_ROWS), default=list(BULK_ROWS))
    args = parser.parse_args()
    if torch.cuda.is_available() and {"train", "train-backbone", "bulk"} & set(args.rows):
        parser.error("these rows measure the CPU: set CUDA_VISIBLE_DEVICES to an empty string")
    if "train-gpu" in args.rows and not torch.cuda.is_available():
        parser.error("the train-gpu row needs a CUDA device")
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    disable_progress_bars()

    with tempfile.TemporaryDirectory() as directory, redirect_stdout(sys.stderr):
        benchmark, rows = Benchmark(args.data, args.model, Path(directory)), []
        for work, peer, measure, *arguments in (ROWS[name] for name in args.rows if name in ROWS):
            rows.append([work, peer, *(measure(benchmark, text_type, *arguments) for text_type in args.texts)])
            print(*rows[-1], sep=" | ", flush=True)
        header = ["Work", "Peer", *(f"{text_type.capitalize()}: hf_hybrid / peer" for text_type in args.texts)]
        tables = [format_markdown_table(header, rows)] if rows else []
        tables += [benchmark.format_accuracy_table()] if "accuracy" in args.rows else []
    print(*tables, sep="\n\n")


if __name__ == "__main__":
    main()
