"""Writes a transformer as an ONNX graph in int8, straight from its published weights.

Every exporter needs PyTorch, which a school would then have to install. Writing the few layers out here
needs none, and lets each graph use onnxruntime's fused operators.

A graph takes one text at a time. Dynamic int8 takes its scale from the whole input, so in a batch an
answer's mark would depend on its neighbours. It also means that no time goes on padding.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from scoring.models.networks.checkpoint import Checkpoint

# Seven bits. With eight, processors without VNNI overflow a 16-bit sum and give different marks.
LARGEST_WEIGHT = 63
WIDEST_WITHOUT_OUTLIERS = 384
FUSED = "com.microsoft"


class Graph:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.config = checkpoint.config
        self.tensor = checkpoint.tensor
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        # Weights go to onnxruntime beside the graph, because each copy of one stays in the process's heap.
        self._weights: dict[str, onnxruntime.OrtValue] = {}

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        if value.ndim < 2:
            self._constants.append(numpy_helper.from_array(value, name))
            return name
        kind = helper.np_dtype_to_tensor_dtype(value.dtype)
        self._constants.append(
            TensorProto(name=name, dims=value.shape, data_type=kind, data_location="EXTERNAL")
        )
        self._weights[name] = onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(value))
        return name

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, source: str, name: str, by_token: bool = False) -> str:
        """`by_token` gives each token its own int8 scale, so that one huge value cannot blur the others."""
        weight, bias = self.tensor(f"{name}.weight").T, self.tensor(f"{name}.bias")
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / np.float32(LARGEST_WEIGHT)
        rounded = np.rint(weight / scale).astype(np.int8)
        if not by_token:
            return self.node("DynamicQuantizeMatMul", source, rounded, scale, "", bias, domain=FUSED)
        size = self.node("ReduceMax", source, axes=[-1])
        product = self.node(
            "DynamicQuantizeMatMul", self.node("Div", source, size), rounded, scale, domain=FUSED
        )
        return self.node("Add", self.node("Mul", product, size), bias)

    def norm(self, source: str, name: str) -> str:
        scale, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return self.node("LayerNormalization", source, scale, bias, epsilon=self.config["layer_norm_eps"])

    def after_attention(self, source: str, attended: str, layer: str) -> str:
        """The rest of a layer, which BERT and DeBERTa share."""
        mixed = self.node("Add", source, self.linear(attended, f"{layer}.attention.output.dense"))
        mixed = self.norm(mixed, f"{layer}.attention.output.LayerNorm")
        wide = self.node("Gelu", self.linear(mixed, f"{layer}.intermediate.dense"), domain=FUSED)
        # With one scale for all tokens here, the large model's logits are off by 1.6 rather than 0.2.
        has_outliers = self.config["hidden_size"] > WIDEST_WITHOUT_OUTLIERS
        narrow = self.linear(wide, f"{layer}.output.dense", by_token=has_outliers)
        return self.norm(self.node("Add", mixed, narrow), f"{layer}.output.LayerNorm")

    def session(self, inputs: Mapping[str, int], outputs: list[str]) -> onnxruntime.InferenceSession:
        graph = helper.make_graph(
            self._nodes,
            "transformer",
            [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        written = helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
        options = onnxruntime.SessionOptions()
        options.add_external_initializers(list(self._weights), list(self._weights.values()))
        # Texts run side by side, one to a thread, which is faster than sharing one small text out.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(written, options, providers=["CPUExecutionProvider"])
