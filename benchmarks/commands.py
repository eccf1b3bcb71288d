"""The time and memory of each command and Python call, at the usual size and at ten times that."""

import argparse
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

import g2p
from benchmarks.common import NUNCHI, alternate, print_ratio, run, timed
from g2p.corpus import lexicon
from g2p.io import shipped
from g2p.phonology.korean.hangul import spelling


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--million", action="store_true", help="predict a million words too, with one seed"
    )
    args = parser.parse_args()
    one_word = {
        "predict": (*NUNCHI, "predict", "갈등", "--run=bundled:default"),
        "torch": (sys.executable, "-c", "import torch"),
    }
    found = alternate({name: partial(run, *command) for name, command in one_word.items()}, 7)
    print_ratio(
        "seconds to predict one word, over importing torch",
        *([f.seconds for f in found[name]] for name in one_word),
    )
    # The model is loaded last, for a child's peak memory is never less than its parent's.
    syllables = "".join(map(spelling, lexicon.columns("lexicon")[0][::50]))
    draw = random.Random(0)
    words = ["".join(draw.choices(syllables, k=draw.randint(2, 5))) for _ in range(1_000_000)]
    with tempfile.TemporaryDirectory() as name:
        folder, bundled, one = (
            Path(name),
            "--run=bundled:default",
            f"--run={shipped.MODELS / 'default/seed-1'}",
        )
        for count in (2000, 20_000, 100_000, 1_000_000):
            (folder / f"{count}.txt").write_text("\n".join(words[:count]), encoding="utf-8")
        commands = {
            "--help": ["--help"],
            "analyze, five seeds": ["analyze", "--rule=lten", bundled, "--out", folder / "a"],
            "analyze, ten times the frames": [
                "analyze",
                "--rule=lten",
                bundled,
                "--frames=3600",
                "--out",
                folder / "b",
            ],
            "analyze --probe, one seed": [
                "analyze",
                "--rule=lten",
                one,
                "--probe",
                "--out",
                folder / "c",
            ],
            "analyze --word": ["analyze", "--word=음월장", bundled, "--out", folder / "d"],
            "evaluate": ["evaluate", bundled],
            "data": ["data"],
            "data --export": ["data", "--export", folder / "e"],
            "invent": ["invent"],
            "predict 2,000 words, five seeds": ["predict", bundled, "--input", folder / "2000.txt"],
            "predict 20,000 words, five seeds": [
                "predict",
                bundled,
                "--input",
                folder / "20000.txt",
            ],
            "predict 100,000 words, one seed": ["predict", one, "--input", folder / "100000.txt"],
        }
        if args.million:
            commands["predict 1,000,000 words, one seed"] = [
                "predict",
                one,
                "--input",
                folder / "1000000.txt",
            ]
        for title, command in commands.items():
            seconds, megabytes, _ = run(*NUNCHI, *command)
            print(f"{title}: {seconds:.2f} s, {megabytes:,.0f} MB", flush=True)
    model = g2p.load("bundled:default")
    calls = {
        "load": partial(g2p.load, "bundled:default"),
        "predict, one word": partial(model.predict, "갈등"),
        "attention": partial(model.attention, "음월장"),
        **{f"predict, {n:,} words": partial(model.predict, words[:n]) for n in (200, 2000)},
        "nbest, 2,000 words": partial(model.nbest, words[:2000]),
        "score, 2,000 pairs": partial(
            model.score, [(p.word, "가나다") for p in model.corpus.dev[:2000]]
        ),
    }
    for title, call in calls.items():
        print(f"Python {title}: {timed(call):.3f} s", flush=True)


if __name__ == "__main__":
    main()
