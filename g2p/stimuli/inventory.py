"""The words and syllables of a corpus, from which nonce words are drawn."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate, chain

from g2p.corpus.corpus import Corpus
from g2p.phonology.segments import Syllable
from g2p.stimuli.phonotactics import Phonotactics

_SAMPLE = 60_000  # Words. More would not change the frequencies.
_USUAL = 0.01  # A length that fewer words have than this share is not usual.
_RARE = 4e-5  # A syllable in fewer words than this share is not ordinary.


def _place(number: int, length: int) -> str:
    if length == 1:
        return "only"
    return "first" if number == 0 else "last" if number == length - 1 else "middle"


class Inventory:
    """Syllables by frequency, counted apart for the start, middle and end of a word."""

    def __init__(self, corpora: Sequence[Corpus]) -> None:
        corpus = corpora[0]
        self.language = corpus.language
        parts = (
            part.words
            for c in corpora
            for part in (c.train, c.dev, c.test, c.derived, c.withheld, c.unused)
        )
        self.real = set(map(self.language.bare, chain.from_iterable(parts)))
        stride = 1 + len(corpus.train) // _SAMPLE
        self.sample = corpus.train[::stride]
        every = list(map(self.language.syllables, self.sample.words))
        words = [syllables for syllables in every if len(syllables) > 1]
        self.counts = {
            "only": Counter(word[0] for word in every if len(word) == 1),
            "first": Counter(word[0] for word in words),
            "middle": Counter(s for word in words for s in word[1:-1]),
            "last": Counter(word[-1] for word in words),
        }
        lengths = Counter(map(len, every))
        self.longest = max(n for n, count in lengths.items() if count >= _USUAL * len(every))
        everywhere = sum(self.counts.values(), Counter[Syllable]())
        self.ordinary = {s for s, count in everywhere.items() if count >= _RARE * len(words)}
        self.ordinary -= self.language.irregular_syllables
        self.phonotactics = None
        if not self.language.writes_syllables:  # What was withheld is to be tested too.
            withheld = map(self.language.syllables, corpus.withheld.words[::stride])
            self.phonotactics = Phonotactics([*every, *withheld])
        self._segments: dict[tuple[int, bool], list[str]] = {}
        self._choices: dict[Hashable, tuple[list[Syllable], list[int]]] = {}

    def is_well_formed(self, syllables: Sequence[Syllable]) -> bool:
        return self.phonotactics is None or self.phonotactics.allows(syllables)

    def has_vowels_like(self, syllables: Sequence[Syllable]) -> bool:
        return self.phonotactics is None or self.phonotactics.allows_vowels(syllables)

    def choices(
        self, number: int, length: int, fits: Callable[..., bool], *details: Hashable
    ) -> tuple[list[Syllable], list[int]]:
        """The syllables for this place in a word for which `fits(syllable, *details)` holds.

        With them comes the running sum of their frequencies.
        """
        place = _place(number, length)
        key = (place, fits, details)
        if key not in self._choices:
            counts = self.counts[place]
            found = [s for s in counts if s in self.ordinary and fits(s, *details)]
            self._choices[key] = found, list(accumulate(counts[s] for s in found))
        return self._choices[key]

    def segments(self, part: int, inner: bool = False) -> list[str]:
        """Those that end this part (onset 0, nucleus 1, coda 2) of an ordinary syllable.

        With `inner`, those that come just before the end.
        """
        if (part, inner) not in self._segments:
            found = {s[part][-1 - inner] for s in self.ordinary if len(s[part]) > inner}
            self._segments[part, inner] = sorted(found)
        return self._segments[part, inner]
