"""Train on languages with a planted cause, and see what the analysis names."""

import argparse
import tempfile
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

import g2p
from g2p.analysis.measures.discovery import discover
from g2p.analysis.statistics import Array
from g2p.corpus.alternations import LANGUAGE, PROCESSES, invent_process, rule_file
from g2p.corpus.export import pair_file
from g2p.corpus.invented import Invented, invent
from g2p.phonology.korean.language import Korean
from g2p.phonology.rules import load_rule
from g2p.stimuli.crossing import crossing
from g2p.stimuli.design import Designer
from g2p.stimuli.settings import Settings
from g2p.stimuli.stimulus import Stimulus

LANGUAGES = [
    ("first_vowel_height", "t s tɕ"),
    ("pre_trigger_vowel_height", "t s tɕ"),
    ("none", "t s tɕ"),
    ("none", "k p"),
]
# The causes, the noise, whether there are strata, and the right verdict on them.
UNLISTED: list[tuple[list[str], float, bool, str | None]] = [
    (["first_onset", "target_coda", "trigger_onset"], 0, False, None),
    ([], 0.25, False, None),
    (["stratum"], 0, True, "uses"),
    ([], 0.25, True, "ignores"),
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
        summary = _study(invent([cause], targets.split(), words, seed=1), seeds)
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


def _study(language: Invented, seeds: list[int]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pairs.tsv")
        path.write_text(pair_file(language.pairs, Korean(), language.labels), encoding="utf-8")
        options = [f"data.train={path}"]
        run = g2p.train("quick", options, out=Path(folder, "run"), seeds=seeds, processes=True)
        return g2p.analyze(run.folder, "lten").summary


def discovery(seeds: list[int], words: int) -> bool:
    """Causes that no rule file lists, and two strata that decide the rule or do not."""
    print("| causes | noise | strata | slots found | stratum | right |\n" + "| --- " * 6 + "|")
    results = []
    for planted, noise, strata, verdict in UNLISTED:
        summary = _study(invent(planted, ["t", "s", "tɕ"], words, 1, noise, strata), seeds)
        slots = sorted(row["name"] for row in summary["discovered"])
        found = summary["stratum"] and summary["stratum"]["verdict"]
        results.append(found == verdict and (planted == ["stratum"] or slots == planted))
        cells = (" ".join(planted), noise, strata, " ".join(slots), found, _verdict(results[-1]))
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    return all(results)


def error_rate(seeds: list[int], words: int, trials: int = 400) -> bool:
    """How often the search confirms anything, if each word's outcome is a coin's toss."""
    frames = Designer([g2p.load("bundled:default")], Settings()).frames(load_rule("lten"))
    crossed, random = crossing(frames, frames.settings.frames), np.random.default_rng(0)

    def respond(stimuli: list[Stimulus]) -> Array:
        return random.normal(size=len(stimuli)) + 0.3 * random.normal(
            size=(len(seeds), len(stimuli))
        )

    searches = (discover(frames, crossed, respond(crossed.words), respond) for _ in range(trials))
    false = sum(any(each.find.confirmed for each in tested) for tested in searches)
    print(f"A false find in {false} of {trials} searches.")
    return false <= 0.05 * trials


CHECKS = {
    "causes": causes,
    "processes": processes,
    "discovery": discovery,
    "error-rate": error_rate,
}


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
