"""The regular pronunciation of a spelling, after the Standard Pronunciation Rules (표준 발음법).

It gives the analysis its forced prefixes and the corpus its derived pairs. It never touches a
model's output.
"""

from functools import cache

from g2p.phonology.korean.hangul import decompose
from g2p.phonology.segments import Form, Syllable

TENSE = {"p": "p͈", "t": "t͈", "k": "k͈", "s": "s͈", "tɕ": "tɕ͈"}
_ASPIRATED = {"p": "pʰ", "t": "tʰ", "k": "kʰ", "tɕ": "tɕʰ"}
_NASAL = {"p": "m", "t": "n", "k": "ŋ"}
_PALATAL = {"t": "tɕ", "tʰ": "tɕʰ"}
_SONORANTS = ("m", "n", "ŋ", "l")
_SECOND_SURVIVES = (("l", "k"), ("l", "m"), ("l", "pʰ"))
ENDINGS = "이은을에어아으었았여는니만나네냐며고과기게겠도다디던더지자죠습소세하히혀로부보"
# The particles and verb endings of one syllable that make an everyday form of a stem.
VOWEL_SUFFIXES = "이은을에어아으었았"
SUFFIXES = VOWEL_SUFFIXES + "가는를도만과와로랑들다고지자게소니나네냐며면기죠던든겠히"
_PLAIN_CODAS = [(segment,) for segment in ("p", "t", "k", *_SONORANTS)]
_HIGH_FRONT = (("i",), ("j", "ʌ"))  # The suffixes 이, 히 and their contractions 여, 혀.


def _neutralise(coda: Form) -> str:
    """The one consonant that is left of a coda with no vowel after it."""
    kept = coda[-1] if coda in _SECOND_SURVIVES else coda[0]
    if kept in _SONORANTS:
        return kept
    return kept[0] if kept[0] in "pk" else "t"


@cache
def _junction(coda: Form, onset: Form, nucleus: Form) -> tuple[Form, Form]:
    """The surface coda and onset where two syllables meet."""
    if not coda or (coda == ("ŋ",) and not onset):
        return coda, onset
    *rest, last = coda
    if not onset:
        if last == "h":
            return (), tuple(rest)
        moved = _PALATAL.get(last, last) if nucleus in _HIGH_FRONT else last
        return tuple(rest), ("s͈" if rest and moved == "s" else moved,)
    (following,) = onset
    if last == "h" and following in TENSE:
        return tuple(rest), (_ASPIRATED.get(following, "s͈"),)
    if following == "h" and nucleus in _HIGH_FRONT and last in _ASPIRATED:
        return tuple(rest), ("tɕʰ" if last == "t" else _ASPIRATED[last],)
    kept = _neutralise(coda)
    if following == "h" and kept in _ASPIRATED:
        return (), (_ASPIRATED[kept],)
    if following in TENSE and (last not in _SONORANTS or coda == ("l", "m")):
        return (kept,), (TENSE[following],)
    if {kept, following} in ({"n", "l"}, {"l"}):
        return ("l",), ("l",)
    if following in _SONORANTS:
        return (_NASAL.get(kept, kept),), ("n" if following == "l" else following,)
    return (kept,), onset


def pronounce(word: str) -> list[Syllable]:
    """The surface syllables. Where the spelling leaves it open, no compound rule applies."""
    spelt = [decompose(syllable) for syllable in word]
    for number, letter in enumerate(word):
        if letter == "밟" and (number + 1 == len(word) or spelt[number + 1][0] not in ((), ("h",))):
            spelt[number] = decompose("밥")  # This stem keeps the /p/ that other ㄼ stems lose.
    onset, spoken = spelt[0][0], list[Syllable]()
    for (spelt_onset, nucleus, coda), following in zip(spelt, [*spelt[1:], None], strict=True):
        if nucleus == ("ɰ", "i") and spelt_onset:
            nucleus = ("i",)
        if nucleus == ("j", "ʌ") and onset and onset[0].startswith("tɕ"):
            nucleus = ("ʌ",)
        if following is None:
            spoken.append((onset, nucleus, (_neutralise(coda),) if coda else ()))
        else:
            coda, next_onset = _junction(coda, *following[:2])
            spoken.append((onset, nucleus, coda))
            onset = next_onset
    return spoken


def follows_from_spelling(left: str, right: str) -> bool:
    """Whether two syllables meet in one way only, whatever their morphology."""
    (_, _, coda), (onset, nucleus, _) = decompose(left), decompose(right)
    if left == "넓" and right not in ENDINGS:  # It keeps its /p/ in compounds such as 넓적하다.
        return False
    if not coda:
        return True
    if not onset:  # Before a free morpheme a coda neutralises, and [n] may be inserted.
        return right in VOWEL_SUFFIXES or (right == "여" and coda[-1] == "tʰ")
    (following,) = onset
    if following in TENSE and coda == ("s",):  # It vanishes where it marks a compound.
        return right in "고다도던더습지게"
    if following in TENSE:  # Stratum and word class decide these.
        return coda not in (("l",), ("l", "m")) and (coda, following) != (("l", "k"), "k")
    if following == "h" and len(coda) == 2 and coda[-1] in _ASPIRATED:
        return nucleus in _HIGH_FRONT
    return (coda, following) != (("n",), "l")


def links_one_way(left: str, right: str) -> bool:
    """Whether a coda meets a following vowel in one way only.

    Before a free morpheme a coda neutralises, and before its /i/ or /j/ an [n] is inserted:
    밭일 is [반닐], and 밭이 is [바치].
    """
    (_, _, coda), (onset, nucleus, _) = decompose(left), decompose(right)
    if onset or follows_from_spelling(left, right):
        return True
    return coda in _PLAIN_CODAS and nucleus[0] not in ("i", "j")
