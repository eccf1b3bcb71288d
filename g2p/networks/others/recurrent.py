"""The learners with an LSTM decoder: `rnn`, `rnn-attention` and `cnn`.

The decoder's first layer reads the earlier output. The later layers read that and a context: one
fixed vector in `rnn`, and what the first layer attends to in the others.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from g2p.corpus.vocabulary import PAD
from g2p.networks.config import ModelConfig
from g2p.networks.kernels import Linear, softmax
from g2p.networks.network import Network
from g2p.networks.others.encoders import ConvolutionalEncoder, RecurrentEncoder
from g2p.networks.others.lstm import LSTM
from g2p.networks.probe import NO_PROBE, Probe
from g2p.networks.transformer import distance_penalty

_ATTENTION_WIDTH = 48


@dataclass
class State:
    source: list[Tensor]  # The summary alone, or the states, their keys and the padding.
    carried: list[tuple[Tensor, Tensor] | None]  # Each LSTM's, [1, word, width].
    step: int = 0

    def select(self, words: Tensor) -> "State":
        carried = [
            (pair[0][:, words], pair[1][:, words]) if pair else None for pair in self.carried
        ]
        return State([part[words] for part in self.source], carried, self.step)


class AdditiveAttention(nn.Module):
    """score = v · tanh(W query + U state), after Bahdanau et al. (2015). It has one head."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key = Linear(width, _ATTENTION_WIDTH), Linear(width, _ATTENTION_WIDTH)
        self.v = nn.Parameter(torch.randn(_ATTENTION_WIDTH) * _ATTENTION_WIDTH**-0.5)

    def forward(
        self, x: Tensor, states: Tensor, keys: Tensor, bias: Tensor, probe: Probe
    ) -> Tensor:
        """The [word, step, width] context."""
        scores = ((self.query(x)[:, :, None] + keys[:, None]).tanh_() * self.v).sum(-1)
        weights = probe("cross.0.weights", softmax(probe("cross.0.scores", scores[:, None] + bias)))
        if probe.wants("cross.0.norms"):
            probe("cross.0.norms", states.norm(dim=-1)[:, None])
        return probe("cross.0.heads", weights.to(states.dtype) @ states[:, None])[:, 0]


class Recurrent(Network):
    def __init__(self, config: ModelConfig, source_symbols: int, target_symbols: int) -> None:
        super().__init__()
        width, self.dropout = config.width, config.dropout
        self.source_embedding = nn.Embedding(source_symbols, width)
        self.target_embedding = nn.Embedding(target_symbols, width)
        self.encoder = (ConvolutionalEncoder if config.kind == "cnn" else RecurrentEncoder)(config)
        self.encoder_norm = nn.LayerNorm(width)
        self.attention = None if config.kind == "rnn" else AdditiveAttention(width)
        self.decoder = nn.ModuleList(
            LSTM(width * (2 if n else 1), width) for n in range(config.decoder_layers)
        )
        self.combine = Linear(2 * width, width)
        self.decoder_norm = nn.LayerNorm(width)
        self.generator = Linear(width, target_symbols)

    def encode(self, source: Tensor, probe: Probe = NO_PROBE) -> State:
        states, summary = self.encoder(self.drop(self.source_embedding(source)), source != PAD)
        if self.attention is None:
            read = [probe("encoder.summary", self.encoder_norm(summary))]
        else:
            states = probe("encoder.states", self.encoder_norm(states))
            padding = probe(
                "encoder.padding", torch.where(source == PAD, -torch.inf, 0.0)[:, None, None]
            )
            read = [states, self.attention.key(states), padding]
        return State(read, [None] * len(self.decoder))

    def _context(self, x: Tensor, state: State, probe: Probe) -> Tensor:
        if self.attention is None:
            return state.source[0][:, None].expand_as(x)
        states, keys, padding = state.source
        steps = torch.arange(state.step, state.step + x.shape[1], device=x.device)
        distances = distance_penalty(steps, states.shape[1], heads=1)
        return self.attention(x, states, keys, padding + distances, probe)

    def decoder_states(self, inputs: Tensor, state: State, probe: Probe) -> Tensor:
        x = probe("decoder.input", self.drop(self.target_embedding(inputs)))
        for n, layer in enumerate(self.decoder):
            x, state.carried[n] = layer(x, state.carried[n])
            if n == 0:
                context = self._context(x, state, probe)
            x = self.drop(torch.cat([x, context], -1))
        state.step += inputs.shape[1]
        return self.decoder_norm(self.combine(x))
