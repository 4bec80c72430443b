"""DeBERTa v3 (He, Gao and Chen 2021), the shape of the entailment models."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from scoring.arrays import Floats
from scoring.models.networks.checkpoint import Checkpoint
from scoring.models.networks.graph import FUSED, Graph


class Deberta:
    def __init__(self, checkpoint: Checkpoint, depths: Sequence[float]) -> None:
        """`depths` are the layers to give out, as shares of the way up."""
        self._checkpoint = checkpoint
        graph = Graph(checkpoint)
        table = graph.tensor("encoder.rel_embeddings.weight")
        table = (table - table.mean(axis=1, keepdims=True)) / table.std(axis=1, keepdims=True)
        distances = table * graph.tensor("encoder.LayerNorm.weight") + graph.tensor("encoder.LayerNorm.bias")
        layers = [graph.norm("embedded", "embeddings.LayerNorm")]
        for number in range(count := graph.config["num_hidden_layers"]):
            name, source = f"encoder.layer.{number}", layers[-1]
            attended = _attention(graph, source, f"{name}.attention.self", distances)
            layers.append(graph.after_attention(source, attended, name))
        opening = graph.node("Gather", layers[-1], np.array([0]), axis=1)
        pooled = graph.node("Gelu", graph.linear(opening, "pooler.dense"), domain=FUSED)
        outputs = [graph.linear(pooled, "classifier"), *(layers[round(depth * count)] for depth in depths)]
        whole_numbers = dict.fromkeys(_distances(1, graph.config), TensorProto.INT64)
        self._session = graph.session({"embedded": TensorProto.FLOAT, **whole_numbers}, outputs)

    def __call__(self, ids: Sequence[int]) -> list[Floats]:
        """One row of logits, and then every token's vector at each depth."""
        inputs = _distances(len(ids), self._checkpoint.config)
        outputs = self._session.run(None, {"embedded": self._checkpoint.embed(ids)[None], **inputs})
        return [output[0] for output in outputs]


def _attention(graph: Graph, source: str, name: str, distances: Floats) -> str:
    """Ordinary attention, biased by how each word meets each distance."""
    heads = graph.config["num_attention_heads"]
    width = graph.config["hidden_size"] // heads
    scale = float(3 * width) ** -0.5
    query, key, value = (graph.linear(source, f"{name}.{part}_proj") for part in ("query", "key", "value"))

    def by_distance(words: str, other: str, buckets: str) -> str:
        table = distances @ graph.tensor(f"{name}.{other}.weight").T + graph.tensor(f"{name}.{other}.bias")
        in_reach = graph.node(
            "Gather", (table * scale).reshape(-1, heads, width).swapaxes(0, 1), buckets, axis=1
        )
        split = graph.node(
            "Transpose", graph.node("Reshape", words, np.array([-1, heads, width])), perm=[1, 0, 2]
        )
        scores = graph.node("FusedMatMul", split, in_reach, transB=1, domain=FUSED)
        # Read as rows that are one shorter, each token's scores slide along into the other tokens' order.
        flat = graph.node(
            "Slice", graph.node("Reshape", scores, np.array([heads, -1])), "start", "end", np.array([1])
        )
        return graph.node(
            "Slice", graph.node("Reshape", flat, "shape"), np.array([0]), "length", np.array([3])
        )

    forward, back = by_distance(query, "key_proj", "buckets"), by_distance(key, "query_proj", "buckets_back")
    bias = graph.node("Add", forward, graph.node("Transpose", back, perm=[0, 1, 3, 2]))
    return graph.node(
        "MultiHeadAttention", query, key, value, "", "", bias, num_heads=heads, scale=scale, domain=FUSED
    )


def _distances(length: int, config: Mapping[str, Any]) -> dict[str, NDArray[np.int64]]:
    """The table's row for each distance between two tokens. Far distances share logarithmic buckets."""
    distance, middle = np.arange(1 - length, length + 1), config["position_buckets"] // 2
    growth = np.log(np.maximum(np.abs(distance), middle) / middle)
    growth /= np.log((config["max_position_embeddings"] - 1) / middle)
    far = np.sign(distance) * (np.ceil(growth * (middle - 1)) + middle)
    bucket = np.where(np.abs(distance) <= middle, distance, far).astype(np.int64)
    return {
        "buckets": 2 * middle - bucket,
        "buckets_back": 2 * middle + bucket,
        "start": np.array([length - 1]),
        "end": np.array([2 * length**2 - 1]),
        "shape": np.array([1, -1, length, 2 * length - 1]),
        "length": np.array([length]),
    }
