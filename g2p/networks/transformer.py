"""A pre-norm encoder–decoder transformer.

Training, cached decoding, reading attention and patching all run this one forward pass.
"""

from typing import cast

import torch
from torch import Tensor, nn

from g2p.corpus.vocabulary import PAD, START
from g2p.networks.config import ModelConfig
from g2p.networks.layers import Layer, State, is_plain
from g2p.networks.linear import Linear, round_up
from g2p.networks.network import Network
from g2p.networks.part import Norm
from g2p.networks.positions import distance_bias
from g2p.networks.probe import NO_PROBE, Probe

_CHUNK = 1536  # So many positions keep the encoder's work within a CPU core's own cache.


class Transformer(Network):
    def __init__(self, config: ModelConfig, source_symbols: int, target_symbols: int) -> None:
        super().__init__()
        self.config, self.dropout = config, config.dropout
        self.source_embedding = nn.Embedding(source_symbols, config.width)
        self.target_embedding = nn.Embedding(target_symbols, config.width)
        self.encoder = nn.ModuleList(
            Layer(config, "encoder", n, config.encoder_self_attention)
            for n in range(config.encoder_layers)
        )
        self.decoder = nn.ModuleList(
            Layer(config, "decoder", n, config.decoder_self_attention)
            for n in range(config.decoder_layers)
        )
        self.encoder_norm = Norm(config.width)
        self.decoder_norm = Norm(config.width)
        self.generator = Linear(config.width, target_symbols)

    def _read(
        self, source: Tensor, padding: Tensor, probe: Probe, symbols: Tensor | None
    ) -> Tensor:
        """The states. `symbols` is the first layer's projection of each symbol, if at hand."""
        (words, length), ids = source.shape, source.flatten()
        bias = padding + distance_bias(0, length, length, self.config.heads, False, source.device)
        x = self.drop(self.source_embedding(ids))
        projected = None if symbols is None else symbols.index_select(0, ids)
        for n, layer in enumerate(self.encoder):
            x = layer(x, words, bias, probe, None if n else projected)
        return self.encoder_norm(x).view(words, length, -1)

    def _read_in_chunks(self, source: Tensor, padding: Tensor) -> Tensor:
        """Each chunk is cut to its own longest word. Positions come first in memory, for steps."""
        symbols = cast(Layer, self.encoder[0]).project(self.source_embedding.weight)
        (words, length), width = source.shape, self.config.width
        states = symbols.new_zeros(length, words, width).transpose(0, 1)
        size = round_up(max(1, _CHUNK // length))
        for ids, mask, chunk in zip(
            *(x.split(size) for x in (source, padding, states)), strict=True
        ):
            used = int((ids != PAD).sum(1).max())
            chunk[:, :used] = self._read(ids[:, :used], mask[..., :used], NO_PROBE, symbols)
        return states

    def encode(self, source: Tensor, probe: Probe = NO_PROBE) -> State:
        padding = torch.where(source == PAD, -torch.inf, 0.0)[:, None, None]
        if source.is_cpu and is_plain(self, probe):
            states = self._read_in_chunks(source, padding)
        else:
            states = self._read(source, padding, probe, None)
        return State(probe("encoder.states", states), probe("encoder.padding", padding))

    def features(self, inputs: Tensor, state: State, probe: Probe) -> Tensor:
        if not self.config.decoder_sees_output:
            inputs = torch.full_like(inputs, START)
        x = probe("decoder.input", self.drop(self.target_embedding(inputs)))
        return self.decoder_norm(
            state.advance(self.decoder, self.target_embedding, inputs, x, probe)
        )
