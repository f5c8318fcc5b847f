"""Score aspect sentiment and code-mixed sentiment on their public test sets.

    python benchmarks/tasks.py DATA                                           # each planned run without a result
    python benchmarks/tasks.py DATA hybrid:task=laptops:model=roberta:seed=0  # only the named runs
    python benchmarks/tasks.py DATA --report                                  # only the tables

A run is SYSTEM:key=value:... SYSTEM is `hybrid` or `plain` (`hf-hybrid train --method`), `svm` (a linear SVM over
character n-grams), or `untrained`, which scores `model` as it is. The keys are `task`, `model`, `seed`, and any field
of Job or TrainingArguments. For tuning, `held_out=true` trains on four fifths of the training texts and scores the
rest, so the test set stays unseen.

End-to-end F1 counts a term as correct if its offsets and its polarity are. Terms labelled `conflict` are not among the
references, so finding one is a false positive.
"""

import tempfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from zlib import crc32

from runs import BACKBONES, complete_runs, load_untrained_classifier, parse_run, print_results, train_classifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.data.writing import write_rows
from hf_hybrid.evaluation.diagnostics import compute_group_accuracy


class Task(NamedTuple):
    """The files of a data set, and its default backbone."""

    backbone: str
    directory: str
    train_file: str
    test_file: str
    test_label_file: str | None = None


TASKS = {
    "laptops": Task("bert", "semeval14", "Laptops_Train_v2.xml", "Laptops_Test_Gold.xml"),
    "restaurants": Task("bert", "semeval14", "Restaurants_Train_v2.xml", "Restaurants_Test_Gold.xml"),
    "twitter": Task("bert", "acl14_twitter", "train.raw", "test.raw"),
    "malayalam": Task("xlmr", "dravidian_fire2020", "malayalam_train.tsv", "malayalam_test_results.tsv"),
    "tamil": Task("xlmr", "dravidian_fire2020", "tamil_train.tsv", "tamil_test_answer.tsv"),
    "hinglish": Task(
        "xlmr",
        "sentimix_hinglish",
        "Hinglish_train_14k_split_conll.txt",
        "Hinglish_test_unalbelled_conll_updated.txt",
        "Hinglish_test_labels.txt",
    ),
    "spanglish": Task("xlmr", "sentimix_spanglish", "final_train.conll", "final_trial.conll"),
}
ASPECT_TASKS, CODE_MIXED_TASKS = list(TASKS)[:3], list(TASKS)[3:]
ARTS_FILE = "arts/rest_test_enriched.json"
VECTOR_FILES = {"glove": "glove/glove.6B.50d-relativized.txt"}

ASPECT_RUNS = [
    "hybrid:task=laptops:model=roberta",
    *(f"{system}:task={task}" for task in ASPECT_TASKS for system in ("hybrid", "plain")),
]
CODE_MIXED_RUNS = [
    *(f"hybrid:task={task}:head=bilstm-cnn" for task in CODE_MIXED_TASKS),
    *(f"plain:task={task}" for task in CODE_MIXED_TASKS),
]
SINGLE_SEED_RUNS = [
    *(f"hybrid:task={task}:head=aen{vectors}" for vectors in ("", ":vectors=glove") for task in ASPECT_TASKS),
    *(f"hybrid:task={task}:head={head}" for head in ("bilstm", "pooled") for task in CODE_MIXED_TASKS),
]
# The most informative runs come first.
PLAN = [
    *(f"{run}:seed=0" for run in [*ASPECT_RUNS, *CODE_MIXED_RUNS, *SINGLE_SEED_RUNS]),
    *(f"svm:task={task}" for task in CODE_MIXED_TASKS),
    *(f"{run}:seed={seed}" for seed in (1, 2) for run in ASPECT_RUNS),
    *(f"{run}:seed=1" for run in CODE_MIXED_RUNS),
]
COLUMNS = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "weighted_f1": "Weighted F1",
    "arts": "ARTS robustness",
    "term_f1": "Term F1",
    "end_to_end_f1": "End-to-end F1",
}


def build_rows(corpus):
    return [
        {"text": example.text, "label": label}
        | ({"aspect": example.aspect, "aspect_start": example.aspect_start} if example.aspect else {})
        for example, label in zip(corpus.examples, corpus.labels, strict=True)
    ]


