"""Distinctive features: a table for Korean, and PanPhon's for every other IPA segment."""

import lzma
import unicodedata
from collections.abc import Collection, Mapping
from functools import cache
from itertools import combinations

from g2p.io import shipped
from g2p.phonology.segments import plain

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
KOREAN = {
    segment: frozenset(name for name, plus in _TABLE.items() if segment in plus.split())
    for segment in f"{_VOWELS} j w ɰ {_OBSTRUENTS} h m n ŋ l".split()
}


@cache
def _ipa() -> dict[str, str]:
    """Each decomposed IPA segment, with the features that it is plus for."""
    text = lzma.decompress((shipped.DATA / "features.tsv.xz").read_bytes()).decode()
    return dict(line.split("\t") for line in text.splitlines()[1:])


@cache
def features(token: str) -> frozenset[str] | None:
    """The features that the segment is plus for, or None if it is not an IPA segment."""
    segment = plain(token)
    if segment in KOREAN:
        return KOREAN[segment]
    # A spelling's g is IPA's ɡ, and a letter with an accent is as its base letter.
    text, table = unicodedata.normalize("NFD", segment.lower().replace("g", "ɡ")), _ipa()
    # Of a longer symbol, the first segment counts, with as many diacritics as the table knows.
    parts = (text[start:end] for start in range(len(text)) for end in range(len(text), start, -1))
    return next((frozenset(table[part].split()) for part in parts if part in table), None)


def has(token: str, values: Mapping[str, bool]) -> bool:
    plus = features(token)
    return plus is not None and all((name in plus) == value for name, value in values.items())


def describe(members: Collection[str], others: Collection[str]) -> list[str]:
    """Every shortest bundle, of up to three features, that picks `members` out from `others`."""
    shared = [
        (name, value)
        for name in NAMES
        for value in (True, False)
        if all(has(member, {name: value}) for member in members)
    ]
    for size in (1, 2, 3):
        bundles = [
            "[" + ", ".join(("+" if value else "−") + name for name, value in bundle) + "]"
            for bundle in combinations(shared, size)
            if not any(has(other, dict(bundle)) for other in others)
        ]
        if bundles:
            return bundles
    return []
