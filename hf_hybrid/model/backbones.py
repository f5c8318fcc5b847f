"""How the supported encoder architectures differ, and how to run one on packed rows with an attention bias."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import AutoModel
from transformers.modeling_outputs import BaseModelOutput

from .input_settings import count_positions, get_first_position
from .input_tensors import Tokens


class ArchitectureSpec(NamedTuple):
    """The layout of an architecture's standard classifier, so that a fine-tuned one loads completely."""

    head_keys: dict[str, str]  # maps patterns of its parameter names to those of `PooledHead`
    activation: str  # the head's activation, or the config field that names it
    dropout_fields: tuple[str, ...]  # the first that is set applies to the head
    attention_layers: tuple[str, ...]  # LoRA's default target modules


OUTPUT_KEYS = {r"^classifier\.weight$": "classifier.out_proj.weight", r"^classifier\.bias$": "classifier.out_proj.bias"}
POOLER_KEYS = {r"^pooler\.": "classifier.", **OUTPUT_KEYS}
DISTILBERT_KEYS = {rf"^pre_classifier\.{name}$": f"classifier.dense.{name}" for name in ("weight", "bias")}
BERT_DROPOUT = ("classifier_dropout", "hidden_dropout_prob")
BERT_ATTENTION = ("query", "value")
ARCHITECTURES = {
    "bert": ArchitectureSpec({r"^bert\.pooler\.": "classifier.", **POOLER_KEYS}, "tanh", BERT_DROPOUT, BERT_ATTENTION),
    "distilbert": ArchitectureSpec(DISTILBERT_KEYS | OUTPUT_KEYS, "relu", ("seq_classif_dropout",), ("q_lin", "v_lin")),
    "roberta": ArchitectureSpec({}, "tanh", BERT_DROPOUT, BERT_ATTENTION),
    "xlm-roberta": ArchitectureSpec({}, "tanh", BERT_DROPOUT, BERT_ATTENTION),
    "modernbert": ArchitectureSpec(
        {r"^head\.": "classifier.", **OUTPUT_KEYS}, "classifier_activation", ("classifier_dropout",), ("Wqkv",)
    ),
    "deberta-v2": ArchitectureSpec(
        POOLER_KEYS, "pooler_hidden_act", ("cls_dropout", "hidden_dropout_prob"), ("query_proj", "value_proj")
    ),
    "electra": ArchitectureSpec({}, "gelu", BERT_DROPOUT, BERT_ATTENTION),
    "mpnet": ArchitectureSpec({}, "tanh", ("hidden_dropout_prob",), ("q", "v")),
}
# Layers whose parts can be called directly. FSDP and other wrappers change the class, and need their hooks to run.
SEPARABLE_LAYER_NAMES = ("BertLayer", "RobertaLayer", "XLMRobertaLayer")


def get_config_values(backbone_config: Any) -> dict[str, Any]:
    """Return a backbone's config as a shallow dictionary, which is much faster than `to_dict`."""
    return {**vars(backbone_config), "model_type": backbone_config.model_type}


def get_max_tokens(backbone_config: Any) -> int:
    """Return the number of tokens that the backbone has positions for."""
    return count_positions(get_config_values(backbone_config))


def get_embedding_size(backbone_config: Any) -> int:
    """Return the size of an input embedding, which ELECTRA and DeBERTa may project to `hidden_size`."""
    return getattr(backbone_config, "embedding_size", backbone_config.hidden_size)


def build_backbone(backbone_config: Any) -> Any:
    """Return an uninitialized encoder without a pooler, whose attention accepts an additive bias."""
    backbone = AutoModel.from_config(backbone_config)
    if hasattr(backbone, "pooler"):
        backbone.pooler = None
    if backbone_config.model_type == "deberta-v2":
        from .backbones_deberta import BiasedSelfAttention

        for layer in backbone.encoder.layer:
            layer.attention.self = BiasedSelfAttention(backbone_config)
    return backbone


