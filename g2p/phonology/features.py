"""Distinctive features: a user's chart, a table for Korean, and PanPhon's for the rest of IPA."""

import lzma
import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import cache
from itertools import combinations

from g2p.io import shipped
from g2p.phonology.korean.hangul import VOWEL_JAMO
from g2p.phonology.segments import EDGE, Form, plain

Values = Mapping[str, bool]  # A feature that is left out is unspecified.

_VOWELS = "a ɛ ʌ e o ø u y ɯ i"
_OBSTRUENTS = "p p͈ pʰ t t͈ tʰ tɕ tɕ͈ tɕʰ k k͈ kʰ s s͈"

# For each feature, the segments that are [+feature].
_TABLE = {
    "syllabic": _VOWELS,
    "consonantal": f"{_OBSTRUENTS} m n ŋ l",
    "sonorant": f"{_VOWELS} j w ɰ m n ŋ l",
    "continuant": f"{_VOWELS} j w ɰ s s͈ h l",
    "delayed_release": "tɕ tɕ͈ tɕʰ",
    "strident": "s s͈ tɕ tɕ͈ tɕʰ",
    "nasal": "m n ŋ",
    "lateral": "l",
    "voice": f"{_VOWELS} j w ɰ m n ŋ l",
    "spread_glottis": "pʰ tʰ tɕʰ kʰ h",
    "constricted_glottis": "p͈ t͈ tɕ͈ k͈ s͈",
    "labial": "p p͈ pʰ m w o ø u y",
    "coronal": "t t͈ tʰ tɕ tɕ͈ tɕʰ s s͈ n l",
    "anterior": "p p͈ pʰ m t t͈ tʰ s s͈ n l",
    "high": "i y ɯ u j w ɰ k k͈ kʰ ŋ",
    "low": "a ɛ",
    "back": "a ʌ o u ɯ w ɰ k k͈ kʰ ŋ",
    "round": "o ø u y w",
}
NAMES = tuple(_TABLE)
_ABBREVIATIONS = {
    "syl": "syllabic", "syll": "syllabic", "cons": "consonantal", "son": "sonorant",
    "cont": "continuant", "delrel": "delayed_release", "del_rel": "delayed_release",
    "strid": "strident", "nas": "nasal", "lat": "lateral", "voi": "voice", "voiced": "voice",
    "sg": "spread_glottis", "cg": "constricted_glottis", "lab": "labial", "cor": "coronal",
    "ant": "anterior", "hi": "high", "lo": "low", "bk": "back", "rd": "round",
}  # fmt: skip
KOREAN = {
    segment: frozenset(name for name, plus in _TABLE.items() if segment in plus.split())
    for segment in f"{_VOWELS} j w ɰ {_OBSTRUENTS} h m n ŋ l".split()
}


@cache
def _ipa() -> dict[str, str]:
    """Each decomposed IPA segment, with the features that it is plus for."""
    text = lzma.decompress((shipped.DATA / "features.tsv.xz").read_bytes()).decode()
    return dict(line.split("\t") for line in text.splitlines()[1:])


def _built_in(segment: str) -> frozenset[str] | None:
    """The features that the segment is plus for, or None if it is not an IPA segment."""
    if segment in KOREAN:
        return KOREAN[segment]
    # A spelling's g is IPA's ɡ, and a letter with an accent is as its base letter.
    text, table = unicodedata.normalize("NFD", segment.lower().replace("g", "ɡ")), _ipa()
    # Of a longer symbol, the first segment counts, with as many diacritics as the table knows.
    parts = (text[start:end] for start in range(len(text)) for end in range(len(text), start, -1))
    return next((frozenset(table[part].split()) for part in parts if part in table), None)


def standard_name(name: str) -> str:
    """`high` for Hi, and `spread_glottis` for "spread glottis"."""
    key = re.sub(r"[\s_-]+", "_", name.casefold().replace(".", ""))
    return _ABBREVIATIONS.get(key, key)


def is_feature(item: str) -> bool:
    return len(item) > 1 and item[0] in "+-"


class Features:
    """The features of a language's segments. A segment that `chart` lacks is read as IPA."""

    def __init__(self, chart: Mapping[str, Values] | None = None) -> None:
        self._values: dict[str, Values | None] = dict(chart or {})
        self._members: dict[tuple[str, Form], bool] = {}
        own = (name for values in (chart or {}).values() for name in values)
        self.names = tuple(dict.fromkeys((*NAMES, *own)))

    def of(self, token: str) -> Values | None:
        """None for a symbol that is neither in the chart nor IPA."""
        segment = plain(token)
        if segment not in self._values:
            plus = _built_in(segment)
            self._values[segment] = None if plus is None else {n: n in plus for n in NAMES}
        return self._values[segment]

    def has(self, token: str, wanted: Values) -> bool:
        values = self.of(token) or {}
        return all(values.get(name) == value for name, value in wanted.items())

    def belongs(self, segment: str, members: Form) -> bool:
        """Whether the segment is in a class, which lists either segments or features."""
        if (found := self._members.get((segment, members))) is None:
            found = segment in members
            if segment != EDGE and is_feature(members[0]):
                found = self.has(segment, {standard_name(f[1:]): f[0] == "+" for f in members})
            self._members[segment, members] = found
        return found

    def is_vowel(self, segment: str) -> bool:
        return segment in VOWEL_JAMO or self.belongs(segment, ("+syllabic",))

    def describe(self, members: Collection[str], others: Collection[str]) -> list[str]:
        """Every shortest bundle, of up to three features, that picks `members` out."""
        shared = [
            (name, value)
            for name in self.names
            for value in (True, False)
            if all(self.has(member, {name: value}) for member in members)
        ]
        for size in (1, 2, 3):
            bundles = [
                "[" + ", ".join(("+" if value else "−") + name for name, value in bundle) + "]"
                for bundle in combinations(shared, size)
                if not any(self.has(other, dict(bundle)) for other in others)
            ]
            if bundles:
                return bundles
        return []


IPA = Features()
