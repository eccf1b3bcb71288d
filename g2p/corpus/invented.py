"""Small artificial languages in which L-tensification has one known cause.

They are written in Hangul, and their other junctions follow Korean's regular rules.
"""

import random
from collections.abc import Callable, Sequence
from itertools import product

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


# Whether tensification applies, given the word and the number of the target's syllable.
CAUSES: dict[str, Callable[[Sequence[Syllable], int], bool]] = {
    "none": lambda word, site: True,
    "first_vowel_height": lambda word, site: _is_high(word[0]),
    "pre_trigger_vowel_height": lambda word, site: _is_high(word[site - 1]),
    "post_target_vowel_height": lambda word, site: _is_high(word[site]),
}


def check_size(words: int, noise: float) -> None:
    if not (1 <= words <= MAX_WORDS and 0 <= noise <= 1):
        raise NunchiError(f"Ask for 1 to {MAX_WORDS:,} words, and a noise from 0 to 1.")


def invent(
    cause: str, targets: Sequence[str], words: int, seed: int, noise: float = 0.0
) -> list[Pair]:
    """Words of two to four syllables. With probability `noise`, a site has the other outcome."""
    if not set(targets) <= set(standard.TENSE):
        raise NunchiError(f"The targets must be among: {' '.join(standard.TENSE)}.")
    check_size(words, noise)
    draw, language = random.Random(seed), Korean()
    shapes = list(product(_ONSETS, _VOWELS, _CODAS))
    inventory: list[Syllable] = [(tuple(o.split()), (v,), tuple(c.split())) for o, v, c in shapes]
    weights = [_CODAS[coda] for _, _, coda in shapes]
    pairs: dict[str, Pair] = {}
    while len(pairs) < words:
        syllables = draw.choices(inventory, weights, k=draw.choice((2, 3, 3, 4)))
        word = "".join(compose(syllable) or "" for syllable in syllables)
        spoken = standard.pronounce(word)
        for site in range(1, len(word)):
            onset = "".join(syllables[site][0])
            is_site = syllables[site - 1][2] == ("l",) and onset in targets
            if is_site and CAUSES[cause](syllables, site) != (draw.random() < noise):
                spoken[site] = ((standard.TENSE[onset],), *spoken[site][1:])
        pairs[word] = Pair(word, language.underlying(word), flatten(spoken))
    return list(pairs.values())
