"""Train five seeds of the shipped configs, and pack them into data/models in float16."""

import argparse
import logging
import shutil
from pathlib import Path

from safetensors.torch import load_file

import g2p
from g2p.io.tensorfile import write_tensors
from g2p.runs import folders

CONFIGS = ("default", "cross-only", "classic")
SEEDS = (1, 2, 3, 4, 5)


def pack(run: Path, out: Path) -> None:
    for seed in folders.read_run(str(run)):
        folder = folders.seed_folder(out, seed.number)
        folder.mkdir(parents=True, exist_ok=True)
        for name in (folders.CONFIG, folders.RECORD, folders.PAIRS, folders.METRICS):
            shutil.copyfile(seed.folder / name, folder / name)
        weights = load_file(seed.folder / folders.WEIGHTS)
        write_tensors(folder / folders.WEIGHTS, {name: x.half() for name, x in weights.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--runs",
        type=Path,
        default=Path("runs/bundled"),
        help="where to train, or to go on training",
    )
    parser.add_argument("--out", type=Path, default=Path("data/models"))
    parser.add_argument("--only", choices=CONFIGS, help="leave the other models as they are")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for name in [args.only] if args.only else CONFIGS:
        trained = g2p.train(name, out=args.runs / name, seeds=SEEDS, resume=True, processes=True)
        pack(trained.folder, args.out / name)


if __name__ == "__main__":
    main()
