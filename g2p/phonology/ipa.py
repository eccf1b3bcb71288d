"""Cutting unspaced IPA into segments. Nothing but spaces is dropped."""

import re
from collections.abc import Container

TIES = "\u0361\u035c"
# Diacritics, length marks and superscript letters, but not stress marks.
_MARK = "[:\u02b0-\u02c1\u02d0-\u02e4\u02ec\u0300-\u035b\u1d2c-\u1d6a\u1d9b-\u1dff\u207f]"
_PRENASAL = "[ⁿᵐᵑᶮ](?=[bdɡgɟɖ])"
_MODIFIER = rf"(?:(?!{_PRENASAL}){_MARK}|\(ː\))"
_TONE = "[\u02e5-\u02e9][\u02e5-\u02e9ˀ]*|[0-9]+:?|[\u2070\u00b9\u00b2\u00b3\u2074-\u2079]+"
_LETTER = rf"{_MARK}*\S{_MODIFIER}*"  # A mark with no letter before it leads, as in ⁿda.
_TIED = f"[ˈˌ.]|{_TONE}|{_LETTER}(?:[{TIES}]{_LETTER})*"
# These stops and fricatives are hardly ever two segments. [ts] and [pf] often are, as in "cats".
_UNTIED = f"{_MARK}*(?:[tʈ]\u0348?[ʃɕʂ]|[dɖ][ʒʑʐ]){_MODIFIER}*|{_TIED}"
_PATTERNS = {True: re.compile(_TIED), False: re.compile(_UNTIED)}


def has_ties(text: str) -> bool:
    return any(tie in text for tie in TIES)


def segments(text: str, tied: bool = False) -> tuple[str, ...]:
    """`tied` says that the source ties its affricates, so that a bare tʃ is a cluster.

    A stress mark, a tone, a syllable break and an archiphoneme's capital are each a symbol.
    """
    return tuple(_PATTERNS[tied].findall(text))


def regroup(form: tuple[str, ...], symbols: Container[str]) -> tuple[str, ...]:
    """Cut as a model's own `symbols` are: a and ɪ are one if it has aɪ. Unknown full stops go."""
    found, start = [], 0
    while start < len(form):
        ends = range(min(start + 4, len(form)), start, -1)
        end = next((end for end in ends if "".join(form[start:end]) in symbols), start + 1)
        found.append("".join(form[start:end]))
        start = end
    return tuple(symbol for symbol in found if symbol != "." or symbol in symbols)
