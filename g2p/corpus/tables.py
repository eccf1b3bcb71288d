"""The one reader of TSV, CSV and xlsx files as people save them, and the writer of tables."""

import csv
import io
import logging
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from g2p.errors import NunchiError
from g2p.files import MAX_BYTES, open_text, read_bytes

log = logging.getLogger(__name__)

# For each column, the headers that name it.
Columns = Mapping[str, Sequence[str]]

WORD = (
    "word",
    "words",
    "input",
    "spelling",
    "orthography",
    "headword",
    "stimulus",
    "hangul",
    "source",
    "grapheme",
    "graphemes",
    "ur",
    "item",
    "단어",
    "표제어",
    "표기",
    "낱말",
)
_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_LABEL = re.compile("[A-Za-z_]{2,}")
_NEEDS_QUOTES = re.compile('[,"\r\n]')
_BLOCK = 20_000  # Rows written at a time.
_LOOKAHEAD = 30
_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b\u2060"))


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    width: int = 0  # The cells that the row had, empty ones included.


def clean(cell: str) -> str:
    text = unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).strip()
    return (
        text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA) else text
    )  # See as_text.


def _sheet_rows(path: str | Path) -> Iterator[tuple[int, list[str]]]:
    import openpyxl

    raw = io.BytesIO(read_bytes(path))
    try:
        if sum(member.file_size for member in zipfile.ZipFile(raw).infolist()) > MAX_BYTES:
            raise NunchiError(f"{path} unpacks to over {MAX_BYTES >> 20} MB. Split it.")
        book = openpyxl.load_workbook(raw, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError):
        raise NunchiError(f"{path} is not an xlsx workbook. Save it as xlsx or CSV.") from None
    sheets = [
        sheet
        for sheet in book.worksheets
        if sheet.sheet_state == "visible" and any(any(row) for row in sheet.values)
    ]
    if len(sheets) > 1:
        titles = ", ".join(sheet.title for sheet in sheets)
        raise NunchiError(f"{path} has several sheets ({titles}). Save the one you mean alone.")
    for sheet in sheets:
        sheet.reset_dimensions()
        for line, row in enumerate(sheet.values, 1):
            yield line, ["" if value is None else str(value) for value in row]


def _text_rows(path: str | Path) -> Iterator[tuple[int, list[str]]]:
    text = open_text(path)
    head = list(islice(text, _LOOKAHEAD))
    # The separator is the one on most lines. Commas lose a tie, for they occur in numbers too.
    separator = max("\t;|,", key=lambda mark: sum(mark in line for line in head))
    lines = (line.removeprefix("\ufeff") for line in chain(head, text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise NunchiError(f"{path}, line {line}: {error}. Look for a stray quote.") from None


def _header(cells: list[str], columns: Columns) -> dict[str, int]:
    names = [re.sub(r"[\s_-]+", "_", cell.casefold()) for cell in cells]
    found = {
        column: next((names.index(alias) for alias in aliases if alias in names), None)
        for column, aliases in columns.items()
    }
    return {column: index for column, index in found.items() if index is not None}


def _is_title(above: list[list[str]], header: list[str], below: list[str]) -> bool:
    """Whether rows above a one-word header are a title. In a word list, "word" is one more word."""
    texts = ["".join(row) for row in above]
    stands_out = "".join(header).isascii() != "".join(below).isascii()
    is_wider = all(sum(map(bool, row)) < sum(map(bool, header)) for row in above)
    return is_wider or all(" " in text for text in texts) or (len(texts) == 1 and stands_out)


def read_table(path: str | Path, columns: Columns, required: int) -> Iterator[Row]:
    """The rows that hold anything, by column name.

    A header is a row that names the first `required` columns, and what stands above it is a
    title. With no header, those columns are the file's first, in order.
    """
    source = _sheet_rows if Path(path).suffix.lower() in (".xlsx", ".xlsm") else _text_rows
    cleaned = ((line, [clean(cell) for cell in cells]) for line, cells in source(path))
    rows = (row for row in cleaned if any(row[1]))
    head = list(islice(rows, _LOOKAHEAD))
    needed = list(columns)[:required]
    margin = min((next(i for i, cell in enumerate(cells) if cell) for _, cells in head), default=0)
    where, header = {column: margin + i for i, column in enumerate(needed)}, None
    for number, (line, cells) in enumerate(head):
        named = _header(cells, columns)
        if not all(column in named for column in needed):
            continue
        if len(named) == 1 and not _is_title([row for _, row in head[:number]], cells, head[-1][1]):
            continue
        if number:
            log.info("%s: line %d is the header, and what is above it is ignored.", path, line)
        folded = [cell.casefold() for cell in cells]
        for index in named.values():
            if folded.count(folded[index]) > 1:
                raise NunchiError(
                    f"{path}, line {line}: two columns are '{cells[index]}'. Rename one."
                )
        where, header, head = named, cells, head[number + 1 :]
        break
    else:
        first = head[0][1] if head else []
        if _header(first, columns).keys() & needed and all(
            map(_LABEL.fullmatch, filter(None, first))
        ):
            names = " and ".join(f"'{column}'" for column in needed)
            raise NunchiError(f"{path}, line {head[0][0]}: the header must name {names}.")
    for line, cells in chain(head, rows):
        if cells != header or sum(map(bool, cells)) == 1:  # Pasted tables repeat their header.
            yield Row(
                line, {name: "".join(cells[i : i + 1]) for name, i in where.items()}, len(cells)
            )


def describe_problems(path: str | Path, problems: Sequence[tuple[int, str]], mend: str) -> str:
    shown = [f"  line {line}: {cause}" for line, cause in problems[:5]]
    if len(problems) > len(shown):
        shown.append(f"  and {len(problems) - len(shown):,} more")
    rows = "1 row" if len(problems) == 1 else f"{len(problems):,} rows"
    return "\n".join([f"{path}: {rows} cannot be read.", *shown, mend])


def as_text(cell: Any) -> Any:
    """A cell that a spreadsheet would run as a formula gets an apostrophe, which keeps it text."""
    is_formula = isinstance(cell, str) and cell.startswith(_FORMULA)
    return "'" + cell if is_formula else cell


def _for_r(cell: Any) -> Any:
    if cell is None or cell != cell:
        return "NA"
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.6g}" if isinstance(cell, float) else as_text(cell)


def _delimited(rows: Iterable[Iterable[Any]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_tsv(rows: Iterable[Iterable[Any]]) -> str:
    return _delimited((map(as_text, row) for row in rows), "\t")


def _csv_cell(cell: Any) -> str:
    text = str(_for_r(cell))
    return _delimited([[text]], ",")[:-1] if _NEEDS_QUOTES.search(text) else text


def columns_as_csv(table: Mapping[str, Any]) -> str:
    """A tidy table that R's `read.csv` takes as it is, from its columns: lists or arrays."""
    write = lru_cache(maxsize=None, typed=True)(
        _csv_cell
    )  # Long tables repeat most of their cells.
    parts = [",".join(map(write, table)) + "\n"]
    for start in range(0, max(map(len, table.values()), default=0), _BLOCK):
        block = (column[start : start + _BLOCK] for column in table.values())
        cells = (map(write, c.tolist() if hasattr(c, "tolist") else c) for c in block)
        parts.append("\n".join(map(",".join, zip(*cells, strict=True))) + "\n")
    return "".join(parts)


def as_csv(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> str:
    columns = columns or list(dict.fromkeys(chain.from_iterable(rows)))
    return columns_as_csv({name: [row.get(name) for row in rows] for name in columns})
