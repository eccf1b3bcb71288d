"""The features of a corpus's symbols: from the user's chart, and from how archiphonemes surface."""

import logging
from collections import Counter, defaultdict
from pathlib import Path

from g2p.corpus.arrays import Pairs
from g2p.errors import NunchiError
from g2p.io.cells import LOOKAHEAD, Line, read_cells
from g2p.io.tables import MISSING, describe_problems, most
from g2p.phonology.features import IPA, Features, Values, standard_name

log = logging.getLogger(__name__)
Chart = dict[str, dict[str, bool | None]]  # By segment and feature. None is unspecified.
_SIGNS = {"+": True, "＋": True} | dict.fromkeys("-−–—－", False)
_VALUES = _SIGNS | dict.fromkeys(("0", "０", "?", "±", *MISSING))
_OFTEN = 0.1  # A segment that realises an archiphoneme less often may be a misalignment.
_WORDS = 5000  # More would not change what an archiphoneme surfaces as.


def _header(path: str | Path, rows: list[Line]) -> int:
    """The row above the first that has values."""
    for number, (_, cells) in enumerate(rows[:LOOKAHEAD]):
        if not _SIGNS.keys().isdisjoint(cells):
            if number:
                return number - 1
            raise NunchiError(f"{path} has no header. Name the features in its first row.")
    raise NunchiError(
        f"{path} is not a feature chart. That has a row for each segment, and a column for each "
        "feature, with +, -, and 0 or ? for unspecified."
    )


def read_chart(path: str | Path) -> Chart:
    """The first column of text holds the segments. Any other, such as a gloss, is not read."""
    sheet = read_cells(path, False, lambda cells: False)
    rows = sheet.rows
    if sheet.separator == "spaces":
        rows = [(line, " ".join(cells).split()) for line, cells in rows]
    (_, header), *rows = rows[_header(path, rows) :]
    rows = [row for row in rows if row[1] != header]
    if max(len(cells) for _, cells in rows) == len(header) + 1:  # Nothing heads the segments.
        header = ["", *header]
    width = range(len(header))
    below = [["".join(cells[n : n + 1]) for _, cells in rows] for n in width]
    first = next((n for n in width if most(cell not in _VALUES for cell in below[n])), 0)
    columns = {
        n: standard_name(header[n].strip("[]±"))
        for n in width
        if n != first and not _SIGNS.keys().isdisjoint(below[n])
    }
    if "" in columns.values() or len(set(columns.values())) < len(columns):
        raise NunchiError(
            f"{path}: each column of values needs a feature of its own as its header."
        )
    chart: Chart = {}
    problems = []
    for line, cells in rows:
        given = {name: "".join(cells[n : n + 1]) for n, name in columns.items()}
        segment, values = (
            "".join(cells[first : first + 1]),
            {n: _VALUES.get(cell) for n, cell in given.items()},
        )
        if wrong := [name for name, cell in given.items() if cell not in _VALUES]:
            problems.append(
                (line, f"'{given[wrong[0]][:20]}' under {wrong[0]} is not +, -, 0 or ?")
            )
        elif any(cells[len(header) :]) or (
            sheet.separator == "spaces" and len(cells) < len(header)
        ):
            problems.append((line, f"{len(cells)} cells, under a header of {len(header)}"))
        elif not segment:
            problems.append((line, "it names no segment"))
        elif set(values.values()) != {None} and chart.setdefault(segment, values) != values:
            problems.append((line, f"'{segment}' has an earlier row with other values"))
    if problems:
        raise NunchiError(describe_problems(path, problems, "Mend these rows."))
    return chart


def check_coverage(path: str | Path, chart: Chart, pairs: Pairs) -> None:
    symbols = {*pairs.urs.sounds().counts(), *pairs.srs.counts()}
    if symbols.isdisjoint(chart):
        raise NunchiError(
            f"{path}: no symbol of the corpus is in its first column, which begins "
            f"{' '.join(list(chart)[:5])}. Give each segment a row, and each feature a column."
        )
    log.info("Read the features of %d segments from %s.", len(chart), path)
    if absent := sorted(symbols - set(chart)):
        log.info("  It lacks these, which are read as IPA: %s", " ".join(absent))


def _archiphonemes(pairs: Pairs, surface: Features) -> dict[str, Values]:
    """A capital that never surfaces has the features that its usual realisations share."""
    urs, spoken = pairs.urs.sounds(), pairs.srs.counts()
    capitals = {s for s in urs.counts() if s != s.lower() and s not in spoken}
    rows = (urs.hold([capitals]) & (urs.lengths == pairs.srs.lengths)).nonzero()[0]
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for capital in capitals:
        some = rows[urs.take(rows).hold([{capital}])][:_WORDS]
        for ur, sr in zip(urs.take(some), pairs.srs.take(some), strict=True):
            # A spelling may begin with a capital, which is then no archiphoneme.
            found[capital].update(b for a, b in zip(ur[1:], sr[1:], strict=True) if a == capital)
    shared = dict[str, Values]()
    for capital, counts in found.items():
        usual = (s for s, count in counts.items() if count >= _OFTEN * counts.total())
        if values := [set(known.items()) for s in usual if (known := surface.of(s))]:
            shared[capital] = dict(sorted(set.intersection(*values)))
    return shared


def _completed(given: dict[str, bool | None], known: Values | None) -> Values:
    """A chart's row, with the features that it has no column for taken from what is `known`."""
    values = dict(known or {})
    is_consonantal = given.get("consonantal")
    # Many charts have no [syllabic], and a symbol of the user's own is not what it is in IPA.
    if is_consonantal is not None and is_consonantal != values.get("consonantal"):
        is_vocalic = not is_consonantal and given.get("sonorant") is not False
        values["syllabic"] = is_vocalic and values.get("syllabic", True)
    return {name: value for name, value in (values | given).items() if value is not None}


def features_of(chart: Chart, pairs: Pairs) -> Features:
    own = {s: _completed(row, IPA.of(s) if s == s.lower() else None) for s, row in chart.items()}
    inferred = _archiphonemes(pairs, Features(own))
    for capital, values in inferred.items():
        own[capital] = _completed(chart.get(capital, {}), values)
    return Features(own) if own else IPA
