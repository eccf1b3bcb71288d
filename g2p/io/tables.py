"""Which column of a table is which: by its header, by the user's choice, or by what it holds."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from g2p.errors import NunchiError, suggest
from g2p.io.cells import LOOKAHEAD, Line, Sheet, is_number, read_cells

Columns = Mapping[str, Sequence[str]]  # For each column, the headers that name it, best first.
Chosen = Mapping[str, str | int]  # The user's choice: a header, or a number from 1.

UNDERLYING = ("ur", "uf", "underlying", "underlying_form", "underlying_representation", "기저형")
WORD = (
    "word",
    "words",
    "input",
    "spelling",
    "orthography",
    "ortho",
    "headword",
    "stimulus",
    "hangul",
    "grapheme",
    "graphemes",
    *UNDERLYING,
    "단어",
    "표제어",
    "표기",
    "낱말",
    "form",
    "item",
    "source",
)
SURFACE = ("sr", "sf", "surface", "surface_form", "surface_representation", "표면형")
PRONUNCIATION = (
    *("pronunciation", "pronunciations", "pron", *SURFACE, "ipa", "phon", "phones", "phonemes"),
    *("transcription", "segments", "target", "output", "발음"),
)
# What R, Excel and databases write in an empty cell.
MISSING = frozenset(("", "NA", "N/A", "n/a", "NaN", "NULL", "#N/A", "#VALUE!", "#REF!", "#NAME?"))
_ENCODINGS = {"ascii": "UTF-8", "utf_8": "UTF-8", "utf_16": "UTF-16", "cp932": "Shift JIS"}


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    width: int = 0  # The cells that the row had, empty ones included.


def most(flags: Iterable[object]) -> bool:
    found = list(map(bool, flags))
    return 2 * sum(found) > len(found)


def header_key(cell: str) -> str:
    """Without its case, its spacing, and a unit such as (%)."""
    return re.sub(r"[\s_.-]+", "_", re.sub(r"\s*[(\[].*|\s*%$", "", cell.casefold()))


def _column(rows: list[Line], index: int) -> list[str]:
    return [cells[index] for _, cells in rows if cells[index:] and cells[index] not in MISSING]


@dataclass
class Table:
    path: str | Path
    sheet: Sheet
    rows: list[Line]  # Those under any header.
    header: Line | None = None
    where: dict[str, int] = field(default_factory=dict)

    def filled(self) -> list[int]:
        """The columns that hold anything."""
        return sorted({index for _, cells in self.rows for index, cell in enumerate(cells) if cell})

    def text_columns(self) -> list[int]:
        return [
            index for index in self.filled() if not most(map(is_number, _column(self.rows, index)))
        ]

    def title(self, index: int) -> str:
        return "".join(self.header[1][index : index + 1]) if self.header else ""

    def name(self, index: int) -> str:
        return f"column '{self.title(index)}'" if self.title(index) else f"column {index + 1}"

    def unused(self) -> list[str]:
        return [self.name(index) for index in self.filled() if index not in self.where.values()]

    def __iter__(self) -> Iterator[Row]:
        for line, cells in self.rows:
            named = {name: "".join(cells[i : i + 1]) for name, i in self.where.items()}
            yield Row(line, named, len(cells))

    def describe(self, how: Mapping[str, str] = {}) -> str:
        """What was understood. `how` says more of some columns."""
        encoding, separator = self.sheet.encoding, self.sheet.separator
        form = [_ENCODINGS.get(encoding, encoding.upper()), separator]
        form.append(f"the header in line {self.header[0]}" if self.header else "no header")
        form.append(f"comments in {self.sheet.comments:,} of its lines" * bool(self.sheet.comments))
        lines = [f"Read {self.path} ({', '.join(filter(None, form))}):"]
        for name, index in self.where.items():
            lines.append(f"  {name}: {', '.join(filter(None, [self.name(index), how.get(name)]))}")
        if self.header and (above := sum(n < self.header[0] for n, _ in self.sheet.rows)):
            lines.append(f"  not used: what stands above the header, in {above} of its lines")
        if unused := self.unused():
            names = ", ".join(name.removeprefix("column ") for name in unused)
            lines.append(f"  not used: column{'s' * (len(unused) > 1)} {names}")
        return "\n".join(lines)

    def ambiguous(self, cause: str, needed: Sequence[str], by_name: bool = False) -> NunchiError:
        """The error for a file whose columns the user must name."""
        (line, cells), texts = self.header or self.rows[0], self.text_columns()
        shown = ", ".join(f"{n} '{cell[:30]}'" for n, cell in enumerate(cells[:12], 1) if cell)
        labels = ["NAME" if by_name else "NUMBER"] * len(needed)
        if by_name and len(texts) == len(needed):  # A known header keeps its role.
            keys = dict(enumerate(map(header_key, cells)))
            texts.sort(key=lambda i: (keys.get(i) not in WORD, keys.get(i) in PRONUNCIATION))
            labels = [re.sub(r"^(.*\W.*)$", r'"\1"', "".join(cells[i : i + 1])) for i in texts]
        option = " ".join(f"{name}={label}" for name, label in zip(needed, labels, strict=True))
        otherwise = " If that line is no header, give the columns' numbers." * (
            by_name and not self.header
        )
        return NunchiError(
            f"{self.path}: {cause}. Line {line} has the columns {shown}. Say which is which, with "
            f"--columns {option}.{otherwise}"
        )


def _named(cells: list[str], columns: Columns, chosen: Chosen) -> dict[str, int]:
    """The columns that this row would name, were it the header."""
    keys, folded = list(map(header_key, cells)), [cell.casefold() for cell in cells]
    found: dict[str, int] = {}
    for column, choice in chosen.items():
        if isinstance(choice, int):
            found[column] = choice - 1
        elif choice.casefold() in folded:
            found[column] = folded.index(choice.casefold())
    for column, aliases in columns.items():
        free = (keys.index(a) for a in aliases if a in keys and keys.index(a) not in found.values())
        if column not in chosen and (index := next(free, None)) is not None:
            found[column] = index
    return {column: found[column] for column in columns if column in found}


def _are_labels(cells: Sequence[str]) -> bool:
    """Whether these could be headers: they are plain words, and neither phones nor IPA."""
    return all(
        re.fullmatch(r"[A-Za-z가-힣][A-Za-z가-힣0-9_.%()/# -]+", cell)
        and not re.fullmatch(r"([!-~]{1,3} )+[!-~]{1,3}", cell)
        for cell in filter(None, cells)
    )


def _stands_over_numbers(rows: list[Line]) -> bool:
    (_, first), rest = rows[0], rows[1:]
    columns = (_column(rest, n) for n, cell in enumerate(first) if cell not in MISSING)
    return _are_labels(first) and any(below and all(map(is_number, below)) for below in columns)


def _looks_like_header(rows: list[Line]) -> bool:
    """Whether the first row is of another kind than the rest, in some column."""
    (_, first), rest = rows[0], rows[1:]
    if len(first) < 2 or not _are_labels(first):
        return False
    for index, cell in list(enumerate(first))[1:]:
        below = _column(rest, index)
        if below[1:] and len(cell) > 2 and cell.isascii() and cell not in MISSING:
            # A label is unspaced among spaced forms, or has letters that no form has.
            letters = set("".join(below))
            if all(" " in text or len(text) < 3 for text in below) and cell not in ("sil", "spn"):
                return True
            if letters.isdisjoint(cell) or (
                len(below) >= LOOKAHEAD and not letters.issuperset(cell)
            ):
                return True
    return _stands_over_numbers(rows)


def _is_title(above: list[Line], header: Line, below: list[Line]) -> bool:
    """Whether rows above a one-word header are a title. In a word list, "word" is one more word."""
    if all(sum(map(bool, cells)) < sum(map(bool, header[1])) for _, cells in above):
        return True
    is_phrase = all(" " in "".join(cells) for _, cells in above)
    stands_out = "".join(header[1]).isascii() and most(not "".join(c).isascii() for _, c in below)
    return (stands_out and (is_phrase or len(above) == 1)) or (
        is_phrase and header[0] > above[-1][0] + 1
    )


def _find_header(
    rows: list[Line], columns: Columns, needed: Sequence[str], chosen: Chosen
) -> int | None:
    is_numbered = bool(chosen) and all(isinstance(choice, int) for choice in chosen.values())
    for number, (_, cells) in enumerate(rows[:LOOKAHEAD]):
        named = _named(cells, columns, chosen)
        if not {*needed, *chosen} <= set(named):
            continue
        if is_numbered:  # Any row has those columns, so it must show that it is a header.
            keys = {c: header_key("".join(cells[i : i + 1])) for c, i in named.items()}
            is_known = _are_labels(cells) and any(keys[c] in columns[c] for c in named)
            if not (is_known or (number == 0 and _stands_over_numbers(rows))):
                continue
        is_clear = len(named) > 1 and not is_numbered
        if is_clear or _is_title(rows[:number], rows[number], rows[number + 1 : LOOKAHEAD]):
            return number
    return None


def _width(cells: list[str]) -> int:
    return max((n for n, cell in enumerate(cells, 1) if cell), default=0)


def _fit_header(header: list[str], rows: list[Line]) -> list[str]:
    """The header, moved to stand over its columns."""
    width, names = max((_width(cells) for _, cells in rows), default=0), list(filter(None, header))
    if len(names) == width < _width(header) and header[0]:  # Tabs were doubled to line it up.
        return names
    # R writes no header over its row numbers.
    is_numbered = all(cells[0].isdigit() for _, cells in rows) and header[0].casefold() != "id"
    return ["", *header] if width == len(header) + 1 and is_numbered else header


def _with_header(
    path: str | Path, sheet: Sheet, number: int, columns: Columns, chosen: Chosen
) -> Table:
    line, given = sheet.rows[number]
    # Pasted tables repeat their header.
    rows = [row for row in sheet.rows[number + 1 :] if row[1] != given or _width(given) == 1]
    header = _fit_header(given, rows)
    table = Table(path, sheet, rows, (line, header), _named(header, columns, chosen))
    folded = [cell.casefold() for cell in header]
    for column, index in table.where.items():
        if folded.count(table.title(index).casefold()) > 1 and not isinstance(
            chosen.get(column), int
        ):
            raise NunchiError(
                f"{path}, line {line}: two columns are '{header[index]}'. Rename one, or choose by "
                f"number, as in --columns {column}={index + 1}."
            )
    wide = [row for row in rows if _width(row[1]) > len(header)]
    if wide and (sheet.separator == "commas" or 2 * len(wide) > len(rows)):
        problems = [
            (n, f"{_width(cells)} cells, under a header of {len(header)}") for n, cells in wide
        ]
        mend = "Give every column a header."
        if sheet.separator == "commas":
            mend += ' A cell with a comma, such as a decimal comma, needs quotes: "0,62".'
        raise NunchiError(describe_problems(path, problems, mend))
    return table


def _doubt_word(table: Table, needed: Sequence[str]) -> None:
    """`source` may hold the words or their citations, and `item` the words or their numbers."""
    index, texts = table.where[needed[0]], table.text_columns()
    key, keys = header_key(table.title(index)), [header_key(table.title(i)) for i in texts]
    has_rival = any(i not in table.where.values() for i in texts)
    if has_rival and (
        key == "source" and "target" not in keys or key == "item" and index not in texts
    ):
        raise table.ambiguous(f"{table.name(index)} may not hold the words", needed, by_name=True)


def read_table(
    path: str | Path,
    columns: Columns,
    required: int,
    chosen: Chosen,
    guess: Callable[[Table], dict[str, int]],
) -> Table:
    """A header is a row that names the first `required` columns, and what is above it is a title.

    With no header and no choice, `guess` finds the columns from what they hold.
    """
    for column in chosen:
        if column not in columns:
            raise NunchiError(
                f"--columns: {path} is read for no '{column}'. {suggest(column, columns)}"
            )
    needed = list(columns)[:required]
    sheet = read_cells(
        path, required == 1, lambda cells: needed[0] in _named(cells, columns, chosen)
    )
    table = Table(path, sheet, sheet.rows)
    if not sheet.rows:
        return table
    if (number := _find_header(sheet.rows, columns, needed, chosen)) is not None:
        table = _with_header(path, sheet, number, columns, chosen)
        if needed[0] not in chosen:
            _doubt_word(table, needed)
    elif names := [choice for choice in chosen.values() if isinstance(choice, str)]:
        raise table.ambiguous(f"no row is a header with {' and '.join(map(repr, names))}", needed)
    elif chosen:
        if not set(needed) <= set(chosen):
            raise table.ambiguous(
                f"with no header, --columns must give {' and '.join(needed)}", needed
            )
        table.where = _named([], columns, chosen)
    else:
        first = sheet.rows[0][1]
        is_half_known = first[1:] and _named(first, columns, {}) and _are_labels(first)
        if is_half_known or _looks_like_header(sheet.rows):
            cause = "its first row seems to be a header that Nunchi does not know"
            raise table.ambiguous(cause, needed, by_name=True)
        table.where = guess(table)
    for column, index in table.where.items():
        if table.rows and column in chosen and index not in table.filled():
            raise table.ambiguous(f"there is nothing in {table.name(index)}", needed)
    if len(set(table.where.values())) < len(table.where):
        raise NunchiError("--columns gives one column twice.")
    return table


def read_list(path: str | Path, column: str, headers: Sequence[str], chosen: Chosen) -> Table:
    """One column. With no header it is the first that is not numbers."""

    def guess(table: Table) -> dict[str, int]:
        return {column: (table.text_columns() or table.filled())[0]}

    return read_table(path, {column: headers}, 1, chosen, guess)


def describe_problems(path: str | Path, problems: Sequence[tuple[int, str]], mend: str) -> str:
    shown = [f"  line {line}: {cause}" for line, cause in problems[:5]]
    if len(problems) > len(shown):
        shown.append(f"  and {len(problems) - len(shown):,} more")
    rows = "1 row" if len(problems) == 1 else f"{len(problems):,} rows"
    return "\n".join([f"{path}: {rows} cannot be read.", *shown, mend])
