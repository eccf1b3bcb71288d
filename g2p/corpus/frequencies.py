"""How often each pair occurs, and what that makes it weigh in training."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from g2p.errors import NunchiError

Sampling = Literal["type", "token", "log-token"]


def read_counts(cells: Sequence[str]) -> list[float | NunchiError]:
    """A column of counts. Whether a comma parts thousands is decided from all of its cells."""
    cells = [re.sub(r"[\s']", "", unicodedata.normalize("NFKC", cell)) for cell in cells]

    def parts_thousands(mark: str) -> bool:
        pattern = rf"[1-9][0-9]{{0,2}}([{mark}][0-9]{{3}})+(\.[0-9]+)?"
        return all(re.fullmatch(pattern, cell) for cell in cells if mark in cell)

    comma = "" if parts_thousands(",") else "."
    if comma and all(
        re.fullmatch(r"[0-9]{1,3}(\.[0-9]{3})+(,[0-9]+)?", c) for c in cells if "." in c
    ):
        cells = [cell.replace(".", "") for cell in cells]  # As in 1.234 beside 2,5.
    # 1.234 beside 56 may be 1,234. Beside 0.5 or 1000 it is not.
    is_doubtful = parts_thousands(".") and not any(re.match("[0-9]{4}|.*,", c) for c in cells)

    def count(cell: str) -> float | NunchiError:
        if is_doubtful and "." in cell:
            return NunchiError(f"the frequency '{cell}' may have a full stop between its thousands")
        text = cell.replace(",", comma)
        if not re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?", text):
            return NunchiError(f"the frequency '{cell[:20]}' is not a number from 0 up")
        return float(text)

    return list(map(count, cells))


def weight(count: float, sampling: Sampling) -> float:
    return {"type": 1.0, "token": count, "log-token": math.log1p(count)}[sampling]
