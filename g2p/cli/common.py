"""Arguments and output that several commands share."""

import logging
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from g2p.phonology.notations import NOTATIONS

if TYPE_CHECKING:
    from g2p.model import Model

log = logging.getLogger(__name__)
RUN_HELP = (
    "a run folder, one seed's folder, bundled:default or bundled:cross-only "
    "(default: the newest finished run under runs/, else bundled:default)"
)


def add_device(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device", choices=("auto", "cpu", "cuda"), default="auto", help="default: auto"
    )


def add_notations(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--notation", choices=NOTATIONS, default="ipa", help="of the output (default: ipa)"
    )
    parser.add_argument(
        "--input-notation", choices=NOTATIONS, default="hangul", help="default: hangul"
    )


def open_runs(given: Sequence[str | None], device: str) -> list["Model"]:
    """Name the runs on standard error, and load them. A wrong name fails before torch loads."""
    from g2p import runs

    names = [runs.name_of(run) for run in given]
    log.info("Run: %s", ", ".join(names))
    for name in names:
        runs.read_run(name)
    from g2p.model import Model

    return [Model(name, device) for name in names]


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """Columns for a person to read: the first flush left, the others flush right."""
    cells = [list(map(str, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *rest in cells:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")
