"""Small artificial languages in which L-tensification has known causes.

They are written in Hangul, and their other junctions follow Korean's regular rules.
"""

import random
from collections.abc import Callable, Sequence
from itertools import accumulate, product
from typing import NamedTuple

from g2p.corpus.arrays import Pair
from g2p.errors import NunchiError
from g2p.phonology.features import IPA
from g2p.phonology.korean import standard
from g2p.phonology.korean.hangul import compose
from g2p.phonology.korean.language import Korean
from g2p.phonology.segments import Syllable, flatten

_ONSETS = ["", "p", "t", "k", "s", "tɕ", "m", "n", "h"]
_VOWELS = ["a", "ʌ", "e", "o", "i", "u", "ɯ"]
_CODAS = {"": 3, "l": 4, "n": 1, "m": 1, "ŋ": 1, "k": 1, "p": 1}  # With their weights.
MAX_WORDS = 200_000


def _is_high(syllable: Syllable) -> bool:
    return IPA.has(syllable[1][-1], {"high": True})


# What each stratum prefers, at odds of `_PREFERENCE` to 1. The rest is common to both.
STRATA = {
    "loan": ("k", "tɕ", "h", "a", "ʌ", "o", "ŋ", "n"),
    "native": ("", "m", "p", "i", "u", "ɯ", "e"),
}
_PREFERENCE = 8
# Whether tensification applies, given the word, the target's syllable and the stratum.
CAUSES: dict[str, Callable[[Sequence[Syllable], int, str], bool]] = {
    "none": lambda word, site, stratum: True,
    "first_vowel_height": lambda word, site, stratum: _is_high(word[0]),
    "pre_trigger_vowel_height": lambda word, site, stratum: _is_high(word[site - 1]),
    "post_target_vowel_height": lambda word, site, stratum: _is_high(word[site]),
    "trigger_onset": lambda word, site, stratum: word[site - 1][0] not in (("m",), ("n",)),
    "target_coda": lambda word, site, stratum: word[site][2] != ("l",),
    "first_onset": lambda word, site, stratum: word[0][0] not in (("p",), ("m",)),
    "stratum": lambda word, site, stratum: stratum == "loan",
}


class Invented(NamedTuple):
    pairs: list[Pair]
    labels: dict[str, str]  # Each word's stratum, if there are strata.


def _weight(shape: tuple[str, str, str], stratum: str) -> int:
    onset, vowel, coda = shape
    preferred = STRATA.get(stratum, ())
    count = (onset in preferred) + (vowel in preferred) + (coda in preferred and coda != "")
    return _CODAS[coda] * _PREFERENCE**count


def check_size(words: int, noise: float) -> None:
    if not (1 <= words <= MAX_WORDS and 0 <= noise <= 1):
        raise NunchiError(f"Ask for 1 to {MAX_WORDS:,} words, and a noise from 0 to 1.")


def invent(
    causes: Sequence[str],
    targets: Sequence[str],
    words: int,
    seed: int,
    noise: float = 0.0,
    strata: bool = False,
) -> Invented:
    """Words of two to four syllables, whose targets tensify where all the causes hold.

    With probability `noise`, a site has the other outcome. The two `strata` sound different.
    """
    if not set(targets) <= set(standard.TENSE):
        raise NunchiError(f"The targets must be among: {' '.join(standard.TENSE)}.")
    check_size(words, noise)
    draw, language = random.Random(seed), Korean()
    shapes = list(product(_ONSETS, _VOWELS, _CODAS))
    inventory: list[Syllable] = [(tuple(o.split()), (v,), tuple(c.split())) for o, v, c in shapes]
    names = list(STRATA) if strata or "stratum" in causes else [""]
    weights = {name: list(accumulate(_weight(shape, name) for shape in shapes)) for name in names}
    pairs, labels = dict[str, Pair](), {}
    while len(pairs) < words:
        stratum = draw.choice(names) if names[1:] else ""
        syllables = draw.choices(
            inventory, cum_weights=weights[stratum], k=draw.choice((2, 3, 3, 4))
        )
        word = "".join(compose(syllable) or "" for syllable in syllables)
        spoken = standard.pronounce(word)
        for site in range(1, len(word)):
            onset = "".join(syllables[site][0])
            if syllables[site - 1][2] == ("l",) and onset in targets:
                holds = all(CAUSES[cause](syllables, site, stratum) for cause in causes)
                if holds != (draw.random() < noise):
                    spoken[site] = ((standard.TENSE[onset],), *spoken[site][1:])
        pairs[word], labels[word] = Pair(word, language.underlying(word), flatten(spoken)), stratum
    return Invented(list(pairs.values()), labels if names[1:] else {})
