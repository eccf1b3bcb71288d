"""Nonce words with their regular pronunciation, for contexts that a dictionary lacks.

Headwords hardly ever show a cluster before a nasal, or run to twenty syllables.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from g2p.phonology.korean import standard
from g2p.phonology.korean.hangul import CODAS, ONSETS, compose, decompose, to_hangul
from g2p.phonology.korean.language import Korean
from g2p.phonology.segments import Form

STABLE = ((), ("k",), ("n",), ("l",), ("m",), ("p",), ("ŋ",))
_TELLING = "이이이은을에어아으여히는다"  # The endings that a single coda's fate shows before.
_COMMON = 50  # Occurrences in the lexicon.
_IRREGULAR = "의"  # Its pronunciation depends on the word.
# A coda /l/ before a lax obstruent that is not a coda, as far as the tokens show.
LATERAL_SITE = (("l", "l."), standard.TENSE)


def regular(word: str) -> str:
    """The regular pronunciation, in Hangul."""
    return to_hangul(Korean().regular(word))


class Inventor:
    """Makes words in which every junction has one possible outcome."""

    def __init__(self, words: Iterable[str], seed: int) -> None:
        self.random = random.Random(seed)
        self.counts = counts = Counter(s for s in "".join(words) if s not in _IRREGULAR)
        self.syllables = sorted(counts)
        # Flattened frequencies, so that rare syllables are heard too.
        self.cumulative = list(accumulate(counts[s] ** 0.75 for s in self.syllables))
        self.by_onset: dict[Form, list[str]] = defaultdict(list)
        # Inflection is where the rare codas meet most onsets, so endings are drawn more often.
        for syllable in self._draw(20_000) + list(standard.ENDINGS) * 150:
            self.by_onset[decompose(syllable)[0]].append(syllable)

    def _draw(self, count: int) -> list[str]:
        return self.random.choices(self.syllables, cum_weights=self.cumulative, k=count)

    def _extend(self, word: str, before: int, after: int) -> str:
        while before or after:
            (syllable,) = self._draw(1)
            if before and standard.follows_from_spelling(syllable, word[0]):
                word, before = syllable + word, before - 1
            elif after and standard.follows_from_spelling(word[-1], syllable):
                word, after = word + syllable, after - 1
        return word

    def junction(self, coda: Form, onset: Form) -> str | None:
        """A short word in which the coda meets the onset; None if that has no one outcome."""
        for _ in range(200):
            left = compose((*decompose(self._draw(1)[0])[:2], coda)) or ""
            right = self.random.choice(self.by_onset[onset])
            if standard.follows_from_spelling(left, right):
                before, after = (self.random.choice((0, 0, 0, 1, 1, 2)) for _ in range(2))
                return self._extend(left + right, before, after)
        return None

    def junctions(self, each: int) -> Iterator[str]:
        """Up to `each` words for every coda × onset pair."""
        for coda in list(CODAS.values())[1:]:
            for onset in ONSETS.values():
                # Tense and aspirated onsets never change, and need fewer examples.
                inert = bool(onset) and onset[0][-1] in "ʰ͈"
                for _ in range(each // 4 if inert else each * 3 if not onset else each):
                    if (word := self.junction(coda, onset)) is None:
                        break
                    yield word

    def stems(self) -> Iterator[str]:
        """Real syllables whose coda alternates, before endings, with a syllable before or after.

        Headwords show 끝 in compounds (끝없이) and never before a suffix (끝이), so a model would
        tie the syllable to the wrong outcome. The commoner it is, the more examples it needs.
        """
        for stem, count in sorted(self.counts.items()):
            coda = decompose(stem)[2]
            if coda in STABLE or (coda == ("s",) and count < _COMMON):
                continue
            for ending in standard.ENDINGS if len(coda) == 2 else _TELLING:
                if standard.follows_from_spelling(stem, ending):
                    for sides in ((1, 0), (0, 1)) * min(3, 1 + count // _COMMON):
                        yield self._extend(stem + ending, *sides)

    def before_endings(self, coda: Form, endings: str, count: int) -> Iterator[str]:
        """Made-up stems in this coda before the endings, with up to two syllables on each side."""
        for _ in range(count):
            stem = compose((*decompose(self._draw(1)[0])[:2], coda)) or ""
            sides = (self.random.choice((0, 0, 1, 1, 2)) for _ in range(2))
            yield self._extend(stem + self.random.choice(endings), *sides)

    def long_word(self, syllables: int) -> str:
        return self._extend(self._draw(1)[0], 0, syllables - 1)
