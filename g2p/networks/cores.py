"""Spreading work over the CPU's cores.

These models are too small for torch's threads, which meet after every operation and stall when
another program takes a core. Each core gets a whole task on one thread instead.
"""

import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")


class _Team(NamedTuple):
    size: int  # The thread that made it is one of them.
    pool: ThreadPoolExecutor


class _Thread(threading.local):
    team: _Team | None = None


_thread = _Thread()


def count() -> int:
    """Torch's own number of threads: the physical cores, unless the user has set another."""
    return _thread.team.size if _thread.team else torch.get_num_threads()


def _warm_allocator() -> None:
    """glibc hands freed memory back to the system, so each batch would fault its pages in again.

    Once any program has freed a large block, it keeps up to twice that. No setting is changed.
    """
    torch.empty(31 << 20, dtype=torch.uint8)


@contextmanager
def borrowed() -> Iterator[None]:
    """Torch runs on one thread, and helpers stand by for `spread`. Afterwards all is as it was."""
    if _thread.team:
        yield
        return

    def join_team() -> None:
        _thread.team = team
        torch.set_num_threads(1)

    team = _Team(count(), ThreadPoolExecutor(count(), "nunchi", join_team))
    _warm_allocator()
    try:
        with team.pool:
            join_team()
            yield
    finally:
        _thread.team = None
        torch.set_num_threads(team.size)


@contextmanager
def _no_denormals() -> Iterator[None]:
    """A confident model's tiny gradients would take a slow path."""
    flushing = sys.float_info.min / 2 == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(flushing)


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

    with borrowed():
        assert _thread.team
        helpers = [_thread.team.pool.submit(work) for _ in numbered[1 : count()]]
        try:
            work()
        finally:
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
    return [results[number] for number, _ in numbered]
