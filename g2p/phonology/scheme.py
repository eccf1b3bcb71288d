"""How a written word becomes the model's input."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import groupby
from typing import Literal

from g2p.errors import NunchiError
from g2p.phonology import ipa
from g2p.phonology.features import has
from g2p.phonology.korean.hangul import (
    CODA_JAMO,
    GLIDES,
    VOWEL_JAMO,
    VOWELS,
    Syllable,
    compose,
    decompose,
    to_segments,
)
from g2p.phonology.segments import BOUNDARY, MARKS, SINO_KOREAN, Form, is_coda, sounds

MAX_SEGMENTS = 256
Script = Literal["hangul", "letters", "segments", "ipa", "tied-ipa"]


class Place(IntEnum):
    """Where a symbol stands in a written character. Within one, places rise or stay at CODA."""

    FIRST = 0
    ONSET = 1
    GLIDE = 2
    VOWEL = 3
    CODA = 4


@dataclass(frozen=True)
class Scheme:
    """`hangul` is Korean as IPA, `letters` any spelling, `segments` space-separated symbols.

    `ipa` is unspaced IPA, and so is `tied-ipa`, whose affricates all have a tie bar.
    """

    script: Script = "hangul"
    codas: bool = True
    boundaries: bool = False
    stratum: bool = False

    def underlying(self, word: str) -> Form:
        """The UR. In Hangul, `-` is a morpheme boundary and a leading `*` marks Sino-Korean."""
        if self.script == "hangul":
            spelling = word.removeprefix("*")
            form = to_segments(
                spelling if self.boundaries else spelling.replace("-", ""), codas=self.codas
            )
            if form and self.stratum and word.startswith("*"):
                form = (SINO_KOREAN, *form)
        elif self.script == "segments":
            form = tuple(word.split())
        elif self.script != "letters":
            form = ipa.segments(word, self.script == "tied-ipa")
        else:
            form = tuple(
                "".join(unicodedata.normalize("NFD", c) if "가" <= c <= "힣" else c for c in word)
            )
        return check_length(form)

    def place(self, symbol: str) -> Place:
        """A Hangul syllable is one character, with any mark before it. So is any other symbol."""
        if self.script != "hangul":
            if symbol in VOWEL_JAMO:
                return Place.VOWEL
            return Place.CODA if symbol in CODA_JAMO else Place.FIRST
        if is_coda(symbol):
            return Place.CODA
        places = ((MARKS, Place.FIRST), (GLIDES, Place.GLIDE), (VOWELS, Place.VOWEL))
        return next((place for symbols, place in places if symbol in symbols), Place.ONSET)

    def syllables(self, word: str) -> list[Syllable]:
        """Hangul's own syllables. Elsewhere, a run of vowels with one consonant as its onset."""
        if self.script == "hangul":
            return [decompose(syllable) for syllable in spelling(word)]
        syllables: list[Syllable] = []
        consonants: Form = ()
        for vocalic, run in groupby(sounds(self.underlying(word)), is_vowel):
            if not vocalic:
                consonants = tuple(run)
                continue
            if syllables:
                syllables[-1] = (*syllables[-1][:2], consonants[:-1])
            syllables.append((consonants[-1:] if syllables else consonants, tuple(run), ()))
            consonants = ()
        onset, nucleus, _ = syllables.pop() if syllables else ((), (), ())
        return [*syllables, (onset, nucleus, consonants)]

    def spell(self, syllables: Sequence[Syllable], boundaries: Collection[int] = ()) -> str | None:
        """The written word for these syllables, or None if the script cannot write them.

        Outside Hangul, morpheme boundaries may be put before some of its sounds.
        """
        if self.script == "hangul":
            letters = [compose(syllable) or "" for syllable in syllables]
            return "".join(letters) if all(letters) else None
        symbols = flatten(syllables)
        for place in sorted(boundaries, reverse=True):
            symbols = (*symbols[:place], BOUNDARY, *symbols[place:])
        word = (" " if self.script == "segments" else "").join(symbols)
        # Unspaced, /t/ and /ʃ/ would be read back as one segment.
        return word if "ipa" not in self.script or self.underlying(word) == symbols else None

    def bare(self, word: str) -> str:
        """Without its boundary and stratum marks."""
        if self.script == "hangul":
            return spelling(word)
        if self.script == "segments":
            return " ".join(symbol for symbol in word.split() if symbol != BOUNDARY)
        return word.replace(BOUNDARY, "")


@cache
def is_vowel(segment: str) -> bool:
    return segment in VOWEL_JAMO or has(segment, {"syllabic": True})


def flatten(syllables: Sequence[Syllable]) -> Form:
    return tuple(segment for syllable in syllables for part in syllable for segment in part)


def check_length(form: Form) -> Form:
    if not form:
        raise NunchiError("the word is empty")
    if len(form) > MAX_SEGMENTS:
        raise NunchiError(f"the word has {len(form):,} segments, and the limit is {MAX_SEGMENTS}")
    return form


def spelling(word: str) -> str:
    """A Hangul word without its boundary and stratum marks."""
    return word.removeprefix("*").replace("-", "")
