"""Spreading work over the CPU's cores.

These models are too small for torch's threads, which meet after every operation and stall when
another program takes a core. Each core gets a whole task on one thread instead.
"""

import ctypes
import platform
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")
# M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD. Left alone, glibc hands each batch's memory
# back to the system, and every page must be faulted in again.
_MALLOC = {-1: 128 << 20, -2: 64 << 20, -3: 30 << 20}


@cache
def count() -> int:
    """The physical cores, or OMP_NUM_THREADS where that is set."""
    return torch.get_num_threads()


@contextmanager
def one_thread() -> Iterator[None]:
    count()
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def _no_denormals() -> Iterator[None]:
    """A confident model's tiny gradients would take a slow path."""
    flushing = sys.float_info.min / 2 == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(flushing)


@cache
def _pool() -> ThreadPoolExecutor:
    if platform.libc_ver()[0] == "glibc":
        for option, size in _MALLOC.items():
            ctypes.CDLL(None).mallopt(option, size)
    return ThreadPoolExecutor(count(), "nunchi", torch.set_num_threads, (1,))


def spread(task: Callable[[T], R], items: Iterable[T], device: torch.device) -> list[R]:
    """`task` of each item, in order. The results do not depend on the number of cores.

    The calling thread works too: were it only to wake the others, they would queue on one core.
    """
    if device.type != "cpu":
        return list(map(task, items))
    numbered = list(enumerate(items))
    pending, results = iter(numbered), dict[int, R]()

    def work() -> None:
        try:
            with _no_denormals():
                for number, item in pending:
                    results[number] = task(item)
        finally:
            deque(pending, maxlen=0)  # After an error, no thread takes another item.

    with one_thread():
        pool = _pool()
        helpers = [pool.submit(work) for _ in numbered[1 : count()]]
        try:
            work()
        finally:
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
    return [results[number] for number, _ in numbered]
