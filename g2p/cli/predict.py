"""Pronounce words, or phrases word by word."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from g2p.cli import common
from g2p.cli.output import check_output, row_writer
from g2p.errors import NunchiError

if TYPE_CHECKING:
    from g2p.api.model import Model

log = logging.getLogger(__name__)
_CHUNK = 16384  # Words in memory at a time.
_SHOWN = 20  # Messages about unreadable words.


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument(
        "--input", metavar="FILE", help="a list or table of words, or - for standard input"
    )
    parser.add_argument(
        "--beam", type=int, default=1, metavar="N", help="the beam's width (default: 1)"
    )
    parser.add_argument(
        "--nbest",
        type=int,
        default=1,
        metavar="N",
        help="print the N likeliest outputs of each word",
    )
    configure_shared(parser)


def configure_shared(parser: ArgumentParser) -> None:
    parser.add_argument("--run", help=common.RUN_HELP)
    common.add_notations(parser)
    parser.add_argument(
        "--output",
        "--out",
        type=Path,
        metavar="FILE",
        help="write this new CSV or TSV file, which Excel opens",
    )
    common.add_columns(parser)
    common.add_device(parser)


def _words(model: "Model", args: Namespace) -> Iterator[str]:
    from g2p.io.tables import read_list

    yield from args.words
    if args.input:
        table = read_list(args.input, "word", model.word_headers, common.columns(args.columns))
        if table.unused() or table.header:
            log.info("%s", table.describe())
        yield from (row.cells["word"] for row in table)


def run(args: Namespace) -> int:
    if not (args.words or args.input):
        raise NunchiError("Give words, as in 'nunchi predict 갈등', or a file with --input.")
    check_output(args.output)
    (model,) = common.open_runs([args.run], args.device)
    from tqdm import tqdm

    if args.notation == "narrow":
        log.info(
            "The allophones of narrow IPA come from fixed rules. The model did not learn them."
        )
    words, failures = _words(model, args), 0
    rows: list[tuple[object, ...]] = [("input", "ur", "sr", "logprob")]
    with (
        tqdm(unit=" words", delay=1, disable=not args.input) as bar,
        row_writer(args.output) as write,
    ):
        while (chunk := list(islice(words, _CHUNK))) or rows:
            results = model.attempt(
                chunk,
                args.nbest,
                beam=args.beam,
                notation=args.notation,
                input_notation=args.input_notation,
            )
            for word, result in zip(chunk, results, strict=True):
                if not isinstance(result, NunchiError):
                    rows += [(*found[:3], round(found.logprob, 4) + 0.0) for found in result]
                    continue
                rows.append((word, "", "", ""))
                failures += 1
                if failures <= _SHOWN:
                    log.error("Cannot read %s.", result)
            write(rows)
            rows.clear()
            bar.update(len(chunk))
    if failures > _SHOWN:
        log.error("%d words in all could not be read. Their rows have an empty sr.", failures)
    return int(failures > 0)
