"""Pair files: words with their pronunciations."""

import logging
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from g2p.corpus import forms
from g2p.corpus.arrays import Pair
from g2p.corpus.frequencies import read_counts
from g2p.errors import NunchiError
from g2p.io.cells import Sheet, clean, is_number
from g2p.io.files import open_text
from g2p.io.tables import (
    MISSING,
    PRONUNCIATION,
    SURFACE,
    UNDERLYING,
    WORD,
    Chosen,
    Row,
    Table,
    describe_problems,
    header_key,
    most,
    read_table,
)
from g2p.phonology import ipa
from g2p.phonology.korean import notations
from g2p.phonology.language import Language, Script
from g2p.phonology.segments import Form

if TYPE_CHECKING:
    from g2p.corpus.config import DataConfig

log = logging.getLogger(__name__)
COLUMNS = {
    "word": WORD,
    "pronunciation": PRONUNCIATION,
    "sino_korean": ("sino_korean", "is_hanja"),
    "frequency": ("frequency", "freq", "count", "빈도"),
    "stratum": ("stratum", "label", "origin", "etymology", "어종"),
}
_LONGEST_PHONE = 8
_LISTS = ("surface", "underlying")  # In data.columns, these are the unpaired lists'.
_SAMPLINGS = {
    "type": "though every word counts once (see data.sampling)",
    "token": "by which words are drawn",
    "log-token": "by whose logarithm words are drawn",
}
_NEEDED = ("word", "pronunciation")


@dataclass
class PairFile:
    path: str
    language: Language
    understood: str = ""  # Which columns were read, and how they were cut.
    pairs: list[Pair] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)
    unknown: int = 0  # Rows with no pronunciation.
    duplicates: int = 0
    labels: dict[str, str] = field(default_factory=dict)  # By word, if its column has two values.
    # By word and pronunciation: its rows' frequencies, or with no such column their number.
    counts: dict[tuple[str, Form], float] = field(default_factory=lambda: defaultdict(float))


def _parallel(source: str, target: str) -> Table:
    rows = []
    for line, texts in enumerate(zip_longest(open_text(source), open_text(target)), 1):
        cells = [clean(text or "") for text in texts]
        if any(cells) and not all(cells):
            raise NunchiError(
                f"Line {line} is empty or missing in one of {source} and {target}. "
                "Parallel files must match line by line."
            )
        rows += [(line, cells)] * all(cells)
    where = {name: index for index, name in enumerate(_NEEDED)}
    return Table(f"{source},{target}", Sheet(rows, separator="parallel files"), rows, where=where)


def _guess(table: Table) -> dict[str, int]:
    """With no header, the first two columns that are not numbers, unless others might be meant."""
    if len({len(cells) for _, cells in table.rows}) > 1:  # An aligner gives numbers for some words.
        for _, cells in table.rows:
            cells[1:] = sorted(cells[1:], key=is_number)
    texts, filled = table.text_columns(), table.filled()
    if texts == filled[1:2]:  # The words are numerals.
        texts = filled[:2]
    if len(texts) < 2:
        raise NunchiError(
            f"{table.path} holds no pairs: it has {'words' if texts else 'numbers'} but no "
            "pronunciations. A pair file has a column of each, and 'nunchi predict --input' takes "
            "a plain list."
        )
    word, *others = texts
    likely = [
        index
        for index in others
        if forms.is_pronunciation(
            [(c[word], c[index]) for _, c in table.rows if any(c[index : index + 1])]
        )
    ]
    if others[1:] and likely != others[:1]:
        raise table.ambiguous("it has no header, and more than two columns of text", _NEEDED)
    counts = [i for i in filled if i > word and i not in texts]
    frequency = {"frequency": counts[0]} if len(counts) == 1 else {}
    return {"word": word, "pronunciation": others[0]} | frequency


def _table(path: str | Path, chosen: Chosen) -> Table:
    source, comma, target = str(path).partition(",")
    if comma and not Path(path).exists():
        return _parallel(source, target)
    table = read_table(path, COLUMNS, 2, chosen, _guess)
    if table.header and "word" not in chosen:  # Beside a UR and an SR, "word" may be a gloss.
        keys = list(map(header_key, table.header[1]))
        urs = [
            n for n, key in enumerate(keys) if key in UNDERLYING and n not in table.where.values()
        ]
        if urs and keys[table.where["pronunciation"]] in SURFACE and "input" not in keys:
            table.where["word"] = urs[0]
    return table


