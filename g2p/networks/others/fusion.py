"""Three ways to join a frozen language model over SRs to a learner."""

from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from g2p.networks.kernels import Linear
from g2p.networks.network import Network
from g2p.networks.others.language_model import LanguageModel
from g2p.networks.probe import NO_PROBE, Probe


class Both(NamedTuple):
    learner: Any
    language: Any

    def select(self, words: Tensor) -> "Both":
        return Both(self.learner.select(words), self.language.select(words))


class Fusion(Network):
    def __init__(self, learner: Network, language: LanguageModel) -> None:
        super().__init__()
        self.learner, self.language = learner, language.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.language.eval()
        return self

    def encode(self, source: Tensor, probe: Probe = NO_PROBE) -> Both:
        return Both(self.learner.encode(source, probe), self.language.encode(source))


class ShallowFusion(Fusion):
    """The language model's log-probabilities are added, with a weight that is tuned on dev."""

    weight: Tensor

    def __init__(self, learner: Network, language: LanguageModel) -> None:
        super().__init__(learner, language)
        self.register_buffer("weight", torch.zeros(()))

    def decode(self, inputs: Tensor, state: Both, probe: Probe = NO_PROBE) -> Tensor:
        logits = self.learner.decode(inputs, state.learner, probe)
        if self.training:
            return logits
        return logits + self.weight * self.language.decode(inputs, state.language, probe)


class DeepFusion(Fusion):
    """A gate on the language model's hidden state (Gulcehre et al. 2015).

    Only the gate and the output layers learn. It starts out as the learner alone.
    """

    def __init__(self, learner: Network, language: LanguageModel, width: int, symbols: int) -> None:
        super().__init__(learner.requires_grad_(False), language)
        learner.generator.requires_grad_(True)
        self.gate = nn.Sequential(Linear(width, 1), nn.Sigmoid())
        self.generator = output = Linear(width, symbols)
        nn.init.zeros_(output.weight)

    def decode(self, inputs: Tensor, state: Both, probe: Probe = NO_PROBE) -> Tensor:
        heard = self.language.decoder_states(inputs, state.language, probe)
        return self.learner.decode(inputs, state.learner, probe) + self.generator(
            self.gate(heard) * heard
        )


class ColdFusion(Fusion):
    """The learner trains from the start, beside a gate on the language model's logits."""

    def __init__(self, learner: Network, language: LanguageModel, width: int, symbols: int) -> None:
        super().__init__(learner, language)
        self.project = Linear(symbols, width, relu=True)
        self.gate = nn.Sequential(Linear(2 * width, width), nn.Sigmoid())
        self.combine = Linear(2 * width, width, relu=True)

    def decode(self, inputs: Tensor, state: Both, probe: Probe = NO_PROBE) -> Tensor:
        own = self.learner.decoder_states(inputs, state.learner, probe)
        logits = self.language.decode(inputs, state.language, probe)
        heard = self.project(nn.functional.layer_norm(logits, logits.shape[-1:]))
        gated = self.gate(torch.cat([own, heard], -1)) * heard
        return self.learner.generator(own + self.combine(torch.cat([own, gated], -1)))
