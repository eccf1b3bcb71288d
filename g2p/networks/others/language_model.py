"""A language model over segments: the transformer's layers, with nothing to translate."""

from torch import Tensor, nn

from g2p.networks.config import ModelConfig
from g2p.networks.layers import Layer, State
from g2p.networks.linear import Linear
from g2p.networks.network import Network
from g2p.networks.probe import NO_PROBE, Probe


class LanguageModel(Network):
    reads_source = False

    def __init__(self, config: ModelConfig, symbols: int) -> None:
        super().__init__()
        self.dropout = config.dropout
        self.embedding = nn.Embedding(symbols, config.width)
        self.layers = nn.ModuleList(
            Layer(config, "language", n, own=True) for n in range(config.decoder_layers)
        )
        self.norm = nn.LayerNorm(config.width)
        self.generator = Linear(config.width, symbols)

    def encode(self, source: Tensor, probe: Probe = NO_PROBE) -> State:
        """The source gives only the number of words."""
        nothing = self.embedding.weight.new_empty(len(source), 0, self.embedding.embedding_dim)
        return State(nothing, nothing.new_empty(len(source), 1, 1, 0))

    def features(self, inputs: Tensor, state: State, probe: Probe) -> Tensor:
        x = self.drop(self.embedding(inputs))
        x = state.advance(self.layers, self.embedding, inputs, x, NO_PROBE)
        return probe("language.states", self.norm(x))
