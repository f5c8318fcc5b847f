"""Carry the trained weights of a head over to other labels."""

import re
from collections.abc import Sequence

import torch
from torch import nn

LABEL_PARAMETER = re.compile(r"\b(out_proj|to_labels|grams)\.")  # the parameters with a label dimension
INTENSITY_PREFIX = re.compile(r"^(very|extremely|strongly|somewhat|slightly|mildly|weakly)[ _-]")
ABBREVIATIONS = {"neg": "negative", "neu": "neutral", "pos": "positive"}
# What unnamed labels mean for a sentiment head, by their number.
ORDINAL_NAMES = {2: ["negative", "positive"], 5: ["negative", "negative", "neutral", "positive", "positive"]}


def are_labels_unnamed(names: Sequence[str]) -> bool:
    """Return whether `names` are the placeholders that `num_labels` creates."""
    return all(name == f"LABEL_{index}" for index, name in enumerate(names))


def match_labels(trained_names: Sequence[str], new_names: Sequence[str]) -> list[int | None]:
    """Return, for each new label, the index of the trained label with the same meaning, or `None`.

    Letter case and abbreviations such as "neg" are ignored, and "very negative" falls back to "negative". Two or five
    unnamed labels are taken to run from negative to positive. Unnamed trained labels match nothing.
    """
    if are_labels_unnamed(trained_names):
        return [None] * len(new_names)
    if are_labels_unnamed(new_names):
        new_names = ORDINAL_NAMES.get(len(new_names), new_names)
    indices = {normalize_label(name): index for index, name in enumerate(trained_names)}
    return [indices.get(name, indices.get(INTENSITY_PREFIX.sub("", name))) for name in map(normalize_label, new_names)]


def normalize_label(name: str) -> str:
    """Return the lowercase, unabbreviated form of a label name."""
    name = str(name).strip().casefold().replace("_", " ")
    return ABBREVIATIONS.get(name, name)


@torch.no_grad()
def copy_head_weights(source: nn.Module, target: nn.Module, source_indices: Sequence[int | None]) -> None:
    """Copy a head's state. Label `i` of `target` gets label `source_indices[i]`, or keeps its values for `None`."""
    source_state = source.state_dict()
    for name, tensor in target.state_dict().items():
        if not LABEL_PARAMETER.search(name):
            tensor.copy_(source_state[name])
            continue
        label_dimension = 1 if name.endswith("votes") else 0
        for index, source_index in enumerate(source_indices):
            if source_index is not None:
                tensor.select(label_dimension, index).copy_(source_state[name].select(label_dimension, source_index))
