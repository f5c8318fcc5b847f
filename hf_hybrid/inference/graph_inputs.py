"""The ONNX nodes between a batch of token tables and the first encoder layer: the embeddings, R, S and H.

They compute what `HybridNoise.forward` does in evaluation mode, for a batch with one text in each row.
"""

from functools import reduce
from typing import Any

import numpy as np
import onnx

from ..model.input_settings import get_first_position
from ..model.input_tables import Cue
from ..model.method_alignment import CONTEXT_WORDS
from .graph_builder import GraphBuilder, quantize_rows

INTEGER_INPUTS = ("id", "type", "word", "clause", "cue", "negator", "target", "position")  # fields of `PackedBatch`


def describe_inputs() -> list[onnx.ValueInfoProto]:
    """Return the declarations of the graph's inputs."""
    types = dict.fromkeys(INTEGER_INPUTS, onnx.TensorProto.INT64) | {"real": onnx.TensorProto.BOOL}
    return [onnx.helper.make_tensor_value_info(name, types[name], ["texts", "tokens"]) for name in types]


def to_array(tensor: Any) -> np.ndarray:
    """Return a torch tensor as a float32 array."""
    return tensor.detach().float().cpu().numpy()


def apply_layer_norm(graph: GraphBuilder, value: str, module: Any) -> str:
    """Apply a `torch.nn.LayerNorm`."""
    return graph.LayerNormalization(value, to_array(module.weight), to_array(module.bias), epsilon=module.eps)


def build_embeddings(graph: GraphBuilder, model: Any, int8: bool) -> str:
    """Return the input of the first encoder layer, of shape `(texts, tokens, hidden_size)`."""
    backbone, module = model.base_model, model.base_model.embeddings
    if int8:
        quantized, scales = quantize_rows(to_array(module.word_embeddings.weight))
        hidden = graph.Mul(graph.to_float(graph.Gather(quantized, "id")), graph.Gather(scales[:, None], "id"))
    else:
        hidden = graph.Gather(to_array(module.word_embeddings.weight), "id")
    if model.config.alpha < 1:
        hidden = graph.Add(hidden, _build_rule_offset(graph, model, hidden))
    first_position = get_first_position(backbone.config.model_type, backbone.config.pad_token_id)
    hidden = graph.Add(hidden, graph.Gather(to_array(module.position_embeddings.weight)[first_position:], "position"))
    if hasattr(module, "token_type_embeddings"):
        hidden = graph.Add(hidden, graph.Gather(to_array(module.token_type_embeddings.weight), "type"))
    hidden = apply_layer_norm(graph, hidden, module.LayerNorm)
    if projection := getattr(backbone, "embeddings_project", None):
        hidden = graph.apply_linear(hidden, to_array(projection.weight), to_array(projection.bias))
    return hidden


def build_attention_bias(graph: GraphBuilder, model: Any) -> str:
    """Return H, of shape `(texts, queries, keys)`."""

    def as_queries(value: str) -> str:
        return graph.Unsqueeze(value, [2])

    def as_keys(value: str) -> str:
        return graph.Unsqueeze(value, [1])

    def compare_pairs(query_value: str, key_value: str) -> str:
        return graph.Mul(graph.to_float(graph.Equal(as_queries(query_value), as_keys(key_value))), is_key_word)

    def add_transpose(value: str) -> str:
        return graph.Add(value, graph.Transpose(value, perm=[0, 2, 1]))

    config, is_word = model.config, graph.to_float(graph.Greater("word", 0))
    is_key_word, is_aspect = as_keys(is_word), graph.to_float("target")
    same_word = compare_pairs("word", "word")
    affect_sums = graph.MatMul(same_word, graph.Gather(to_array(model.pre_classifier.affect), "id"))
    affect = graph.Div(affect_sums, graph.Max(graph.ReduceSum(same_word, [2]), 1.0))
    valence, arousal, dominance = (graph.Gather(affect, index, axis=2) for index in range(3))
    importance = graph.Sum(
        graph.Mul(graph.Abs(valence), float(config.valence_weight)),
        graph.Mul(graph.Relu(graph.Add(arousal, 1.0)), config.arousal_weight / 2),
        graph.Mul(graph.Abs(dominance), float(config.dominance_weight)),
    )
    is_intensifier, is_ambiguous = (
        as_queries(graph.to_float(graph.Equal("cue", int(cue)))) for cue in (Cue.EXAGGERATION, Cue.AMBIGUOUS)
    )
    word = graph.to_float("word")
    distance = graph.Abs(graph.Sub(as_queries(word), as_keys(word)))
    is_near = graph.to_float(graph.And(graph.Greater(distance, 0.0), graph.LessOrEqual(distance, float(CONTEXT_WORDS))))
    components = [
        graph.Min(add_transpose(compare_pairs("negator", "word")), 1.0),
        graph.Relu(graph.Mul(as_queries(graph.Neg(valence)), as_keys(valence))),
        add_transpose(graph.Mul(is_intensifier, as_keys(graph.Abs(valence)))),
        graph.Mul(graph.Mul(is_near, is_key_word), is_ambiguous),
        as_keys(graph.Mul(importance, graph.Mul(is_word, graph.Sub(1.0, is_aspect)))),
    ]
    if config.preprocessing_settings.accepts_aspect:
        components.append(graph.Mul(compare_pairs("clause", "clause"), as_queries(is_aspect)))
    return reduce(graph.Add, components)


def _build_rule_offset(graph: GraphBuilder, model: Any, embeddings: str) -> str:
    down, up = (to_array(matrix.flatten(0, 1)) for matrix in (model.pre_classifier.down, model.pre_classifier.up))
    # Row `cue` selects the rule of that cue, and the last row selects negation.
    masks = np.zeros((len(Cue) + 1, 3), np.float32)
    masks[[-1, Cue.EXAGGERATION, Cue.AMBIGUOUS], [0, 1, 2]] = 1 - model.config.alpha
    mask_rows = graph.Where(graph.Greater("negator", 0), len(Cue), "cue")
    mask = graph.Gather(masks.repeat(model.config.rule_rank, 1), mask_rows)
    return graph.MatMul(graph.Mul(graph.MatMul(embeddings, down.T), mask), up)
