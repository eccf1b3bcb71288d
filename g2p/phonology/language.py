"""A language: how its words are written and syllabified, and what is known of its pronunciation.

`Language` knows only the script. A subclass, such as `Korean`, adds what it knows beyond that.
"""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import groupby
from typing import ClassVar, Literal

from g2p.errors import NunchiError
from g2p.phonology import ipa
from g2p.phonology.features import IPA, Features
from g2p.phonology.korean.hangul import CODA_JAMO, VOWEL_JAMO
from g2p.phonology.korean.notations import Notation
from g2p.phonology.segments import BOUNDARY, Form, Syllable, flatten, sounds

MAX_SEGMENTS = 256
# `letters` is any spelling, and `segments` has spaces between its symbols. `ipa` is unspaced IPA,
# and so is `tied-ipa`, whose affricates all have a tie bar.
Script = Literal["hangul", "letters", "segments", "ipa", "tied-ipa"]


class Place(IntEnum):
    """Where a symbol stands in a written character. Within one, places rise or stay at CODA."""

    FIRST = 0
    ONSET = 1
    GLIDE = 2
    VOWEL = 3
    CODA = 4


@dataclass(frozen=True)
class Language:
    script: Script
    # Whether a UR marks its codas, morpheme boundaries and stratum, where the spelling shows them.
    codas: bool = True
    boundaries: bool = False
    stratum: bool = False
    # A corpus may bring its own. They have no say in how a word is read.
    features: Features = field(default=IPA, compare=False, repr=False)

    has_notations: ClassVar[bool] = False
    # The script of its pronunciations. With none, each file's own is recognised.
    pronunciation_script: ClassVar[Literal["hangul"] | None] = None
    # What may stand in a word beside letters. With none, any symbol that the model knows may.
    word_marks: ClassVar[str] = ""
    has_shipped_rules: ClassVar[bool] = False
    examples: ClassVar[tuple[str, ...]] = ()  # Words worth watching in training.
    irregular_syllables: ClassVar[frozenset[Syllable]] = frozenset()  # The word decides these.
    # Whether what happens between a coda and a vowel depends on the kind of morpheme.
    has_liaison: ClassVar[bool] = False
    # Whether its script writes whole syllables, of which any may follow any other.
    writes_syllables: ClassVar[bool] = False

    # Reading a word.

    @property
    def is_spelt(self) -> bool:
        """Whether its words are spellings, and not transcriptions."""
        return self.script in ("hangul", "letters")

    def underlying(self, word: str) -> Form:
        if self.script == "segments":
            return check_length(tuple(word.split()))
        if self.script != "letters":
            return check_length(ipa.segments(word, self.script == "tied-ipa"))
        letters = (unicodedata.normalize("NFD", c) if "가" <= c <= "힣" else c for c in word)
        return check_length(tuple("".join(letters)))

    def place(self, symbol: str) -> Place:
        """Each symbol is one character, but for the jamo of a Hangul syllable."""
        if symbol in VOWEL_JAMO:
            return Place.VOWEL
        return Place.CODA if symbol in CODA_JAMO else Place.FIRST

    def syllables(self, word: str) -> list[Syllable]:
        """A syllable is a run of vowels, with one consonant as its onset."""
        syllables: list[Syllable] = []
        consonants: Form = ()
        for vocalic, run in groupby(sounds(self.underlying(word)), self.features.is_vowel):
            if not vocalic:
                consonants = tuple(run)
                continue
            if syllables:
                syllables[-1] = (*syllables[-1][:2], consonants[:-1])
            syllables.append((consonants[-1:] if syllables else consonants, tuple(run), ()))
            consonants = ()
        onset, nucleus, _ = syllables.pop() if syllables else ((), (), ())
        return [*syllables, (onset, nucleus, consonants)]

    def bare(self, word: str) -> str:
        """Without its boundary and stratum marks."""
        if self.script == "segments":
            return " ".join(symbol for symbol in word.split() if symbol != BOUNDARY)
        return word.replace(BOUNDARY, "")

    def morphemes(self, word: str) -> list[str]:
        """The parts of a word whose script has a character for each syllable, or else the word."""
        return [word]

    def is_marked(self, word: str) -> bool:
        """Whether the word bears the stratum mark."""
        return False

    def stems(self, word: str, is_inside: bool = False) -> Iterator[str]:
        """The headwords of which this may be a form. `is_inside` says that more word follows."""
        yield word

    # Writing one.

    def spell(self, syllables: Sequence[Syllable], boundaries: Collection[int] = ()) -> str | None:
        """The written word, with a boundary before some sounds. None if it cannot be written."""
        symbols = flatten(syllables)
        for place in sorted(boundaries, reverse=True):
            symbols = (*symbols[:place], BOUNDARY, *symbols[place:])
        word = (" " if self.script == "segments" else "").join(symbols)
        # Unspaced, /t/ and /ʃ/ would be read back as one segment.
        return word if "ipa" not in self.script or self.underlying(word) == symbols else None

    def mark_like(self, word: str, other: str) -> str:
        """With those marks of the other word that `spell` does not write."""
        return word

    def spell_surface(self, sr: Form) -> str:
        """As a pair file holds it."""
        return " ".join(sr)

    def write(self, sr: Form, notation: Notation) -> str:
        return " ".join(sr)

    def write_underlying(self, word: str, ur: Form, notation: Notation) -> str:
        return " ".join(ur)

    def reversed(self) -> "Language":
        """How a model from SR to UR reads its input."""
        return Language("segments", codas=False)

    # Pronouncing one.

    def regular(self, word: str) -> Form | None:
        """The regular pronunciation, if the language's rules are known."""
        return None

    def regular_with(self, word: str, sound: int, segments: Form) -> Form | None:
        """The same, had the word these segments in place of one of its sounds."""
        return None

    def is_unambiguous(self, word: str) -> bool:
        """Whether each coda meets a following vowel in one way, whatever the morphemes."""
        return True

    def has_suffix_at(self, word: str, syllable: int) -> bool:
        """Whether the word, from this syllable on, may be no more than suffixes."""
        return False


def check_length(form: Form) -> Form:
    if not form:
        raise NunchiError("the word is empty")
    if len(form) > MAX_SEGMENTS:
        raise NunchiError(f"the word has {len(form):,} segments, and the limit is {MAX_SEGMENTS}")
    return form
