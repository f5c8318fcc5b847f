"""Connect the labels of the training rows to the outputs of a trained head."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from ..errors import InputError
from ..evaluation.matching import match_labels
from ..inference.transformer import TransformerClassifier, get_label_names
from ..linguistics.labels import LabelScheme, is_generic_label
from .collator import parse_example
from .defaults import MILD_CLASS_BIAS
from .splits import Splits

SENTIMENT_POLARITIES = (-1, 0, 1)
PREDICTED_ROWS_PER_LABEL = 50

# For each new label, the polarities whose rows of the trained head are averaged.
HeadProjection = Sequence[tuple[int, ...]]


class LabelMapping(NamedTuple):
    """The model's id for each label of the rows, the model's label names, and notes for the user."""

    label_ids: list[int]
    label_names: list[str]
    notes: Sequence[str] = ()


def build_head_projection(scheme: LabelScheme) -> HeadProjection | None:
    """Express 2, 3 or 5 sentiment labels in terms of negative, neutral and positive. Return `None` for other labels."""
    polarities = scheme.polarities
    if sorted(polarities) not in ([-1, 1], [-1, 0, 1], [-1, -1, 0, 1, 1]):
        return None
    labels = list(zip(polarities, map(abs, scheme.intensities), strict=True))
    maximums = dict(sorted(labels))
    return [(polarity,) if intensity == maximums[polarity] else (polarity, 0) for polarity, intensity in labels]


def has_sentiment_head(config: Any) -> bool:
    """Return whether `config` has a pooled head with one negative, one neutral and one positive label."""
    polarities = LabelScheme.from_names(get_label_names(config)).polarities
    return config.head == "pooled" and tuple(sorted(polarities)) == SENTIMENT_POLARITIES


@torch.no_grad()
def project_head(model: Any, projection: HeadProjection, label_names: Sequence[str]) -> None:
    """Give the model a head for `label_names`, initialized from the rows of its three-class head."""
    polarities = LabelScheme.from_names(get_label_names(model.config)).polarities
    trained_layer = model.classifier.out_proj
    weight, bias = trained_layer.weight.clone(), trained_layer.bias.clone()
    model.set_labels(label_names)
    layer = model.classifier.out_proj
    for label_id, sources in enumerate(projection):
        indices = [polarities.index(polarity) for polarity in sources]
        layer.weight[label_id] = weight[indices].mean(0)
        # A mean of two logits is never the largest of the three, so a mild class needs an offset.
        layer.bias[label_id] = bias[indices].mean() + (MILD_CLASS_BIAS if len(indices) > 1 else 0)
    model.has_trained_head = True


def map_labels_by_name(splits: Splits, model_labels: list[str], model_name: str) -> LabelMapping | None:
    """Match the rows' labels one to one with the model's, by name or polarity. Return `None` if that fails."""
    texts = [row["text"] for row in splits.train]
    labels = [splits.label_names[row["label"]] for row in splits.train]
    if splits.has_only_failures and set(splits.label_names) <= set(model_labels):
        return LabelMapping([model_labels.index(name) for name in splits.label_names], model_labels)
    if not len(model_labels) == len(splits.label_names) == len(set(labels)):
        return None
    try:
        matching = match_labels(texts, labels, {model_name: model_labels})
    except InputError:
        return None
    class_ids = dict(zip(labels, matching.label_ids or (), strict=True))
    label_ids = [matching.class_ids[model_name].index(class_ids[name]) for name in splits.label_names]
    return LabelMapping(label_ids, model_labels, matching.notes)


def infer_label_mapping_from_predictions(splits: Splits, model: Any) -> LabelMapping | None:
    """Name generic labels such as LABEL_0, if the model predicts a different one for most rows of each label."""
    generic_names = get_label_names(model.config)
    label_count = len(generic_names)
    if label_count != len(splits.label_names) or not all(map(is_generic_label, generic_names)):
        return None
    classifier, label_ids = TransformerClassifier(model, model.tokenizer), []
    for label in range(label_count):
        rows = [row for row in splits.train if row["label"] == label][:PREDICTED_ROWS_PER_LABEL]
        predictions = classifier.probabilities([parse_example(row) for row in rows]).argmax(1)
        counts = np.bincount(predictions, minlength=label_count)
        label_ids.append(int(counts.argmax()) if 2 * counts.max() > len(rows) else -1)
    if sorted(label_ids) != list(range(label_count)):
        return None
    label_names = [splits.label_names[label_ids.index(index)] for index in range(label_count)]
    pairs = ", ".join(f"{generic} = {name!r}" for generic, name in zip(generic_names, label_names, strict=True))
    return LabelMapping(label_ids, label_names, [f"By its predictions, the model's labels are {pairs}."])
