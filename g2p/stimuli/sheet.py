"""A researcher's table of stimuli: its columns, people's responses, and whatever else it holds."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from g2p.errors import NunchiError
from g2p.io.cells import is_number
from g2p.io.tables import MISSING, WORD, Chosen, Table, most, read_table

_COLUMNS = {
    "changed": ("changed",),
    "unchanged": ("unchanged",),
    "trigger": ("trigger",),
    "condition": ("condition", "cond", "grid", "조건"),
    "site": ("site",),
    "pair": ("pair", "pair_id"),
    "human": (
        *("human", "human_rate", "human_response_rate", "human_response", "response_rate"),
        *("rate", "human_percent", "response"),
    ),
    "participant": (
        *("participant", "participant_id", "subject", "subject_id", "subj", "speaker"),
        *("speaker_id", "참가자"),
    ),
}
_CONDITIONS = dict.fromkeys(
    ("trigger", "test", "target", "experimental", "critical", "grid1", "1"), True
) | dict.fromkeys(("control", "filler", "baseline", "grid2", "2", "0"), False)
_ANSWERS = dict.fromkeys(("changed", "true", "yes"), 1.0) | dict.fromkeys(
    ("unchanged", "false", "no"), 0.0
)
Value = str | int | float | None


class Response(NamedTuple):
    """A row that says what people did: one answer as 0 or 1, or a rate."""

    line: int  # Of its word's first row.
    participant: str
    value: float
    notes: dict[str, Value]  # The columns that vary within a word.


@dataclass
class Notes:
    """What the file says beyond the stimuli themselves."""

    name: str = ""
    has_candidates: bool = False
    columns: dict[str, dict[int, Value]] = field(default_factory=dict)  # By header and line.
    responses: list[Response] = field(default_factory=list)
    third_forms: int = 0  # Responses that are neither candidate.


def _guess(table: Table) -> dict[str, int]:
    first, *others = table.filled()
    if others:
        raise table.ambiguous("it has several columns and no header", ["word", "condition"])
    return {"word": first}


def _key(cell: str) -> str:
    return re.sub(r"[\s_-]", "", cell.casefold())


def open_sheet(path: str | Path, word_headers: Sequence[str], chosen: Chosen) -> Table:
    """A column is the user's own, whatever its header, if this kind of file has no use for it."""
    table = read_table(path, {"word": word_headers} | _COLUMNS, 1, chosen, _guess)

    def filled(name: str) -> list[str]:
        return [row.cells[name] for row in table if row.cells.get(name, "") not in MISSING]

    unused = ["changed", "unchanged", "trigger"]
    if all(name in table.where and not most(map(is_number, filled(name))) for name in unused[:2]):
        is_known = all(_key(cell) in _CONDITIONS for cell in filled("condition"))
        unused = ["site"] + ["condition"] * (not is_known and "condition" not in chosen)
    for name in unused:
        table.where.pop(name, None)
    return table


def has_candidates(path: str | Path, chosen: Chosen) -> bool:
    return "changed" in open_sheet(path, WORD, chosen).where


def read_condition(cell: str) -> bool | None:
    """True for a word with the trigger, and False for a control."""
    if cell and _key(cell) not in _CONDITIONS:
        raise NunchiError(f"the condition '{cell}' is neither 'trigger' nor 'control'")
    return _CONDITIONS.get(_key(cell))


def read_place(cell: str, count: int, mistake: str) -> int:
    """A number from 1 to `count`, as an index."""
    cell = unicodedata.normalize("NFKC", cell)
    number = int(cell.partition(".")[0]) if re.fullmatch(r"[0-9]{1,4}(\.0*)?", cell) else 0
    if not 1 <= number <= count:
        raise NunchiError(f"{mistake}, from 1 to {count}")
    return number - 1


def read_rate(cell: str, in_percent: bool) -> float | None:
    """None for a cell that is no number, nor a word such as yes or no."""
    cell = unicodedata.normalize("NFKC", cell)  # Korean keyboards type full-width digits.
    if not is_number(re.sub(r"\s*%$", "", cell)):
        return _ANSWERS.get(cell.casefold())
    found = re.fullmatch(r"(\d*[.,]?\d+(?:[eE]-?\d+)?)\s*(%?)", cell)
    rate = (
        float(found[1].replace(",", ".")) / (100 if found[2] or in_percent else 1) if found else -1
    )
    if not 0 <= rate <= 1:
        raise NunchiError(
            f"the human rate '{cell}' is neither from 0 to 1 nor a percentage such as 45%"
        )
    return rate


def _typed(cells: Sequence[str]) -> list[Value]:
    """Numbers if the whole column is, so that R reads them so. A label such as 007 is none."""
    for pattern, kind in (
        (r"-?(0|[1-9][0-9]*)", int),
        (r"-?(0|[1-9][0-9]{0,5})(\.[0-9]+)?", float),
    ):
        if all(cell in MISSING or re.fullmatch(pattern, cell) for cell in cells):
            return [None if cell in MISSING else kind(cell) for cell in cells]
    return [None if cell in MISSING else cell for cell in cells]


def _other_columns(table: Table) -> dict[str, list[Value]]:
    found = {}
    for index in table.filled():
        if index not in table.where.values():
            name = table.title(index) or f"column_{index + 1}"
            name += f"_{index + 1}" * (name in found)
            found[name] = _typed(["".join(cells[index : index + 1]) for _, cells in table.rows])
    return found


def gather_notes(table: Table, lines: Sequence[int], rates: Mapping[int, float]) -> Notes:
    """`lines` has, for each row, the line of its word's first. `rates` is by the row's own line."""
    notes, varying = Notes(Path(table.path).name, "changed" in table.where), {}
    for name, values in _other_columns(table).items():
        by_word: dict[int, set[Value]] = defaultdict(set)
        for line, value in zip(lines, values, strict=True):
            by_word[line] |= {value} - {None}
        if all(len(found) < 2 for found in by_word.values()):
            notes.columns[name] = {line: next(iter(found), None) for line, found in by_word.items()}
        else:
            varying[name] = values
    for number, (row, line) in enumerate(zip(table, lines, strict=True)):
        if row.line in rates:
            own = {name: values[number] for name, values in varying.items()}
            participant = row.cells.get("participant", "")
            notes.responses.append(Response(line, participant, rates[row.line], own))
    return notes
