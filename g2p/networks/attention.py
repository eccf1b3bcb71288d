"""Multi-head attention. Its sums are float32, whatever the precision of its projections."""

import torch
from torch import Tensor

from g2p.networks.cache import Cache
from g2p.networks.linear import Linear
from g2p.networks.part import Part
from g2p.networks.positions import rotate, rotate_in_place
from g2p.networks.probe import Probe

_LANES = 16  # The floats in a CPU's widest register.


def softmax(scores: Tensor) -> Tensor:
    """Over the last axis. A row shorter than a register is slow, so those run as columns."""
    if scores.shape[-1] >= _LANES or not scores.is_cpu:
        return scores.softmax(-1)
    return scores.flatten(0, -2).T.softmax(0).T.contiguous().view_as(scores)


class Attention(Part):
    """Activations come as [word × position, width].

    With a `Cache`, each word has one query, and there are no sites to probe. The tests hold that
    branch equal to `attend`.
    """

    def __init__(self, name: str, width: int, heads: int) -> None:
        super().__init__()
        self.name, self.heads, self.size = name, heads, width // heads
        self.output = Linear(width, width)

    def split(self, projected: Tensor, words: int, roles: str) -> tuple[Tensor, ...]:
        """A fused projection as one [word, head, position, size] for each of its roles: q, k, v."""
        return rotate(projected.view(words, -1, len(roles), self.heads, self.size), roles)

    def by_position(self, projected: Tensor, words: int, start: int, roles: str) -> Tensor:
        """The projection of [position × word] rows, as [position, word, role, head, size]."""
        parts = projected.view(-1, words, len(roles), self.heads, self.size)
        return rotate_in_place(parts, start, roles)

    def attend(
        self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor, probe: Probe
    ) -> tuple[Tensor, Tensor]:
        """The output, and the [word, head, query, key] weights."""
        scores = probe(f"{self.name}.scores", (queries @ keys.mT).add_(bias))
        weights = probe(f"{self.name}.weights", softmax(scores))
        if probe.wants(f"{self.name}.norms"):
            per_head = self.output.weight.T.unflatten(0, (self.heads, -1))
            squares = (values @ (per_head @ per_head.mT) * values).sum(-1)
            probe(f"{self.name}.norms", squares.clamp(min=0).sqrt())
        joined = probe(f"{self.name}.heads", weights @ values).transpose(1, 2)
        joined = joined.to(self.output.weight.dtype, memory_format=torch.contiguous_format)
        return self.output(joined.reshape(-1, self.heads * self.size)), weights


class SelfAttention(Attention):
    def __init__(self, name: str, width: int, heads: int) -> None:
        super().__init__(name, width, heads)
        self.query_key_value = Linear(width, 3 * width)

    def forward(
        self, projected: Tensor, words: int, past: Cache | None, bias: Tensor, probe: Probe
    ) -> Tensor:
        """`projected` is the output of `query_key_value`. Its keys and values join the `past`."""
        if past is None:
            queries, keys, values = self.split(projected, words, "qkv")
            return self.attend(queries, keys, values, bias, probe)[0]
        queries, keys, values = self.by_position(projected, words, past.length, "qkv").unbind(2)
        past.append(keys, values)
        return self.output(past.attend(queries, bias)[0])


class CrossAttention(Attention):
    def __init__(self, name: str, width: int, heads: int) -> None:
        super().__init__(name, width, heads)
        self.query = Linear(width, width)
        self.key_value = Linear(width, 2 * width)

    def remember(self, states: Tensor) -> Cache:
        """The keys and values of [position, word, width] states."""
        length, words, _ = states.shape
        keys, values = (self.key_value(states, part) for part in self.key_value.weight.chunk(2))
        keys = self.by_position(keys, words, 0, "k")[:, :, 0]
        return Cache(keys, values.view_as(keys), length)

    def forward(
        self, x: Tensor, words: int, start: int, source: Tensor | Cache, bias: Tensor, probe: Probe
    ) -> tuple[Tensor, Tensor]:
        """Attend to [word × position, width] states, or from step `start` to their cache."""
        if isinstance(source, Cache):
            queries = self.by_position(self.query(x), words, start, "q")[:, :, 0]
            sums, weights = source.attend(queries, bias)
            return self.output(sums), weights
        (queries,) = self.split(self.query(x), words, "q")
        keys, values = self.split(self.key_value(source), words, "kv")
        return self.attend(queries, keys, values, bias, probe)
