"""Training one seed."""

import logging
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from g2p.corpus.batches import Examples
from g2p.corpus.corpus import Corpus
from g2p.decoding.transducer import Transducer
from g2p.errors import NunchiError
from g2p.io import yamlfile
from g2p.io.files import read_json, write_json, write_whole
from g2p.io.tensorfile import write_tensors
from g2p.networks import devices
from g2p.networks.network import Network
from g2p.runs import checkpoint, folders, migrations, snapshots
from g2p.training.gradients import Batch, Gradients, place
from g2p.training.monitor import Monitor, assess
from g2p.training.optimizer import Optimizer, rate_at

log = logging.getLogger(__name__)
_LOG_EVERY = 25  # Reading the loss makes a GPU finish its queue, so it is done seldom.
_DRAW_SECONDS = 15


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Ctrl-C sets the event, so that the step can end and be saved."""
    pressed = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield pressed
        return
    before = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, before)


class Trainer:
    def __init__(self, seed: folders.Seed, corpus: Corpus, network: Network | None = None) -> None:
        self.seed, self.corpus, self.config = seed, corpus, seed.config.train
        self.device = devices.choose_device(self.config.device)
        self.dtype = devices.choose_dtype(self.config.precision, self.device)
        network = network or seed.untrained()
        self.transducer = Transducer(
            [network.to(self.device)], seed.source, seed.target, saves_memory=True
        )
        self.examples = Examples(
            corpus.examples, seed.source, seed.target, corpus.weights(seed.config.data.sampling)
        )
        self.optimizer = Optimizer(network, self.config, self.dtype)
        weights = self.optimizer.weights
        self.gradients = Gradients(network, self.optimizer.working, self.config)
        self.per_epoch = len(self.examples.cuts(self.config.batch_size))
        self.steps = max(math.ceil(self.config.epochs * self.per_epoch), self.config.min_steps)
        self.best = weights.clone()
        self.state = self.optimizer.state | {"best": self.best}
        self.progress, self.path = checkpoint.Progress(), seed.folder / folders.CHECKPOINT
        self._restore(self.path)
        self.is_done = seed.is_finished and self.progress.step >= self.steps
        # Further steps have a checkpoint of their own, so that the finished run stays as it is.
        if seed.is_finished:
            self.path = seed.folder / folders.EXTENSION
            if not self.is_done:
                self._restore(self.path, self.steps)

    def _restore(self, path: Path, latest: float = math.inf) -> None:
        if path.exists() and checkpoint.progress_of(path).step <= latest:
            self.progress = checkpoint.restore(path, self.state)
            migrations.upgrade_squares(self.optimizer.squares, checkpoint.format_of(path))
            self.optimizer.working.copy_(self.optimizer.weights)

    def _batches(self) -> Iterator[tuple[int, Batch]]:
        while self.progress.step < self.steps:
            epoch, start = divmod(self.progress.step, self.per_epoch)
            batches = self.examples.batches(self.config.batch_size, self.seed.number, epoch)
            remaining = batches[start : self.steps - epoch * self.per_epoch]
            for batch in self.gradients.load(self.examples, remaining):
                yield epoch, batch

    def updates(self) -> Iterator[torch.Tensor]:
        """Take the remaining steps, and give the loss of each."""
        progress, began = self.progress, time.perf_counter()
        for epoch, batch in self._batches():
            loss, gradient = self.gradients(batch, self.seed.number, progress.step)
            rate = rate_at(progress.step, self.steps, self.config)
            self.optimizer.step(gradient, batch.segments, rate)
            loss = loss / batch.segments
            progress.step += 1
            if progress.step % _LOG_EVERY == 0:
                loss = loss.cpu()  # Here, so that the wait counts as training time.
            progress.count(epoch, batch.words, time.perf_counter() - began)
            yield loss
            began = time.perf_counter()

    def _check_finite(self) -> None:
        if not self.optimizer.weights.isfinite().all():
            raise NunchiError(
                f"The loss became NaN by step {self.progress.step}, so training stopped. "
                "Train again with a lower train.learning_rate."
            )

    def _snapshot(self) -> None:
        self._check_finite()
        path, weights = (
            snapshots.path(self.seed.folder, self.progress.step),
            self.transducer.networks[0].state_dict(),
        )
        path.parent.mkdir(exist_ok=True)
        write_tensors(
            path, {name: x.half() if x.is_floating_point() else x for name, x in weights.items()}
        )

    def _validate(self, monitor: Monitor) -> dict[str, float]:
        self._check_finite()
        progress = self.progress
        scores = monitor.validate(progress.step)
        rank = (scores["wer"] or 0.0, scores["loss"])
        if rank < (progress.best_wer, progress.best_loss):
            progress.best_step, progress.best_wer, progress.best_loss = progress.step, *rank
            self.best.copy_(self.optimizer.weights)
        return {f"dev_{name}": scores[name] for name in ("loss", "wer") if scores[name] is not None}

    def _train_and_log(
        self, monitor: Monitor, bar: "tqdm[Any]", interrupted: threading.Event
    ) -> None:
        progress, config = self.progress, self.config
        began = time.perf_counter() - progress.seconds
        saved, drawn, shown, losses = time.perf_counter(), -math.inf, {}, []
        # Later checks stand closer together, for the best model comes as the rate nears zero.
        checks = {
            math.ceil(self.steps * (n / config.validations) ** 0.8)
            for n in range(1, config.validations + 1)
        }
        kept = snapshots.schedule(self.steps, config.snapshots)
        for loss in self.updates():
            losses.append(loss)
            step, now = progress.step, time.perf_counter()
            progress.seconds = now - began
            if step % _LOG_EVERY == 0 or step == self.steps:
                self._check_finite()
                shown["loss"] = sum(map(float, losses)) / len(losses)
                losses.clear()
                values = {
                    "train/loss": shown["loss"],
                    "train/learning_rate": rate_at(step - 1, self.steps, config),
                    "train/words_per_second": progress.words_per_second,
                }
                monitor.scalars(step, values)
                bar.set_postfix(shown, refresh=False)
            if step in kept:
                self._snapshot()
            if step in kept or step in checks:
                monitor.scalars(step, monitor.nonce.rates())
            if step in checks:
                shown |= self._validate(monitor)
                if config.attention_images and (step == self.steps or now - drawn > _DRAW_SECONDS):
                    monitor.draw(step)
                    drawn = now
            bar.update()
            stop = interrupted.is_set()
            if stop or step == self.steps or now - saved >= config.checkpoint_seconds:
                self._check_finite()
                monitor.writer.flush()
                checkpoint.save(self.path, self.state, progress)
                saved = now
            if stop:
                raise KeyboardInterrupt

    def _finish(self, tune: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        self.optimizer.weights.copy_(self.best)
        network = self.transducer.networks[0]
        metrics = tune()
        for name in ("dev", "test"):
            metrics[name] = assess(self.transducer, getattr(self.corpus, name))[0]
        metrics["train"] = {
            "words_per_second": self.progress.words_per_second,
            "seconds": self.progress.seconds,
            "steps": self.progress.step,
            "best_step": self.progress.best_step,
            "words": len(self.corpus.train),
            "derived_words": len(self.corpus.derived),
            "parameters": sum(parameter.numel() for parameter in network.parameters()),
            "device": self.device.type,
            "precision": str(self.dtype).removeprefix("torch."),
            "finished": datetime.now(UTC).isoformat(),
        }
        write_tensors(self.seed.folder / folders.WEIGHTS, network.state_dict())
        write_whole(self.seed.folder / folders.CONFIG, yamlfile.dump(self.seed.config))
        write_json(self.seed.folder / folders.METRICS, metrics)  # It marks the run as finished.
        self.path.replace(self.seed.folder / folders.CHECKPOINT)
        return metrics

    def run(self, row: int = 0, tune: Callable[[], dict[str, Any]] = dict) -> dict[str, Any]:
        """Train to the end, keep the model that is best on dev, and give its metrics.

        `tune` may adjust that model before it is tested and saved, and gives further metrics.
        """
        if place()[0]:  # Under torchrun, the first process alone validates and writes.
            for _ in self.updates():
                pass
            return {}
        if self.is_done:
            log.info(
                "%s is already trained: train.epochs and train.min_steps ask for %d steps.",
                self.seed.folder,
                self.steps,
            )
            self.path.unlink(missing_ok=True)  # Any request for further steps is taken back.
            self.optimizer.weights.copy_(self.best)
            return dict(read_json(self.seed.folder / folders.METRICS))
        monitor = Monitor(self.seed.folder, self.transducer, self.corpus, self.progress.step)
        bar = tqdm(
            desc=f"seed {self.seed.number}",
            total=self.steps,
            initial=self.progress.step,
            unit="step",
            position=row,
            mininterval=0.5,
            disable=not log.isEnabledFor(logging.INFO),
        )
        with monitor.writer, bar, _deferred_interrupt() as interrupted:
            self._train_and_log(monitor, bar, interrupted)
        return self._finish(tune)
