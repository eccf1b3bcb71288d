"""Train on languages with a planted cause, and see what the analysis names."""

import argparse
import tempfile
from itertools import product
from pathlib import Path

import g2p
from g2p.corpus.alternations import LANGUAGE, PROCESSES, invent_process, rule_file
from g2p.corpus.export import pair_file
from g2p.corpus.invented import invent
from g2p.phonology.korean.language import Korean

LANGUAGES = [
    ("first_vowel_height", "t s tɕ"),
    ("pre_trigger_vowel_height", "t s tɕ"),
    ("none", "t s tɕ"),
    ("none", "k p"),
]


def _verdict(right: bool) -> str:
    return "yes" if right else "no"


def processes(seeds: list[int], words: int) -> bool:
    """Deletion, insertion and harmony: the rule, and on cross-only its route."""
    print("| rule | model | with the trigger | controls | trigger's state | transparent | right |")
    print("| --- " * 7 + "|")
    results = []
    for name, config in product(PROCESSES, ("quick", "cross-only")):
        with tempfile.TemporaryDirectory() as folder:
            path, rule = Path(folder, "pairs.tsv"), Path(folder, "rule.yaml")
            path.write_text(pair_file(invent_process(name, words, 1), LANGUAGE), encoding="utf-8")
            rule.write_text(rule_file(name), encoding="utf-8")
            options = [f"data.train={path}", "train.min_steps=600", "train.batch_size=64"]
            run = g2p.train(config, options, out=Path(folder, "run"), seeds=seeds, processes=True)
            summary = g2p.analyze(run.folder, rule).summary
        rates, share = summary["behaviour"], summary["routes"]["encoder_trigger"]
        across = {row["segment"]: row["verdict"] for row in summary["interveners"] or ()}
        transparent = " ".join(s for s, verdict in across.items() if verdict == "transparent")
        results.append(
            rates["free_rate_difference"] > 0.9
            and (config != "cross-only" or share > 0.9)
            and (name != "harmony" or (transparent, across["u"]) == ("i", "blocks"))
        )
        print(
            f"| {name} | {config} | {rates['trigger_free_rate']:.1%} | "
            f"{rates['control_free_rate']:.1%} | {share:.0%} | {transparent} | "
            f"{_verdict(results[-1])} |",
            flush=True,
        )
    return all(results)


def causes(seeds: list[int], words: int) -> bool:
    """L-tensification with a factor that the rule file lists."""
    print(
        "| planted cause | planted class | named cause | named class | small but reliable | "
        "right |\n" + "| --- " * 6 + "|"
    )
    failed = False
    for cause, targets in LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "pairs.tsv")
            path.write_text(
                pair_file(invent(cause, targets.split(), words, seed=1), Korean()),
                encoding="utf-8",
            )
            run = g2p.train(
                "quick",
                [f"data.train={path}"],
                out=Path(folder, "run"),
                seeds=seeds,
                processes=True,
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
            f"| {cause} | {targets} | {named} | {found} | {weak} | {_verdict(right)} |",
            flush=True,
        )
    return not failed


CHECKS = {"causes": causes, "processes": processes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checks", nargs="+", choices=CHECKS, default=list(CHECKS))
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--words", type=int, default=20000)
    args = parser.parse_args()
    passed = [CHECKS[name](args.seeds, args.words) for name in args.checks]
    raise SystemExit(not all(passed))


if __name__ == "__main__":
    main()