def write_subset(source_path, output_directory, is_held_out):
    """Write the held-out fifth of a training file's texts, or the other texts, and return the new file's path."""

    def is_selected(text):
        return (crc32(text.encode()) % 5 == 0) == is_held_out

    path = Path(output_directory, "held_out" if is_held_out else "train")
    if source_path.suffix != ".xml":
        write_rows(f"{path}.jsonl", [row for row in build_rows(read_corpus(source_path)) if is_selected(row["text"])])
        return path.with_suffix(".jsonl")
    tree = ElementTree.parse(source_path)
    tree.getroot()[:] = [sentence for sentence in tree.getroot() if is_selected(sentence.findtext("text"))]
    tree.write(f"{path}.xml", encoding="utf-8")
    return path.with_suffix(".xml")


def build_classifier(system, model, train_path, temporary_directory, **settings):
    if system == "untrained":
        return load_untrained_classifier(model)
    # With a validation file, no training rows are held out to report on.
    validation_file = f"{temporary_directory}/validation.jsonl"
    write_rows(validation_file, list({row["label"]: row for row in build_rows(read_corpus(train_path))}.values()))
    files = {"train_file": str(train_path), "validation_file": validation_file}
    return train_classifier(model_name_or_path=BACKBONES.get(model, model), method=system, **files, **settings)


def predict_labels(classifier, corpus):
    return [classifier.labels[index] for index in classifier.probabilities(corpus.examples).argmax(1)]


def predict_with_svm(train_corpus, test_corpus):
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5), sublinear_tf=True)
    pipeline = make_pipeline(vectorizer, LinearSVC(C=0.3, class_weight="balanced", random_state=0))
    pipeline.fit([example.text for example in train_corpus.examples], train_corpus.labels)
    return pipeline.predict([example.text for example in test_corpus.examples])


def score_labels(predictions, references):
    predictions, references = ([label.casefold() for label in labels] for labels in (predictions, references))
    return {
        "accuracy": accuracy_score(references, predictions),
        "macro_f1": f1_score(references, predictions, average="macro"),
        "weighted_f1": f1_score(references, predictions, average="weighted"),
    }


def score_arts(classifier, corpus):
    is_correct = [pair[0] == pair[1] for pair in zip(predict_labels(classifier, corpus), corpus.labels, strict=True)]
    return {"arts": compute_group_accuracy(is_correct, corpus.groups).rate}


def score_extraction(classifier, path):
    """Score the terms that are found in every sentence of a SemEval XML file, including those without a term."""
    corpus = read_corpus(path, keep_all_sentences=True, require_labels=False)
    texts = list(dict.fromkeys(example.text for example in corpus.examples))
    expected = {
        (example.text, example.aspect_start, len(example.aspect or ""), label)
        for example, label in zip(corpus.examples, corpus.labels, strict=True)
        if example.aspect
    }
    actual = {
        (text, mention["aspect_start"], len(mention["aspect"]), mention["label"])
        for text, mentions in zip(texts, classifier.extract_aspects(texts), strict=True)
        for mention in mentions
    }
    return {
        "term_f1": compute_set_f1({term[:-1] for term in actual}, {term[:-1] for term in expected}),
        "end_to_end_f1": compute_set_f1(actual, {term for term in expected if term[-1]}),
    }


def compute_set_f1(actual, expected):
    return 2 * len(actual & expected) / (len(actual) + len(expected))


def execute_run(name, data_directory):
    system, settings = parse_run(name)
    task_name, is_tuning = settings.pop("task"), settings.pop("held_out", False)
    task = TASKS[task_name]
    train_path, test_path, label_path = (file and Path(data_directory, task.directory, file) for file in task[2:])
    if "vectors" in settings:
        settings["vectors"] = str(Path(data_directory, VECTOR_FILES.get(settings["vectors"], settings["vectors"])))
    with tempfile.TemporaryDirectory() as directory:
        if is_tuning:
            label_path, test_path = None, write_subset(train_path, directory, is_held_out=True)
            train_path = write_subset(train_path, directory, is_held_out=False)
        test_corpus = read_corpus(test_path, label_file=label_path and str(label_path))
        if system == "svm":
            scores = score_labels(predict_with_svm(read_corpus(train_path), test_corpus), test_corpus.labels)
        else:
            model = settings.pop("model", task.backbone)
            classifier = build_classifier(system, model, train_path, directory, **settings)
            scores = score_labels(predict_labels(classifier, test_corpus), test_corpus.labels)
            if classifier.has_span_tagger and test_path.suffix == ".xml":
                scores |= score_extraction(classifier, test_path)
            if task_name == "restaurants" and not is_tuning:
                scores |= score_arts(classifier, read_corpus(Path(data_directory, ARTS_FILE)))
    return {key: round(100 * float(value), 2) for key, value in scores.items()}


if __name__ == "__main__":
    print_results(complete_runs(__doc__, PLAN, Path(__file__).with_suffix(".jsonl"), execute_run), COLUMNS)
