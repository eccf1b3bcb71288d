"""Everyday forms of a headword, pronounced by the standard rules (표준 발음법).

A stem keeps the pronunciation that the dictionary gives it, so 헌법만 is [헌뻠만]. These forms are
training pairs. They never touch a model's output.
"""

from collections.abc import Iterator

from g2p.phonology.korean import standard
from g2p.phonology.korean.hangul import compose, decompose
from g2p.phonology.segments import Syllable

_PARTICLES = {
    True: ("이", "을", "은", "에", "도", "만", "과", "으로"),  # After a consonant.
    False: ("가", "를", "는", "도", "만", "와", "에"),
}
_ENDINGS = ("고", "지", "게", "자", "고서", "지만", "거나", "겠다", "던", "도록")
_NASAL_ENDINGS = ("는", "니", "네")  # Before these, a stem loses its /l/.
_IRREGULAR = [("p",), ("t",), ("s",), ("h",), ("l",)]  # Stems in these may change before a vowel.
_TENSING = [("n",), ("m",), ("n", "tɕ"), ("l", "m")]  # Article 24.
# Article 16: the names of letters, as they are pronounced before a particle.
_LETTERS = {
    "디귿": "긋",
    "지읒": "읏",
    "치읓": "읏",
    "티읕": "읏",
    "히읗": "읏",
    "키읔": "윽",
    "피읖": "읍",
}
_CONTRACTIONS = {("i",): ("j", "ʌ"), ("ø",): ("w", "ɛ")}  # With the ending 어.


def is_verb(word: str, is_sino_korean: bool) -> bool:
    """Or an adjective. A Sino-Korean one has its predicate, such as 하다, after a boundary."""
    is_noun = word.endswith("바다") or (is_sino_korean and "-" not in word)
    return len(word) > 1 and word.endswith("다") and not is_noun


def _verb_tails(last: str) -> Iterator[str]:
    """The stem's last syllable, with each ending."""
    onset, nucleus, coda = decompose(last)
    yield from (last + ending for ending in _ENDINGS)
    if coda != ("l",):
        yield from (last + ending for ending in _NASAL_ENDINGS)
    harmonic = "아" if nucleus[-1] in ("a", "o") else "어"
    if coda and coda not in _IRREGULAR:
        past = {"아": "았다", "어": "었다"}[harmonic]
        yield from (last + ending for ending in (harmonic, past, "으니", "은", "을"))
    if coda and coda != ("l",):
        yield last + "습니다"
    if not coda:
        yield from (
            f"{compose((onset, nucleus, (c,)))}{end}" for c, end in (("p", "니다"), ("n", ""))
        )
        if last == "하":
            yield from ("하여", "해", "했다")
        elif nucleus in _CONTRACTIONS:
            yield from (last + "어", compose((onset, _CONTRACTIONS[nucleus], ())) or last + "어")


def _pronounce(tail: str, kept: Syllable, verb: bool) -> list[Syllable]:
    """`kept` is the stem's last syllable in the dictionary's pronunciation of the headword."""
    spelt, (first, *rest) = decompose(tail[0]), standard.pronounce(tail)
    coda, onset = first[2], rest[0][0] if rest else ()
    following = "".join(decompose(tail[1])[0]) if rest else ""
    if following in standard.TENSE:
        if verb and spelt[2] in _TENSING:
            onset = (standard.TENSE[following],)
        elif verb and spelt[2] == ("l", "k") and following == "k":  # Article 11.
            coda = ("l",)
        elif not verb and coda in (("l",), ("m",)):  # Only a verb's cluster tenses: 삶도 [삼도].
            onset = (following,)
    nucleus = first[1]
    if nucleus == ("j", "ʌ") and "".join(kept[0]).startswith("tɕ"):  # Article 5: 묻혀 [무처].
        nucleus = ("ʌ",)
    return [(kept[0], nucleus, coda), *((onset, *s[1:]) for s in rest[:1]), *rest[1:]]


def inflect(word: str, spoken: str, is_sino_korean: bool = False) -> Iterator[tuple[str, str]]:
    """Each form with its pronunciation, both in Hangul. The word may have boundaries."""
    letters, verb = word.replace("-", ""), is_verb(word, is_sino_korean)
    stem = word[: len(word) - verb].rstrip("-")
    number = len(letters) - verb - 1  # The stem's last syllable.
    if len(spoken) != len(letters) or "의" in stem[-1]:
        return
    last, kept = stem[-1], decompose(spoken[number])
    tails = _verb_tails(last) if verb else (last + p for p in _PARTICLES[bool(decompose(last)[2])])
    for tail in tails:
        heard = _LETTERS.get(letters[-2:], tail[0]) + tail[1:]
        syllables = list(map(compose, _pronounce(heard, kept, verb)))
        if all(syllables):
            yield stem[:-1] + tail, spoken[:number] + "".join(filter(None, syllables))
