"""What an analysis found: tidy tables, which the report is drawn from."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from g2p.phonology.rules import Rule
from g2p.settings import Settings

Row = dict[str, Any]
ROUTES = {
    "encoder_trigger": "the trigger's encoder state",
    "encoder_target": "the target's encoder state",
    "encoder_all": "all encoder states",
    "decoder_prefix": "the decoder's own earlier output",
}
ROUTE_NAMES = ROUTES | {"language_model": "the language model", "ngrams": "the n-gram weights"}


def plain_value(value: Any) -> Any:
    """A Python value that JSON can hold, with None for NaN."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.item()
    if isinstance(value, float):
        return float(f"{value:.6g}") + 0.0 if math.isfinite(value) else None
    return value


@dataclass
class RunResults:
    name: str
    about: Row  # Seeds, config and corpus.
    tables: dict[str, list[Row]]
    examples: list[Row]  # Stimulus pairs with their whole attention, for the page's picker.

    def rows(self, table: str, **where: Any) -> list[Row]:
        return [
            row for row in self.tables.get(table, []) if all(row[k] == v for k, v in where.items())
        ]

    def row(self, table: str, **where: Any) -> Row:
        """The first row that fits, or an empty one."""
        return next(iter(self.rows(table, **where)), {})

    def summary(self) -> Row:
        shares = {row["route"]: row["share"] for row in self.rows("routes")}
        whole = (
            "attention",
            "attention_norm",
            "heads",
            "knockouts",
            "class_segments",
            "withheld",
            "further_rules",
            "probing",
            "error_by_length",
        )
        return {
            "run": self.name,
            "seeds": len(self.about["seeds"]),
            "about": self.about,
            "learned": self.row("behaviour", baseline="matched")["learned"],
            "behaviour": self.row("behaviour"),
            "routes": dict.fromkeys(ROUTES) | shares,
            "factors": self.rows("factors"),
            "natural_class": self.row("natural_class") or None,
            "lexicon": self.rows("lexicon_factors"),
            "human": self.row("human") or None,
            **{table: self.rows(table) or None for table in whole},
        }


@dataclass
class Results:
    rule: Rule
    settings: Settings
    provenance: Row  # Version, command and stimuli.
    runs: list[RunResults]

    @property
    def tables(self) -> dict[str, list[Row]]:
        """Every table that has rows, with a column that names the run."""
        names = dict.fromkeys(
            name for run in self.runs for name, rows in run.tables.items() if rows
        )
        return {name: list(self._joined(name)) for name in names}

    def _joined(self, table: str) -> Iterator[Row]:
        return ({"run": run.name} | row for run in self.runs for row in run.rows(table))
