"""`nn.Linear` on the faster of torch's two CPU libraries.

Torch sends float32 products to MKL, which leaves AVX-512 unused on AMD processors. oneDNN, which
torch also ships, is twice as fast there.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from g2p.networks.part import Part

_ONEDNN = (
    torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
)
# oneDNN compiles and keeps a kernel for each shape, at half a millisecond and half a megabyte
# apiece. So it gets only multiples of this many rows, and callers batch words to suit.
ROUND = 32
_WORTHWHILE = 1 << 20  # Multiplications. Below this, oneDNN's fixed cost outweighs its speed.


@contextmanager
def without_onednn() -> Iterator[None]:
    """For small jobs of many shapes, where its kernels would cost much memory and save little."""
    backend: Any = torch.backends.mkldnn
    before, backend.enabled = backend.enabled, False
    try:
        yield
    finally:
        backend.enabled = before


def round_up(rows: int) -> int:
    """The next round batch size: 32, 64, 96, 128, 192, 256 and so on. A few rows stay few."""
    step = max(ROUND, 1 << (rows - 1).bit_length() >> 2) if rows > ROUND * 3 // 4 else 1
    return rows + -rows % step


@cache
def _kernel() -> Any:
    return torch.ops.mkldnn._linear_pointwise.default.op


def _onednn(x: Tensor, weight: Tensor, then: str = "none") -> Tensor:
    return _kernel()(x, weight, None, then, [], "")


def _suits_onednn(x: Tensor, weight: Tensor) -> bool:
    size, (outputs, inputs) = x.numel(), weight.shape
    return (
        x.dtype is torch.float32
        and size * outputs >= _WORTHWHILE
        and size % (ROUND * inputs) == 0
        and _ONEDNN
        and x.is_cpu
        and torch._C._get_mkldnn_enabled()
    )


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor) -> Tensor:
        context.save_for_backward(x, weight)
        return _onednn(x, weight)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        x, weight = context.saved_tensors
        return _onednn(gradient, weight.T), _onednn(gradient.flatten(0, -2).T, x.flatten(0, -2).T)


class Linear(Part, nn.Linear):
    """With no bias, and perhaps followed by a ReLU, which oneDNN applies for nothing."""

    def __init__(self, inputs: int, outputs: int, relu: bool = False) -> None:
        super().__init__(inputs, outputs, bias=False)
        self.relu = relu

    def forward(self, x: Tensor, weight: Tensor | None = None) -> Tensor:
        """`weight` may be some rows of its own, for those outputs alone."""
        weight = self.weight if weight is None else weight
        if not _suits_onednn(x, weight):
            y = nn.functional.linear(x, weight)
        elif torch.is_grad_enabled():
            y = _Product.apply(x, weight)
        else:
            return _onednn(x, weight, "relu" if self.relu else "none")
        return y.relu_() if self.relu else y
