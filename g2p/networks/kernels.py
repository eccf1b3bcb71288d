"""Faster ways, on a CPU, to compute what the networks ask for. No model is defined here.

Each is the plain torch operation unless its thread is inside `tuned()`, as Nunchi's own training,
decoding and analysis are. So a network that a user calls runs on plain torch alone. The tests hold
both ways equal, and docs/speed.md says what each buys.
"""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, wraps
from typing import Any, TypeVar, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

Function = TypeVar("Function", bound=Callable[..., Any])
# oneDNN compiles and keeps a kernel for each shape, at half a millisecond and half a megabyte
# apiece. So it gets only multiples of this many rows, and callers batch words to suit.
ROUND = 32
_WORTHWHILE = 1 << 20  # Multiplications. Below this, oneDNN's fixed cost outweighs its speed.
_ROOM = 8  # Positions that a full cache grows by.
_LANES = 16  # The floats in a CPU's widest register.
_OFFSETS = 1 << 18  # The places in the noise at which a dropout mask may begin.


class _Thread(threading.local):
    is_tuned = False
    uses_onednn = False
    random = random.Random(0)


_thread = _Thread()


@contextmanager
def tuned(device: torch.device, onednn: bool = True, seed: int = 0) -> Iterator[None]:
    """`seed` fixes the dropout masks. Without `onednn`, a job of many shapes takes less memory."""
    before = vars(_thread).copy()
    _thread.is_tuned, _thread.random = device.type == "cpu", random.Random(seed)
    _thread.uses_onednn = _thread.is_tuned and onednn and _onednn_pays()
    try:
        yield
    finally:
        vars(_thread).clear()
        vars(_thread).update(before)


def _is_inferring() -> bool:
    return _thread.is_tuned and not torch.is_grad_enabled()


def round_up(rows: int) -> int:
    """The next round batch size: 32, 64, 96, 128, 192, 256 and so on. A few rows stay few."""
    step = max(ROUND, 1 << (rows - 1).bit_length() >> 2) if rows > ROUND * 3 // 4 else 1
    return rows + -rows % step


def round_down(rows: int) -> int:
    return next(size for size in range(rows, 0, -1) if round_up(size) == size)


def remembered(function: Function) -> Function:
    """For what every batch would work out alike, such as a mask. Its result must not be changed."""

    @lru_cache(maxsize=512)
    def cached(is_inference: bool, *args: Any) -> Any:  # Training cannot use inference's tensors.
        return function(*args)

    @wraps(function)
    def either(*args: Any) -> Any:
        if _thread.is_tuned:
            return cached(torch.is_inference_mode_enabled(), *args)
        return function(*args)

    return cast(Function, either)


def _onednn(x: Tensor, weight: Tensor, then: str = "none") -> Tensor:
    return torch.ops.mkldnn._linear_pointwise.default(x, weight, None, then, [], "")


@cache
def _onednn_pays() -> bool:
    """Torch sends float32 products to MKL, which leaves AVX-512 unused on AMD processors.

    The call that reaches oneDNN is private, so a later torch may lack it or change it.
    """
    x = torch.tensor([[1.0, 2.0], [-3.0, 1.0]])
    try:
        works = _onednn(x, x, "relu").equal(functional.linear(x, x).relu())
    except (AttributeError, RuntimeError, TypeError):
        return False
    return works and torch.backends.cpu.get_cpu_capability() == "AVX512"


class _Product(torch.autograd.Function):
    """x @ weight.T in oneDNN, for which torch knows no gradient."""

    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor) -> Tensor:
        context.save_for_backward(x, weight)
        return _onednn(x, weight).detach()  # Or it would be a view, which ReLU may not overwrite.

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        x, weight = context.saved_tensors
        return _onednn(gradient, weight.T), _onednn(gradient.flatten(0, -2).T, x.flatten(0, -2).T)


class Linear(nn.Linear):
    """`nn.Linear` with no bias, and perhaps followed by a ReLU."""

    def __init__(self, inputs: int, outputs: int, relu: bool = False) -> None:
        super().__init__(inputs, outputs, bias=False)
        self.relu = relu

    def _suits_onednn(self, x: Tensor) -> bool:
        return (
            x.dtype is torch.float32
            and x.numel() * self.out_features >= _WORTHWHILE
            and x.numel() % (ROUND * self.in_features) == 0
        )

    def forward(self, x: Tensor) -> Tensor:
        if not (_thread.uses_onednn and self._suits_onednn(x)):
            y = functional.linear(x, self.weight)
        elif torch.is_grad_enabled():
            y = _Product.apply(x, self.weight)
        else:
            return _onednn(x, self.weight, "relu" if self.relu else "none")
        return y.relu_() if self.relu else y


def append(old: Tensor, new: Tensor) -> Tensor:
    """`torch.cat([old, new])`, which leaves room behind it, so that `old` is seldom copied.

    It must be called only once on each `old`.
    """
    if not _is_inferring():
        return torch.cat([old, new])
    length = len(old) + len(new)
    whole = getattr(old, "with_room", None)
    if whole is None or len(whole) < length:
        whole = old.new_empty(length + _ROOM, *old.shape[1:])
        whole[: len(old)] = old
    whole[len(old) : length] = new
    both: Any = whole[:length]
    both.with_room = whole
    return both


def softmax(scores: Tensor) -> Tensor:
    """`scores.softmax(-1)`. A row shorter than a register is slow, so those run as columns."""
    if not _thread.is_tuned or scores.shape[-1] >= _LANES:
        return scores.softmax(-1)
    return scores.flatten(0, -2).T.softmax(0).T.contiguous().view_as(scores)


@remembered
def _bags(keys: int, heads: int) -> tuple[Tensor, Tensor]:
    """The rows of a [key × head] table, head by head, and where in them each head begins."""
    rows = torch.arange(keys * heads, dtype=torch.int32)
    return rows.view(keys, heads).T.flatten(), rows[::keys].contiguous()


def weighted_sum(weights: Tensor, values: Tensor) -> Tensor:
    """`weights @ values`. For one query, summing the rows of a table beats many tiny products."""
    words, heads, queries, keys = weights.shape
    if queries > 1 or not _is_inferring():
        return weights @ values
    rows, starts = _bags(keys, words * heads)
    table = values.permute(2, 0, 1, 3).flatten(0, 2)
    sums = functional.embedding_bag(
        rows, table, starts, mode="sum", per_sample_weights=weights.flatten()
    )
    return sums.view(words, heads, 1, -1)


@lru_cache(maxsize=8)
def _noise(rate: float, size: int, dtype: torch.dtype) -> Tensor:
    noise = torch.rand(size + _OFFSETS, generator=torch.Generator().manual_seed(0))
    return ((noise >= rate) / (1 - rate)).to(dtype)


def dropout(x: Tensor, rate: float) -> Tensor:
    """`functional.dropout`, with a mask that is a window into noise that was drawn once.

    Fresh noise costs more than the layer that it follows, and would depend on the threads' order.
    """
    if not rate:
        return x
    if not _thread.is_tuned:
        return functional.dropout(x, rate)
    noise = _noise(rate, max(_OFFSETS, 1 << x.numel().bit_length()), x.dtype)
    offset = _thread.random.randrange(_OFFSETS)
    return x * noise[offset : offset + x.numel()].view_as(x)
