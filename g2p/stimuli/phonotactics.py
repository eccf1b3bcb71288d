"""What a language allows, as far as its corpus shows: its edges, clusters and vowels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from g2p.phonology.segments import Form, Syllable

_RARE = 2e-4  # What fewer words have than this share may be a loan or a slip.
_RARE_RUN = 0.01  # The same for vowels that touch, as they do in loans and at odd boundaries.
Pattern = tuple[str, Form]


def _patterns(syllables: Sequence[Syllable]) -> Iterator[Pattern]:
    """A cluster counts whole, so it does not matter where its syllables were taken to part."""
    yield "start", syllables[0][0] or syllables[0][1]
    yield "end", syllables[-1][2] or syllables[-1][1]
    for _, nucleus, _ in syllables:
        yield "nucleus", nucleus
    for (_, _, coda), (onset, _, _) in pairwise(syllables):
        yield "cluster", coda + onset


def _vowel_sequences(syllables: Sequence[Syllable]) -> Iterator[Pattern]:
    for (_, first, _), (_, second, _) in pairwise(syllables):
        yield "vowels", first + second


class Phonotactics:
    def __init__(self, words: Sequence[Sequence[Syllable]]) -> None:
        counts = Counter(p for word in words for p in (*_patterns(word), *_vowel_sequences(word)))
        self.allowed = {
            (kind, form)
            for (kind, form), count in counts.items()
            if count >= len(words) * (_RARE_RUN if kind == "nucleus" and form[1:] else _RARE)
        }

    def allows(self, syllables: Sequence[Syllable]) -> bool:
        """Whether the corpus has the word's start, its end, and each cluster and nucleus."""
        return self.allowed.issuperset(_patterns(syllables))

    def allows_vowels(self, syllables: Sequence[Syllable]) -> bool:
        """Whether it has each vowel in the syllable after that vowel, which harmony may forbid."""
        return self.allowed.issuperset(_vowel_sequences(syllables))
