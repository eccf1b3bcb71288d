"""Writing Korean forms in each notation, and reading them back. No notation is learned."""

import re
from functools import cache
from typing import Literal, get_args

from g2p.errors import NunchiError, suggest
from g2p.phonology.features import IPA, KOREAN
from g2p.phonology.korean import hangul
from g2p.phonology.korean.hangul import GLIDES, NUCLEI, VOWELS
from g2p.phonology.segments import Form, plain

Notation = Literal["ipa", "narrow", "park", "yale", "hangul"]
NOTATIONS: tuple[Notation, ...] = get_args(Notation)


def _table(segments: str, symbols: str) -> dict[str, str]:
    return dict(zip(segments.split(), symbols.split(), strict=True))


_CONSONANTS = _table(
    "p p͈ pʰ t t͈ tʰ tɕ tɕ͈ tɕʰ k k͈ kʰ s s͈ h m n ŋ l",
    "p pp ph t tt th c cc ch k kk kh s ss h m n ng l",
)
_PARK = _CONSONANTS | _table("a ɛ ʌ e o ø u y ɯ i j w ɰ", "a E v e o wR u wi x i y w X")
_YALE_NUCLEI = "a ay ya yay e ey ye yey o wa way oy yo wu we wey wi yu u uy i"
_YALE = {(segment,): symbol for segment, symbol in _CONSONANTS.items()} | dict(
    zip(NUCLEI.values(), _YALE_NUCLEI.split(), strict=True)
)
# Published Yale writes ㅜ as u after a labial, so the rare ㅡ there needs a sign of its own.
_LABIALS, _SHORT_U = [("m",), ("p",), ("p͈",), ("pʰ",)], "ŭ"
_YALE_GLIDES = {"j": "y", "ɰ": "u"}
_VOICED = _table("p t k tɕ h", "b d ɡ dʑ ɦ")
_PALATAL = _table("s s͈", "ɕ ɕ͈")
_UNRELEASED = _table("p t k", "p̚ t̚ k̚")
_TAP = {"l": "ɾ"}


def check(name: str) -> Notation:
    for notation in NOTATIONS:
        if name == notation:
            return notation
    raise NunchiError(f"There is no notation '{name}'. {suggest(name, NOTATIONS)}")


def narrow(form: Form) -> Form:
    """Plain allophony: voicing, the tap, palatal sibilants and unreleased codas."""
    phones = []
    for before, segment, after in zip(("", *form), form, (*form[1:], ""), strict=False):
        is_onset = after in VOWELS or after in GLIDES
        after_voice = before in KOREAN and IPA.has(before, {"voice": True})
        rules = [
            (_UNRELEASED, not is_onset),
            (_VOICED, after_voice and is_onset),
            (_PALATAL, after in ("i", "j", "y")),
            (_TAP, before != "l" and (is_onset or after == "h")),
        ]
        phones.append(
            next((t[segment] for t, applies in rules if applies and segment in t), segment)
        )
    return tuple(phones)


def _yale(syllable: hangul.Syllable) -> str:
    onset, nucleus, coda = syllable
    if onset in _LABIALS and nucleus == ("ɯ",):
        return _YALE[onset] + _SHORT_U + _yale(((), (), coda))
    vowel = [nucleus] if nucleus in _YALE else [(segment,) for segment in nucleus]
    return "".join(_YALE.get(part, "".join(part)) for part in (onset, *vowel, *zip(coda)))


def write(form: Form, notation: Notation = "ipa") -> str:
    if notation == "hangul":
        return hangul.to_hangul(form)
    if notation == "yale":
        return ".".join(map(_yale, hangul.syllabify(form)))
    if notation == "park":
        return " ".join(_PARK.get(segment, segment) for segment in map(plain, form))
    return " ".join(narrow(form) if notation == "narrow" else map(plain, form))


def label(segment: str, notation: Notation) -> str:
    """One segment on its own, as on an axis. What the notation cannot write alone stays IPA."""
    if notation == "hangul":
        return hangul.LETTERS.get((segment,), segment)
    if notation == "yale":
        return _YALE.get((segment,)) or _YALE_GLIDES.get(segment, segment)
    return _PARK.get(segment, segment) if notation == "park" else segment


def write_underlying(word: str, ur: Form, notation: Notation) -> str:
    """A UR has no allophones, and keeps the syllables of its spelling."""
    if notation == "hangul":
        return word
    if notation == "yale":
        return ".".join(
            _yale(hangul.decompose(letter)) for letter in word if hangul.is_hangul(letter)
        )
    return write(ur, "ipa" if notation == "narrow" else notation)


@cache
def _reader(notation: Notation) -> tuple[re.Pattern[str], dict[str, Form]]:
    symbols: dict[str, Form] = {segment: (segment,) for segment in KOREAN}
    if notation == "yale":
        symbols = {symbol: form for form, symbol in _YALE.items()} | {_SHORT_U: ("ɯ",)}
        symbols |= {f"{_YALE[onset]}u": (*onset, "u") for onset in _LABIALS}
        symbols |= {f"{_YALE[onset]}uy": (*onset, "ɰ", "i") for onset in _LABIALS}
    elif notation == "park":
        symbols = {symbol: (segment,) for segment, symbol in _PARK.items()}
    elif notation == "narrow":
        for table in (_VOICED, _PALATAL, _UNRELEASED, _TAP):
            symbols |= {phone: (segment,) for segment, phone in table.items()}
    return re.compile("|".join([*sorted(symbols, key=len, reverse=True), r"\S"])), symbols


def read(text: str, notation: Notation) -> str:
    """The word in Hangul. A consonant is the next vowel's onset, unless a full stop follows."""
    if notation == "hangul":
        return text
    pattern, symbols = _reader(notation)
    letters = []
    for chunk in text.replace("\u0361", "").split("."):
        found = pattern.findall(chunk)
        if unknown := [symbol for symbol in found if symbol not in symbols]:
            raise NunchiError(f"'{unknown[0]}' is not a symbol of the {notation} notation")
        for syllable in hangul.syllabify(sum((symbols[symbol] for symbol in found), ())):
            if (letter := hangul.compose(syllable)) is None:
                raise NunchiError(f"/{' '.join(sum(syllable, ()))}/ is not a Korean syllable")
            letters.append(letter)
    return "".join(letters)
