"""Hangul to segments and back. This is transliteration: no pronunciation rule applies here."""

import re
from functools import cache
from itertools import chain

from g2p.errors import NunchiError
from g2p.phonology.segments import BOUNDARY, CODA, MARKS, Form, Syllable, plain


def _table(letters: str, forms: str) -> dict[str, Form]:
    return {
        letter: tuple(form.split()) for letter, form in zip(letters, forms.split(","), strict=True)
    }


# Each table is in Unicode's order, which is what the syllable arithmetic counts in.
ONSETS = _table(
    "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ", "k,k͈,n,t,t͈,l,m,p,p͈,s,s͈,,tɕ,tɕ͈,tɕʰ,kʰ,tʰ,pʰ,h"
)
NUCLEI = _table(
    "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ",
    "a,ɛ,j a,j ɛ,ʌ,e,j ʌ,j e,o,w a,w ɛ,ø,j o,u,w ʌ,w e,y,j u,ɯ,ɰ i,i",
)
CODAS = _table(
    " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ",
    ",k,k͈,k s,n,n tɕ,n h,t,l,l k,l m,l p,l s,l tʰ,l pʰ,l h,m,p,p s,s,s͈,ŋ,tɕ,tɕʰ,kʰ,tʰ,pʰ,h",
)
VOWELS = frozenset(nucleus[-1] for nucleus in NUCLEI.values())
GLIDES = frozenset("jwɰ")
# The jamo that Unicode splits a syllable into. The empty coda has none.
ONSET_JAMO, VOWEL_JAMO, CODA_JAMO = (
    frozenset(map(chr, range(first, first + count)))
    for first, count in ((0x1100, len(ONSETS)), (0x1161, len(NUCLEI)), (0x11A8, len(CODAS) - 1))
)

_FIRST = ord("가")
_PARTS = [list(table.values()) for table in (ONSETS, NUCLEI, CODAS)]
_ONSET, _NUCLEUS, _CODA = ({form: i for i, form in enumerate(part)} for part in _PARTS)
LETTERS = {form: letter for table in (ONSETS, NUCLEI, CODAS) for letter, form in table.items()}
_WORD = re.compile("[가-힣]+")


def is_hangul(text: str) -> bool:
    """Whether the text is whole Hangul syllables and nothing else."""
    return _WORD.fullmatch(text) is not None


def spelling(word: str) -> str:
    """A Hangul word without its boundary and stratum marks."""
    return word.removeprefix("*").replace("-", "")


@cache
def decompose(syllable: str) -> Syllable:
    if not is_hangul(syllable):
        raise NunchiError(f"'{syllable}' (U+{ord(syllable):04X}) is not a Hangul syllable")
    body, coda = divmod(ord(syllable) - _FIRST, len(CODAS))
    onset, nucleus = divmod(body, len(NUCLEI))
    return _PARTS[0][onset], _PARTS[1][nucleus], _PARTS[2][coda]


def compose(syllable: Syllable) -> str | None:
    """The Hangul for a syllable, or None if Hangul cannot write it."""
    onset, nucleus, coda = syllable
    if onset not in _ONSET or nucleus not in _NUCLEUS or coda not in _CODA:
        return None
    body = _ONSET[onset] * len(NUCLEI) + _NUCLEUS[nucleus]
    return chr(_FIRST + body * len(CODAS) + _CODA[coda])


@cache
def _plain(syllable: str) -> Form:
    return (BOUNDARY,) if syllable == "-" else sum(decompose(syllable), ())


@cache
def _with_codas(syllable: str) -> Form:
    if syllable == "-":
        return (BOUNDARY,)
    onset, nucleus, coda = decompose(syllable)
    return (*onset, *nucleus, *(segment + CODA for segment in coda))


def to_segments(word: str, *, codas: bool = False) -> Form:
    """The word as segments, without the silent onset ㅇ. A hyphen becomes a boundary."""
    return tuple(chain.from_iterable(map(_with_codas if codas else _plain, word)))


def syllabify(form: Form) -> list[Syllable]:
    """One consonant before a vowel is its onset, unless it is [ŋ] or a coda token.

    Segments before the first syllable, as in a model's ill-formed output, get no nucleus.
    """
    rest, syllables = [token for token in form if token not in MARKS], list[Syllable]()
    while rest:
        coda: Form = ()
        while rest and rest[-1] not in VOWELS:
            coda = (plain(rest.pop()), *coda)
        nucleus: Form = (rest.pop(),) if rest else ()
        if rest and rest[-1] in GLIDES:
            nucleus = (rest.pop(), *nucleus)
        onset = (rest.pop(),) if rest and (rest[-1],) in _ONSET else ()
        syllables.append((onset, nucleus, coda))
    return syllables[::-1]


def to_hangul(form: Form) -> str:
    """A surface form as dictionaries write it. What fits no syllable is spelt letter by letter."""
    return "".join(
        compose(syllable) or "".join(LETTERS.get((s,), s) for s in sum(syllable, ()))
        for syllable in syllabify(form)
    )
