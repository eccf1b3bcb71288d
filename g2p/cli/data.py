"""Describe a corpus, or export it."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from g2p.cli import common


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "settings",
        nargs="*",
        metavar="FILE|KEY=VALUE",
        help="a pair file (default: the lexicon), and overrides as for train",
    )
    parser.add_argument("--config", default="default", help="take the corpus from this config")
    parser.add_argument("--run", help="take the corpus that this run was trained on")
    parser.add_argument(
        "--rule",
        action="append",
        help="count this rule's sites (default: the shipped rules, for Hangul)",
    )
    parser.add_argument(
        "--export", type=Path, metavar="DIR", help="write train, dev and test files there"
    )
    parser.add_argument(
        "--parallel", action="store_true", help="export .ur and .sr files, as fairseq reads"
    )
    common.add_columns(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def _print(found: dict[str, Any]) -> None:
    counts = {f"{name} words": count for name, count in found["words"].items()} | {
        "derived pairs, trained on too": found["derived"],
        "withheld words": found["withheld"],
        "segments in the longest word": found["longest"],
        "duplicate rows": found["duplicate_rows"],
        "rows with no pronunciation": found["unknown_rows"],
        "unreadable rows": found["bad_rows"],
        "words whose UR has several SRs": found["conflicts"],
        **{f"URs shared by {name}": count for name, count in found["overlap"].items()},
    }
    common.print_table((name, f"{count:,}") for name, count in counts.items())
    print()
    lists = {
        "UR symbols": found["source_inventory"],
        "SR symbols": found["target_inventory"],
        "Held-out symbols that training lacks": found["unseen_symbols"],
        "First words with several SRs": found["conflict_examples"],
    }
    for title, items in lists.items():
        if items:
            print(f"{title} ({len(items)}):", *items)
    if found["rules"]:
        print()
        rows = [
            (name, f"{row['sites']:,}", f"{row['rate']:.1%}" if row["sites"] else "-")
            for name, row in found["rules"].items()
        ]
        common.print_table([("rule", "training sites", "applied"), *rows])
    for name, row in found["rules"].items():
        if row["note"]:
            print(f"{name}: {row['note']}.")


def run(args: Namespace) -> None:
    from g2p.corpus.describe import announce, describe
    from g2p.corpus.export import export
    from g2p.errors import NunchiError
    from g2p.phonology.rules import load_rule, shipped_rules
    from g2p.runs import folders
    from g2p.runs.config import load_config

    rules = list(map(load_rule, args.rule or ()))
    overrides = [
        item if "=" in item and not Path(item).exists() else f"data.train={item}"
        for item in args.settings
    ] + common.column_overrides(args.columns)
    if sum(item.startswith("data.train=") for item in overrides) > 1 or (args.run and overrides):
        raise NunchiError(
            "Give one pair file, or --run. Further files go in data.dev=FILE and data.test=FILE."
        )
    if args.parallel and not args.export:
        raise NunchiError("--parallel needs --export DIR.")
    corpus = (
        folders.read_run(args.run)[0].corpus()
        if args.run
        else load_config(args.config, overrides).corpus()
    )
    announce(corpus)
    if args.export:
        print(*export(corpus, args.export, args.parallel), sep="\n")
        return
    found = describe(corpus, rules or shipped_rules(corpus.language))
    if args.json:
        print(json.dumps(found, ensure_ascii=False, indent=1))
    else:
        _print(found)
