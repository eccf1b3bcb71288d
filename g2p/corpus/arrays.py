"""Many forms or pairs as arrays. A lexicon as tuples takes seconds to make and to search."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from g2p.phonology.segments import Form, sounds

Rows = NDArray[Any] | slice  # Indices, a mask or a slice.
_CHUNK = 8192  # Forms that become tuples at a time.


def _spans(starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.int32]:
    """Each start, and the indices that follow it up to its length."""
    shifts = (starts - (lengths.cumsum() - lengths)).astype(np.int32)
    return np.arange(lengths.sum(), dtype=np.int32) + shifts.repeat(lengths)


def _totals(values: NDArray[Any], starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[Any]:
    """The sum of each stretch of values."""
    running = np.zeros(len(values) + 1, np.int64)
    np.cumsum(values, out=running[1:])
    return running[starts + lengths] - running[starts]


@dataclass(frozen=True, eq=False)
class Forms:
    """Forms end to end. Each of the `ids` is an index into `symbols`."""

    symbols: list[str]
    ids: NDArray[np.int32]
    lengths: NDArray[np.int64]

    @classmethod
    def of(cls, forms: Sequence[Form]) -> "Forms":
        symbols = list(dict.fromkeys(chain.from_iterable(forms)))
        numbers = {symbol: number for number, symbol in enumerate(symbols)}
        ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(forms)), np.int32)
        return cls(symbols, ids, np.fromiter(map(len, forms), np.int64))

    @classmethod
    def of_characters(cls, words: Sequence[str]) -> "Forms":
        codes = np.frombuffer("".join(words).encode("utf-32-le"), "<i4")
        is_used = np.bincount(codes) > 0
        ids = (is_used.cumsum(dtype=np.int32) - 1)[codes]
        return cls(
            list(map(chr, is_used.nonzero()[0])), ids, np.fromiter(map(len, words), np.int64)
        )

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        return self.lengths.cumsum() - self.lengths

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[Form]:
        table, end = np.array(self.symbols, object), 0
        for first in range(0, len(self), _CHUNK):
            lengths = self.lengths[first : first + _CHUNK].tolist()
            start, end = end, end + sum(lengths)
            symbols = iter(table[self.ids[start:end]].tolist())
            yield from [tuple(islice(symbols, length)) for length in lengths]

    def __add__(self, other: "Forms") -> "Forms":
        symbols = list(dict.fromkeys(self.symbols + other.symbols))
        ids = np.array(list(map(symbols.index, other.symbols)), np.int32)[other.ids]
        return Forms(symbols, np.append(self.ids, ids), np.append(self.lengths, other.lengths))

    def take(self, rows: Rows) -> "Forms":
        lengths = self.lengths[rows]
        return Forms(self.symbols, self.ids[_spans(self.starts[rows], lengths)], lengths)

    def rewrite(self, change: Callable[[str], Form]) -> "Forms":
        """With each symbol replaced by any number of others."""
        parts = Forms.of(list(map(change, self.symbols))).take(self.ids)
        return Forms(parts.symbols, parts.ids, _totals(parts.lengths, self.starts, self.lengths))

    def sounds(self) -> "Forms":
        """As plain IPA, without boundaries and stratum marks."""
        return self.rewrite(lambda symbol: sounds((symbol,)))

    def counts(self) -> dict[str, int]:
        """How often each symbol occurs, if it does."""
        counts = np.bincount(self.ids, minlength=len(self.symbols)).tolist()
        return {symbol: n for symbol, n in zip(self.symbols, counts, strict=True) if n}

    def hold(self, run: Sequence[Container[str]]) -> NDArray[np.bool_]:
        """For each form, whether a symbol from each of these sets stands in it, all in a row."""
        begins_run = np.ones(len(self.ids), bool)
        for offset, members in enumerate(run):
            is_member = np.array([symbol in members for symbol in self.symbols], bool)
            begins_run &= np.roll(is_member[self.ids], -offset)
        return _totals(begins_run, self.starts, (self.lengths - len(run) + 1).clip(0)) > 0

    def _checksums(self) -> NDArray[np.int64]:
        codes = np.array([hash(symbol) % (1 << 32) for symbol in self.symbols], np.int64)
        return _totals(codes[self.ids], self.starts, self.lengths)

    def shared(self, forms: Sequence[Form]) -> set[Form]:
        """Those of the given forms that are among these."""
        is_alike = np.isin(self._checksums(), Forms.of(forms)._checksums())
        return set(forms).intersection(self.take(is_alike))


class Pair(NamedTuple):
    word: str
    ur: Form
    sr: Form
    variants: tuple[Form, ...] = ()  # Further pronunciations, each as right as `sr`.

    @property
    def accepted(self) -> tuple[Form, ...]:
        return (self.sr, *self.variants)


@dataclass(frozen=True, eq=False)
class Pairs(Sequence[Pair]):
    """To go through it is quick, and so is `take`. To index it pair by pair is not."""

    words: NDArray[np.object_]
    urs: Forms
    srs: Forms
    variants: NDArray[np.object_]

    @classmethod
    def of(cls, pairs: Iterable[Pair] = ()) -> "Pairs":
        words, urs, srs, variants = tuple(zip(*pairs, strict=True)) or ((),) * 4
        return cls(
            np.fromiter(words, object), Forms.of(urs), Forms.of(srs), np.fromiter(variants, object)
        )

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[Pair]:
        return map(Pair, self.words, self.urs, self.srs, self.variants)

    @overload
    def __getitem__(self, index: int) -> Pair: ...
    @overload
    def __getitem__(self, index: slice) -> "Pairs": ...
    def __getitem__(self, index: int | slice) -> "Pair | Pairs":
        if isinstance(index, slice):
            return self.take(index)
        (pair,) = self.take(np.array([index]))
        return pair

    def __add__(self, other: "Pairs") -> "Pairs":
        return Pairs(
            np.append(self.words, other.words),
            self.urs + other.urs,
            self.srs + other.srs,
            np.append(self.variants, other.variants),
        )

    def take(self, rows: Rows) -> "Pairs":
        return Pairs(
            self.words[rows], self.urs.take(rows), self.srs.take(rows), self.variants[rows]
        )

    def where(self, wanted: Callable[[str], bool]) -> "Pairs":
        """The pairs whose written word is wanted."""
        return self.take(np.fromiter(map(wanted, self.words), bool))

    def one_by_one(self) -> "Pairs":
        """With a pair of its own for each pronunciation."""
        if not any(self.variants):
            return self
        return Pairs.of(Pair(pair.word, pair.ur, sr) for pair in self for sr in pair.accepted)
