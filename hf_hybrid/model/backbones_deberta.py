"""DeBERTa-v2 and v3 with an additive attention mask. Their standard attention casts any mask to booleans."""

from typing import Any

import torch
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention

from .input_tensors import Tokens


class BiasedSelfAttention(DisentangledSelfAttention):
    """Adds a `(rows * heads, queries, keys)` mask to the scores. The standard 4D mask keeps its standard meaning."""

    def forward(
        self,
        hidden_states: Tensor,
        attention_mask: Tensor,
        output_attentions: bool = False,
        query_states: Tensor | None = None,
        relative_pos: Tensor | None = None,
        rel_embeddings: Tensor | None = None,
    ) -> tuple[Tensor, Tensor | None]:
        if attention_mask.dim() == 4:
            return super().forward(
                hidden_states, attention_mask, output_attentions, query_states, relative_pos, rel_embeddings
            )
        queries, keys, values = (
            self.transpose_for_scores(projection(hidden_states), self.num_attention_heads)
            for projection in (self.query_proj, self.key_proj, self.value_proj)
        )
        term_count = 1 + ("c2p" in self.pos_att_type) + ("p2c" in self.pos_att_type)
        scores = queries @ (keys.mT / (self.attention_head_size * term_count) ** 0.5)
        if self.relative_attention:
            rel_embeddings = self.pos_dropout(rel_embeddings)
            scores = scores + self.disentangled_attention_bias(queries, keys, relative_pos, rel_embeddings, term_count)
        weights = self.dropout((scores + attention_mask).softmax(-1))
        by_head = (-1, self.num_attention_heads)
        context = (weights @ values).unflatten(0, by_head).transpose(1, 2).flatten(2)
        return context, weights.unflatten(0, by_head) if output_attentions else None


def run_deberta(
    backbone: Any,
    embedding_inputs: dict[str, Tensor],
    mask: Tensor,
    tokens: Tokens,
    output_attentions: bool = False,
    output_hidden_states: bool = False,
) -> BaseModelOutput:
    """Run the layers as `DebertaV2Model` does. Relative positions do not depend on a text's offset in its row."""
    encoder = backbone.encoder
    states: Any = (backbone.embeddings(**embedding_inputs),)
    attentions: Any = ()
    mask = mask.expand(-1, backbone.config.num_attention_heads, -1, -1).flatten(0, 1)
    positions, position_embeddings = encoder.get_rel_pos(states[0]), encoder.get_rel_embedding()
    for index, layer in enumerate(encoder.layer):
        hidden, weights = layer(states[-1], mask, None, positions, position_embeddings, output_attentions)
        if index == 0 and encoder.conv is not None:  # on unpacked texts, so that it does not mix neighbours
            hidden = encoder.conv(tokens.unpack(states[0]), tokens.unpack(hidden), tokens.filled.to(torch.int64))
            hidden = hidden[tokens.text, tokens.position]
        states = (*states, hidden) if output_hidden_states else (hidden,)
        attentions += (weights,)
    return BaseModelOutput(
        last_hidden_state=states[-1],
        hidden_states=states if output_hidden_states else None,
        attentions=attentions if output_attentions else None,
    )
