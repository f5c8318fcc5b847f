"""The pooled head, and the registry of all heads.

A head maps `(hidden, embeddings, tokens)` to logits. `hidden` has the shape `(texts, longest text, hidden_size)` and
is zero past the end of each text; if the head's `reads_first_token_only` is true, it may contain only the first token.
"""

from torch import Tensor, nn
from transformers.activations import ACT2FN

from .backbones import ARCHITECTURES
from .config_sharing import ConfigSharingModule
from .configuration_hybrid import HybridNoiseConfig
from .head_aen import AenHead
from .head_bilstm import BilstmCnnHead, BilstmHead
from .input_spans import SpanTag
from .input_tensors import Tokens, compute_masked_mean


class PooledHead(ConfigSharingModule):
    """The head of each architecture's standard classifier: pooling, a dense layer, dropout and the output layer."""

    def __init__(self, config: HybridNoiseConfig) -> None:
        super().__init__(config)
        backbone = config.text_config
        spec, size = ARCHITECTURES[backbone.model_type], backbone.hidden_size
        is_modernbert = backbone.model_type == "modernbert"
        self.dense = nn.Linear(size, size, bias=not is_modernbert or backbone.classifier_bias)
        self.activation = ACT2FN[getattr(backbone, spec.activation, spec.activation)]
        self.norm = nn.LayerNorm(size, backbone.norm_eps, bias=backbone.norm_bias) if is_modernbert else nn.Identity()
        rates = (getattr(backbone, field, None) for field in spec.dropout_fields)
        self.dropout = nn.Dropout(next(rate for rate in rates if rate is not None))
        self.out_proj = nn.Linear(size, len(config.label_names))
        self.span_tagger = nn.Linear(size, len(SpanTag)) if config.has_span_tagger else None

    @property
    def reads_first_token_only(self) -> bool:
        """Whether the head pools by the first token, and so needs no other hidden state."""
        if self.config.pooling:
            return self.config.pooling == "first"
        return getattr(self.config.text_config, "classifier_pooling", "cls") == "cls"  # a field of ModernBERT

    def forward(self, hidden: Tensor, embeddings: Tensor, tokens: Tokens) -> Tensor:
        """Return `(texts, labels)` logits."""
        pooled = hidden[:, 0] if self.reads_first_token_only else compute_masked_mean(hidden, get_pooling_mask(tokens))
        logits = self.out_proj(self.dropout(self.norm(self.activation(self.dense(pooled)))))
        if self.training and self.span_tagger:  # DDP needs its gradient even in a run that trains no spans
            return logits + 0 * self.span_tagger(pooled).sum()
        return logits


def get_pooling_mask(tokens: Tokens) -> Tensor:
    """Select each text's aspect tokens, which include its first token, or all its tokens if it has no aspect."""
    is_aspect = tokens.unpack(tokens.target[..., None])[..., 0] > 0
    return is_aspect | (tokens.filled & ~is_aspect[:, :1])


HEAD_CLASSES = {"pooled": PooledHead, "aen": AenHead, "bilstm": BilstmHead, "bilstm-cnn": BilstmCnnHead}
