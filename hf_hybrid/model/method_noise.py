"""Equations 1 to 4 of docs/method/model.md, and the adversarial perturbation."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import initialization as init

from .backbones import get_embedding_size
from .config_sharing import ConfigSharingModule
from .configuration_hybrid import HybridNoiseConfig
from .input_tables import Cue
from .input_tensors import Tokens
from .method_alignment import compute_attention_bias

RULES = ("negation", "sarcasm", "polysemy")


class PerturbedInputs(NamedTuple):
    """What the method passes to the encoder."""

    embeddings: Tensor  # e_aug
    bias: Tensor | None  # γ·H, as (rows, heads, queries, keys)
    importance: Tensor  # S


class HybridNoise(ConfigSharingModule):
    """All parameters and buffers of the method, in one module so that an adapter saves them."""

    affect: Tensor  # valence, arousal and dominance of each token, from -1 to 1
    spread: Tensor  # the standard deviation of the input embedding matrix

    def __init__(self, config: HybridNoiseConfig) -> None:
        super().__init__(config)
        backbone = config.text_config
        self.down = nn.Parameter(torch.empty(len(RULES), config.rule_rank, get_embedding_size(backbone)))
        self.up = nn.Parameter(torch.empty_like(self.down))
        self.gamma = nn.Parameter(torch.empty(backbone.num_attention_heads))
        self.register_buffer("affect", torch.empty(backbone.vocab_size, 3))
        self.register_buffer("spread", torch.empty(()))

    def reset_parameters(self) -> None:
        """Initialize each R to the identity, γ to `config.gamma` and the affect table to zeros."""
        init.normal_(self.down)
        init.zeros_(self.up)
        init.constant_(self.gamma, self.config.gamma)
        init.zeros_(self.affect)
        init.constant_(self.spread, self.config.text_config.initializer_range)

    def get_extra_state(self) -> Tensor:
        """Return the config as bytes. An adapter has no config.json, so it stores its settings and labels here."""
        return torch.tensor(list(self.config.to_json_string().encode()), dtype=torch.uint8, device="cpu")

    def set_extra_state(self, state: Tensor) -> None:
        """Ignore `state`: `from_pretrained` reads it before it builds the model."""

    def compute_word_affect(self, tokens: Tokens) -> Tensor:
        """Give each token the mean affect of its word's tokens. Special tokens get zeros."""
        is_same_word = (tokens.word[:, :, None] == tokens.word[:, None]) & (tokens.word > 0)[:, None]
        weights = (tokens.build_attention_mask() & is_same_word).to(self.affect.dtype)
        return weights @ self.affect[tokens.id] / weights.sum(-1, keepdim=True).clamp_min(1)

    def compute_importance(self, affect: Tensor, tokens: Tokens) -> Tensor:
        """Return S, which grows with a word's distance from neutral and with its arousal. It is 0 on the aspect."""
        valence, arousal, dominance = affect.unbind(-1)
        return ((tokens.word > 0) & (tokens.target == 0)) * (
            self.config.valence_weight * valence.abs()
            + self.config.arousal_weight * (arousal + 1).clamp_min(0) / 2
            + self.config.dominance_weight * dominance.abs()
        )

    def compute_rule_offset(self, embeddings: Tensor, tokens: Tokens) -> Tensor:
        """Return (R - I)·e. A mask in place of branching keeps every R in the graph, for DDP and for export."""
        mask = get_rule_mask(tokens).repeat_interleave(self.config.rule_rank, -1)
        return (embeddings @ self.down.flatten(0, 1).T * mask) @ self.up.flatten(0, 1)

    def forward(self, embeddings: Tensor, tokens: Tokens, noise_scale: float = 1.0) -> PerturbedInputs:
        """Apply the noise and R to the embeddings, and compute the attention bias γ·H and the importance S."""
        config, mixed, bias = self.config, embeddings, None
        affect = self.compute_word_affect(tokens)
        importance = self.compute_importance(affect, tokens)
        if self.training and config.sigma:
            deviation = noise_scale * config.sigma * self.spread * importance.sqrt()
            mixed = mixed + config.alpha * deviation[..., None] * torch.randn_like(embeddings)
        if config.alpha < 1:
            mixed = mixed + (1 - config.alpha) * self.compute_rule_offset(embeddings, tokens)
        if config.gamma:
            bias = self.gamma[:, None, None] * compute_attention_bias(tokens, affect[..., 0], importance)[:, None]
        if self.training:  # DDP needs a gradient for every parameter, even a disabled one
            mixed = mixed + 0 * (self.down.sum() + self.up.sum() + self.gamma.sum())
        return PerturbedInputs(mixed.to(embeddings.dtype), bias, importance)

    def compute_adversarial_perturbation(
        self, compute_logits: Callable[[Tensor], Tensor], inputs: PerturbedInputs, tokens: Tokens, labels: Tensor | None
    ) -> Tensor:
        """Take one normalized step along each text's loss gradient, weighted by √S.

        Args:
            compute_logits (`Callable`): Maps input embeddings to logits.
            inputs (`PerturbedInputs`): The output of `forward`.
            tokens (`Tokens`): The packed batch.
            labels (`Tensor`, *optional*): Class ids. Defaults to the model's predictions.

        Returns:
            `Tensor` like `inputs.embeddings`. Its norm over each text is `config.aim` times that of one embedding.
        """
        detached_embeddings = inputs.embeddings.detach().requires_grad_()
        logits = compute_logits(detached_embeddings).float()
        references = logits.argmax(-1) if labels is None else labels.clamp_min(0)
        is_reference = nn.functional.one_hot(references, logits.shape[-1]).bool()
        # The margin's gradient has the direction of the cross-entropy's, but does not underflow on easy rows.
        margin = logits.masked_fill(is_reference, -torch.inf).logsumexp(-1) - (logits * is_reference).sum(-1)
        (gradient,) = torch.autograd.grad(margin.sum(), detached_embeddings)
        direction = gradient.float().nan_to_num(0, 0, 0) * inputs.importance.sqrt()[..., None]
        norms = (direction.square().sum(-1)[:, None] * tokens.build_attention_mask()).sum(-1).sqrt().clamp_min(1e-12)
        step_size = self.config.aim * self.spread * gradient.shape[-1] ** 0.5
        return (step_size * direction / norms[..., None]).to(detached_embeddings.dtype)


def get_rule_mask(tokens: Tokens) -> Tensor:
    """Return a `(rows, sequence_length, rules)` mask with at most one rule per token. Negation takes precedence."""
    is_negated = tokens.negator > 0
    cue_masks = [~is_negated & (tokens.cue == cue) for cue in (Cue.EXAGGERATION, Cue.AMBIGUOUS)]
    return torch.stack([is_negated, *cue_masks], -1)
