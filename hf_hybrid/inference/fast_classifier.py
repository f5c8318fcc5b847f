"""Predict many rows in reduced precision, and the uncertain ones in full precision."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cached_property, partial
from importlib.util import find_spec
from itertools import compress
from math import ceil
from threading import Lock

import numpy as np
import torch

from ..model.registration import BertForHybridRobustClassification
from .base import compute_margins, compute_softmax
from .hardware import has_fast_bf16
from .tokenization import TokenRow
from .transformer import TransformerClassifier

MIN_FAST_TOKENS = 16384  # for fewer tokens, converting the model costs more time than it saves
MIN_SAFE_MARGIN = 0.2  # between the two largest logits; raised to the largest error that a call observes
SAMPLE_STRIDE = 128
LOWEST_MARGIN_FRACTION = 1 / 64
MAX_SAMPLE_DIFFERENCE = 0.03  # in probability, on average

_CONVERSION_LOCK = Lock()  # not an attribute, because a classifier can be pickled


class FastClassifier(TransformerClassifier):
    """Runs a large call in int8 or bf16, and repeats in fp32 the rows whose label the error could change.

    int8 is used for a BERT-like hybrid model on a CPU, if the `onnx` extra is installed, and otherwise bf16 if the
    device has it. The error depends on the model and is largest near a decision boundary, so each call measures it
    on its lowest-margin rows. If the probabilities of an evenly spaced sample differ too much, all rows are repeated.
    """

    def compute_logits(self, rows: Sequence[TokenRow]) -> np.ndarray:
        if sum(len(row["input_ids"]) for row in rows) < MIN_FAST_TOKENS:
            return super().compute_logits(rows)
        with _CONVERSION_LOCK:  # concurrent first calls would each convert the model
            compute_approximate_logits = self._compute_approximate_logits
        if compute_approximate_logits is None:
            return super().compute_logits(rows)
        approximate_logits = compute_approximate_logits(rows)
        if not np.isfinite(approximate_logits).all():
            return super().compute_logits(rows)
        logits, margins = approximate_logits.copy(), compute_margins(approximate_logits)
        is_exact, is_sampled = np.zeros(len(rows), bool), np.arange(len(rows)) % SAMPLE_STRIDE == 0
        is_pending = is_sampled | (margins < MIN_SAFE_MARGIN)
        is_pending[margins.argsort()[: ceil(LOWEST_MARGIN_FRACTION * len(rows))]] = True
        while is_pending.any():
            logits[is_pending] = super().compute_logits(list(compress(rows, is_pending)))
            is_exact |= is_pending
            is_pending = ~is_exact & (margins <= np.ptp(logits - approximate_logits, axis=1).max())
            differences = compute_softmax(logits[is_sampled]) - compute_softmax(approximate_logits[is_sampled])
            if np.abs(differences).max(1).mean() > MAX_SAMPLE_DIFFERENCE:
                is_pending = ~is_exact
        self.has_approximate_scores |= not is_exact.all()
        return logits

    @cached_property
    def _compute_approximate_logits(self) -> Callable[[Sequence[TokenRow]], np.ndarray] | None:
        model = self.model
        is_hybrid_on_cpu = isinstance(model, BertForHybridRobustClassification) and model.device.type == "cpu"
        if is_hybrid_on_cpu and find_spec("onnx") and find_spec("onnxruntime"):
            from .graph_encoder import build_graph, can_build_graph
            from .onnx_classifier import GraphRunner

            if can_build_graph(model.config):
                graph = build_graph(model, int8=True).SerializeToString()
                return GraphRunner(graph, model.preprocessor).compute_logits
        if not has_fast_bf16(model.device):
            return None
        shared_parts = [getattr(model, name, None) for name in ("tokenizer", "preprocessor")]
        return partial(self._run_model, deepcopy(model, {id(part): part for part in shared_parts}).to(torch.bfloat16))
