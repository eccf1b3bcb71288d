"""What training, decoding and analysis ask of any learner."""

from typing import Any, Protocol, Self

from torch import Tensor, nn

from g2p.corpus.vocabulary import START
from g2p.networks.kernels import dropout
from g2p.networks.probe import NO_PROBE, Probe


def shifted(target: Tensor) -> Tensor:
    """What the decoder is given at each step: the symbol before it, or START."""
    return nn.functional.pad(target[:, :-1], (1, 0), value=START)


class DecoderState(Protocol):
    def select(self, words: Tensor) -> Self:
        """The state of these rows, which may repeat. The old state is spent."""


class Network(nn.Module):
    """A learner. `generator` turns its [word, step, width] decoder states into logits."""

    generator: nn.Module
    dropout = 0.0
    reads_source = True

    def drop(self, x: Tensor) -> Tensor:
        return dropout(x, self.dropout if self.training else 0.0)

    def encode(self, source: Tensor, probe: Probe = NO_PROBE) -> DecoderState:
        """Read [word, source] ids."""
        raise NotImplementedError

    def decoder_states(self, inputs: Tensor, state: Any, probe: Probe) -> Tensor:
        raise NotImplementedError

    def decode(self, inputs: Tensor, state: Any, probe: Probe = NO_PROBE) -> Tensor:
        """Feed [word, step] ids, advance the state, and give [word, step, symbol] logits."""
        return self.generator(self.decoder_states(inputs, state, probe))

    def forward(self, source: Tensor, target: Tensor, probe: Probe = NO_PROBE) -> Tensor:
        """The logits of each [word, step] of the target, given the steps before it.

        In training, a learner whose parts each have a loss stacks their logits on a first axis.
        """
        return self.decode(shifted(target), self.encode(source, probe), probe)
