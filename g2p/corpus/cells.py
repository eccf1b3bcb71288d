"""A file as rows of cells. Its separator is decided once, from all of its lines."""

import csv
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from g2p.corpus.tidy import FORMULA
from g2p.errors import NunchiError
from g2p.files import MAX_BYTES, open_text, read_bytes

Line = tuple[int, list[str]]  # Its number in the file, and its cells.
LOOKAHEAD = 30  # A header stands within so many rows.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_INVISIBLE = re.compile("[\0\ufeff\u200b\u2060]")
_NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]+)*|[.,][0-9]+)([eE][-+]?[0-9]+)?%?")
_COMMENT = re.compile(r";;;|#+(\s|$)")
_REMARK = re.compile(r"\s#\s.*")  # At the end of a dictionary's line.


class Sheet(NamedTuple):
    rows: list[Line]  # Those that hold anything.
    encoding: str = ""
    separator: str = ""  # In words.
    comments: int = 0  # Lines that had one.


def clean(cell: str) -> str:
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).strip()
    is_guarded = text.startswith("'") and text[1:].startswith(FORMULA)  # See `as_text`.
    return text[1:] if is_guarded else text


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def _workbook(path: str | Path) -> list[Line]:
    import openpyxl

    raw = io.BytesIO(read_bytes(path))
    try:
        if sum(member.file_size for member in zipfile.ZipFile(raw).infolist()) > MAX_BYTES:
            raise NunchiError(f"{path} unpacks to over {MAX_BYTES >> 20} MB. Split it.")
        sheets = {}
        for sheet in openpyxl.load_workbook(raw, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows = [["" if value is None else str(value) for value in row] for row in sheet.values]
            if sheet.sheet_state == "visible" and any(map(any, rows)):
                sheets[sheet.title] = list(enumerate(rows, 1))
    except NunchiError:
        raise
    # Broken XML is a SyntaxError.
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        OSError,
        SyntaxError,
        ValueError,
    ):
        raise NunchiError(
            f"{path} is damaged, or is not an xlsx workbook. Save it again, as xlsx or CSV."
        ) from None
    if len(sheets) > 1:
        raise NunchiError(
            f"{path} has several sheets ({', '.join(sheets)}). Save the one you mean alone."
        )
    return next(iter(sheets.values()), [])


def _parse(lines: Sequence[str], separator: str) -> Iterator[Line]:
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1


def _delimited(lines: Sequence[str], separator: str) -> list[Line]:
    """If the file's quotes do not pair up, each line is read alone, and a stray quote is text."""
    try:
        return list(_parse(lines, separator))
    except csv.Error:
        if len(lines) == 1:
            return [
                (1, [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", c) for c in lines[0].split(separator)])
            ]
    return [
        (n, cells) for n, line in enumerate(lines, 1) for _, cells in _delimited([line], separator)
    ]


def _dictionary(lines: Sequence[str]) -> list[Line]:
    """Spaces alone, as in CMUdict or Kaldi: a word, any numbers, and then its pronunciation."""
    split = [line.split() for line in lines]
    filled = list(filter(None, split))
    if all(len(words) == 3 for words in filled) and all(is_number(w[2]) for w in filled[1:]):
        return list(enumerate(split, 1))
    rows = []
    for line, words in enumerate(split, 1):
        rest = next((n for n in range(1, len(words)) if not is_number(words[n])), len(words))
        rows.append((line, [*words[:rest], " ".join(words[rest:])]))
    return rows


def _counted(rows: list[Line]) -> list[Line] | None:
    """A list in which every word has a number after it, or before it, as two columns."""
    texts = [(line, " ".join(cells).strip()) for line, cells in rows if any(cells)]
    for split, place in ((str.rsplit, 1), (str.split, 0)):
        parted = []
        for line, text in texts:
            parts = split(text, None, 1)
            if len(parts) < 2 or not (
                is_number(parts[place]) or line == texts[0][0] < texts[-1][0]
            ):
                break
            parted.append((line, parts))
        else:
            return parted
    return None


def _text(path: str | Path, is_list: bool, is_header: Callable[[list[str]], bool]) -> Sheet:
    text = open_text(path)
    lines = [line.removeprefix("\ufeff") for line in text]
    given = lines
    if not is_list:
        lines = ["" if _COMMENT.match(line) and "\t" not in line else line for line in lines]
    counts = {mark: sum(mark in line for line in lines) for mark in _SEPARATORS}
    # Commas lose a tie, for they occur in numbers too.
    mark = max(counts, key=counts.__getitem__)
    if not is_list:
        is_dictionary = 2 * counts[mark] < sum(" " in line.strip() for line in lines)
        # On many lines, # is rather a symbol, for a boundary.
        if is_dictionary and 4 * sum(bool(_REMARK.search(line)) for line in lines) <= len(lines):
            lines = [_REMARK.sub("", line) for line in lines]
        comments = sum(a != b for a, b in zip(given, lines, strict=True))
        if is_dictionary:
            return Sheet(_dictionary(lines), text.encoding, "spaces", comments)
        return Sheet(_delimited(lines, mark), text.encoding, _SEPARATORS[mark], comments)
    if counts[mark]:
        rows = [row for row in _delimited(lines, mark) if any(row[1])]
        is_regular = len({len(cells) for _, cells in rows}) == 1 < len(rows)
        if (
            mark == "\t"
            or any(is_header(list(map(clean, c))) for _, c in rows[:LOOKAHEAD] if c[1:])
            or (is_regular and not any(f"{mark} " in line for line in lines))
        ):
            return Sheet(rows, text.encoding, _SEPARATORS[mark])
    rows = _delimited(lines, "\t")
    counted = None if counts["\t"] else _counted(rows)
    return Sheet(counted or rows, text.encoding, "spaces" if counted else "")


def read_cells(path: str | Path, is_list: bool, is_header: Callable[[list[str]], bool]) -> Sheet:
    """In a file that may be a plain list, a comma parts cells only if it clearly is a table."""
    is_workbook = Path(path).suffix.lower() in (".xlsx", ".xlsm")
    sheet = Sheet(_workbook(path)) if is_workbook else _text(path, is_list, is_header)
    for _, cells in sheet.rows:
        cells[:] = map(clean, cells)
    return sheet._replace(rows=[row for row in sheet.rows if any(row[1])])
