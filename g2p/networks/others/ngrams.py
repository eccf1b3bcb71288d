"""A transformer with a log-linear term over n-grams of the written word.

Some outputs follow from no rule, but from which morpheme this is: vowel length, or tensification
in a compound. A transformer learns those late and blurs them into its rules. Here each n-gram of
written characters (in Hangul, syllables) has a weight for each output symbol. A step adds the
weights of the n-grams around the positions that its cross-attention reads.

There are two losses: one for the sum, and one for the transformer alone. Without the second, the
weights explain the rare cases of a rule, and the transformer learns that rule less well.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from g2p.corpus.vocabulary import END, SPECIALS
from g2p.networks.network import Network
from g2p.networks.probe import NO_PROBE, Probe
from g2p.networks.transformer import State, Transformer
from g2p.phonology.language import Place

# Saved weights are found by these hashes, so they must never change.
_SLOTS, _PRIME, _ROOT, _BASE = 1 << 20, (1 << 31) - 1, 48_271, 1_000_003


class Ngrams(nn.Module):
    places: Tensor
    codes: Tensor

    def __init__(self, longest: int, places: Sequence[Place], target_symbols: int) -> None:
        super().__init__()
        self.longest, self.symbols = longest, target_symbols
        self.register_buffer("places", torch.tensor([Place.FIRST] * len(SPECIALS) + list(places)))
        codes = [pow(_ROOT, n, _PRIME) * (n > END) for n in range(len(self.places))]
        self.register_buffer("codes", torch.tensor(codes), persistent=False)
        # An n-gram's weights are a run of slots. Runs overlap, but most of each stays near 0.
        self.slots = nn.Parameter(torch.zeros(_SLOTS + target_symbols))

    def keys(self, source: Tensor) -> Tensor:
        """[n, word, position]: the first slot of each n-gram around that position's character."""
        places = self.places[source]
        before = nn.functional.pad(places[:, :-1], (1, 0), value=Place.CODA)
        character = ((places <= before) & (places != Place.CODA)).cumsum(1) + self.longest
        written = source.new_zeros(len(source), source.shape[1] + 2 * self.longest + 1)
        written.scatter_add_(1, character, self.codes[source])  # Past the word's edges it is 0.
        key, keys = torch.ones_like(source), []
        for n in range(1, self.longest + 1):  # The window grows to the left and right in turn.
            reach = n // 2 if n % 2 else -n // 2
            key = (key + written.gather(1, character + reach)) % _PRIME * _BASE % _PRIME
            keys.append(key)
        return torch.stack(keys) % _SLOTS

    def forward(self, source: Tensor) -> Tensor:
        """[word, position, symbol]: the summed weights of the n-grams around each position."""
        runs = self.keys(source)[..., None] + torch.arange(self.symbols, device=source.device)
        return self.slots.float().index_select(0, runs.flatten()).view(runs.shape).sum(0)


class Read(NamedTuple):
    learner: State
    weights: Tensor  # [word, source, symbol]

    def select(self, words: Tensor) -> "Read":
        return Read(self.learner.select(words), self.weights[words])


class NgramTransformer(Network):
    def __init__(self, learner: Transformer, ngrams: Ngrams) -> None:
        super().__init__()
        self.learner, self.ngrams = learner, ngrams

    def encode(self, source: Tensor, probe: Probe = NO_PROBE) -> Read:
        return Read(self.learner.encode(source, probe), probe("ngrams.states", self.ngrams(source)))

    def decode(self, inputs: Tensor, state: Read, probe: Probe = NO_PROBE) -> Tensor:
        own = self.learner.decode(inputs, state.learner, probe).float()
        attended = torch.cat(state.learner.cross_weights, 1).mean(1).detach()
        both = own + attended @ state.weights
        return torch.stack([own, both]) if self.training else both