def run_encoder(backbone: Any, embeddings: Tensor, bias: Tensor | None, tokens: Tokens, **outputs: bool) -> Any:
    """Run the backbone on a packed batch. One without layers (word vectors only) returns `embeddings`.

    Args:
        backbone (`PreTrainedModel`): The result of `build_backbone`.
        embeddings (`Tensor`): Input embeddings of shape `(rows, sequence_length, embedding_size)`.
        bias (`Tensor`, *optional*): `(rows, heads, queries, keys)`, added to the attention scores of every layer.
        tokens (`Tokens`): The packed batch.
        outputs: `output_attentions` and `output_hidden_states`.

    Returns:
        `BaseModelOutput` in the packed layout.
    """
    config = backbone.config
    if not config.num_hidden_layers:
        return BaseModelOutput(last_hidden_state=embeddings)
    inputs, mask = build_embedding_inputs(config, embeddings, tokens), build_additive_mask(embeddings, bias, tokens)
    if config.model_type == "deberta-v2":
        from .backbones_deberta import run_deberta

        return run_deberta(backbone, inputs, mask, tokens, **outputs)
    if config.model_type == "modernbert":  # a single mask would remove its sliding window
        distance = (tokens.position[:, None, :, None] - tokens.position[:, None, None]).abs()
        sliding_mask = mask.masked_fill(distance > config.sliding_window, torch.finfo(mask.dtype).min)
        masks = {"full_attention": mask, "sliding_attention": sliding_mask}
        return backbone(**inputs, attention_mask=masks, return_dict=True, **outputs)
    return backbone(**inputs, attention_mask=mask, return_dict=True, **outputs)


def encode_first_tokens(backbone: Any, embeddings: Tensor, bias: Tensor | None, tokens: Tokens) -> Tensor:
    """Return each text's first hidden state. Where possible, the last feed-forward block skips the other tokens."""
    layers = list(backbone.encoder.layer) if hasattr(backbone, "encoder") else []
    if not layers or type(layers[-1]).__name__ not in SEPARABLE_LAYER_NAMES:
        return tokens.gather_first(run_encoder(backbone, embeddings, bias, tokens).last_hidden_state)
    hidden = backbone.embeddings(**build_embedding_inputs(backbone.config, embeddings, tokens))
    mask, last_layer = build_additive_mask(embeddings, bias, tokens), layers.pop()
    for layer in layers:
        hidden = layer(hidden, mask)
    attended, _ = last_layer.attention.self(hidden, attention_mask=mask)
    first_tokens = last_layer.attention.output(tokens.gather_first(attended), tokens.gather_first(hidden))
    return last_layer.feed_forward_chunk(first_tokens)


def build_embedding_inputs(backbone_config: Any, embeddings: Tensor, tokens: Tokens) -> dict[str, Tensor]:
    """Return the keyword arguments of the embedding layer, with positions that restart in each text."""
    positions = tokens.position
    pad_token_id = backbone_config.pad_token_id
    if first_position := get_first_position(backbone_config.model_type, pad_token_id):
        positions = torch.where(tokens.real, positions + first_position, pad_token_id)
    inputs = {"inputs_embeds": embeddings, "position_ids": positions}
    if hasattr(backbone_config, "type_vocab_size"):
        inputs["token_type_ids"] = tokens.type
    return inputs


def build_additive_mask(embeddings: Tensor, bias: Tensor | None, tokens: Tokens) -> Tensor:
    """Return the 4D attention mask that contains `bias` and separates the packed texts."""
    device_type = embeddings.device.type
    dtype = torch.get_autocast_dtype(device_type) if torch.is_autocast_enabled(device_type) else embeddings.dtype
    bias = embeddings.new_zeros(()) if bias is None else bias
    return torch.where(tokens.build_attention_mask()[:, None], bias.to(dtype), torch.finfo(dtype).min)
