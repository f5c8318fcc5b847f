"""Fit exit heads, which let a confidently classified text skip the remaining encoder layers.

Each head is a ridge regression from a layer's mean hidden state to the model's own logits, so no labels are needed.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from ..inference.base import compute_margins
from ..inference.graph_encoder import ExitHead, build_feature_graph
from ..inference.onnx_classifier import GraphRunner
from ..inference.transformer import TransformerClassifier
from ..linguistics.rules.base import Example
from .export_data import misspell_examples

MIN_EXAMPLES = 1000  # fewer cannot estimate the rate below
MIN_EXAMPLES_PER_LABEL = 20  # a head neither predicts a label that it has not seen, nor counts it as an error
MAX_CHANGED_FRACTION = 0.001  # of the texts, for each head: those that exit with another label than the model's
RIDGE_PENALTY = 0.03  # relative to the mean eigenvalue of the Gram matrix
MAX_EXIT_COUNT = 5
JOINED_TEXT_COUNTS = (2, 2, 3, 4, 6, 10, 20)


def fit_exit_heads(model: Any, examples: Sequence[Example]) -> dict[int, ExitHead]:
    """Return exit heads by the number of layers that precede them.

    The result is empty if there are too few `examples`, in total or for one of the predicted labels.

    Args:
        model (`BertForHybridRobustClassification`): A model for which `can_build_graph` is true.
        examples (`Sequence[Example]`): Texts like those that the export will classify. A model that was trained on
            aspects uses only those with an aspect.
    """
    classifier = TransformerClassifier(model, model.tokenizer)
    examples = [example for example in examples if example.aspect or not classifier.uses_aspect]
    config, examples = model.config.text_config, _add_variety(examples)
    if len(examples) < MIN_EXAMPLES:
        return {}
    runner = GraphRunner(build_feature_graph(model).SerializeToString(), model.preprocessor)
    outputs = runner.compute_logits(classifier.tokenize(examples))
    layer_count = config.num_hidden_layers
    *features, logits = np.split(outputs, config.hidden_size * np.arange(1, layer_count + 1), axis=1)
    if np.bincount(logits.argmax(1), minlength=len(classifier.labels)).min() < MIN_EXAMPLES_PER_LABEL:
        return {}
    step = -(-layer_count // (MAX_EXIT_COUNT + 1))
    return {depth: fit_exit_head(features[depth - 1], logits) for depth in range(step, layer_count, step)}


def fit_exit_head(features: np.ndarray, logits: np.ndarray) -> ExitHead:
    """Fit one head, and set its threshold on leave-one-out predictions.

    Args:
        features (`np.ndarray`): Mean hidden states of shape `(texts, hidden_size)`.
        logits (`np.ndarray`): The model's logits, of shape `(texts, labels)`.
    """
    mean, bias = features.mean(0), logits.mean(0)
    centered = (features - mean).astype(np.float64)
    eigenvalues, eigenvectors = np.linalg.eigh(centered.T @ centered)
    whitening = (eigenvectors / np.sqrt(eigenvalues + RIDGE_PENALTY * eigenvalues.mean())).T
    whitened = centered @ whitening.T
    weight = (logits - bias).T @ whitened @ whitening
    leverages = np.square(whitened).sum(1)
    held_out_logits = logits - (logits - bias - centered @ weight.T) / (1 - leverages)[:, None]
    is_changed = held_out_logits.argmax(1) != logits.argmax(1)
    # Left out of the fit, a text has the leverage h / (1 - h).
    error_scores = compute_margins(held_out_logits) * np.sqrt(1 - leverages) * is_changed
    threshold = float(np.quantile(error_scores, 1 - MAX_CHANGED_FRACTION))
    return ExitHead(mean, weight.astype(np.float32), bias, whitening.astype(np.float32), threshold)


def _add_variety(examples: Sequence[Example]) -> list[Example]:
    """Misspell a tenth of the texts, and add long texts: a head fitted on sentences alone misreads a review."""
    rng, sentences = Random(0), [example.text for example in examples if not example.aspect and len(example.text) < 300]
    long_examples = [
        Example(" ".join(rng.choices(sentences, k=rng.choice(JOINED_TEXT_COUNTS)))) for _ in range(len(sentences) // 10)
    ]
    misspelt_count = len(examples) // 10
    return [*misspell_examples(examples[:misspelt_count], seed=0), *examples[misspelt_count:], *long_examples]
