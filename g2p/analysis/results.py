"""What an analysis found: typed rows for the report, which flatten into tidy tables."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeVar, cast

import numpy as np

from g2p.analysis.statistics import Array, Estimate
from g2p.phonology.rules import Rule
from g2p.stimuli.settings import Settings
from g2p.stimuli.sheet import Notes

Cells = dict[str, Any]
Columns = dict[str, np.ndarray]  # A table that is too long to hold as rows.
NO_TABLE = {"table": False}  # The metadata of a field that only the report needs.
T = TypeVar("T", bound="Tables")


def plain_value(value: Any) -> Any:
    """A Python value that JSON can hold, with None for NaN."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.item()
    if isinstance(value, float):
        return float(f"{value:.6g}") + 0.0 if math.isfinite(value) else None
    return value


@dataclass
class Row:
    """A field is a column. An estimate `x` is three: `x`, `x_low` and `x_high`."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.generic):
                setattr(self, name, value.item())

    def cells(self) -> Cells:
        cells: Cells = {}
        for name, value in vars(self).items():
            name = name.removesuffix("_")  # For `class` and `from`, which Python reserves.
            if isinstance(value, Estimate):
                cells |= {name: value.value, f"{name}_low": value.low, f"{name}_high": value.high}
            else:
                cells[name] = value
        return {name: plain_value(value) for name, value in cells.items()}


def cells_of(rows: Sequence[Row]) -> list[Cells]:
    return [row.cells() for row in rows]


def by_word_and_seed(
    words: Mapping[str, Any], seeds: Sequence[int], values: Mapping[str, Array]
) -> Columns:
    """A row for each word and seed, from columns of [word] and of [seed, word] values."""
    count = next(iter(values.values())).shape[1]
    return (
        {name: np.repeat(np.asarray(column), len(seeds)) for name, column in words.items()}
        | {"seed": np.tile(seeds, count)}
        | {name: column.T.ravel() for name, column in values.items()}
    )


def stacked(tables: Sequence[Columns]) -> Columns:
    """One under another. A column that a table lacks is empty there."""
    if len(tables) == 1:
        return tables[0]
    names = dict.fromkeys(name for table in tables for name in table)
    blanks = [np.full(len(next(iter(table.values()))), np.nan) for table in tables]
    parts = {
        name: [table.get(name, blank) for table, blank in zip(tables, blanks, strict=True)]
        for name in names
    }
    return {
        name: np.concatenate(part, dtype=None if len({p.dtype.kind for p in part}) == 1 else object)
        for name, part in parts.items()
    }


def _cell(value: Any) -> Any:
    return ", ".join(value) if isinstance(value, list) else value


def with_own_columns(table: Columns, own: Columns) -> Columns:
    """A researcher's column gets `your_` before its name if the table has one of that name."""
    table = dict(table)
    for name, column in own.items():
        while name == "run" or name in table:
            name = f"your_{name}"
        table[name] = column
    return table


@dataclass
class Tables:
    """What a measure gives. Each field is the table of that name: rows, one row, or columns."""

    def tables(self) -> dict[str, Columns]:
        found = {}
        for field in fields(self):
            table = getattr(self, field.name) if field.metadata != NO_TABLE else None
            if table and not isinstance(table, dict):
                rows = cells_of(table if isinstance(table, list) else [table])
                table = {
                    name: np.array([_cell(row[name]) for row in rows], object) for name in rows[0]
                }
            if table:
                found[field.name] = table
        return found

    def summary(self) -> Cells:
        """Its part of summary.json."""
        return {}


@dataclass
class RunResults:
    name: str
    studied: Rule | None  # None if the researcher's candidates are all there is.
    settings: Settings
    notes: Notes
    measures: list[Tables]

    @property
    def rule(self) -> Rule:
        """Only for a section whose measure has rows just if there is a rule."""
        assert self.studied
        return self.studied

    @property
    def title(self) -> str:
        return self.studied.label if self.studied else self.notes.name

    def __getitem__(self, kind: type[T]) -> T:
        """One measure's tables, as in `run[Routes].routes`."""
        (found,) = (tables for tables in self.measures if type(tables) is kind)
        return cast(T, found)

    def _carried(self, table: Columns) -> Columns:
        """With the researcher's further columns, if each row's word has a `line` in their file."""
        if "line" not in table:
            return table
        if not self.notes.name:
            return {name: column for name, column in table.items() if name != "line"}
        lines, rows = np.unique(table["line"].astype(int), return_inverse=True)
        own = {
            name: np.array([by_line[line] for line in lines.tolist()], object)[rows]
            for name, by_line in self.notes.columns.items()
        }
        return with_own_columns(table, own)

    def tables(self) -> dict[str, Columns]:
        return {
            name: {
                "run": np.broadcast_to(np.array(self.name, object), len(next(iter(table.values()))))
            }
            | self._carried(table)
            for tables in self.measures
            for name, table in tables.tables().items()
        }

    def summary(self) -> Cells:
        parts = (tables.summary() for tables in self.measures)
        return {"run": self.name} | {key: value for part in parts for key, value in part.items()}
