"""Pronounce words."""

import logging
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain, islice

from g2p.cli import common
from g2p.errors import NunchiError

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
    common.add_device(parser)


def _words(args: Namespace) -> Iterator[str]:
    from g2p.corpus.tables import WORD, read_table

    rows = read_table(args.input, {"word": WORD}, required=1) if args.input else ()
    return chain(args.words, (row.cells["word"] for row in rows))


def run(args: Namespace) -> int:
    if not (args.words or args.input):
        raise NunchiError("Give words, as in 'nunchi predict 갈등', or a file with --input.")
    (model,) = common.open_runs([args.run], args.device)
    from tqdm import tqdm

    from g2p.corpus.tables import as_tsv

    if args.notation == "narrow":
        log.info(
            "The allophones of narrow IPA come from fixed rules. The model did not learn them."
        )
    words, failures = _words(args), 0
    rows: list[tuple[object, ...]] = [("input", "ur", "sr", "logprob")]
    with tqdm(unit=" words", delay=1, disable=not args.input) as bar:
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
            sys.stdout.write(as_tsv(rows))
            rows.clear()
            bar.update(len(chunk))
    if failures > _SHOWN:
        log.error("%d words in all could not be read. Their rows have an empty sr.", failures)
    return int(failures > 0)
