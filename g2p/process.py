"""How the process manages memory. A library call borrows a setting, and a command may keep it."""

import atexit
import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

# M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD. With these, glibc keeps a batch's memory for
# the next, and does not fault every page in again.
_MALLOC = {-1: 128 << 20, -2: 64 << 20, -3: 30 << 20}


def take_over() -> None:
    """Settings that cannot be undone, and so are only for a process that Nunchi started."""
    atexit.register(gc.freeze)  # Or Python would search all of torch for cycles as it ends.
    if platform.libc_ver()[0] == "glibc":
        for option, size in _MALLOC.items():
            ctypes.CDLL(None).mallopt(option, size)


@contextmanager
def collected_rarely() -> Iterator[None]:
    """Each full collection of garbage visits every object of torch, and finds little."""
    before = gc.get_threshold()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)
