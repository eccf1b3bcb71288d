"""The gradient of a batch.

On a CPU a batch is cut into a fixed number of shards, each with a copy of the network and a
thread of its own, so the result is the same on any number of cores. Under torchrun each process
takes one shard. All copies read one array of weights, rounded to the working precision.
"""

import copy
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, distributed, nn

from g2p.corpus.batches import Examples, Indices
from g2p.corpus.vocabulary import PAD
from g2p.networks import cores, kernels
from g2p.networks.network import Network
from g2p.runs.config import TrainConfig
from g2p.training.optimizer import bind, ordered

_GRAPH_STEP = 4  # CUDA graphs need fixed shapes, so lengths are rounded up to a multiple of this.
# Batches kept on the device. A GPU holds an epoch of most corpora.
_AHEAD = {"cpu": 16, "cuda": 4096}


class Batch(NamedTuple):
    shards: list[tuple[Tensor, Tensor]]  # The source and target ids of each.
    words: int
    segments: int


def _seed_dropout(device: torch.device, key: tuple[int, ...]) -> int:
    seed = random.Random(str(key)).getrandbits(63)
    if device.type == "cuda":  # A replayed graph draws from this generator too.
        torch.cuda.manual_seed(seed)
    return seed


class Replica:
    def __init__(self, network: Network, weights: Tensor, config: TrainConfig) -> None:
        working = copy.deepcopy(network).to(weights.dtype).train()
        bind(working, weights)
        self.parameters = [parameter for _, parameter in ordered(working)]
        self.network: nn.Module = working
        if distributed.is_available() and distributed.is_initialized():
            self.network = nn.parallel.DistributedDataParallel(working)
        self.smoothing, self.tolerance = config.label_smoothing, config.tolerance
        self.gradient = torch.empty_like(weights)

    def __call__(
        self, source: Tensor, target: Tensor, key: tuple[int, ...]
    ) -> tuple[Tensor, Tensor]:
        """The loss, summed over segments, and its flat gradient. `key` fixes the dropout masks."""
        with kernels.tuned(source.device, seed=_seed_dropout(source.device, key)):
            return self._backward(source, target)

    @torch.enable_grad()
    def _backward(self, source: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        logits = self.network(source, target).float()
        losses = nn.functional.cross_entropy(
            logits.flatten(0, -2),
            target.expand(logits.shape[:-1]).flatten(),
            ignore_index=PAD,
            reduction="none",
            label_smoothing=self.smoothing,
        )
        # With tolerance, a segment counts for less the less likely the model finds it. So a few
        # exceptions cannot bend a rule that the other words agree on.
        losses.backward((losses.detach() * -self.tolerance).exp_())
        torch.cat(
            [p.grad.flatten() for p in self.parameters if p.grad is not None], out=self.gradient
        )
        for parameter in self.parameters:
            parameter.grad = None
        return losses.detach().sum(), self.gradient


class GraphedReplica(Replica):
    """Records the kernels of each batch shape once, and replays them in one launch."""

    def __init__(self, network: Network, weights: Tensor, config: TrainConfig) -> None:
        super().__init__(network, weights, config)
        self.graphs: dict[
            tuple[int, ...], tuple[torch.cuda.CUDAGraph, list[Tensor], tuple[Tensor, Tensor]]
        ] = {}
        # One graph runs at a time, and its loss is used at once, so all can share their memory.
        self.pool, self.side = torch.cuda.graph_pool_handle(), torch.cuda.Stream()

    def __call__(
        self, source: Tensor, target: Tensor, key: tuple[int, ...]
    ) -> tuple[Tensor, Tensor]:
        batch = [
            nn.functional.pad(x, (0, -x.shape[1] % _GRAPH_STEP), value=PAD)
            for x in (source, target)
        ]
        shape = (*batch[0].shape, *batch[1].shape)
        if shape not in self.graphs:
            self.side.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self.side):  # Caches must fill before the recording.
                self._backward(*batch)
            torch.cuda.current_stream().wait_stream(self.side)
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, pool=self.pool):
                self.graphs[shape] = graph, batch, self._backward(*batch)
        graph, inputs, outputs = self.graphs[shape]
        for recorded, given in zip(inputs, batch, strict=True):
            recorded.copy_(given)
        _seed_dropout(source.device, key)  # After any recording, which draws masks of its own.
        graph.replay()
        return outputs


class Gradients:
    def __init__(self, network: Network, working: Tensor, config: TrainConfig) -> None:
        self.device = working.device
        self.rank, self.processes = place()
        self.shards = self.processes if self.processes > 1 or working.is_cuda else config.shards
        graphed = working.is_cuda and config.cuda_graphs and self.processes == 1
        self.replicas = [
            (GraphedReplica if graphed else Replica)(network, working, config)
            for _ in range(self.shards // self.processes)
        ]

    def load(self, examples: Examples, batches: Sequence[Indices]) -> Iterator[Batch]:
        """This process's shards of each batch. Many go to the device in one copy."""
        ahead = _AHEAD[self.device.type]
        for start in range(0, len(batches), ahead):
            group = batches[start : start + ahead]
            arrays = [
                ids
                for batch in group
                for shard in examples.shards(batch, self.shards)[self.rank :: self.processes]
                for ids in shard
            ]
            flat = torch.from_numpy(np.concatenate(arrays, axis=None)).to(self.device)
            views = map(
                Tensor.view, flat.split([a.size for a in arrays]), (a.shape for a in arrays)
            )
            for batch in group:
                shards = [(next(views), next(views)) for _ in self.replicas]
                yield Batch(shards, len(batch), int(examples.target.lengths[batch].sum()))

    def __call__(self, batch: Batch, *key: int) -> tuple[Tensor, Tensor]:
        """The summed loss and its gradient. `key` fixes the dropout masks."""

        def task(number: int) -> tuple[Tensor, Tensor]:
            return self.replicas[number](*batch.shards[number], (*key, number + self.rank))

        (loss, gradient), *others = cores.spread(task, range(len(self.replicas)), self.device)
        for more_loss, more_gradient in others:
            loss += more_loss
            gradient += more_gradient
        if self.processes > 1:
            distributed.all_reduce(loss)
            gradient *= self.processes  # DDP gives the mean.
        return loss, gradient


def place() -> tuple[int, int]:
    """This process's rank, and the number of processes that train the model."""
    if distributed.is_available() and distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()
    return 0, 1
