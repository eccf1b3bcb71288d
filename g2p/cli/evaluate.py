"""Measure a model's errors."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from g2p.cli import common


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--run", help=common.RUN_HELP)
    parser.add_argument("--data", metavar="FILE", help="a pair file (default: the run's own split)")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="default: test")
    parser.add_argument(
        "--beam", type=int, default=1, metavar="N", help="the beam's width (default: 1)"
    )
    parser.add_argument(
        "--errors", type=Path, metavar="FILE", help="write the wrong words to this new CSV file"
    )
    parser.add_argument(
        "--skip-bad-rows", action="store_true", help="go on without rows that cannot be read"
    )
    common.add_columns(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    common.add_device(parser)


def _row(name: str, count: int, rate: float, interval: list[float]) -> tuple[object, ...]:
    return name, f"{count:,}", f"{rate:.2f}", f"{interval[0]:.2f} to {interval[1]:.2f}"


def _errors(title: str, groups: dict[str, Any]) -> None:
    rows = [
        _row(name, row["words"], row["wer"], row["wer_interval"]) for name, row in groups.items()
    ]
    common.print_table([(title, "words", "word error %", "95% interval"), *rows])
    print()


def run(args: Namespace) -> None:
    (model,) = common.open_runs([args.run], args.device)
    from g2p.io.files import write_new
    from g2p.io.tidy import as_csv

    found = model.evaluate(
        args.data,
        split=args.split,
        beam=args.beam,
        skip_bad_rows=args.skip_bad_rows,
        columns=common.columns(args.columns),
    )
    errors = found.pop("errors")
    if args.errors:
        write_new(
            {args.errors: as_csv(errors, ("word", "ur", "dictionary", "predicted", "differences"))}
        )
    if args.json:
        print(json.dumps(found, ensure_ascii=False, indent=1))
        return
    _errors("", {"all": found})
    print(
        f"Phone error: {found['per']:.2f}%. Word error with vowel length ignored: "
        f"{found['wer_without_length']:.2f}%."
    )
    print(f"{found['in_training']:,} of these words are in the training data.\n")
    _errors("process", found["by_process"])
    _errors("syllables", found["by_length"])
    if found["sites"]:
        rows = [
            _row(name, row["sites"], row["accuracy"], row["interval"])
            for name, row in found["sites"].items()
        ]
        common.print_table([("rule", "sites", "right %", "95% interval"), *rows])
