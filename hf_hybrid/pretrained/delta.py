"""The stored form of a bundled model: a safetensors file of its differences from a backbone.

For a backbone parameter `name`, the file has either `name.left` and `name.right`, whose product is the change, or
`name.change`. Every other tensor of the model is stored whole. The file's metadata has the backbone's name, its pinned
revision, and the config fields as JSON.
"""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from transformers.utils import logging

from ..model.registration import BertForHybridRobustClassification


def load_model_from_delta(path: Path) -> BertForHybridRobustClassification:
    """Load the backbone that the file at `path` names, and apply the file's changes to it."""
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    model = load_backbone(metadata["backbone"], metadata["revision"], json.loads(metadata["config"]))
    tensors = {name: tensor.float() for name, tensor in load_file(path).items()}
    with torch.no_grad():
        for name, tensor in [*model.named_parameters(), *model.pre_classifier.named_buffers("pre_classifier")]:
            if f"{name}.left" in tensors:
                tensor += tensors.pop(f"{name}.left") @ tensors.pop(f"{name}.right")
            elif f"{name}.change" in tensors:
                tensor += tensors.pop(f"{name}.change")
            elif not name.startswith(f"{model.base_model_prefix}."):
                tensor.copy_(tensors.pop(name))
    if tensors:
        raise ValueError(f"{path.name} has tensors that the model lacks, such as {min(tensors)}")
    return model


def load_backbone(name: str, revision: str, config: dict[str, Any]) -> BertForHybridRobustClassification:
    """Load a backbone with a new head, without logging the head as missing or advancing the global random state."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        with torch.random.fork_rng(devices=[]):
            labels = dict(enumerate(config["labels"]))
            settings = {key: value for key, value in config.items() if key != "labels"}
            label_ids = {label: index for index, label in labels.items()}
            return BertForHybridRobustClassification.from_pretrained(
                name, revision=revision, dtype="float32", id2label=labels, label2id=label_ids, **settings
            )
    finally:
        logging.set_verbosity(verbosity)
