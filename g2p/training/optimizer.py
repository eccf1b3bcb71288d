"""AdamW and Muon over one flat array of parameters.

Muon (Jordan et al. 2024) steps each hidden matrix along its orthogonalised momentum. Its steps
are scaled to the size of AdamW's (Liu et al. 2025), so that both share one learning rate.
"""

import math
from itertools import groupby

import torch
from torch import Tensor, nn

from g2p import hardware
from g2p.config import TrainConfig

_BETAS = (0.9, 0.98)
_MUON_MOMENTUM = 0.95
_STRETCH = 1 << 18


def _is_hidden(name: str, parameter: Tensor) -> bool:
    return parameter.ndim == 2 and "embedding" not in name and "generator" not in name


def ordered(network: nn.Module) -> list[tuple[str, nn.Parameter]]:
    """The parameters as the flat array holds them: hidden matrices last, like shapes together."""
    trained = [item for item in network.named_parameters() if item[1].requires_grad]
    return sorted(trained, key=lambda item: (_is_hidden(*item), item[1].shape))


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


class Optimizer:
    """It owns the float32 `weights`, and keeps `working` as their copy in the working precision."""

    def __init__(self, network: nn.Module, config: TrainConfig, dtype: torch.dtype) -> None:
        self.config = config
        named = ordered(network)
        self.weights = nn.utils.parameters_to_vector(p for _, p in named).detach()
        self.working = self.weights.to(dtype)
        bind(network, self.weights)
        shapes = [
            p.shape for name, p in named if config.optimizer == "muon" and _is_hidden(name, p)
        ]
        adam = end = len(self.weights) - sum(shape.numel() for shape in shapes)
        # Each block is one core's task: a stretch for AdamW, or matrices of one shape for Muon.
        stretch = _STRETCH if self.weights.is_cpu else adam
        self.blocks: list[tuple[slice, torch.Size | None]] = [
            (slice(start, min(start + stretch, adam)), None) for start in range(0, adam, stretch)
        ]
        for shape, alike in groupby(shapes):
            start, end = end, end + len(list(alike)) * shape.numel()
            self.blocks.append((slice(start, end), shape))
        self.blocks.sort(key=lambda block: block[0].start - block[0].stop)
        self.momentum = torch.zeros_like(self.weights)
        self.variance = torch.zeros_like(self.weights[:adam])
        self.count = self.weights.new_zeros(())

    @property
    def state(self) -> dict[str, Tensor]:
        return {name: getattr(self, name) for name in ("weights", "momentum", "variance", "count")}

    def _adam(self, where: slice, gradient: Tensor, rate: float) -> None:
        # The kernel behind AdamW(fused=True). The class would import torch's compiler, which
        # takes a second and 100 MB.
        torch._fused_adamw_(
            [self.weights[where]],
            [gradient],
            [self.momentum[where]],
            [self.variance[where]],
            [],
            [self.count],
            lr=rate,
            beta1=_BETAS[0],
            beta2=_BETAS[1],
            weight_decay=self.config.weight_decay,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
        )

    def _muon(self, where: slice, gradient: Tensor, rate: float, shape: torch.Size) -> None:
        momentum = self.momentum[where].lerp_(gradient, 1 - _MUON_MOMENTUM)
        ahead = gradient.lerp_(momentum, _MUON_MOMENTUM).view(-1, *shape).to(self.working.dtype)
        weights = self.weights[where].view_as(ahead).mul_(1 - rate * self.config.weight_decay)
        weights.sub_(orthogonalise(ahead), alpha=rate * 0.2 * max(shape) ** 0.5)

    def step(self, gradient: Tensor, scale: float, rate: float) -> None:
        """Follow `gradient` times `scale`. It may overwrite `gradient`."""
        factor: Tensor | float = scale
        if self.config.clip_norm:
            norm = torch.linalg.vector_norm(gradient).float()
            factor = (self.config.clip_norm / norm).clamp(max=scale)
        self.count += 1

        def update(block: tuple[slice, torch.Size | None]) -> None:
            where, shape = block
            part = gradient[where].float().mul_(factor)
            if shape:
                self._muon(where, part, rate, shape)
            else:
                self._adam(where, part, rate)
            self.working[where] = self.weights[where]

        hardware.spread(update, self.blocks, gradient.device)
