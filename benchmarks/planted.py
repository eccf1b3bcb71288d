"""Train on languages with a planted cause, and see what the analysis names."""

import argparse
import tempfile
from pathlib import Path

import g2p
from g2p.corpus.export import pair_file
from g2p.corpus.invented import invent
from g2p.phonology.korean.language import Korean

LANGUAGES = [
    ("first_vowel_height", "t s tɕ"),
    ("pre_trigger_vowel_height", "t s tɕ"),
    ("none", "t s tɕ"),
    ("none", "k p"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--words", type=int, default=20000)
    args = parser.parse_args()
    print(
        "| planted cause | planted class | named cause | named class | small but reliable | "
        "right |\n" + "| --- " * 6 + "|"
    )
    failed = False
    for cause, targets in LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "pairs.tsv")
            path.write_text(
                pair_file(invent(cause, targets.split(), args.words, seed=1), Korean()),
                encoding="utf-8",
            )
            run = g2p.train(
                "quick", [f"data.train={path}"], out=Path(folder, "run"), seeds=args.seeds
            )
            summary = g2p.analyze(run.folder, "lten").summary
        named, weak = (
            ", ".join(row["name"] for row in summary["factors"] if row["verdict"] == verdict)
            or "none"
            for verdict in ("decides", "small")
        )
        found = summary["natural_class"]["class"]
        right = (named, found) == (cause, targets)
        failed |= not right
        print(
            f"| {cause} | {targets} | {named} | {found} | {weak} | {'yes' if right else 'no'} |",
            flush=True,
        )
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
