"""Dropout that is cheap on a CPU, and repeatable whichever thread runs it."""

import random
import threading
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn import functional

_OFFSETS = 1 << 18


class _Stream(threading.local):
    def __init__(self) -> None:
        self.random = random.Random(0)


_stream = _Stream()


def seed_dropout(device: torch.device, *key: int) -> None:
    """Fix the masks that this thread draws next."""
    _stream.random.seed(str(key))
    if device.type == "cuda":  # A replayed graph draws from this generator too.
        torch.cuda.manual_seed(_stream.random.getrandbits(63))


@lru_cache(maxsize=8)
def _pool(rate: float, size: int, dtype: torch.dtype) -> Tensor:
    noise = torch.rand(size + _OFFSETS, generator=torch.Generator().manual_seed(0))
    return ((noise >= rate) / (1 - rate)).to(dtype)


def _mask(x: Tensor, rate: float) -> Tensor:
    # Drawing random numbers costs a CPU more than the layer they follow, so a mask is a window
    # into noise that was drawn once.
    pool = _pool(rate, max(_OFFSETS, 1 << x.numel().bit_length()), x.dtype)
    offset = _stream.random.randrange(_OFFSETS)
    return pool[offset : offset + x.numel()].view_as(x)


def add_dropped(x: Tensor, branch: Tensor, rate: float) -> Tensor:
    """x + drop(branch), in one pass. It may overwrite `branch`."""
    if rate and x.is_cpu:
        return x.addcmul(branch, _mask(branch, rate))
    return drop(branch, rate).add_(x)


def drop(x: Tensor, rate: float) -> Tensor:
    if not rate:
        return x
    return functional.dropout(x, rate) if x.is_cuda else x * _mask(x, rate)
