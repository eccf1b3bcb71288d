"""What an analysis found: typed rows for the report, which flatten into tidy tables."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeVar, cast

import numpy as np

from g2p.analysis.statistics import Array, Estimate
from g2p.phonology.rules import Rule
from g2p.stimuli.settings import Settings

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


@dataclass
class Tables:
    """What a measure gives. Each field is the table of that name: rows, one row, or columns."""

    def tables(self) -> dict[str, Columns]:
        found = {}
        for field in fields(self):
            table = getattr(self, field.name) if field.metadata != NO_TABLE else None
            if table and not isinstance(table, dict):
                rows = cells_of(table if isinstance(table, list) else [table])
                table = {name: np.array([row[name] for row in rows], object) for name in rows[0]}
            if table:
                found[field.name] = table
        return found

    def summary(self) -> Cells:
        """Its part of summary.json."""
        return {}


@dataclass
class RunResults:
    name: str
    rule: Rule
    settings: Settings
    measures: list[Tables]

    def __getitem__(self, kind: type[T]) -> T:
        """One measure's tables, as in `run[Routes].routes`."""
        (found,) = (tables for tables in self.measures if type(tables) is kind)
        return cast(T, found)

    def tables(self) -> dict[str, Columns]:
        return {
            name: {
                "run": np.broadcast_to(np.array(self.name, object), len(next(iter(table.values()))))
            }
            | table
            for tables in self.measures
            for name, table in tables.tables().items()
        }

    def summary(self) -> Cells:
        parts = (tables.summary() for tables in self.measures)
        return {"run": self.name} | {key: value for part in parts for key, value in part.items()}
