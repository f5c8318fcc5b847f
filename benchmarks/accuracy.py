"""Score the bundled models, fine-tuning with this package, and the alternatives, on sets that none of them saw.

    python benchmarks/accuracy.py DATA                              # each planned run that has no result yet
    python benchmarks/accuracy.py DATA hybrid:rows=256:seed=0       # only the named runs
    python benchmarks/accuracy.py DATA --report                     # only the tables

A run is SYSTEM:key=value:... SYSTEM is `standard` or `freelb` (Transformers alone), `hybrid` (this package), or
`untrained`, which scores `model` as it is. The keys are `model`, `task`, `rows`, `seed`, and any field of Job or
TrainingArguments.
"""

import tempfile
from pathlib import Path
from statistics import fmean

import numpy as np
from peers import FAST, build_peer_trainer
from public_sets import HUMAN_SETS, TYPO_FILES, read_test_sets, read_training_task
from runs import BACKBONES, complete_runs, load_untrained_classifier, parse_run, print_results, train_classifier
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score

from hf_hybrid import Example
from hf_hybrid.data.writing import write_rows
from hf_hybrid.inference.hardware import get_best_device, has_fast_bf16
from hf_hybrid.inference.transformer import TransformerClassifier

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
PLAN = [
    *(f"untrained:model={name}" for name in (DISTILBERT, "sentiment-small", "sentiment-base")),
    *(
        f"{run}:seed={seed}"
        for seed in range(3)
        for run in (
            "standard:learning_rate=1e-4:num_train_epochs=4",
            "hybrid",
            "standard:rows=256:learning_rate=1e-4:num_train_epochs=20",
            "hybrid:rows=256",
        )
    ),
]
COLUMNS = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "human_error": "Human-text error",
    "typos": "Typos",
    "challenge_negation": "Negation",
    "challenge_sarcasm": "Sarcasm",
    "challenge_polysemy": "Polysemy",
    "tweeteval_f1": "Tweets, 3 classes",
    **{name: name for name in (*HUMAN_SETS, "imdb")},
}


def build_classifier(system, train_rows, model=None, seed=0, **settings):
    model = BACKBONES.get(model, model)
    if system == "untrained":
        return load_untrained_classifier(model)
    if system == "hybrid":
        with tempfile.TemporaryDirectory() as directory:
            # With a validation file, no training rows are held out, so every system trains on the same rows.
            files = {"train_file": f"{directory}/train.jsonl", "validation_file": f"{directory}/validation.jsonl"}
            rows = [{"text": text, "label": label} for text, label in zip(*train_rows, strict=True)]
            write_rows(files["train_file"], rows)
            write_rows(files["validation_file"], list({row["label"]: row for row in rows}.values()))
            return train_classifier(model_name_or_path=model, seed=seed, **files, **settings)
    names = sorted(set(train_rows.labels))
    label_ids = [names.index(label) for label in train_rows.labels]
    settings = {**FAST, "bf16": has_fast_bf16(get_best_device()), "warmup_steps": 0.1, "weight_decay": 0.01, **settings}
    trainer = build_peer_trainer(
        system, model or BACKBONES["minilm"], train_rows.texts, label_ids, seed, names, **settings
    )
    trainer.train()
    return TransformerClassifier(trainer.model.eval(), trainer.processing_class)


def predict_labels(classifier, rows):
    """Return each row's most probable label, and its more probable label of negative and positive."""
    names = np.array([name.lower() for name in classifier.labels])
    probabilities = classifier.probabilities([Example(text) for text in rows.texts])
    return names[probabilities.argmax(1)], names[(probabilities * (names != "neutral")).argmax(1)]


def score_polar_sets(classifier, test_sets):
    """Score the negative and positive rows. The human-written sets are scored by balanced accuracy."""
    scores = {}
    for name, rows in test_sets.items():
        predictions, polar_predictions = predict_labels(classifier, rows)
        references = np.array(rows.labels)
        is_polar = np.isin(references, ["negative", "positive"])
        metric = balanced_accuracy_score if name in HUMAN_SETS else accuracy_score
        scores[name] = metric(references[is_polar], polar_predictions[is_polar])
        if name == "tweeteval" and len(classifier.labels) == 3:
            scores["tweeteval_f1"] = f1_score(references, predictions, average="macro")
    scores["accuracy"] = scores.pop("clean")
    scores["typos"] = fmean(scores.pop(name) for name in TYPO_FILES)
    return scores | {"human_error": 1 - fmean(scores[name] for name in HUMAN_SETS)}


def score_all_classes(classifier, rows):
    predictions, _ = predict_labels(classifier, rows)
    return {
        "accuracy": accuracy_score(rows.labels, predictions),
        "macro_f1": f1_score(rows.labels, predictions, average="macro"),
    }


def execute_run(name, data_directory):
    system, settings = parse_run(name)
    task = settings.pop("task", "sst2")
    train_rows, test_rows = read_training_task(data_directory, task)
    if "rows" in settings:
        train_rows, _ = train_rows.split(settings.pop("rows"), settings["seed"])
    classifier = build_classifier(system, train_rows, **settings)
    if task == "sst2":
        scores = score_polar_sets(classifier, read_test_sets(data_directory))
    else:
        scores = score_all_classes(classifier, test_rows)
    return {key: round(100 * float(value), 2) for key, value in scores.items()}


if __name__ == "__main__":
    print_results(complete_runs(__doc__, PLAN, Path(__file__).with_suffix(".jsonl"), execute_run), COLUMNS)
