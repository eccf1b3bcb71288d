"""Give the probability of chosen pronunciations, as a wug test needs."""

import logging
import math
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from g2p.cli import common, predict
from g2p.cli.output import check_output, row_writer
from g2p.errors import NunchiError

if TYPE_CHECKING:
    from g2p.api.model import Model

log = logging.getLogger(__name__)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "forms",
        nargs="*",
        metavar="FORM",
        help="a word and then its candidates; for a language model, just forms",
    )
    parser.add_argument("--input", metavar="FILE", help="a pair file, or - for standard input")
    predict.configure_shared(parser)


def _read_file(model: "Model", args: Namespace) -> list[tuple[str, str]]:
    """Each word with each of its candidates, as `Model.score` takes them."""
    from g2p.corpus.forms import variants
    from g2p.corpus.pairs import PairTable
    from g2p.corpus.unpaired import SURFACE_HEADERS
    from g2p.io.tables import describe_problems, read_list

    chosen = common.columns(args.columns)
    if not model.transducer.predicts:
        forms = read_list(args.input, "pronunciation", SURFACE_HEADERS, chosen)
        log.info("%s", forms.describe())
        return [(f, f) for row in forms for f in variants(row.cells["pronunciation"]) or [""]]
    table = PairTable(
        args.input, model.reading(chosen, notation=args.input_notation), model.sr_symbols
    )
    table.require(model.language)
    log.info("%s", table.describe(model.language))
    pairs, problems = [], []
    for row in table.rows:
        try:
            word, found = table.read(row)
        except NunchiError as error:
            problems.append((row.line, str(error)))
            continue
        is_cut = table.cut != "hangul" and not model.config.data.reverse
        texts = map(" ".join, found) if is_cut else variants(row.cells["pronunciation"])
        pairs += [(word, text) for text in texts]
        problems += [(row.line, f"{word} has no pronunciation to score")] * (not found)
    if problems:
        raise NunchiError(describe_problems(args.input, problems, "Mend these rows."))
    return pairs


def run(args: Namespace) -> None:
    check_output(args.output)
    (model,) = common.open_runs([args.run], args.device)
    pairs = [(args.forms[0], form) for form in args.forms[1:]]
    if not model.transducer.predicts:  # A language model scores forms that have no word.
        pairs = [(form, form) for form in args.forms]
    pairs += _read_file(model, args) if args.input else []
    if not pairs:
        raise NunchiError(
            "Give a word and its candidates, as in 'nunchi score 음월장 으뭘장 으뭘짱', or --input."
        )
    scored = model.score(pairs, notation=args.notation, input_notation=args.input_notation)
    rows = [
        (*row[:3], round(row.logprob, 4) + 0.0, float(f"{math.exp(row.logprob):.4g}"))
        for row in scored
    ]
    with row_writer(args.output) as write:
        write([("input", "ur", "sr", "logprob", "probability"), *rows])
