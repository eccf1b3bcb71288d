"""Test word error of each seed of a run, and of their ensemble, with g2pk2 beside them if asked."""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

import g2p
from benchmarks.common import run
from g2p.decoding import evaluation
from g2p.phonology.korean.hangul import is_hangul, spelling, to_segments
from g2p.phonology.rules import load_rule
from g2p.phonology.segments import Form

_G2PK2 = """
import sys
from unittest.mock import MagicMock
# It would fetch an English dictionary, which Korean words do not need.
sys.modules["nltk"] = sys.modules["nltk.corpus"] = MagicMock()
from g2pk2 import G2p
convert = G2p()
for word in open(sys.argv[1], encoding="utf-8").read().split():
    print("=", convert(word))
"""


def report(title: str, model: g2p.Model, predictions: list[list[Form]]) -> None:
    """The mean over lists of predictions, with the interval of a rate on this many words."""
    test = model.corpus.test
    rates = [evaluation.error_rates(test, each) for each in predictions]
    wer, short = (fmean(rate[name] for rate in rates) for name in ("wer", "wer_without_length"))
    low, high = evaluation.wilson(wer / 100 * len(test), len(test))
    print(
        f"{title}: {wer:.2f} ({100 * low:.2f} to {100 * high:.2f}); length ignored "
        f"{short:.2f}; {len(test):,} words"
    )
    if len(rates) > 1:
        print("  each:", *(f"{rate['wer']:.2f}" for rate in rates))
    elif model.language.script == "hangul":
        for name, row in evaluation.site_accuracy(
            test, predictions[0], model.language, map(load_rule, ("pot", "lten"))
        ).items():
            print(
                f"  right at {row['sites']} {name} sites: {row['accuracy']:.2f} "
                f"({row['interval'][0]:.2f} to {row['interval'][1]:.2f})"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", default=["bundled:default"])
    parser.add_argument(
        "--g2pk2", type=Path, metavar="PYTHON", help="a Python that can import g2pk2"
    )
    args = parser.parse_args()
    for model in map(g2p.load, args.runs):
        urs, count = [pair.ur for pair in model.corpus.test], len(model.seeds)
        report(
            f"{model.name}, one model",
            model,
            [model.transducer.member(n).predict(urs) for n in range(min(5, count))],
        )
        if count > 1:
            report(f"{model.name}, ensemble of {count}", model, [model.transducer.predict(urs)])
    if args.g2pk2:
        with tempfile.TemporaryDirectory() as folder:
            words = Path(folder, "words.txt")
            words.write_text(
                "\n".join(spelling(pair.word) for pair in model.corpus.test), encoding="utf-8"
            )
            lines = run(args.g2pk2, "-c", _G2PK2, words).output.splitlines()
        spoken = [line[2:] for line in lines if line.startswith("= ")]
        report("g2pk2", model, [[to_segments(word) if is_hangul(word) else () for word in spoken]])


if __name__ == "__main__":
    main()
