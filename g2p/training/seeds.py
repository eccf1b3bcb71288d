"""Training a run: one seed or several, in this process, in several, or under torchrun."""

import gc
import logging
import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import distributed

from g2p import workers
from g2p.corpus.corpus import Corpus
from g2p.errors import NunchiError
from g2p.networks import cores, devices
from g2p.runs import destination, folders
from g2p.runs.config import Config
from g2p.training.memory import within_memory
from g2p.training.unpaired import train_with_helpers

log = logging.getLogger(__name__)
Metrics = dict[str, Any]


@contextmanager
def _borrow(device: torch.device) -> Iterator[None]:
    """The caller, who may be a notebook, gets back its threads, its GPU and its random state."""
    with ExitStack() as stack:
        stack.enter_context(cores.borrowed())
        if device.type == "cuda":
            stack.enter_context(torch.cuda.device(device))
            stack.enter_context(torch.random.fork_rng([torch.cuda.current_device()]))
        yield


def _train(
    config: Config, corpus: Corpus, out: Path, resume: bool, number: int, row: int = 0
) -> Metrics:
    seed = folders.Seed.describe(folders.seed_folder(out, number), number, config, corpus)
    seed.source.warn_of_unknown(pair.ur for pair in corpus.dev + corpus.test)
    device = devices.choose_device(config.train.device)
    with within_memory(seed, device), destination.claim(seed, corpus, resume), _borrow(device):
        return train_with_helpers(seed, corpus, row)


def _prepare_process(threads: int, level: int) -> None:
    torch.set_num_threads(threads)
    logging.getLogger("g2p").setLevel(level)


@contextmanager
def _torchrun(config: Config) -> Iterator[None]:
    if config.model.unpaired != "none":
        raise NunchiError("model.unpaired trains in one process. Start it without torchrun.")
    device, backend = devices.choose_device(config.train.device), "gloo"
    if device.type == "cuda" and device.index is None:
        gpus = torch.cuda.device_count()
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]) % gpus)
        # NCCL needs a GPU for each process. With Gloo, processes may share one.
        if distributed.is_nccl_available() and int(os.environ["LOCAL_WORLD_SIZE"]) <= gpus:
            backend = "nccl"
    distributed.init_process_group(backend)
    try:
        yield
    finally:
        gc.collect()  # DDP's hooks must go before their process group.
        distributed.destroy_process_group()


def train_seeds(
    config: Config, corpus: Corpus, out: Path, seeds: Sequence[int], resume: bool, processes: bool
) -> dict[int, Metrics]:
    """Each seed's metrics. With `processes`, seeds train side by side, which wastes the least."""
    job = (config, corpus, out, resume)
    if int(os.environ.get("WORLD_SIZE", 1)) > 1 and "LOCAL_RANK" in os.environ:
        with _torchrun(config):
            return {number: _train(*job, number) for number in seeds}
    on_cpu = devices.choose_device(config.train.device).type == "cpu"
    width = cores.count() if processes and on_cpu else 1
    metrics = {}
    for start in range(0, len(seeds), width):
        wave = seeds[start : start + width]
        if len(wave) == 1:
            metrics[wave[0]] = _train(*job, wave[0])
            continue
        prepare = partial(_prepare_process, width // len(wave), log.getEffectiveLevel())
        with workers.pool(len(wave), prepare) as pool:
            futures = {n: pool.submit(_train, *job, n, row) for row, n in enumerate(wave)}
            try:
                metrics |= {number: future.result() for number, future in futures.items()}
            except KeyboardInterrupt:  # A terminal tells every process; `kill -INT` tells one.
                for child in multiprocessing.active_children() if os.name == "posix" else ():
                    if child.pid:
                        os.kill(child.pid, signal.SIGINT)
                raise
    return metrics
