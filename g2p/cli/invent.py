"""Generate an artificial language in which L-tensification has a known cause."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from g2p.corpus.invented import CAUSES, invent
from g2p.phonology.korean.language import Korean


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cause",
        choices=CAUSES,
        default="none",
        help="the vowel that must be high (default: none)",
    )
    parser.add_argument(
        "--targets", nargs="+", default=["t", "s", "tɕ"], metavar="SEGMENT", help="default: t s tɕ"
    )
    parser.add_argument("--words", type=int, default=20000, metavar="N", help="default: 20000")
    parser.add_argument(
        "--noise", type=float, default=0.0, metavar="P", help="the share of exceptions (default: 0)"
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="default: 1")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="a new pair file (default: standard output)"
    )


def run(args: Namespace) -> None:
    from g2p.corpus.export import pair_file
    from g2p.io.files import write_new

    text = pair_file(invent(args.cause, args.targets, args.words, args.seed, args.noise), Korean())
    if args.out:
        write_new({args.out: text})
    else:
        sys.stdout.write(text)
