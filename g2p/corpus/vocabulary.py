"""Symbols to numbers and back."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from g2p.errors import NunchiError
from g2p.phonology.features import Features
from g2p.phonology.segments import Form, is_coda, plain

log = logging.getLogger(__name__)
PAD, START, END = 0, 1, 2
SPECIALS = ("<pad>", "<s>", "</s>")


class Vocabulary:
    def __init__(
        self,
        symbols: Sequence[str],
        bundles: list[list[str]] | None = None,
        unheard: Sequence[str] = (),
    ) -> None:
        """`bundles` has each token's feature values, if its embedding is built from them.

        Then some symbols may be `unheard`: they are in the chart, and in no training word.
        """
        self.symbols, self.bundles, self.unheard = list(symbols), bundles, list(unheard)
        self.tokens = [*SPECIALS, *symbols]
        self.ids = {symbol: number for number, symbol in enumerate(symbols, len(SPECIALS))}

    @classmethod
    def of(cls, forms: Iterable[Form]) -> "Vocabulary":
        return cls(sorted(set(chain.from_iterable(forms))))

    def with_features(self, features: Features, charted: Iterable[str]) -> "Vocabulary":
        """It gains the charted segments that it lacks, but no archiphoneme, which is a capital.

        A symbol that features do not set apart from all others gets a feature of its own.
        """
        unheard = sorted(s for s in charted if s == s.lower() and s not in self.ids)
        symbols = sorted(self.symbols + unheard)
        values = [
            tuple(("+" if plus else "-") + name for name, plus in (features.of(s) or {}).items())
            + ("coda",) * is_coda(s)
            for s in symbols
        ]
        sharing = Counter(map(frozenset, values))
        bundles = [
            [*bundle] if bundle and sharing[frozenset(bundle)] == 1 else [*bundle, f"/{symbol}/"]
            for symbol, bundle in zip(symbols, values, strict=True)
        ]
        return Vocabulary(symbols, [[token] for token in SPECIALS] + bundles, unheard)

    def __len__(self) -> int:
        return len(self.tokens)

    def knows(self, form: Form) -> bool:
        return all(map(self.ids.__contains__, form))

    def check(self, form: Form) -> Form:
        if not self.knows(form):
            unknown = dict.fromkeys(symbol for symbol in form if symbol not in self.ids)
            named = (f"'{plain(s)}' in a coda" if is_coda(s) else f"'{s}'" for s in unknown)
            raise NunchiError(f"the model never saw {', '.join(named)}")
        return form

    def warn_of_unknown(self, forms: Iterable[Form]) -> None:
        if unknown := sorted(set(chain.from_iterable(forms)) - set(self.ids)):
            log.warning(
                "No training word has these symbols, so words with them count as errors: %s",
                " ".join(unknown),
            )

    def encode(self, forms: Sequence[Form]) -> NDArray[np.int64]:
        """[word, position], each form followed by END and then by padding."""
        lengths = np.fromiter(map(len, forms), np.int64, len(forms))
        ids = np.full((len(forms), lengths.max() + 1), PAD)
        numbers = map(self.ids.__getitem__, chain.from_iterable(forms))
        ids[np.arange(ids.shape[1]) < lengths[:, None]] = np.fromiter(numbers, np.int64)
        ids[np.arange(len(forms)), lengths] = END
        return ids

    def decode(self, ids: NDArray[np.int64]) -> list[Form]:
        """The form in each row, without its special symbols."""
        real = ids > END
        symbols = iter(np.array(self.tokens, object)[ids[real]].tolist())
        return [tuple(islice(symbols, length)) for length in real.sum(1).tolist()]
