"""The regions of a word that attention is summed over."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from g2p.stimuli.stimulus import Stimulus

_FIXED = ("trigger", "target", "first", "last", "end")


def region_names(stimuli: Sequence[Stimulus]) -> list[str]:
    numbers = range(1, max(len(s.syllables) for s in stimuli) + 1)
    return [*_FIXED, *(f"syllable_{n}" for n in numbers), *(f"vowel_{n}" for n in numbers)]


def membership(stimuli: Sequence[Stimulus], names: Sequence[str]) -> NDArray[np.bool_]:
    """[word, region, sound]. The place after a word's last sound is the end-of-word symbol."""
    row = {name: number for number, name in enumerate(names)}
    members = np.zeros((len(stimuli), len(names), max(len(s.sounds) for s in stimuli) + 1), bool)
    for word, stimulus in zip(members, stimuli, strict=True):
        (trigger, target, _), length = stimulus.site, len(stimulus.sounds)
        for name, position in zip(_FIXED, (trigger, target, 0, length - 1, length), strict=True):
            if name in row:
                word[row[name], position] = position >= 0  # A word's left edge has no symbol.
        start = 0
        for number, (onset, nucleus, coda) in enumerate(stimulus.syllables, 1):
            vowel = start + len(onset) + len(nucleus) - 1
            if f"syllable_{number}" in row:
                word[row[f"syllable_{number}"], start : vowel + 1 + len(coda)] = True
                word[row[f"vowel_{number}"], vowel] = bool(nucleus)
            start = vowel + 1 + len(coda)
    return members
