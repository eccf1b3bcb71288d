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

from g2p.errors import NunchiError
from g2p.io.files import MAX_BYTES, open_text, read_bytes
from g2p.io.tidy import FORMULA

Line = tuple[int, list[str]]  # Its number in the file, and its cells.
LOOKAHEAD = 30  # A header stands within so many rows.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_INVISIBLE = re.compile("[\0\ufeff\u200b\u2060]")
_NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]+)*|[.,][0-9]+)([eE][-+]?[0-9]+)?%?")
_GARBLED = re.compile("[Ã-Ë][\xa0-¿‘-›€™ŒœŠšŸŽž]")  # A UTF-8 letter, read as Windows-1252.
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
    later = [token for words in filled for token in words[1:]]
    is_long = sum(len(token) > 3 or "가" <= token[0] <= "힣" or is_number(token) for token in later)
    if len(set(map(len, filled))) == 1 and 2 * is_long >= len(later):  # Whole forms, not phones.
        return list(enumerate(split, 1))
    # A digit may be a phone or a tone. It is a count only if every line has one there.
    has_count = all(words[2:] and is_number(words[1]) for words in filled)
    lasts = [words[-1] for words in filled]
    ends_in_count = all(map(is_number, lasts)) and any(
        last.strip("12345")[:1] and last[1:] for last in lasts
    )
    rows = []
    for line, words in enumerate(split, 1):
        start, end = 1 + has_count, len(words) - ends_in_count
        while (
            start < end and re.fullmatch(r"[0-9]*\.[0-9]+|\[.*\]", words[start]) and start + 1 < end
        ):
            start += 1
        rows.append((line, [*words[:start], " ".join(words[start:end]), *words[max(start, end) :]]))
    return rows


def _counted(rows: list[Line], is_header: Callable[[list[str]], bool]) -> list[Line] | None:
    """A list in which every word has a number after it, or before it, as two columns."""
    texts = [(line, cells[0].strip()) for line, cells in rows if any(cells)]
    for split, place in ((str.rsplit, 1), (str.split, 0)):
        parted: list[Line] = []
        for line, text in texts:
            parts = split(text, None, 1)
            if len(parts) < 2 or not (is_number(parts[place]) or not parted and is_header(parts)):
                break
            parted.append((line, parts))
        else:
            return parted
    return None


def _separator(lines: Sequence[str]) -> tuple[str, int]:
    """The one on most lines, and on how many. Tabs win a tie, and else what makes more columns."""

    def claim(mark: str) -> tuple[int, bool, int]:
        counts = [line.count(mark) for line in lines if mark in line]
        return len(counts), mark == "\t", min(counts, default=0)

    mark = max(_SEPARATORS, key=claim)
    return mark, claim(mark)[0]


def _pair_file(given: list[str]) -> Sheet:
    lines = ["" if _COMMENT.match(line) else line for line in given]
    mark, count = _separator(lines)
    is_dictionary = 2 * count < sum(" " in line.strip() for line in lines)
    if not is_dictionary:  # A form may begin with #, for the edge of a word.
        lines = [whole if mark in whole else line for whole, line in zip(given, lines, strict=True)]
    elif 4 * sum(bool(_REMARK.search(line)) for line in lines) <= len(
        lines
    ):  # Else it is a symbol.
        lines = [_REMARK.sub("", line) for line in lines]
    comments = sum(a != b for a, b in zip(given, lines, strict=True))
    if is_dictionary:
        return Sheet(_dictionary(lines), separator="spaces", comments=comments)
    return Sheet(_delimited(lines, mark), separator=_SEPARATORS[mark], comments=comments)


def _list_or_table(lines: list[str], is_header: Callable[[list[str]], bool]) -> Sheet:
    """A comma parts cells only in what clearly is a table. Else it is a phrase's."""
    mark, count = _separator(lines)
    if count:
        rows = [row for row in _delimited(lines, mark) if any(row[1])]
        is_regular = len({len(cells) for _, cells in rows}) == 1 < len(rows)
        if (
            mark == "\t"
            or any(is_header(list(map(clean, c))) for _, c in rows[:LOOKAHEAD] if c[1:])
            or (is_regular and not any(f"{mark} " in line for line in lines))
        ):
            return Sheet(rows, separator=_SEPARATORS[mark])
    rows = _delimited(lines, "\t")
    counted = None if any(cells[1:] for _, cells in rows) else _counted(rows, is_header)
    return Sheet(counted or rows, separator="spaces" if counted else "")


def _text(path: str | Path, is_list: bool, is_header: Callable[[list[str]], bool]) -> Sheet:
    text = open_text(path)
    lines = [line.removeprefix("\ufeff") for line in text]
    if text.encoding == "cp1252" and sum(bool(_GARBLED.search(line)) for line in lines) > 1:
        raise NunchiError(f"{path} is UTF-8 with some bytes that are not. Save it again as UTF-8.")
    if 4 * sum(line.count("\0") for line in lines) > sum(map(len, lines)):
        raise NunchiError(
            f"{path} is not text, or is UTF-16 with no byte-order mark. Save it as UTF-8."
        )
    sheet = _list_or_table(lines, is_header) if is_list else _pair_file(lines)
    return sheet._replace(encoding=text.encoding)


def read_cells(path: str | Path, is_list: bool, is_header: Callable[[list[str]], bool]) -> Sheet:
    """`is_list` says that the file may have one column alone."""
    is_workbook = Path(path).suffix.lower() in (".xlsx", ".xlsm")
    sheet = Sheet(_workbook(path)) if is_workbook else _text(path, is_list, is_header)
    for _, cells in sheet.rows:
        cells[:] = map(clean, cells)
    return sheet._replace(rows=[row for row in sheet.rows if any(row[1])])
