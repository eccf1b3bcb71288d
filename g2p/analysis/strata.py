"""Which of two strata a syllable sounds like, by a phonotactic model of each."""

from collections import Counter
from collections.abc import Sequence
from math import log, prod

from g2p.phonology.segments import Syllable

_BACK_OFF = 200  # A syllable's parts count for as much as so many syllables that were heard.


class _Stratum:
    """A syllable's probability: its count, smoothed by those of its onset, nucleus and coda."""

    def __init__(self, words: Sequence[Sequence[Syllable]]) -> None:
        self.syllables = Counter(syllable for word in words for syllable in word)
        self.total, self.parts = self.syllables.total(), [Counter[object]() for _ in range(3)]
        for syllable, count in self.syllables.items():
            for counts, part in zip(self.parts, syllable, strict=True):
                counts[part] += count

    def probability(self, syllable: Syllable) -> float:
        by_parts = prod(
            (counts[part] + 0.5) / (self.total + 0.5 * (len(counts) + 1))
            for counts, part in zip(self.parts, syllable, strict=True)
        )
        return (self.syllables[syllable] + _BACK_OFF * by_parts) / (self.total + _BACK_OFF)


class Scorer:
    """A score is a log-likelihood ratio, above 0 for the first stratum. A word's is the sum."""

    def __init__(
        self, first: Sequence[Sequence[Syllable]], second: Sequence[Sequence[Syllable]]
    ) -> None:
        self.strata, self.prior = (_Stratum(first), _Stratum(second)), log(len(first) / len(second))
        self._scores: dict[Syllable, float] = {}

    def of_syllable(self, syllable: Syllable) -> float:
        if syllable not in self._scores:
            first, second = (stratum.probability(syllable) for stratum in self.strata)
            self._scores[syllable] = log(first / second)
        return self._scores[syllable]

    def of_word(self, syllables: Sequence[Syllable]) -> float:
        return sum(map(self.of_syllable, syllables))

    def is_first(self, syllables: Sequence[Syllable]) -> bool:
        return self.of_word(syllables) + self.prior > 0
