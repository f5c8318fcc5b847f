"""Write a model as an ONNX graph. Spelling repair and tagging stay in Python, in front of the graph."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
import torch

from ..errors import InputError, require_libraries
from ..inference.graph_encoder import build_graph, can_build_graph
from ..inference.model_formats import GRAPH_FILE
from ..linguistics.rules.base import Example
from ..model.checkpoint import save_preprocessor
from ..model.input_tensors import Tokens
from .early_exit import fit_exit_heads

MAX_INLINE_PARAMETERS = 400_000_000  # in fp32, more would exceed the 2 GB limit of a protobuf message


def export_onnx(model: Any, directory: Path, int8: bool = False, examples: Sequence[Example] = ()) -> None:
    """Write the graph, the config, the tokenizer and the spelling dictionary.

    Args:
        model (`BertForHybridRobustClassification`): The model, in evaluation mode.
        directory (`Path`): An existing empty directory.
        int8 (`bool`): Whether to quantize the matrix products.
        examples (`Sequence[Example]`): With `int8`, the texts that early exits are fitted on.

    Raises:
        InputError: If the head is not `"pooled"`.
    """
    if model.config.head != "pooled":
        raise InputError(f"ONNX export supports only the pooled head, not head={model.config.head!r}")
    path = directory / GRAPH_FILE
    if can_build_graph(model.config):
        graph = build_graph(model, int8, fit_exit_heads(model, examples) if int8 else None)
    else:
        graph = _trace_graph(model)
        graph = _quantize_graph(graph, path) if int8 else graph
    is_large = not int8 and model.num_parameters() > MAX_INLINE_PARAMETERS
    onnx.save(graph, path, save_as_external_data=is_large, location=f"{GRAPH_FILE}.data")
    config = json.loads(model.config.to_json_string())
    config.pop("auto_map", None)  # an export contains no code
    (directory / "config.json").write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")
    save_preprocessor(directory, model.tokenizer, model.preprocessor)


class _TensorModel(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, *fields: torch.Tensor) -> torch.Tensor:
        return self.model.run(Tokens(*fields)).logits


def _trace_graph(model: Any) -> onnx.ModelProto:
    require_libraries("onnxscript")
    from onnx_ir.passes.common import ClearMetadataAndDocStringPass

    # The sizes all differ, so that the tracer does not take two dimensions to be equal.
    aspects = ["a"] * 5 if model.config.needs_aspect else None
    tables = model.build_token_tables(model.tokenizer(["a " * count for count in (9, 8, 7, 2, 1)], aspects).input_ids)
    tokens = model.cpu().pack_token_tables(tables, min_length=max(map(len, tables)) + 9)
    dimensions = tuple(
        {0: "texts", 1: "longest"} if name in ("slots", "filled") else {0: "rows", 1: "tokens"}
        for name in Tokens._fields
    )
    with torch.no_grad():
        program: Any = torch.onnx.export(
            _TensorModel(model).eval(),
            tuple(tokens),
            input_names=list(Tokens._fields),
            output_names=["logits"],
            dynamic_shapes=(dimensions,),
            verbose=False,
        )
    ClearMetadataAndDocStringPass()(program.model)  # the metadata contains stack traces, with local paths
    return program.model_proto


def _quantize_graph(graph: onnx.ModelProto, path: Path) -> onnx.ModelProto:
    from onnxruntime.quantization import quantize_dynamic

    del graph.graph.value_info[:]  # the quantizer infers shapes itself, and disagrees about their names
    quantize_dynamic(graph, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
    return onnx.load(path)
