"""Fails if the method stops helping. It trains the real default backbone, which is downloaded on first use."""

from importlib.resources import files

import numpy as np

from hf_hybrid import load_classifier
from hf_hybrid.augmentation.variants import make_variants
from hf_hybrid.data import SAMPLE_DIRECTORY
from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.linguistics.labels import LabelScheme
from hf_hybrid.linguistics.rules.typos import Typos
from hf_hybrid.training.defaults import DEFAULT_MODEL
from hf_hybrid.training.job import Job
from hf_hybrid.training.model_setup import load_model
from hf_hybrid.training.plan import resolve_training_plan
from hf_hybrid.training.recipe import build_trainer
from hf_hybrid.training.splits import read_splits

MAX_ERROR_RATIO = 0.85
ARGUMENTS = {"seed": 0, "num_train_epochs": 4, "learning_rate": 2e-4}
# The default probabilities are meant for thousands of steps, and this run has 92.
RULES = "typo=0.05,negation=0.05,negation_template=0.25,exemplar=0.1"


def train_model(output_directory, **settings):
    job = Job(DEFAULT_MODEL, str(SAMPLE_DIRECTORY / "train.jsonl"), **settings)
    splits = read_splits(job.get_data_settings(), ARGUMENTS["seed"])
    plan = resolve_training_plan(job, ARGUMENTS, splits)
    trainer = build_trainer(plan, *load_model(plan, splits), output_directory)
    trainer.train()
    trainer.save_model()
    return output_directory


def count_errors(model_directory):
    """Count the errors on the negation challenge set, and the correct predictions that typos make wrong."""
    classifier = load_classifier(model_directory, exact=True)

    def find_errors(examples, labels):
        return np.array(classifier.labels)[classifier.probabilities(examples).argmax(1)] != labels

    negation = read_corpus(str(files("hf_hybrid.evaluation") / "challenge" / "negation.jsonl"))
    clean = read_corpus(SAMPLE_DIRECTORY / "validation.jsonl")
    scheme = LabelScheme.from_names(classifier.labels)
    noisy_examples = [
        variants[0].example if (variants := make_variants(example, None, [Typos(rate=0.5)], scheme, 0)) else example
        for example in clean.examples
    ]
    typo_errors = find_errors(noisy_examples, clean.labels) & ~find_errors(clean.examples, clean.labels)
    return {"negation": find_errors(negation.examples, negation.labels).sum(), "typos": typo_errors.sum()}


def test_hybrid_makes_fewer_errors_than_plain_on_typos_and_negation(tmp_path):
    plain = count_errors(train_model(tmp_path / "plain", method="plain"))
    hybrid = count_errors(train_model(tmp_path / "hybrid", rules=RULES))
    assert all(hybrid[name] < MAX_ERROR_RATIO * plain[name] for name in plain), {"plain": plain, "hybrid": hybrid}
