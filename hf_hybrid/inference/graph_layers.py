"""The ONNX nodes of one BERT-like encoder layer, in fp32 or int8."""

from threading import get_ident
from typing import Any

import numpy as np
import torch

from .graph_builder import GraphBuilder
from .graph_inputs import apply_layer_norm, to_array

# The query, key, value and output projections, a LayerNorm, the two feed-forward projections and a LayerNorm.
BERT_MODULES = (
    *("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"),
    *("attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm"),
)
DISTILBERT_MODULES = (
    *("attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin"),
    *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
)
# Activation outliers occur on special tokens and punctuation, so a few sentences reveal their channels.
CALIBRATION_TEXTS = ("The food was not good, but the staff were lovely!", "Sales rose 3% in May.", "i hate this phone")
OUTLIER_QUANTILE = 0.98
SMOOTHING_EXPONENT = 0.8
MIN_SMOOTHING_SCALE = 3.0  # a smaller reduction of the range is not worth an additional operator


class LayerWriter:
    """Appends a model's encoder layers to a graph.

    In int8, a few input channels of a projection are many times larger than the rest, and would take up the whole
    quantization range. They are scaled down, and their weights up (SmoothQuant, Xiao et al. 2023).
    """

    def __init__(self, model: Any, int8: bool) -> None:
        self.backbone, self.int8 = model.base_model, int8
        self.scales = _measure_outlier_scales(model) if int8 else {}

    def apply_layer(self, graph: GraphBuilder, index: int, hidden: str, bias: str) -> str:
        """Return the output of layer `index`. `bias` is added to its attention scores."""
        config = self.backbone.config
        is_distilbert = config.model_type == "distilbert"
        layer = (self.backbone.transformer if is_distilbert else self.backbone.encoder).layer[index]
        names = DISTILBERT_MODULES if is_distilbert else BERT_MODULES
        query, key, value, output, attention_norm, up, down, output_norm = map(layer.get_submodule, names)
        projected = self._project(graph, hidden, query, key, value)
        projections = graph.Split(projected, axis=2, num_outputs=3, output_count=3)
        attended = graph.MultiHeadAttention(*projections, "", "", bias, num_heads=config.num_attention_heads)
        hidden = apply_layer_norm(graph, graph.Add(self._project(graph, attended, output), hidden), attention_norm)
        feed_forward = self._project(graph, graph.Gelu(self._project(graph, hidden, up)), down)
        return apply_layer_norm(graph, graph.Add(feed_forward, hidden), output_norm)

    def _project(self, graph: GraphBuilder, value: str, *modules: Any) -> str:
        """Apply linear modules to the same input in one product, and concatenate their outputs."""
        weight = np.concatenate([to_array(module.weight) for module in modules])
        if (scales := self.scales.get(modules[0])) is not None:
            value, weight = graph.Mul(value, 1 / scales), weight * scales
        bias = np.concatenate([to_array(module.bias) for module in modules])
        return graph.apply_linear(value, weight, bias, self.int8)


@torch.inference_mode()
def _measure_outlier_scales(model: Any) -> dict[torch.nn.Module, np.ndarray]:
    """Return a divisor for each input channel of the linear modules that have outliers."""
    scales_by_module, thread_id = {}, get_ident()

    def record_scales(module: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        if get_ident() == thread_id:  # other threads may be predicting with the same model
            maxima = to_array(inputs[0].abs().flatten(0, -2).amax(0))
            ratios = maxima / max(np.quantile(maxima, OUTLIER_QUANTILE), 1e-6)
            scales = (np.maximum(ratios, 1) ** SMOOTHING_EXPONENT).astype(np.float32)
            if scales.max() >= MIN_SMOOTHING_SCALE:
                scales_by_module[module] = scales

    pairs = [(text, "it") if model.config.needs_aspect else text for text in CALIBRATION_TEXTS]
    tables = model.build_token_tables(model.tokenizer(pairs)["input_ids"])
    modules = [module for module in model.base_model.modules() if isinstance(module, torch.nn.Linear)]
    handles = [module.register_forward_pre_hook(record_scales) for module in modules]
    try:
        model.run(model.pack_token_tables(tables), output_hidden_states=True)  # runs the last layer on all tokens
    finally:
        for handle in handles:
            handle.remove()
    return scales_by_module
