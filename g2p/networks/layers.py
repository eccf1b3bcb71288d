"""A transformer's layer, and running a decoder's layers over a whole output or for one step."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from g2p.networks.attention import CrossAttention, SelfAttention
from g2p.networks.cache import Cache
from g2p.networks.config import ModelConfig
from g2p.networks.dropout import add_dropped
from g2p.networks.linear import Linear
from g2p.networks.part import Norm, Part
from g2p.networks.positions import distance_bias, step_bias
from g2p.networks.probe import NO_PROBE, Probe


class Source(NamedTuple):
    """What a layer's cross-attention reads, and the list that its weights are added to."""

    step: int
    states: Tensor | Cache
    bias: Tensor
    attention: list[Tensor]


class Layer(Part):
    """Self-attention unless it is closed, cross-attention in the decoder, then a feed-forward."""

    def __init__(self, config: ModelConfig, side: str, number: int, own: bool) -> None:
        super().__init__()
        width, heads = config.width, config.heads
        self.rate, self.heads = config.dropout, heads
        self.own: SelfAttention | None = None
        self.cross: CrossAttention | None = None
        if own:
            self.own_norm = Norm(width)
            self.own = SelfAttention(f"{side}.{number}", width, heads)
        if side == "decoder":
            self.cross_norm = Norm(width)
            self.cross = CrossAttention(f"cross.{number}", width, heads)
        self.feed_norm = Norm(width)
        self.expand = Linear(width, config.feed_forward, relu=True)
        self.contract = Linear(config.feed_forward, width)

    def project(self, x: Tensor) -> Tensor:
        """The queries, keys and values of its self-attention."""
        return self.own.query_key_value(self.own_norm(x)) if self.own else x

    def forward(
        self,
        x: Tensor,
        words: int,
        bias: Tensor,
        probe: Probe,
        projected: Tensor | None = None,
        past: Cache | None = None,
        source: Source | None = None,
    ) -> Tensor:
        """[word × position, width] in and out. `projected` is `project(x)`, if that is at hand."""
        rate = self.rate if self.training else 0.0
        if self.own:
            projected = self.project(x) if projected is None else projected
            x = add_dropped(x, self.own(projected, words, past, bias, probe), rate)
        if self.cross and source:
            branch, weights = self.cross(self.cross_norm(x), words, *source[:3], probe)
            source.attention.append(weights)
            x = add_dropped(x, branch, rate)
        return add_dropped(x, self.contract(self.expand(self.feed_norm(x))), rate)


def is_plain(network: nn.Module, probe: Probe) -> bool:
    """Whether nothing is learned, recorded or edited, so that shortcuts may be taken."""
    return probe is NO_PROBE and not network.training and not torch.is_grad_enabled()


@dataclass
class Steps:
    """A decoder that goes step by step, with a cache for each layer."""

    layers: Sequence[Layer]
    symbols: Tensor  # The first layer's projection of each symbol, which no context changes.
    padding: Tensor  # [source, word, 1]
    source: list[Cache | None]
    past: list[Cache | None]

    def keep(self, words: Tensor) -> None:
        self.padding = self.padding[:, words]
        for cache in filter(None, self.source + self.past):
            cache.keep(words)

    def __call__(self, x: Tensor, ids: Tensor, step: int, attention: list[Tensor]) -> Tensor:
        heads, projected = self.layers[0].heads, self.symbols.index_select(0, ids)
        own_bias = step_bias(step, step + 1, heads, x.device)
        cross_bias = self.padding + step_bias(step, len(self.padding), heads, x.device)
        for n, (layer, past, cache) in enumerate(
            zip(self.layers, self.past, self.source, strict=True)
        ):
            source = cache and Source(step, cache, cross_bias, attention)
            x = layer(x, len(x), own_bias, NO_PROBE, None if n else projected, past, source)
        return x


@dataclass
class State:
    """What the decoder knows: the source, and its own first `step` positions."""

    states: Tensor  # [word, source, width]
    padding: Tensor  # [word, 1, 1, source]: -inf at padding, else 0.
    steps: Steps | None = None  # Once it is there, it stands in for the other two.
    step: int = 0
    # Each layer's cross-attention in the last `advance`, in the order word, head, step, source.
    attention: list[Tensor] = field(default_factory=list)

    def select(self, words: Tensor) -> "State":
        if not self.steps:
            return State(self.states[words], self.padding[words], step=self.step)
        self.steps.keep(words)
        return self

    def _begin_steps(self, layers: Sequence[Layer], embedding: nn.Embedding) -> Steps:
        states, heads = self.states.transpose(0, 1).contiguous(), layers[0].heads
        length, words, width = states.shape
        shape = (length, words, heads, width // heads)  # Most outputs are as long as the source.
        return Steps(
            layers,
            layers[0].project(embedding.weight),
            self.padding[:, 0].permute(2, 0, 1).contiguous(),
            [layer.cross.remember(states) if layer.cross else None for layer in layers],
            [
                Cache(states.new_empty(shape), states.new_empty(shape), 0) if layer.own else None
                for layer in layers
            ],
        )

    def advance(
        self, layers: nn.ModuleList, embedding: nn.Embedding, ids: Tensor, x: Tensor, probe: Probe
    ) -> Tensor:
        """Run the layers on `x`, the [word, step, width] embeddings of `ids`.

        Plain decoding may feed one step at a time. Anything else feeds the whole output at once.
        """
        (words, count), flat = ids.shape, x.flatten(0, 1)
        self.attention = []
        stepwise = count == 1 and is_plain(layers, probe)
        if self.step and not (stepwise and self.steps):
            raise ValueError("only plain decoding can go on from an earlier step")
        if stepwise:
            self.steps = self.steps or self._begin_steps(cast(list[Layer], list(layers)), embedding)
            flat = self.steps(flat, ids.flatten(), self.step, self.attention)
        else:
            heads, length = cast(Layer, layers[0]).heads, self.padding.shape[-1]
            own_bias = distance_bias(0, count, count, heads, True, x.device)
            cross_bias = self.padding + distance_bias(0, count, length, heads, False, x.device)
            source = Source(0, self.states.flatten(0, 1), cross_bias, self.attention)
            for layer in layers:
                flat = layer(flat, words, own_bias, probe, source=source)
        self.step += count
        return flat.view_as(x)
