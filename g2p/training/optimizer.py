"""Torch's AdamW and Adagrad, and Muon, over one flat array of parameters.

Muon (Jordan et al. 2024) steps each hidden matrix along its orthogonalised momentum. Its steps
are scaled to the size of AdamW's (Liu et al. 2025), so that both share one learning rate. Torch's
own Muon takes one matrix at a time, and always in bf16, which most laptops only emulate.

N-gram weights take Adagrad. AdamW would move a weight as far for a slight error as for a gross
one, and so would learn every word by heart.
"""

import math
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import partial
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor, nn

# The classes of these names would import torch's compiler, which takes a second and 100 MB.
from torch.optim.adagrad import adagrad
from torch.optim.adamw import adamw

from g2p.networks import cores
from g2p.runs.config import TrainConfig

BETAS = (0.9, 0.98)
MUON_MOMENTUM = 0.95
ADAGRAD_RATE, ADAGRAD_START = 1.0, 2.0  # For the gradient of the summed loss.
_STRETCH = 1 << 18  # So many numbers make one core's task.


class Kind(IntEnum):
    PLAIN = 0
    HIDDEN = 1
    NGRAMS = 2


def _kind(name: str, parameter: Tensor) -> Kind:
    if name.startswith("ngrams."):
        return Kind.NGRAMS
    hidden = parameter.ndim == 2 and "embedding" not in name and "generator" not in name
    return Kind.HIDDEN if hidden else Kind.PLAIN


def ordered(network: nn.Module) -> list[tuple[str, nn.Parameter]]:
    """The parameters as the flat array holds them: by kind, and then like shapes together."""
    trained = [item for item in network.named_parameters() if item[1].requires_grad]
    return sorted(trained, key=lambda item: (_kind(*item), item[1].shape))


def bind(network: nn.Module, flat: Tensor) -> None:
    """Make the network's parameters views of `flat`."""
    parameters = [parameter for _, parameter in ordered(network)]
    for parameter, part in zip(
        parameters, flat.split([p.numel() for p in parameters]), strict=True
    ):
        parameter.data = part.view_as(parameter)


def orthogonalise(matrices: Tensor) -> Tensor:
    """Bring the singular values of [matrix, row, column] near 1, by Newton–Schulz iteration."""
    tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if tall else matrices
    x = x / (torch.linalg.matrix_norm(x, keepdim=True) + 1e-12)
    for _ in range(5):
        gram = x @ x.mT
        x = x.baddbmm(gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.mT if tall else x


def rate_at(step: int, steps: int, config: TrainConfig) -> float:
    """A straight line up to the peak, and another down to zero."""
    rise = math.ceil(config.warmup * steps)
    return config.learning_rate * min(
        (step + 1) / (rise + 1), (steps - step) / max(1, steps - rise)
    )


class _Step(NamedTuple):
    gradient: Tensor  # Of the summed loss, in the working precision.
    factor: Tensor | float  # What makes that the clipped gradient of the mean loss.
    rate: float

    def mean(self, where: slice) -> Tensor:
        return self.gradient[where].float().mul_(self.factor)


class _Block(NamedTuple):
    """One core's task: a stretch of the flat array, and the method that updates it."""

    where: slice
    update: Callable[[slice, _Step], None]


class Optimizer:
    """It owns the float32 `weights`, and keeps `working` as their copy in the working precision."""

    def __init__(self, network: nn.Module, config: TrainConfig, dtype: torch.dtype) -> None:
        self.config = config
        named = ordered(network)
        self.weights = nn.utils.parameters_to_vector(p for _, p in named).detach()
        self.working = self.weights.to(dtype)
        bind(network, self.weights)
        plain = [p for name, p in named if _kind(name, p) == Kind.PLAIN]
        hidden = [p for name, p in named if _kind(name, p) == Kind.HIDDEN]
        if config.optimizer != "muon":
            plain, hidden = plain + hidden, []
        adam_end = sum(map(Tensor.numel, plain))
        muon_end = adam_end + sum(map(Tensor.numel, hidden))
        self.count = self.weights.new_zeros(())
        self.variance = torch.zeros_like(self.weights[:adam_end])
        self.momentum = torch.zeros_like(self.weights)
        self.squares = self.momentum[muon_end:].fill_(ADAGRAD_START)  # Adagrad has no momentum.
        blocks = [
            *self._stretches(0, adam_end, self._adam),
            *self._like_matrices(adam_end, hidden),
            *self._stretches(muon_end, len(self.weights), self._adagrad),
        ]
        self.blocks = sorted(blocks, key=lambda block: block.where.start - block.where.stop)

    def _stretches(
        self, start: int, end: int, update: Callable[[slice, _Step], None]
    ) -> Iterator[_Block]:
        size = _STRETCH if self.weights.is_cpu else len(self.weights)
        return (_Block(slice(n, min(n + size, end)), update) for n in range(start, end, size))

    def _like_matrices(self, end: int, matrices: list[nn.Parameter]) -> Iterator[_Block]:
        for shape, alike in groupby(matrices, key=lambda matrix: matrix.shape):
            start, end = end, end + sum(map(Tensor.numel, alike))
            yield _Block(slice(start, end), partial(self._muon, shape))

    @property
    def state(self) -> dict[str, Tensor]:
        return {name: getattr(self, name) for name in ("weights", "momentum", "variance", "count")}

    def _adam(self, where: slice, step: _Step) -> None:
        adamw(
            [self.weights[where]],
            [step.mean(where)],
            [self.momentum[where]],
            [self.variance[where]],
            [],
            [self.count.clone()],  # It counts the step, and would do so for every block.
            fused=True,
            lr=step.rate,
            beta1=BETAS[0],
            beta2=BETAS[1],
            weight_decay=self.config.weight_decay,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
        )

    def _muon(self, shape: torch.Size, where: slice, step: _Step) -> None:
        gradient, rate = step.mean(where), step.rate
        momentum = self.momentum[where].lerp_(gradient, 1 - MUON_MOMENTUM)
        ahead = gradient.lerp_(momentum, MUON_MOMENTUM).view(-1, *shape).to(self.working.dtype)
        weights = self.weights[where].view_as(ahead).mul_(1 - rate * self.config.weight_decay)
        weights.sub_(orthogonalise(ahead), alpha=rate * 0.2 * max(shape) ** 0.5)

    def _adagrad(self, where: slice, step: _Step) -> None:
        adagrad(
            [self.weights[where]],
            [step.gradient[where].float()],
            [self.momentum[where]],
            [torch.zeros(())],  # The step's number, which only a decaying rate would need.
            fused=self.weights.is_cpu,
            lr=ADAGRAD_RATE * step.rate / self.config.learning_rate,
            weight_decay=0,
            lr_decay=0,
            eps=0,
            maximize=False,
        )

    def step(self, gradient: Tensor, segments: int, rate: float) -> None:
        """`gradient` is that of the loss summed over so many segments. It may be overwritten."""
        factor: Tensor | float = 1 / segments
        if self.config.clip_norm:
            norm = torch.linalg.vector_norm(gradient).float()
            factor = (self.config.clip_norm / norm).clamp(max=1 / segments)

        def task(block: _Block) -> None:
            block.update(block.where, _Step(gradient, factor, rate))
            self.working[block.where] = self.weights[block.where]

        cores.spread(task, self.blocks, gradient.device)
        self.count += 1
