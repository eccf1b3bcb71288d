"""Each way to use unpaired forms, against the plain model, with few training pairs."""

import argparse
import logging
from pathlib import Path
from statistics import fmean
from typing import get_args

import g2p
from g2p.analysis.subjects import Subjects
from g2p.io.files import read_json
from g2p.networks.config import ModelConfig
from g2p.phonology.rules import load_rule
from g2p.runs import folders
from g2p.stimuli.design import Designer
from g2p.stimuli.settings import Settings
from g2p.stimuli.stimulus import Decisions

METHODS = get_args(ModelConfig.model_fields["unpaired"].annotation)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--runs", type=Path, default=Path("runs/unpaired"), help="finished runs there are reused"
    )
    parser.add_argument("--pairs", type=int, nargs="+", default=[500, 2000])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    args = parser.parse_args()
    logging.getLogger("g2p").setLevel(logging.ERROR)
    print(
        "| pairs | method | word error (range of seeds) | `pot`: trigger / control | `lten`: "
        "trigger / control |\n" + "| --- " * 5 + "|"
    )
    for pairs in args.pairs:
        frames = {}
        for method in METHODS:
            overrides = [
                f"data.max_words={pairs}",
                f"model.unpaired={method}",
                "train.attention_images=false",
            ]
            folder = args.runs / f"{method}-{pairs}"
            g2p.train(
                "unpaired", overrides, out=folder, seeds=args.seeds, resume=True, processes=True
            )
            model = g2p.load(folder)
            errors = [
                read_json(seed.folder / folders.METRICS)["test"]["wer"] for seed in model.seeds
            ]
            cells = [
                f"{pairs:,}",
                method,
                f"{fmean(errors):.1f} ({min(errors):.1f} to {max(errors):.1f})",
            ]
            for rule in map(load_rule, ("pot", "lten")):
                if rule.name not in frames:
                    made = Designer([model], Settings()).matched(rule)
                    frames[rule.name] = Decisions(rule, model.language, model.transducer).contrast(
                        made
                    )
                subjects = Subjects(model.transducer, model.language)
                cells.append(
                    " / ".join(
                        f"{(subjects.log_odds(side) > 0).mean():.2f}"
                        for side in frames[rule.name][1:3]
                    )
                )
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
