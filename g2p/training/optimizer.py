"""AdamW, Muon and AdaGrad over one flat array of parameters.

Muon (Jordan et al. 2024) steps each hidden matrix along its orthogonalised momentum. Its steps
are scaled to the size of AdamW's (Liu et al. 2025), so that both share one learning rate.

N-gram weights take AdaGrad. AdamW would move a weight as far for a slight error as for a gross
one, and so would learn every word by heart.
"""

import math
from collections.abc import Callable
from enum import IntEnum
from functools import partial
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor, nn

from g2p.networks import cores
from g2p.runs.config import TrainConfig

_BETAS = (0.9, 0.98)
_MUON_MOMENTUM = 0.95
_ADAGRAD_RATE, _ADAGRAD_START = 1.0, 2.0  # For the gradient of the summed loss.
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


class Optimizer:
    """It owns the float32 `weights`, and keeps `working` as their copy in the working precision."""

    def __init__(self, network: nn.Module, config: TrainConfig, dtype: torch.dtype) -> None:
        self.config = config
        named = ordered(network)
        self.weights = nn.utils.parameters_to_vector(p for _, p in named).detach()
        self.working = self.weights.to(dtype)
        bind(network, self.weights)
        self.momentum = torch.zeros_like(self.weights)
        self.count = self.weights.new_zeros(())
        self.blocks: list[tuple[slice, Callable[[slice, _Step], None]]] = []

        def method(item: tuple[str, nn.Parameter]) -> tuple[Kind, torch.Size | None]:
            kind = _kind(*item)
            if kind == Kind.HIDDEN:
                return (kind, item[1].shape) if config.optimizer == "muon" else (Kind.PLAIN, None)
            return kind, None

        end = 0
        for (kind, shape), alike in groupby(named, method):
            start, end = end, end + sum(parameter.numel() for _, parameter in alike)
            if shape:
                self.blocks.append((slice(start, end), partial(self._muon, shape)))
                continue
            if kind == Kind.PLAIN:
                self.variance = torch.zeros_like(self.weights[:end])
            size = _STRETCH if self.weights.is_cpu else end
            update = self._adam if kind == Kind.PLAIN else self._adagrad
            self.blocks += [(slice(n, min(n + size, end)), update) for n in range(start, end, size)]
        self.blocks.sort(key=lambda block: block[0].start - block[0].stop)

    @property
    def state(self) -> dict[str, Tensor]:
        return {name: getattr(self, name) for name in ("weights", "momentum", "variance", "count")}

    def _adam(self, where: slice, step: _Step) -> None:
        # The kernel behind AdamW(fused=True). The class would import torch's compiler, which
        # takes a second and 100 MB.
        torch._fused_adamw_(
            [self.weights[where]],
            [step.mean(where)],
            [self.momentum[where]],
            [self.variance[where]],
            [],
            [self.count],
            lr=step.rate,
            beta1=_BETAS[0],
            beta2=_BETAS[1],
            weight_decay=self.config.weight_decay,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
        )

    def _muon(self, shape: torch.Size, where: slice, step: _Step) -> None:
        gradient, rate = step.mean(where), step.rate
        momentum = self.momentum[where].lerp_(gradient, 1 - _MUON_MOMENTUM)
        ahead = gradient.lerp_(momentum, _MUON_MOMENTUM).view(-1, *shape).to(self.working.dtype)
        weights = self.weights[where].view_as(ahead).mul_(1 - rate * self.config.weight_decay)
        weights.sub_(orthogonalise(ahead), alpha=rate * 0.2 * max(shape) ** 0.5)

    def _adagrad(self, where: slice, step: _Step) -> None:
        gradient = step.gradient[where].float()
        squares = self.momentum[where].addcmul_(gradient, gradient)  # It has no other use here.
        rate = _ADAGRAD_RATE * step.rate / self.config.learning_rate
        self.weights[where].addcmul_(gradient, (squares + _ADAGRAD_START).rsqrt_(), value=-rate)

    def step(self, gradient: Tensor, segments: int, rate: float) -> None:
        """`gradient` is that of the loss summed over so many segments. It may be overwritten."""
        factor: Tensor | float = 1 / segments
        if self.config.clip_norm:
            norm = torch.linalg.vector_norm(gradient).float()
            factor = (self.config.clip_norm / norm).clamp(max=1 / segments)
        self.count += 1

        def task(block: tuple[slice, Callable[[slice, _Step], None]]) -> None:
            where, update = block
            update(where, _Step(gradient, factor, rate))
            self.working[where] = self.weights[where]

        cores.spread(task, self.blocks, gradient.device)
