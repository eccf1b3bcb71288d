"""Seconds of training until 22% dev error on SIGMORPHON 2021 Korean, beside fairseq.

Each side's clock counts training alone: start-up, validation and checkpoints are left out.
"""

import argparse
import json
import math
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.common import NUNCHI, alternate, print_ratio, run, sigmorphon
from benchmarks.fairseq_peer import Fairseq

TARGET = 22.0
OURS = (
    "model.encoder_layers=2",
    "model.decoder_layers=2",
    "model.width=96",
    "model.feed_forward=384",
    "model.dropout=0",
    "train.learning_rate=0.012",
    "train.min_steps=0",
    "train.validations=1",
    "train.attention_images=false",
    "train.device=cpu",
)
PEER_BATCH = 64
_RUNS = count(1)


def ours(folder: Path, options: list[str], epochs: int) -> tuple[float, float]:
    """The seconds and the dev error of a whole schedule of this length."""
    seed = next(_RUNS)
    out = folder / f"run-{seed}"
    run(
        *NUNCHI,
        "train",
        "--config=sigmorphon",
        "--out",
        out,
        *OURS,
        *options,
        f"train.epochs={epochs}",
        "--seeds",
        seed,
    )
    metrics = json.loads((out / f"seed-{seed}/metrics.json").read_text())
    return epochs * metrics["train"]["words"] / metrics["train"]["words_per_second"], metrics[
        "dev"
    ]["wer"]


def theirs(peer: Fairseq, options: list[str], epochs: int) -> tuple[float, float]:
    """The same, with the same shape and the same kind of schedule."""
    seed, words = (
        next(_RUNS),
        len((peer.folder / "train.sr").read_text(encoding="utf-8").splitlines()),
    )
    shape = [
        f"--{side}-{key}"
        for side in ("encoder", "decoder")
        for key in ("layers=2", "embed-dim=96", "ffn-embed-dim=384")
    ]
    schedule = [
        "--lr-scheduler=polynomial_decay",
        f"--total-num-update={epochs * math.ceil(words / PEER_BATCH)}",
        f"--batch-size={PEER_BATCH}",
    ]
    logged = peer.train(
        f"run-{seed}",
        epochs,
        *shape,
        *schedule,
        f"--seed={seed}",
        "--no-epoch-checkpoints",
        *options,
    ).epochs
    seconds = epochs * min(
        float(e["train_num_updates"]) / n / float(e["train_ups"]) for n, e in enumerate(logged, 1)
    )
    _, outputs = peer.decode(peer.convert(f"run-{seed}"), peer.folder / "dev.ur", beam=1)
    gold = (peer.folder / "dev.sr").read_text(encoding="utf-8").splitlines()
    return seconds, 100 * sum(a != b for a, b in zip(outputs, gold, strict=True)) / len(gold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sigmorphon", type=Path, required=True, help="the folder with kor_train.tsv and the rest"
    )
    parser.add_argument("--peers", type=Path, required=True, help="the peers' virtual environment")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peer-options", default="--lr=0.003 --dropout=0")
    args = parser.parse_args()

    def first_to_reach(
        name: str, train: partial[tuple[float, float]], schedules: list[int]
    ) -> float:
        for epochs in schedules:
            seconds, error = train(epochs)
            print(f"  {name}, {epochs} epochs: {error:.1f}% in {seconds:.1f} s", flush=True)
            if error <= TARGET:
                return seconds
        print(f"  {name} did not reach {TARGET}%, so its time is a lower bound")
        return seconds

    with tempfile.TemporaryDirectory() as name:
        data = sigmorphon(args.sigmorphon, "kor")
        peer = Fairseq(args.peers, Path(name, "kor"), data)
        recipes = {
            "fairseq": (partial(theirs, peer, args.peer_options.split()), [7, 9, 11, 14, 18]),
            "Nunchi": (partial(ours, Path(name), data), [2, 3, 4, 5]),
            "Nunchi without n-grams": (
                partial(ours, Path(name), [*data, "model.ngrams=0"]),
                [4, 5, 6, 8, 10],
            ),
        }
        tasks = {side: partial(first_to_reach, side, *recipe) for side, recipe in recipes.items()}
        found = alternate(tasks, args.repeats)
    peer_seconds = found.pop("fairseq")
    for side, seconds in found.items():
        print_ratio(f"fairseq's seconds, over those of {side}", peer_seconds, seconds)


if __name__ == "__main__":
    main()
