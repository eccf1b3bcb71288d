"""The transformer of Vaswani et al. (2017), with layer norm before each sublayer.

Training, decoding, reading attention and patching all run this one forward pass, which
`Network.forward` begins: `encode`, then `decoder_states`, then `generator`. Between the embeddings
and the generator, activations are [position, word, width], as in torch's own transformer.

`probe(name, x)` gives x back, unless an analysis has asked to change it. `Linear`, `append`,
`dropout`, `softmax` and `weighted_sum` are the usual operations, with a faster way for CPUs, and
`remembered` keeps a result for the next batch.
"""

import math
from dataclasses import dataclass, field
from typing import Any, Self

import torch
from torch import Tensor, nn

from g2p.corpus.vocabulary import PAD, START
from g2p.networks.config import ModelConfig
from g2p.networks.kernels import Linear, append, dropout, remembered, softmax, weighted_sum
from g2p.networks.network import Network
from g2p.networks.probe import NO_PROBE, Probe

# Positions. Each kind stands for `length` positions in a row, counted from `start`.


class AbsolutePositions:
    """The paper's: sine waves are added to the embeddings, and attention knows nothing more."""

    def __init__(self, config: ModelConfig, start: int, length: int, device: torch.device) -> None:
        self.numbers = torch.arange(start, start + length, device=device)
        speeds = 10_000 ** -(torch.arange(0, config.width, 2, device=device) / config.width)
        angles = self.numbers[:, None, None] * speeds
        self.waves = torch.stack([angles.sin(), angles.cos()], -1).flatten(-2)

    def add_to(self, embeddings: Tensor) -> Tensor:
        return embeddings + self.waves.to(embeddings.dtype)

    def rotate(self, x: Tensor) -> Tensor:
        return x

    def bias(self, keys: int) -> Tensor:
        return torch.zeros(len(self.numbers), keys, device=self.numbers.device)