class PairTable:
    """A pair file whose form has been decided. `data` holds any choice that the user made."""

    def __init__(self, path: str | Path, data: "DataConfig", known: Container[str] = ()) -> None:
        """`known` holds the SR symbols of a model that the file is for."""
        self.path, self.notation, self.known = path, data.notation, known
        self.table = table = _table(
            path, {k: v for k, v in data.columns.items() if k not in _LISTS}
        )
        self.rows = list(table)
        filled = [row.cells for row in self.rows if row.cells["pronunciation"] not in MISSING]
        if not filled:
            raise NunchiError(
                f"{path} holds no pairs. It needs two columns: word and pronunciation."
            )
        words, cells = ([row[name] for row in filled] for name in _NEEDED)
        self.words, self.is_wrapped = set(words), most(forms.unwrap(w) != w for w in words)
        words = list(map(self._word, words))
        self.is_guessed = data.cut_pronunciations == "auto" and data.notation == "hangul"
        self.cut: forms.Cut = "hangul"
        if data.notation == "hangul":
            self.cut = forms.pronunciation_cut(cells, data.cut_pronunciations)
        word_key, key = (header_key(table.title(table.where[name])) for name in _NEEDED)
        self.cut = "cldf" if (key, self.cut) == ("segments", "spaced") else self.cut
        self.script: Script = "hangul"
        if self.cut != "hangul":
            count = str.split if self.cut in ("spaced", "cldf") else ipa.segments
            lengths = [len(count((forms.variants(cell) or [""])[0])) for cell in cells]
            is_ur = self.is_wrapped or word_key in UNDERLYING
            self.script = forms.word_script(words, lengths, is_ur, data.cut_words)
        self.symbols = {symbol for cell in cells for symbol in cell.split() if " " in cell}
        if self.is_guessed:
            self._check(words, cells, is_placed=bool(table.header or data.columns or data.reverse))

    def _check(self, words: list[str], cells: list[str], is_placed: bool) -> None:
        table, option = (
            self.table,
            "If they are meant, set data.cut_pronunciations=spaced (or ipa).",
        )
        name = table.name(table.where["pronunciation"])
        if most(map(is_number, cells)):
            raise NunchiError(
                f"{self.path}: {name} holds numbers, and not pronunciations. Choose another with "
                f"--columns pronunciation=N. {option}"
            )
        # X-SAMPA has a ? too, but not in so many words.
        lost, encoding = sum("?" in cell for cell in cells), table.sheet.encoding
        is_ascii = encoding == "ascii" or encoding == "utf_8" and "".join(words + cells).isascii()
        if lost and (encoding.startswith("cp") or (is_ascii and 3 * lost > len(cells))):
            raise NunchiError(
                f"{self.path}: the ?s in {lost:,} pronunciations seem to be IPA symbols that were "
                f"lost when the file was saved. Save it again as 'CSV UTF-8' or xlsx. {option}"
            )
        is_swapped = self.script == "segments" and self.cut != "spaced" and not is_placed
        if is_swapped or (self.cut == "hangul" and not most(map(forms.HANGUL.search, words))):
            raise table.ambiguous(
                "its columns seem swapped, or are not a word and its sounds", _NEEDED
            )

    def _word(self, cell: str) -> str:
        # CMUdict numbers a word's further pronunciations.
        if (base := re.sub(r"\([0-9]+\)$", "", cell)) in self.words:
            cell = base
        return forms.unwrap(cell) if self.is_wrapped else cell

    def require(self, language: Language) -> None:
        """Refuse a file of another kind than a model's, or than its training file."""
        kinds = {"hangul": "Hangul pairs", "segments": "spaced symbols and their pronunciations"}
        own, other = (
            kinds.get(s, "spellings and their phones") for s in (self.script, language.script)
        )
        if own != other:
            hint = " For Korean in another notation, give that notation." * (language.has_notations)
            raise NunchiError(f"{self.path} holds {own}, but the model is one of {other}.{hint}")

    def read(self, row: Row) -> tuple[str, list[Form]]:
        """The word as it is written, and its pronunciations. An unknown one gives none."""
        word, cell = row.cells["word"], row.cells["pronunciation"]
        if "\n" in word + cell:
            raise NunchiError("a quote opens here and does not close on this line")
        if row.width == 1 and re.search(r"[\s,;]", word):
            raise NunchiError(f"'{word[:40]}' is one cell; use one separator throughout")
        if cell in MISSING:
            return word, []
        found = forms.read_pronunciations(cell, self.cut, self.notation)
        if self.is_guessed and (doubt := self._doubt(word, cell, found)):
            raise NunchiError(
                f"'{cell[:40]}' {doubt} (if it is right, set data.cut_pronunciations)"
            )
        if "ipa" in self.cut and self.known:
            found = [ipa.regroup(form, self.known) for form in found]
        return self._word(word), found

    def _doubt(self, word: str, cell: str, found: list[Form]) -> str | None:
        """Why this row may not be of the file's form."""
        if cell in self.symbols or cell in ("sil", "spn"):  # Aligners' silence, and spoken noise.
            return None
        if is_number(cell) and len(cell) > 1:
            return "is a number, and not a pronunciation"
        if self.cut != "spaced":
            return None
        run = ipa.segments(cell) if found == [(cell,)] else ()
        is_run = len(run) > max(2, len(word) - 3) and self.symbols.issuperset(run)
        if is_run or any(len(phone) > _LONGEST_PHONE for form in found for phone in form):
            return "has no spaces between its phones, as the others do"
        return None

    def labels(self) -> list[str]:
        """Each row's stratum, or nothing if the column does not have just two values."""
        cells = [row.cells.get("stratum", "") for row in self.rows]
        if (
            "stratum" not in self.table.where and self.script != "hangul"
        ):  # It has no mark for this.
            cells = [row.cells.get("sino_korean", "") for row in self.rows]
        cells = ["" if cell in MISSING else cell.casefold() for cell in cells]
        return cells if len(set(cells) - {""}) == 2 else [""] * len(cells)

    def describe(self, language: Language, sampling: str = "type") -> str:
        how = {
            "word": forms.DESCRIPTIONS[language.script],
            "pronunciation": forms.DESCRIPTIONS[self.cut],
            "frequency": _SAMPLINGS[sampling],
            "stratum": "for the analysis alone"
            if any(self.labels())
            else "not used, for it does not have two values",
        }
        return self.table.describe(how)


