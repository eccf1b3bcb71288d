"""Generate an artificial language whose one rule is known."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from g2p.corpus.alternations import LANGUAGE, PROCESSES, invent_process, rule_file
from g2p.corpus.invented import CAUSES, invent
from g2p.errors import NunchiError
from g2p.phonology.korean.language import Korean


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--process",
        choices=["tensification", *PROCESSES],
        default="tensification",
        help="the kind of rule (default: tensification, for which --rule lten is the rule file)",
    )
    parser.add_argument(
        "--cause",
        nargs="+",
        choices=CAUSES,
        metavar="CAUSE",
        help=f"what tensification needs: one or more of {', '.join(CAUSES)} (default: none)",
    )
    parser.add_argument(
        "--strata", action="store_true", help="for tensification, two strata that sound different"
    )
    parser.add_argument(
        "--targets", nargs="+", metavar="SEGMENT", help="for tensification (default: t s tɕ)"
    )
    parser.add_argument("--words", type=int, default=20000, metavar="N", help="default: 20000")
    parser.add_argument(
        "--noise", type=float, default=0.0, metavar="P", help="the share of exceptions (default: 0)"
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="default: 1")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="a new pair file, with any rule file beside it (default: standard output)",
    )


def run(args: Namespace) -> None:
    from g2p.corpus.export import pair_file
    from g2p.io.files import write_new

    files = {}
    if args.process == "tensification":
        targets = args.targets or ["t", "s", "tɕ"]
        pairs, labels = invent(
            args.cause or (), targets, args.words, args.seed, args.noise, args.strata
        )
        text = pair_file(pairs, Korean(), labels)
    elif args.cause or args.targets or args.strata:
        raise NunchiError("--cause, --targets and --strata are for tensification alone.")
    else:
        text = pair_file(invent_process(args.process, args.words, args.seed, args.noise), LANGUAGE)
        if args.out:
            files[args.out.with_name(f"{args.out.stem}-rule.yaml")] = rule_file(args.process)
    if args.out:
        write_new({args.out: text} | files)
        print(args.out, *files, sep="\n", file=sys.stderr)
    else:
        sys.stdout.write(text)