class RelativePositions:
    """Only distances count, so a long word is made of what short words have taught.

    Queries and keys are rotated by their position (rotary embeddings), which lets a head ask for
    an exact offset. A penalty on distance (ALiBi) keeps far segments from drowning out near ones.
    """

    def __init__(self, config: ModelConfig, start: int, length: int, device: torch.device) -> None:
        self.numbers, self.heads = torch.arange(start, start + length, device=device), config.heads
        # From 1 radian a position down to 1/100: words are short.
        speeds = torch.logspace(0, -2, config.width // config.heads // 2, device=device)
        angles = self.numbers[:, None, None] * speeds.repeat(config.heads)
        self.rotations = torch.complex(angles.cos(), angles.sin())

    def add_to(self, embeddings: Tensor) -> Tensor:
        return embeddings

    def rotate(self, x: Tensor) -> Tensor:
        """Two neighbouring numbers are a point in the plane, which a complex product turns."""
        points = torch.view_as_complex(x.unflatten(-1, (-1, 2)))
        return torch.view_as_real(points * self.rotations).flatten(-2)

    @remembered
    def bias(self, keys: int) -> Tensor:
        return distance_penalty(self.numbers, keys, self.heads)


def distance_penalty(queries: Tensor, keys: int, heads: int) -> Tensor:
    """[head, query, key]. Each position costs the first head 1/2, and the last 1/16."""
    slopes = torch.logspace(-1, -4, heads, base=2, device=queries.device)
    distances = (queries[:, None] - torch.arange(keys, device=queries.device)).abs()
    return -slopes[:, None, None] * distances


Positions = AbsolutePositions | RelativePositions


@remembered
def positions_from(start: int, length: int, config: ModelConfig, device: torch.device) -> Positions:
    kind = AbsolutePositions if config.positions == "absolute" else RelativePositions
    return kind(config, start, length, device)


# Attention.


@dataclass
class Cache:
    """The keys and values so far, which a later step need not work out again."""

    keys: Tensor | None = None
    values: Tensor | None = None

    def extend(self, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """Add some positions, and give all of them."""
        self.keys = keys if self.keys is None else append(self.keys, keys)
        self.values = values if self.values is None else append(self.values, values)
        return self.keys, self.values

    def keep(self, words: Tensor) -> None:
        if self.keys is not None and self.values is not None:
            self.keys = self.keys.index_select(1, words)
            self.values = self.values.index_select(1, words)


class Attention(nn.Module):
    """Multi-head attention. It works in float32, whatever the precision of its linear layers."""

    def __init__(self, name: str, config: ModelConfig) -> None:
        super().__init__()
        self.name, self.heads, self.size = name, config.heads, config.width // config.heads
        self.output = Linear(config.width, config.width)

    def split_heads(self, x: Tensor) -> Tensor:
        """From [position, word, width] to [word, head, position, size]."""
        return x.contiguous().view(*x.shape[:2], self.heads, self.size).permute(1, 2, 0, 3)

    def join_heads(self, heads: Tensor) -> Tensor:
        """The way back, in the precision of the linear layers."""
        return heads.permute(2, 0, 1, 3).flatten(2).to(self.output.weight.dtype)

    def attend(
        self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor, probe: Probe
    ) -> tuple[Tensor, Tensor]:
        """The output and the [word, head, query, key] weights.

        `bias` is added to the scores. It holds any penalty on distance, and -inf at a masked key.
        """
        q, k, v = self.split_heads(q), self.split_heads(k), self.split_heads(v)
        scores = probe(f"{self.name}.scores", q @ k.mT / math.sqrt(self.size) + bias)
        weights = probe(f"{self.name}.weights", softmax(scores))
        heads = probe(f"{self.name}.heads", weighted_sum(weights, v))
        if probe.wants(f"{self.name}.norms"):
            probe(f"{self.name}.norms", self.output_norms(v))
        return self.output(self.join_heads(heads)), weights

    def output_norms(self, v: Tensor) -> Tensor:
        """[word, head, key]: the length of what a head would write if it attended only there."""
        per_head = self.output.weight.T.unflatten(0, (self.heads, self.size))
        # |vW|² = v (W Wᵀ) vᵀ, which spares a full-width vector for each key and head.
        return (v @ (per_head @ per_head.mT) * v).sum(-1).clamp(min=0).sqrt()


class SelfAttention(Attention):
    """A form attends to itself. In the decoder, the bias masks the steps that are yet to come."""

    def __init__(self, name: str, config: ModelConfig) -> None:
        super().__init__(name, config)
        self.query_key_value = Linear(config.width, 3 * config.width)

    def forward(
        self, x: Tensor, positions: Positions, bias: Tensor, past: Cache, probe: Probe
    ) -> tuple[Tensor, Tensor]:
        q, k, v = self.query_key_value(x).float().chunk(3, -1)
        k, v = past.extend(positions.rotate(k), v)
        return self.attend(positions.rotate(q), k, v, bias, probe)


class CrossAttention(Attention):
    """The output attends to the input: queries from the decoder, the rest from the encoder."""

    def __init__(self, name: str, config: ModelConfig) -> None:
        super().__init__(name, config)
        self.query = Linear(config.width, config.width)
        self.key_value = Linear(config.width, 2 * config.width)

    def remember(self, states: Tensor, positions: Positions) -> Cache:
        """The keys and values of the encoder's states, which are the same at every step."""
        k, v = self.key_value(states).float().chunk(2, -1)
        return Cache(positions.rotate(k), v.contiguous())

    def forward(
        self, x: Tensor, positions: Positions, bias: Tensor, memory: Cache, probe: Probe
    ) -> tuple[Tensor, Tensor]:
        assert memory.keys is not None and memory.values is not None
        q = positions.rotate(self.query(x).float())
        return self.attend(q, memory.keys, memory.values, bias, probe)


# Layers.


class FeedForward(nn.Module):
    """Two linear layers with a ReLU between them, at each position on its own."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.expand = Linear(config.width, config.feed_forward, relu=True)
        self.contract = Linear(config.feed_forward, config.width)

    def forward(self, x: Tensor) -> Tensor:
        return self.contract(self.expand(x))


class Layer(nn.Module):
    """Self-attention unless the config closes it, cross-attention in a decoder, feed-forward."""

    def __init__(self, config: ModelConfig, side: str, number: int, attends: bool = True) -> None:
        super().__init__()
        self.dropout, self.attends_to_itself = config.dropout, attends
        if attends:
            self.self_attention_norm = nn.LayerNorm(config.width)
            self.self_attention = SelfAttention(f"{side}.{number}", config)
        if side == "decoder":
            self.cross_attention_norm = nn.LayerNorm(config.width)
            self.cross_attention = CrossAttention(f"cross.{number}", config)
        self.feed_forward_norm = nn.LayerNorm(config.width)
        self.feed_forward = FeedForward(config)

    def forward(
        self,
        x: Tensor,
        positions: Positions,
        bias: Tensor,
        past: Cache,
        probe: Probe,
        memory: Cache | None = None,
        memory_bias: Tensor | None = None,
    ) -> tuple[Tensor, Tensor | None]:
        """The new states, and the weights of any cross-attention."""
        rate, weights = self.dropout if self.training else 0.0, None
        if self.attends_to_itself:
            normed = self.self_attention_norm(x)
            update, _ = self.self_attention(normed, positions, bias, past, probe)
            x = x + dropout(update, rate)
        if memory is not None:
            normed = self.cross_attention_norm(x)
            update, weights = self.cross_attention(normed, positions, memory_bias, memory, probe)
            x = x + dropout(update, rate)
        return x + dropout(self.feed_forward(self.feed_forward_norm(x)), rate), weights


@remembered
def mask_future(positions: Positions, keys: int) -> Tensor:
    """The bias of masked self-attention: a step sees itself and the steps before it."""
    is_later = torch.arange(keys, device=positions.numbers.device) > positions.numbers[:, None]
    return positions.bias(keys).masked_fill(is_later, -torch.inf)


# The whole model.


@dataclass
class State:
    """What the decoder knows: for each layer, the UR and its own first `step` positions."""

    memory: list[Cache]  # The keys and values of the encoder's states.
    past: list[Cache]
    padding: Tensor  # [word, 1, 1, source]: -inf at padding, else 0.
    step: int = 0
    cross_weights: list[Tensor] = field(default_factory=list)  # Each layer's, in the last call.

    def select(self, words: Tensor) -> Self:
        """Go on with these words alone, as a search does."""
        for cache in self.memory + self.past:
            cache.keep(words)
        self.padding = self.padding[words]
        return self


class Transformer(Network):
    def __init__(self, config: ModelConfig, source_symbols: int, target_symbols: int) -> None:
        super().__init__()
        self.config, self.dropout = config, config.dropout
        self.source_embedding = nn.Embedding(source_symbols, config.width)
        self.target_embedding = nn.Embedding(target_symbols, config.width)
        self.encoder = nn.ModuleList(
            Layer(config, "encoder", number, config.encoder_self_attention)
            for number in range(config.encoder_layers)
        )
        self.decoder: Any = nn.ModuleList(
            Layer(config, "decoder", number, config.decoder_self_attention)
            for number in range(config.decoder_layers)
        )
        self.encoder_norm = nn.LayerNorm(config.width)
        self.decoder_norm = nn.LayerNorm(config.width)
        self.generator = Linear(config.width, target_symbols)

    def encode(self, source: Tensor, probe: Probe = NO_PROBE) -> State:
        """The encoder. It reads the [word, position] ids of URs."""
        length = source.shape[1]
        positions = positions_from(0, length, self.config, source.device)
        padding = torch.where(source == PAD, -torch.inf, 0.0)[:, None, None]
        bias = padding + positions.bias(length)
        x = self.drop(positions.add_to(self.source_embedding(source.T)))
        for layer in self.encoder:
            x, _ = layer(x, positions, bias, Cache(), probe)
        states = probe.by_word("encoder.states", self.encoder_norm(x))
        return State(
            memory=[layer.cross_attention.remember(states, positions) for layer in self.decoder],
            past=[Cache() for _ in self.decoder],
            padding=probe("encoder.padding", padding),
        )

    def decoder_states(self, inputs: Tensor, state: State, probe: Probe) -> Tensor:
        """The decoder. It reads [word, step] ids of its output: all of them, or just the latest."""
        if not self.config.decoder_sees_output:
            inputs = torch.full_like(inputs, START)
        steps = inputs.shape[1]
        positions = positions_from(state.step, steps, self.config, inputs.device)
        state.step, state.cross_weights = state.step + steps, []
        bias = mask_future(positions, state.step)
        memory_bias = state.padding + positions.bias(state.padding.shape[-1])
        x = probe.by_word("decoder.input", self.target_embedding(inputs.T))
        x = self.drop(positions.add_to(x))
        for layer, past, memory in zip(self.decoder, state.past, state.memory, strict=True):
            x, weights = layer(x, positions, bias, past, probe, memory, memory_bias)
            state.cross_weights.append(weights)
        return self.decoder_norm(x).transpose(0, 1)
