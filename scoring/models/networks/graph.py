"""Writes a transformer as an ONNX graph in int8, straight from its published weights.

Two of the three models are published only as safetensors. Writing the few layers out here needs no
exporter, and lets each graph use onnxruntime's fused operators.

A graph takes one text at a time. Dynamic int8 takes its scale from the whole input, so in a batch an
answer's mark would depend on its neighbours. It also means that no time goes on padding.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from scoring.arrays import Floats
from scoring.models.networks.checkpoint import Checkpoint

# Seven bits. With eight, processors without VNNI overflow a 16-bit sum and give different marks.
LARGEST_WEIGHT = 63
FUSED = "com.microsoft"


class Graph:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.config = checkpoint.config
        self.tensors: Any = safe_open(checkpoint.path, framework="numpy")
        self._prefix = checkpoint.prefix
        # Written in place, because each copy of the weights stays in the process's heap.
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        empty = helper.make_graph([], "transformer", [], [])
        self._model = helper.make_model(empty, opset_imports=opsets, ir_version=8)

    def tensor(self, name: str) -> Floats:
        return np.asarray(self.tensors.get_tensor(self._prefix + name), dtype=np.float32)

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(numpy_helper.from_array(value, name))
        return name

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        output = f"node{len(self._model.graph.node)}"
        self._model.graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, source: str, name: str) -> str:
        weight = self.tensor(f"{name}.weight").T
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / np.float32(LARGEST_WEIGHT)
        rounded = np.rint(weight / scale).astype(np.int8)
        bias = self.tensor(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", source, rounded, scale, "", bias, domain=FUSED)

    def norm(self, source: str, name: str) -> str:
        scale, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return self.node("LayerNormalization", source, scale, bias, epsilon=self.config["layer_norm_eps"])

    def after_attention(self, source: str, attended: str, layer: str) -> str:
        """The rest of a layer, which BERT and DeBERTa share."""
        mixed = self._added(source, attended, f"{layer}.attention.output")
        wide = self.node("Gelu", self.linear(mixed, f"{layer}.intermediate.dense"), domain=FUSED)
        return self._added(mixed, wide, f"{layer}.output")

    def _added(self, residual: str, source: str, name: str) -> str:
        return self.norm(
            self.node("Add", residual, self.linear(source, f"{name}.dense")), f"{name}.LayerNorm"
        )

    def session(self, inputs: Mapping[str, int], outputs: list[str]) -> onnxruntime.InferenceSession:
        """Finishes the graph, which cannot be used again."""
        graph = self._model.graph
        graph.input.extend(helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items())
        graph.output.extend(helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs)
        written = self._model.SerializeToString()
        del graph, self._model
        options = onnxruntime.SessionOptions()
        # Texts run side by side, one to a thread, which is faster than sharing one small text out.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(written, options, providers=["CPUExecutionProvider"])
