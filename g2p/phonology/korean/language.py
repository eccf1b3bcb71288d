"""Korean, written in Hangul. A `-` is a morpheme boundary, and a leading `*` marks Sino-Korean."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from g2p.phonology.korean import notations, standard
from g2p.phonology.korean.hangul import (
    GLIDES,
    VOWELS,
    compose,
    decompose,
    spelling,
    syllabify,
    to_hangul,
    to_segments,
)
from g2p.phonology.korean.notations import Notation
from g2p.phonology.language import Language, Place, Script, check_length
from g2p.phonology.segments import MARKS, SINO_KOREAN, Form, Syllable, flatten, is_coda


@lru_cache(maxsize=1 << 14)  # A frame is asked about several times.
def _regular(word: str) -> Form:
    return flatten(standard.pronounce(spelling(word)))


@dataclass(frozen=True)
class Korean(Language):
    script: Script = "hangul"

    has_notations = has_shipped_rules = has_liaison = writes_syllables = True
    pronunciation_script = "hangul"
    word_marks = "*-"
    examples = ("국밥", "갈등", "음월장")
    irregular_syllables = frozenset(map(decompose, "의밟넓"))

    def segments(self, text: str) -> Form:
        """What a word, or any one of its characters, adds to a UR."""
        letters = text.removeprefix("*")
        form = to_segments(
            letters if self.boundaries else letters.replace("-", ""), codas=self.codas
        )
        return (SINO_KOREAN, *form) if self.stratum and self.is_marked(text) else form

    def underlying(self, word: str) -> Form:
        form = self.segments(word)
        return check_length(() if form == (SINO_KOREAN,) else form)

    def place(self, symbol: str) -> Place:
        """A syllable is one character, with any mark before it."""
        if is_coda(symbol):
            return Place.CODA
        places = ((MARKS, Place.FIRST), (GLIDES, Place.GLIDE), (VOWELS, Place.VOWEL))
        return next((place for symbols, place in places if symbol in symbols), Place.ONSET)

    def syllables(self, word: str) -> list[Syllable]:
        return list(map(decompose, spelling(word)))

    def bare(self, word: str) -> str:
        return spelling(word)

    def morphemes(self, word: str) -> list[str]:
        return word.removeprefix("*").split("-")

    def is_marked(self, word: str) -> bool:
        return word.startswith("*")

    def stems(self, word: str, is_inside: bool = False) -> Iterator[str]:
        """끝 for 끝이, and 먹다 for 먹고.

        Inside a word, 도 or 지 may begin any morpheme, so only suffixes in a vowel count there.
        """
        suffixes = standard.VOWEL_SUFFIXES if is_inside else standard.SUFFIXES
        yield word
        while word[1:] and word[-1] in suffixes:
            word = word[:-1]
            yield from (word, word + "다")

    def spell(self, syllables: Sequence[Syllable], boundaries: Collection[int] = ()) -> str | None:
        """A boundary within a syllable cannot be written, and is left out."""
        letters = [compose(syllable) or "" for syllable in syllables]
        if not all(letters):
            return None
        for number in range(1, len(letters)) if boundaries else ():
            letters[number] = (
                "-" * (len(flatten(syllables[:number])) in boundaries) + letters[number]
            )
        return "".join(letters)

    def mark_like(self, word: str, other: str) -> str:
        marked = "*" * self.is_marked(other) + word
        if "-" in word or len(word) != len(spelling(other)):
            return marked
        letters = iter(word)
        return "".join(c if c in "*-" else next(letters) for c in other)

    def spell_surface(self, sr: Form) -> str:
        return to_hangul(sr)

    def write(self, sr: Form, notation: Notation) -> str:
        return notations.write(sr, notation)

    def write_underlying(self, word: str, ur: Form, notation: Notation) -> str:
        return notations.write_underlying(word, ur, notation)

    def reversed(self) -> Language:
        return Korean(codas=False)

    def regular(self, word: str) -> Form:
        return _regular(word)

    def regular_with(self, word: str, sound: int, segments: Form) -> Form | None:
        ur = to_segments(spelling(word), codas=True)
        other = self.spell(syllabify((*ur[:sound], *segments, *ur[sound + 1 :])))
        return _regular(other) if other else None

    def is_unambiguous(self, word: str) -> bool:
        return all(map(standard.links_one_way, word, word[1:]))

    def has_suffix_at(self, word: str, syllable: int) -> bool:
        rest = word[syllable + 1 :]
        is_linked = standard.links_one_way(word[syllable - 1], word[syllable])
        return is_linked and not rest.strip(standard.SUFFIXES)
