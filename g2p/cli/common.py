"""Arguments and output that several commands share."""

import json
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from g2p.phonology.korean.notations import NOTATIONS

if TYPE_CHECKING:
    from g2p.api.model import Model

RUN_HELP = (
    "a run folder, one seed's folder, bundled:default, bundled:classic or bundled:cross-only "
    "(default: the newest finished run under runs/, else bundled:default)"
)


def add_device(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device", default="auto", help="auto (default), cpu, cuda, or one GPU as cuda:1"
    )


def add_notations(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--notation", choices=NOTATIONS, default="ipa", help="of the output (default: ipa)"
    )
    parser.add_argument(
        "--input-notation", choices=NOTATIONS, default="hangul", help="default: hangul"
    )


def add_columns(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--columns",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME=COLUMN",
        help="which column is which, by header or by number, as in word=UF pronunciation=2",
    )


def columns(items: list[str]) -> dict[str, int | str]:
    from g2p.corpus.config import parse_columns

    return dict(parse_columns(items))


def column_overrides(items: list[str]) -> list[str]:
    """--columns as a config override, with any overrides that follow it on the command line."""
    others = [item for item in items if "." in item.partition("=")[0] and "=" in item]
    chosen = columns([item for item in items if item not in others])
    return others + [f"data.columns={json.dumps(chosen, ensure_ascii=False)}"] * bool(chosen)


def open_runs(given: Sequence[str | None], device: str) -> list["Model"]:
    """Name the runs on standard error, and load them. A wrong name fails before torch loads."""
    from g2p.runs.newest import open_run

    found = list(map(open_run, given))
    from g2p.api.model import Model

    return [Model(run, device) for run in found]


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """Columns for a person to read: the first flush left, the others flush right."""
    cells = [list(map(str, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *rest in cells:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")
