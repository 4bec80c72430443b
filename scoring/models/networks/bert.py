"""BERT, the shape of both MiniLM encoders."""

from collections.abc import Sequence

from onnx import TensorProto

from scoring.arrays import Floats
from scoring.models.networks.checkpoint import Checkpoint
from scoring.models.networks.graph import FUSED, Graph


class Bert:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        graph = Graph(checkpoint)
        self._positions = (
            graph.tensor("embeddings.position_embeddings.weight")
            + graph.tensor("embeddings.token_type_embeddings.weight")[0]
        )
        heads = graph.config["num_attention_heads"]
        hidden = graph.norm("embedded", "embeddings.LayerNorm")
        for number in range(graph.config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            parts = [graph.linear(hidden, f"{layer}.attention.self.{p}") for p in ("query", "key", "value")]
            attended = graph.node("MultiHeadAttention", *parts, num_heads=heads, domain=FUSED)
            hidden = graph.after_attention(hidden, attended, layer)
        self._session = graph.session({"embedded": TensorProto.FLOAT}, [hidden])

    def __call__(self, ids: Sequence[int]) -> Floats:
        """A vector for each token."""
        embedded = self._checkpoint.embed(ids) + self._positions[: len(ids)]
        vectors: Floats = self._session.run(None, {"embedded": embedded[None]})[0][0]
        return vectors