def _entries(
    table: PairTable, found: PairFile, is_weighted: bool
) -> Iterator[tuple[str, Form, list[Form]]]:
    """Each row's word and forms. Its label and its count go into `found`."""
    counts = read_counts([row.cells.get("frequency", "1") for row in table.rows])
    for row, count, label in zip(table.rows, counts, table.labels(), strict=True):
        try:
            word, pronunciations = table.read(row)
            found.unknown += not pronunciations
            if not pronunciations:
                continue
            if is_weighted and isinstance(count, NunchiError):
                raise count
            word = notations.read(word, table.notation)
            is_marked = row.cells.get("sino_korean", "").casefold() in ("1", "true", "yes")
            if is_marked and "*" in found.language.word_marks:
                word = "*" + word.removeprefix("*")
            ur = found.language.underlying(word)
        except NunchiError as error:
            found.problems.append((row.line, str(error)))
            continue
        if isinstance(count, float):
            for sr in pronunciations:
                found.counts[word, sr] += count / len(pronunciations)
        if label:
            found.labels.setdefault(word, label)
        yield word, ur, pronunciations


def read_pairs(
    path: str | Path, language: Language, data: "DataConfig", *, known: Container[str] | None = None
) -> PairFile:
    """Read a table, or parallel files given as `SOURCE,TARGET`. Rows of one word are merged.

    A training file decides the script. Any other must fit it, and the `known` SR symbols.
    In any other notation than Hangul, both columns are Korean.
    """
    table = PairTable(path, data, known or ())
    language = data.language(table.script) if known is None else language
    table.require(language)
    sampling = data.sampling if known is None else "type"
    found = PairFile(str(path), language, table.describe(language, sampling))
    pairs: dict[str, Pair] = {}
    for word, ur, pronunciations in _entries(table, found, sampling != "type"):
        earlier = pairs[word].accepted if word in pairs else ()
        found.duplicates += set(pronunciations) <= set(earlier)
        first, *others = dict.fromkeys([*earlier, *pronunciations])
        pairs[word] = Pair(word, ur, first, tuple(others))
    found.pairs = list(pairs.values())
    if found.duplicates:
        fate = "Each pair counts once (see data.sampling)" if sampling == "type" else "They add up"
        found.understood += f"\n  Rows that repeat a pair: {found.duplicates:,}. {fate}."
    if 2 * len(found.problems) > len(table.rows) or not pairs:  # Skipping would hide the cause.
        mend = (
            "That is most of the file, so its form may have been "
            f"misunderstood.\n{found.understood}\nChoose other columns with --columns, or set "
            "data.notation, data.cut_words or data.cut_pronunciations."
        )
        raise NunchiError(describe_problems(path, found.problems, mend))
    if found.problems and not data.skip_bad_rows:
        mend = (
            "Mend these rows, or go on without them with data.skip_bad_rows=true "
            "(in evaluate, --skip-bad-rows)."
        )
        raise NunchiError(describe_problems(path, found.problems, mend))
    if found.problems or found.unknown:
        message = "%s: left out %d unreadable rows, and %d with no pronunciation."
        log.warning(message, path, len(found.problems), found.unknown)
    return found
