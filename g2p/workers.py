"""Helper processes, for work that threads cannot share."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from g2p.process import take_over


def _begin(prepare: Callable[[], object]) -> None:
    def die_with_parent() -> None:  # An orphan might keep a run's folder locked against --resume.
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=die_with_parent, daemon=True).start()
    take_over()
    prepare()


def pool(size: int, prepare: Callable[[], object]) -> ProcessPoolExecutor:
    """Each process imports the user's script anew, which therefore needs a `__main__` guard."""
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _begin, (prepare,))
