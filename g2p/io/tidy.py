"""Writing tables that Excel opens on a double click, and that R and pandas read as they are."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

BOM = "\ufeff"  # Without it, Excel reads a file in the system's legacy code page.
FORMULA = ("=", "+", "-", "@", "\t", "\r")
_NEEDS_QUOTES = re.compile('[,"\r\n]')
_BLOCK = 100_000  # Rows written at a time.


def as_text(cell: Any) -> Any:
    """A cell that a spreadsheet would run as a formula gets an apostrophe, which keeps it text."""
    is_formula = isinstance(cell, str) and cell.startswith(FORMULA)
    return "'" + cell if is_formula else cell


def _number(value: float) -> str:
    return f"{value:.6g}" if value == value else "NA"


def _for_r(cell: Any) -> Any:
    if cell is None:
        return "NA"
    if isinstance(cell, bool):
        return str(cell).upper()
    return _number(cell) if isinstance(cell, float) or cell != cell else as_text(cell)


def _delimited(rows: Iterable[Iterable[Any]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def delimited(rows: Iterable[Iterable[Any]], separator: str) -> str:
    return _delimited((map(as_text, row) for row in rows), separator)


def _csv_cell(cell: Any) -> str:
    text = str(_for_r(cell))
    return _delimited([[text]], ",")[:-1] if _NEEDS_QUOTES.search(text) else text


def _cells(column: Any, write: Callable[[Any], str]) -> Iterable[str]:
    import numpy as np  # Here, so that `--help` does not wait for it.

    if not isinstance(column, np.ndarray):
        return map(write, column)
    if column.dtype == object:
        return map(write, column.tolist())
    values, places = np.unique(column, return_inverse=True)
    write = _number if column.dtype.kind == "f" else write  # These are many, and seldom repeat.
    return np.array(list(map(write, values.tolist())), object)[places].tolist()


def columns_as_csv(table: Mapping[str, Any]) -> bytes:
    """A tidy table that R's `read.csv` takes as it is, from its columns: lists or arrays."""
    write = lru_cache(maxsize=1 << 17, typed=True)(_csv_cell)  # Long tables repeat most cells.
    content = io.BytesIO()
    content.write(f"{BOM}{','.join(map(write, table))}\n".encode())
    for start in range(0, max(map(len, table.values()), default=0), _BLOCK):
        cells = (_cells(column[start : start + _BLOCK], write) for column in table.values())
        content.write(("\n".join(map(",".join, zip(*cells, strict=True))) + "\n").encode())
    return content.getvalue()


def as_csv(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> str:
    columns = columns or list(dict.fromkeys(chain.from_iterable(rows)))
    return columns_as_csv({name: [row.get(name) for row in rows] for name in columns}).decode()
