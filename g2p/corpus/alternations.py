"""Small artificial languages with a deletion, an insertion or vowel harmony.

Each is worked out here in its own few lines, and not from its rule file, so that finding the rule
checks the rule files too.
"""

from collections.abc import Callable
from random import Random

from g2p.corpus.arrays import Pair
from g2p.corpus.invented import check_size
from g2p.io import shipped
from g2p.phonology.language import Language

LANGUAGE = Language("segments")
_ONSETS, _VOWELS, _CODAS = "ptksmnl", "aeiou", ["", "", "", *"ptksmnl"]
Applies = Callable[[], bool]  # Whether the rule applies at one more site.
Word = tuple[str, str]  # A UR and its SR, at one letter a segment.


def _syllables(draw: Random, count: int, onsets: str = _ONSETS, vowels: str = _VOWELS) -> str:
    parts = (onsets, vowels, _CODAS) * count
    return "".join(draw.choice(part) for part in parts)


def _deletion(draw: Random, applies: Applies) -> Word:
    """/h/ is deleted after a sonorant consonant."""
    ur = _syllables(draw, draw.choice((2, 3, 3, 4)), _ONSETS + "hh")
    pairs = zip("#" + ur, ur, strict=False)
    return ur, "".join(s for before, s in pairs if not (s == "h" and before in "mnl" and applies()))


def _insertion(draw: Random, applies: Applies) -> Word:
    """A suffix /z/ gets a vowel before it after a sibilant, as in English "buses"."""
    stem = _syllables(draw, draw.choice((0, 1, 1, 2, 2, 3)))
    stem += draw.choice(_ONSETS + "ʃ") + draw.choice(_VOWELS) + draw.choice(["", *"ptkmnlssʃʃ"])
    if draw.random() < 0.4:
        return stem, stem
    return stem + "z", stem + "ə" * (stem[-1] in "sʃ" and applies()) + "z"


def _harmony(draw: Random, applies: Applies) -> Word:
    """/A/ is [o] after /o/, and else [a]. /i/ is transparent, and the round /u/ blocks."""
    root = _syllables(draw, draw.choice((1, 2, 2, 3, 3, 4)), vowels="aeiioou")
    ur = root + _syllables(draw, draw.choice((0, 1, 1, 1, 2)), vowels="A")
    last = [segment for segment in root if segment in "aeou"][-1:]
    return ur, ur.replace("A", "o" if last == ["o"] and applies() else "a")


PROCESSES = {"deletion": _deletion, "insertion": _insertion, "harmony": _harmony}


def invent_process(name: str, words: int, seed: int, noise: float = 0.0) -> list[Pair]:
    """With probability `noise`, the rule fails at a site."""
    check_size(words, noise)
    draw, found = Random(seed), dict[str, str]()
    while len(found) < words:
        found.setdefault(*PROCESSES[name](draw, lambda: draw.random() >= noise))
    return [Pair(" ".join(ur), tuple(ur), tuple(sr)) for ur, sr in found.items()]


def rule_file(name: str) -> str:
    return (shipped.CONFIGS / "invented" / f"{name}.yaml").read_text(encoding="utf-8")
