"""Networks with their vocabularies: forms in, forms out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor

from g2p.corpus.vocabulary import PAD, Vocabulary
from g2p.decoding.batching import by_length
from g2p.decoding.search import mix, search
from g2p.networks import cores, kernels
from g2p.networks.network import Network
from g2p.networks.probe import Probe
from g2p.phonology.segments import Form

R = TypeVar("R")
_TOKENS = {"cpu": 6144, "cuda": 65536}  # A batch's size. On a CPU it should stay in the cache.


class Hypothesis(NamedTuple):
    sr: Form
    logprob: float


@dataclass
class Transducer:
    """Several networks act as an ensemble."""

    networks: Sequence[Network]
    source: Vocabulary
    target: Vocabulary
    saves_memory: bool = False  # Smaller batches and fewer compiled kernels, which is slower.

    @property
    def device(self) -> torch.device:
        return next(self.networks[0].parameters()).device

    @property
    def predicts(self) -> bool:
        return self.networks[0].reads_source

    def member(self, number: int) -> "Transducer":
        return Transducer([self.networks[number]], self.source, self.target)

    def tensor(self, vocabulary: Vocabulary, forms: Sequence[Form]) -> Tensor:
        return torch.from_numpy(vocabulary.encode(forms)).to(self.device)

    def _batched(
        self, urs: Sequence[Form], task: Callable[[list[int]], list[R]], rows: int = 1
    ) -> list[R]:
        """Run `task` on batches of indices. Each word takes so many rows."""
        # Every network of an ensemble has a cache of its own.
        tokens = _TOKENS[self.device.type] // (
            4 if self.saves_memory else min(len(self.networks), 2)
        )
        batches = by_length(list(map(len, urs)), tokens // rows)
        results: dict[int, R] = {}

        def run(batch: list[int]) -> list[R]:
            with torch.inference_mode(), kernels.tuned(self.device, not self.saves_memory):
                return task(batch)

        done = cores.spread(run, batches, self.device)
        for batch, batch_results in zip(batches, done, strict=True):
            results.update(zip(batch, batch_results, strict=True))
        return [results[index] for index in range(len(urs))]

    def decode(self, urs: Sequence[Form], beam: int = 1, best: int = 1) -> list[list[Hypothesis]]:
        """The `best` likeliest outputs of each UR, best first."""

        def task(batch: list[int]) -> list[list[Hypothesis]]:
            source = self.tensor(self.source, [urs[i] for i in batch])
            found = search(self.networks, source, max(beam, best), best)
            srs = self.target.decode(found.ids.flatten(0, 1).cpu().numpy())
            hypotheses = list(map(Hypothesis, srs, found.scores.flatten().tolist()))
            counts = found.scores.isfinite().sum(1).tolist()
            return [hypotheses[n * best : n * best + count] for n, count in enumerate(counts)]

        return self._batched(urs, task, best)

    def predict(self, urs: Sequence[Form], beam: int = 1) -> list[Form]:
        """The best output of each UR. A UR with an unknown symbol gets an empty one."""
        known = [ur for ur in dict.fromkeys(urs) if self.source.knows(ur)]
        found = dict(zip(known, self.decode(known, beam), strict=True))
        return [found[ur][0].sr if found.get(ur) else () for ur in urs]

    def score(self, urs: Sequence[Form], srs: Sequence[Form]) -> list[float]:
        """log P(SR | UR) of each pair."""

        def task(batch: list[int]) -> list[float]:
            source = self.tensor(self.source, [urs[i] for i in batch])
            target = self.tensor(self.target, [srs[i] for i in batch])
            logprobs = mix([network(source, target) for network in self.networks])
            chosen = logprobs.gather(-1, target[..., None])[..., 0]
            return chosen.masked_fill(target == PAD, 0).sum(1).tolist()

        return self._batched(urs, task)

    @torch.no_grad()
    def attend(self, ur: Form, sr: Form) -> dict[str, Tensor]:
        """The first network's attention on one pair: [layer, head, query, key] for each kind."""
        probe = Probe(["weights"])
        self.networks[0](self.tensor(self.source, [ur]), self.tensor(self.target, [sr]), probe)
        return {kind: weights[0].cpu() for kind, weights in probe.stacked("weights").items()}
