"""A language model over segments: the transformer's decoder, with nothing to translate."""

from torch import Tensor, nn

from g2p.networks.config import ModelConfig
from g2p.networks.kernels import Linear
from g2p.networks.network import Network
from g2p.networks.probe import NO_PROBE, Probe
from g2p.networks.transformer import Cache, Layer, State, mask_future, positions_from


class LanguageModel(Network):
    reads_source = False

    def __init__(self, config: ModelConfig, symbols: int) -> None:
        super().__init__()
        self.config, self.dropout = config, config.dropout
        self.embedding = nn.Embedding(symbols, config.width)
        self.layers = nn.ModuleList(
            Layer(config, "language", number) for number in range(config.decoder_layers)
        )
        self.norm = nn.LayerNorm(config.width)
        self.generator = Linear(config.width, symbols)

    def encode(self, source: Tensor, probe: Probe = NO_PROBE) -> State:
        """The source gives only the number of words."""
        return State([], [Cache() for _ in self.layers], source.new_empty(len(source), 1, 1, 0))

    def decoder_states(self, inputs: Tensor, state: State, probe: Probe) -> Tensor:
        steps = inputs.shape[1]
        positions = positions_from(state.step, steps, self.config, inputs.device)
        state.step += steps
        bias = mask_future(positions, state.step)
        x = self.drop(positions.add_to(self.embedding(inputs.T)))
        for layer, past in zip(self.layers, state.past, strict=True):
            x, _ = layer(x, positions, bias, past, NO_PROBE)
        return probe("language.states", self.norm(x).transpose(0, 1))
