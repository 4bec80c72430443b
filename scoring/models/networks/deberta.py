"""DeBERTa v3 (He, Gao and Chen 2021), the shape of the entailment models."""

from collections.abc import Sequence
from functools import lru_cache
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
        whole_numbers = dict.fromkeys(("nearest", "furthest", "buckets", "buckets_back"), TensorProto.INT64)
        self._session = graph.session({"embedded": TensorProto.FLOAT, **whole_numbers}, outputs)

    def __call__(self, ids: Sequence[int]) -> list[Floats]:
        """One row of logits, and then every token's vector at each depth."""
        config = self._checkpoint.config
        inputs = _buckets(len(ids), config["position_buckets"], config["max_position_embeddings"])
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
        table = (table * scale).reshape(-1, heads, width).transpose(1, 2, 0)
        in_reach = graph.node("Slice", table, "nearest", "furthest", np.array([2]))
        split = graph.node("Reshape", words, np.array([-1, heads, width]))
        scores = graph.node("MatMul", graph.node("Transpose", split, perm=[1, 0, 2]), in_reach)
        rows = graph.node("Reshape", scores, np.array([1, heads, -1]))
        return graph.node("Gather", rows, buckets, axis=2)

    forward, back = by_distance(query, "key_proj", "buckets"), by_distance(key, "query_proj", "buckets_back")
    bias = graph.node("Add", forward, back)
    return graph.node(
        "MultiHeadAttention", query, key, value, "", "", bias, num_heads=heads, scale=scale, domain=FUSED
    )


@lru_cache(maxsize=32)
def _buckets(length: int, buckets: int, longest: int) -> dict[str, NDArray[Any]]:
    """Where each pair of tokens finds its distance's score. Far distances share logarithmic buckets."""
    places = np.arange(length)
    distance = places[:, None] - places[None, :]
    middle = buckets // 2
    growth = np.log(np.maximum(np.abs(distance), middle) / middle) / np.log((longest - 1) / middle)
    far = np.sign(distance) * (np.ceil(growth * (middle - 1)) + middle)
    bucket = np.where(np.abs(distance) <= middle, distance, far).astype(np.int64) + buckets
    nearest, furthest = bucket.min(), bucket.max() + 1
    return {
        "nearest": np.array([nearest]),
        "furthest": np.array([furthest]),
        "buckets": bucket - nearest + places[:, None] * (furthest - nearest),
        "buckets_back": bucket - nearest + places[None, :] * (furthest - nearest),
    }
