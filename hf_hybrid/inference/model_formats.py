"""Identify a stored model without loading it."""

import os
from enum import StrEnum
from pathlib import Path

from ..ngram.classifier import SETTINGS_FILE

NGRAM_FILE, GRAPH_FILE = SETTINGS_FILE, "hybrid.onnx"


class ModelFormat(StrEnum):
    """The formats that `load_classifier` opens."""

    NGRAM = "ngram"
    ONNX = "onnx"
    TRANSFORMERS = "transformers"  # a hybrid or standard checkpoint, or a PEFT adapter


def detect_model_format(name_or_path: str | os.PathLike[str]) -> ModelFormat:
    """Return the format of a model directory. A Hub id or a bundled model's name is `ModelFormat.TRANSFORMERS`."""
    if os.path.isfile(Path(name_or_path, NGRAM_FILE)):
        return ModelFormat.NGRAM
    return ModelFormat.ONNX if os.path.isfile(Path(name_or_path, GRAPH_FILE)) else ModelFormat.TRANSFORMERS
