"""Where a command's rows go: to standard output, or to a new file."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from g2p.errors import NunchiError
from g2p.io.files import replacing

Rows = Iterable[Iterable[object]]


def check_output(path: Path | None) -> None:
    if path and path.exists():
        raise NunchiError(f"{path} exists. Choose another --output, or remove it first.")
    if path and path.suffix.lower() in (".xlsx", ".xls"):
        raise NunchiError(
            f"Name the output {path.with_suffix('.csv')}, which Excel opens as it is."
        )


@contextmanager
def row_writer(path: Path | None) -> Iterator[Callable[[Rows], object]]:
    """Rows are TSV, or CSV in a file of that ending. The file appears whole, or not at all."""
    from g2p.io.tidy import BOM, delimited

    if path is None:
        yield lambda rows: sys.stdout.write(delimited(rows, "\t"))
        return
    separator = "," if path.suffix.lower() == ".csv" else "\t"
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as (partial,), open(partial, "w", encoding="utf-8", newline="") as file:
        file.write(BOM)
        yield lambda rows: file.write(delimited(rows, separator))
