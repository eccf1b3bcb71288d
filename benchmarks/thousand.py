"""Accuracy from 1,000 Turkish pairs, as in Belth (2024): drawn by frequency, tested on the rest.

The dev words come out of the thousand. `configs/small.yaml` was tuned on draws from 101 up.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

import numpy as np

import g2p


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="morpho.txt: a UR, an SR and a count a line")
    parser.add_argument("overrides", nargs="*", help="such as data.features=ipa.txt")
    parser.add_argument("--config", default="small")
    parser.add_argument("--draws", type=int, nargs="+", default=range(1, 11))
    args = parser.parse_args()
    rows = [line.split() for line in args.pairs.read_text(encoding="utf-8").splitlines()[1:]]
    lines = np.array([f"{ur}\t{sr}" for ur, sr, _ in rows])
    counts = np.array([float(count) for *_, count in rows])
    accuracies, seconds = [], []
    for draw in args.draws:
        random = np.random.default_rng(draw)
        drawn = random.choice(len(rows), 1000, replace=False, p=counts / counts.sum())
        with tempfile.TemporaryDirectory() as folder:
            overrides = list(args.overrides)
            for name, part in (("train", lines[drawn]), ("test", np.delete(lines, drawn))):
                path = Path(folder, f"{name}.tsv")
                path.write_text("\n".join(["UR\tSR", *part]), encoding="utf-8")
                overrides.append(f"data.{name}={path}")
            trained = g2p.train(args.config, overrides, out=Path(folder, "run"), seeds=[draw])
            model = g2p.load(trained.folder)
        # Pair by pair, as Belth counts. A run's own test accepts either SR of a UR that has two.
        urs, srs = zip(*(line.split() for line in np.delete(lines, drawn)), strict=True)
        said = model.transducer.predict(list(map(model.language.underlying, urs)))
        accuracies.append(100 * fmean("".join(a) == b for a, b in zip(said, srs, strict=True)))
        seconds.append(trained.metrics[draw]["train"]["seconds"])
    print(f"{fmean(accuracies):.2f}% right, in {fmean(seconds):.0f} s of training a seed")
    print("  each:", *(f"{accuracy:.2f}" for accuracy in accuracies))


if __name__ == "__main__":
    main()
