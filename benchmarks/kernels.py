"""What each trick in g2p/networks/kernels.py buys: the speed with it, over the speed without."""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from inspect import unwrap
from pathlib import Path
from statistics import median
from unittest.mock import patch

import torch
from torch.nn import functional

import g2p
from benchmarks.common import sigmorphon, timed
from g2p.networks import cores, kernels, transformer
from g2p.runs.folders import Seed
from g2p.training.loop import Trainer

_ONEDNN, _POSITIONS = kernels._onednn, unwrap(transformer.positions_from)


def _separate_relu(x: torch.Tensor, weight: torch.Tensor, then: str = "none") -> torch.Tensor:
    return _ONEDNN(x, weight).relu() if then == "relu" else _ONEDNN(x, weight)


# For each trick: what to replace, its plain form, and the jobs that use it.
_PLAIN = {
    "oneDNN's linear": (kernels, "_onednn_pays", lambda: False, "greedy float32"),
    "its fused ReLU": (kernels, "_onednn", _separate_relu, "greedy"),
    "softmax by columns": (transformer, "softmax", lambda x: x.softmax(-1), "greedy bf16"),
    "the weighted sum": (transformer, "weighted_sum", torch.matmul, "greedy"),
    "room in the cache": (transformer, "append", lambda *parts: torch.cat(parts), "greedy"),
    "remembered positions": (transformer, "positions_from", _POSITIONS, "greedy word"),
    "dropout from stored noise": (transformer, "dropout", functional.dropout, "bf16"),
}


def _steps(run: Path, precision: str, folder: Path) -> Callable[[], None]:
    """Two training steps, always on the same batches."""
    seed = Seed.read(run / "seed-1")
    seed.folder = folder
    train = seed.config.train.model_copy(update={"precision": precision})
    seed.config = seed.config.model_copy(update={"train": train})
    trainer = Trainer(seed, seed.config.corpus())
    indices = trainer.examples.batches(train.batch_size, 1, 0)[:2]
    batches = list(trainer.gradients.load(trainer.examples, indices))

    def steps() -> None:
        for batch in batches:
            trainer.optimizer.step(trainer.gradients(batch, 1)[1], batch.segments, 1e-5)

    return steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sigmorphon", type=Path, required=True, help="its folder")
    parser.add_argument("--repeats", type=int, default=60)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, cores.borrowed():
        overrides = [*sigmorphon(args.sigmorphon, "kor"), "train.device=cpu", "train.epochs=4"]
        run = g2p.train("reference", overrides, out=Path(folder, "run")).folder
        model = g2p.load(run, "cpu")
        urs = [ur for ur in model.corpus.train.urs if len(ur) == 8] * 2
        jobs = {name: _steps(run, name, Path(folder)) for name in ("bf16", "float32")}
        jobs["greedy"] = partial(model.transducer.decode, urs[:1536])
        jobs["word"] = partial(model.transducer.decode, urs[:1])
        for trick, (module, name, plain, used) in _PLAIN.items():
            for job in used.split():
                ratios = []
                for _ in range(args.repeats):
                    with patch.object(module, name, plain):
                        without = timed(jobs[job])
                    ratios.append(without / timed(jobs[job]))
                print(f"{trick}, {job}: {median(ratios):.2f}×", flush=True)


if __name__ == "__main__":
    main()
