"""Write ONNX nodes as Python calls."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

CONTRIB_DOMAIN = "com.microsoft"
CONTRIB_OPERATORS = ("DynamicQuantizeMatMul", "MultiHeadAttention")
OPSETS = {"": 21, CONTRIB_DOMAIN: 1}
IR_VERSION = 10
MAX_INT8_WEIGHT = 63  # 7 bits: on a CPU without VNNI, sums of 8-bit products saturate


class GraphBuilder:
    """Collects the nodes and the constants of one graph.

    `builder.Add(x, 1.0)` appends an `Add` node and returns the name of its output. An operand is the name of a value
    or a constant: an array, a list of int64, or a Python number.
    """

    def __init__(self, value_ids: Iterator[int] | None = None) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._value_ids = value_ids or count()

    def __getattr__(self, operator: str) -> Callable[..., Any]:
        def append_node(*operands: Any, output_count: int = 1, **attributes: Any) -> Any:
            outputs = [f"{operator}_{next(self._value_ids)}" for _ in range(output_count)]
            domain = CONTRIB_DOMAIN if operator in CONTRIB_OPERATORS else None
            inputs = [operand if isinstance(operand, str) else self._add_constant(operand) for operand in operands]
            self._nodes.append(helper.make_node(operator, inputs, outputs, domain=domain, **attributes))
            return outputs[0] if output_count == 1 else outputs

        return append_node

    def to_float(self, value: str) -> str:
        """Cast `value` to float32."""
        return self.Cast(value, to=onnx.TensorProto.FLOAT)

    def apply_linear(self, value: str, weight: np.ndarray, bias: np.ndarray, int8: bool = False) -> str:
        """Compute `value @ weight.T + bias`. With `int8`, both factors are quantized, `value` at run time."""
        if not int8:
            return self.Add(self.MatMul(value, weight.T), bias)
        quantized, scales = quantize_rows(weight, MAX_INT8_WEIGHT)
        return self.DynamicQuantizeMatMul(value, quantized.T, scales, "", bias)

    def apply_if(self, condition: str, build_then: Callable[[GraphBuilder], str], else_value: str) -> str:
        """Return the float output of the subgraph that `build_then` builds if `condition`, otherwise `else_value`."""
        then_builder, else_builder = GraphBuilder(self._value_ids), GraphBuilder(self._value_ids)
        return self.If(
            condition,
            then_branch=then_builder._build_graph(build_then(then_builder)),
            else_branch=else_builder._build_graph(else_builder.Identity(else_value)),
        )

    def build_model(self, inputs: Sequence[onnx.ValueInfoProto], logits: str) -> onnx.ModelProto:
        """Return the model whose only output, `logits`, is the value of that name."""
        self._nodes.append(helper.make_node("Identity", [logits], ["logits"]))
        opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
        return helper.make_model(self._build_graph("logits", inputs), opset_imports=opsets, ir_version=IR_VERSION)

    def _build_graph(self, output: str, inputs: Sequence[onnx.ValueInfoProto] = ()) -> onnx.GraphProto:
        output_info = helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, [None, None])
        return helper.make_graph(self._nodes, output, inputs, [output_info], self._constants)

    def _add_constant(self, value: Any) -> str:
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        self._constants.append(numpy_helper.from_array(array, f"constant_{next(self._value_ids)}"))
        return self._constants[-1].name


def quantize_rows(matrix: np.ndarray, max_value: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Return `matrix` as int8 values within ±`max_value`, and the float32 scale of each row."""
    scales = np.maximum(np.abs(matrix).max(1), np.float32(1e-12)) / np.float32(max_value)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales
