"""Build the ONNX graph of a BERT-like hybrid model directly from its weights.

That takes about a second, and gives fused attention with H as its attention bias.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import onnx

from .graph_builder import GraphBuilder
from .graph_inputs import build_attention_bias, build_embeddings, describe_inputs, to_array
from .graph_layers import LayerWriter
from .onnx_classifier import EXACT_INPUT

HEAD_ACTIVATIONS = {"bert": "Tanh", "roberta": "Tanh", "xlm-roberta": "Tanh", "distilbert": "Relu", "electra": "Gelu"}
MASKED_SCORE = -1e4


class ExitHead(NamedTuple):
    """A linear classifier on the mean hidden state `x` of an intermediate layer.

    Its logits are `weight @ (x - mean) + bias`. A text exits if the margin between the two largest exceeds
    `threshold * sqrt(1 + |whitening @ (x - mean)|²)`, which is larger for a text unlike those it was fitted on.
    """

    mean: np.ndarray
    weight: np.ndarray
    bias: np.ndarray
    whitening: np.ndarray
    threshold: float


class _Activations(NamedTuple):
    """The names of the values that have one entry for each text which has not exited."""

    hidden: str  # (texts, tokens, hidden_size)
    bias: str  # (texts, heads or 1, queries, keys), including the padding mask
    mean_weights: str  # (texts, 1, tokens): uniform over the aspect, or else over the text


def can_build_graph(config: Any) -> bool:
    """Return whether `build_graph` supports a model with this `HybridNoiseConfig`."""
    backbone = config.text_config
    activation = getattr(backbone, "activation" if backbone.model_type == "distilbert" else "hidden_act", None)
    is_supported = backbone.model_type in HEAD_ACTIVATIONS and activation == "gelu" and backbone.num_hidden_layers > 0
    return is_supported and config.head == "pooled"


def build_graph(model: Any, int8: bool = False, exit_heads: Mapping[int, ExitHead] | None = None) -> onnx.ModelProto:
    """Return a graph from the fields of a `PackedBatch`, with one text in each row, to logits.

    Args:
        model (`BertForHybridRobustClassification`): A model for which `can_build_graph` is true.
        int8 (`bool`): Whether to quantize the input embeddings and the encoder's matrix products.
        exit_heads (`Mapping[int, ExitHead]`, *optional*): Exit heads, by the number of layers that precede them.
            The graph then has a further boolean input, `EXACT_INPUT`, which disables them.
    """

    def apply_remaining_layers(graph: GraphBuilder, state: _Activations, start: int) -> str:
        for depth in range(start + 1, model.config.text_config.num_hidden_layers + 1):
            state = state._replace(hidden=layers.apply_layer(graph, depth - 1, state.hidden, state.bias))
            if exit_heads and depth in exit_heads:
                return apply_exit(graph, state, exit_heads[depth], depth)
        return _apply_head(graph, model, state)

    def apply_exit(graph: GraphBuilder, state: _Activations, head: ExitHead, depth: int) -> str:
        logits, is_confident = _apply_exit_head(graph, head, _pool_mean(graph, state))
        indices = graph.Reshape(graph.NonZero(graph.Or(graph.Not(is_confident), EXACT_INPUT)), [-1])

        def replace_pending_logits(branch: GraphBuilder) -> str:
            pending = _Activations(*(branch.Gather(value, indices) for value in state))
            return branch.ScatterND(
                logits, branch.Unsqueeze(indices, [1]), apply_remaining_layers(branch, pending, depth)
            )

        return graph.apply_if(graph.Greater(graph.Size(indices), 0), replace_pending_logits, logits)

    graph, layers = GraphBuilder(), LayerWriter(model, int8)
    exact_input = [onnx.helper.make_tensor_value_info(EXACT_INPUT, onnx.TensorProto.BOOL, [])] if exit_heads else []
    logits = apply_remaining_layers(graph, _build_first_activations(graph, model, int8), 0)
    return graph.build_model([*describe_inputs(), *exact_input], logits)


def build_feature_graph(model: Any) -> onnx.ModelProto:
    """Return the int8 graph whose output concatenates the mean hidden state of each layer and the logits."""
    graph, layers, features = GraphBuilder(), LayerWriter(model, int8=True), []
    state = _build_first_activations(graph, model, int8=True)
    for index in range(model.config.text_config.num_hidden_layers):
        state = state._replace(hidden=layers.apply_layer(graph, index, state.hidden, state.bias))
        features.append(_pool_mean(graph, state))
    return graph.build_model(describe_inputs(), graph.Concat(*features, _apply_head(graph, model, state), axis=1))


def _build_first_activations(graph: GraphBuilder, model: Any, int8: bool) -> _Activations:
    mask = graph.Unsqueeze(graph.Where("real", 0.0, MASKED_SCORE), [1, 2])
    if model.config.gamma:
        gamma = to_array(model.pre_classifier.gamma)[:, None, None]
        bias = graph.Add(graph.Mul(graph.Unsqueeze(build_attention_bias(graph, model), [1]), gamma), mask)
    else:
        bias = graph.Expand(mask, graph.Shape(graph.Unsqueeze("real", [1, 3])))
    is_aspect = graph.Greater("target", 0)
    has_no_aspect = graph.Not(graph.Gather(is_aspect, [0], axis=1))  # an aspect includes the first token
    weights = graph.to_float(graph.Or(is_aspect, graph.And("real", has_no_aspect)))
    mean_weights = graph.Unsqueeze(graph.Div(weights, graph.ReduceSum(weights, [1])), [1])
    return _Activations(build_embeddings(graph, model, int8), bias, mean_weights)


def _pool_mean(graph: GraphBuilder, state: _Activations) -> str:
    return graph.Squeeze(graph.MatMul(state.mean_weights, state.hidden), [1])


def _apply_head(graph: GraphBuilder, model: Any, state: _Activations) -> str:
    head = model.classifier
    pooled = graph.Gather(state.hidden, 0, axis=1) if head.reads_first_token_only else _pool_mean(graph, state)
    activate = getattr(graph, HEAD_ACTIVATIONS[model.config.text_config.model_type])
    features = activate(graph.apply_linear(pooled, to_array(head.dense.weight), to_array(head.dense.bias)))
    return graph.apply_linear(features, to_array(head.out_proj.weight), to_array(head.out_proj.bias))


def _apply_exit_head(graph: GraphBuilder, head: ExitHead, pooled: str) -> tuple[str, str]:
    """Return the head's logits, and whether each text may exit."""
    centered = graph.Sub(pooled, head.mean)
    logits = graph.apply_linear(centered, head.weight, head.bias)
    largest, _ = graph.TopK(logits, [2], output_count=2)
    margin = graph.MatMul(largest, np.array([1, -1], np.float32))
    leverage = graph.ReduceSumSquare(graph.MatMul(centered, head.whitening.T), [1], keepdims=0)
    return logits, graph.Greater(margin, graph.Mul(graph.Sqrt(graph.Add(leverage, 1.0)), head.threshold))
