"""Predict with a hybrid or standard Transformers text classifier in torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ..linguistics.rules.base import Example
from ..model.backbones import ARCHITECTURES, get_max_tokens
from ..model.input_spans import Span
from .base import EncoderClassifier, compute_softmax
from .span_prediction import predict_spans
from .tokenization import TokenRow, batch_by_length, pad_batch

CPU_BATCH_TOKENS = 2048  # the activations of a batch fit in the CPU's cache
ACCELERATOR_BATCH_TOKENS = 16384
DEFAULT_TOKEN_LIMIT = 512  # for a model without position embeddings, such as XLNet


def get_label_names(config: Any) -> list[str]:
    """Return the label names of a model config, in the order of the logits."""
    return [str(config.id2label[index]) for index in range(config.num_labels)]


def get_token_limit(config: Any, tokenizer: Any, requested: int | None = None) -> int:
    """Return the maximum number of tokens in a row: the least of the model's, the tokenizer's and `requested`."""
    backbone = config.get_text_config()
    if hasattr(config, "preprocessing_settings"):
        limit = config.preprocessing_settings.max_tokens
    elif backbone.model_type in ARCHITECTURES:
        limit = get_max_tokens(backbone)
    else:
        limit = max(0, getattr(backbone, "max_position_embeddings", 0)) or DEFAULT_TOKEN_LIMIT
    return min(limit, tokenizer.model_max_length, requested or limit)


def get_batch_token_budget(model: Any) -> int:
    """Return the number of padded tokens in a batch that suits the model's device."""
    return CPU_BATCH_TOKENS if model.device.type == "cpu" else ACCELERATOR_BATCH_TOKENS


def trust_tokenizer(model: Any, tokenizer: Any) -> None:
    """Disable a hybrid model's warning about lost emoji if `tokenizer` is its own, which keeps them."""
    if tokenizer is getattr(model, "tokenizer", None) and getattr(model, "preprocessor", None):
        model.preprocessor.may_miss_emoji = False


class TransformerClassifier(EncoderClassifier):
    """Classifies with a torch model, in the model's own precision.

    Args:
        model (`PreTrainedModel`): A sequence classifier in evaluation mode.
        tokenizer (`PreTrainedTokenizerBase`): Its tokenizer.
        max_length (`int`, *optional*): A token limit below the model's.
        use_aspect (`bool`, *optional*): See `load_classifier`.
    """

    def __init__(
        self, model: Any, tokenizer: Any, max_length: int | None = None, use_aspect: bool | None = None
    ) -> None:
        config = model.config
        token_limit = get_token_limit(config, tokenizer, max_length)
        super().__init__(config.to_dict(), get_label_names(config), tokenizer, token_limit, use_aspect)
        self.model = model
        self.has_span_tagger = config.model_type == "hybrid_noise" and config.has_span_tagger
        trust_tokenizer(model, tokenizer)
        tokenizer("")  # clears a stored truncation setting before threads share the tokenizer

    def compute_logits(self, rows: Sequence[TokenRow]) -> np.ndarray:
        return self._run_model(self.model, rows)

    def find_aspect_spans(self, texts: Sequence[str]) -> list[list[Span]]:
        if not self.has_span_tagger:
            return super().find_aspect_spans(texts)
        return predict_spans(self.model, texts, get_batch_token_budget(self.model))

    def branch_probabilities(self, examples: Sequence[Example]) -> dict[str, np.ndarray]:
        """Return the probabilities of each branch of an ensemble head and of `"all"`; `{}` for any other head."""
        if getattr(self.model.config, "head", None) != "bilstm-cnn":
            return {}
        rows, branches = self.tokenize(examples), self.model.classifier.branches
        branch_logits = self._run_model(self.model, rows, len(branches))
        logits = {name: branch_logits[..., index] for index, name in enumerate(branches)}
        logits["all"] = self._run_model(self.model, rows)
        return {name: compute_softmax(values) for name, values in logits.items()}

    @torch.inference_mode()
    def _run_model(self, model: Any, rows: Sequence[TokenRow], branch_count: int = 0) -> np.ndarray:
        """Return the logits or, if `branch_count` is not 0, the `(rows, labels, branches)` logits."""
        token_budget = get_batch_token_budget(model)
        pad_token_id = getattr(model.config.get_text_config(), "pad_token_id", None)
        if self.tokenizer.padding_side == "left" or pad_token_id is None or pad_token_id != self.tokenizer.pad_token_id:
            token_budget = 1  # such a model reads its last token, so its rows must not be padded
        options = {"output_branch_logits": True} if branch_count else {}
        logits = torch.empty(len(rows), len(self.labels), *([branch_count] if branch_count else []))
        for indices in batch_by_length([len(row["input_ids"]) for row in rows], token_budget):
            batch = pad_batch(self.tokenizer, [rows[index] for index in indices])
            inputs = {name: tensor.to(model.device) for name, tensor in batch.items()}
            output = model(**inputs, **options, return_dict=True)
            logits[indices] = (output.branch_logits if branch_count else output.logits).float().cpu()
        return logits.numpy()
