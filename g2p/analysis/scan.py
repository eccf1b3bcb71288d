"""Searching every slot of a frame for the class of segments that matters most there."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from g2p.analysis.statistics import Array
from g2p.phonology.features import Features
from g2p.phonology.rules import PARTS, SYLLABLES, Factor
from g2p.phonology.segments import NOTHING, Form
from g2p.stimuli.crossing import Crossing
from g2p.stimuli.variations import segment_in

_MIN_WORDS = 10  # On each side of a class.
_SECOND_FEATURE = 0.85  # A class of two features must explain that much more than one of one.
_CLASSES, _SUSPECTS = 2, 10  # The most in one slot, and in all.
_ROUNDS = 12


class Suspect(NamedTuple):
    factor: Factor
    effect: float  # On the rate, with the other slots held.


def additive_effects(values: Array, groupings: Sequence[np.ndarray]) -> list[Array]:
    """For each way to group the words, each word's own group's effect, with the others held.

    This is least squares, worked out by fitting each grouping in turn to what the others leave.
    """
    rest = values - values.mean()
    effects: list[Array] = [np.zeros(len(values)) for _ in groupings]
    for _ in range(_ROUNDS):
        for effect, groups in zip(effects, groupings, strict=True):
            step = (np.bincount(groups, rest) / np.bincount(groups).clip(1))[groups]
            effect += step
            rest = rest - step
    return effects


def _classes(segments: Sequence[str], features: Features) -> Iterator[tuple[Form, float]]:
    """Each class as a rule file states it, the simplest first, with the weight that it gets."""
    yield from (((segment,), 1.0) for segment in segments)
    values = [
        sign + name
        for name in features.names
        if len({(features.of(s) or {}).get(name) for s in segments} - {None}) == 2
        for sign in "+-"
    ]
    yield from (((value,), 1.0) for value in values)
    yield from ((pair, _SECOND_FEATURE) for pair in combinations(values, 2))


def _best_class(
    segments: list[str], groups: np.ndarray, effect: Array, features: Features, taken: Form
) -> tuple[Form, Form, float] | None:
    """The class that accounts for most of the slot's variance, its members, and its effect.

    The segments that an earlier class has `taken` are on neither side.
    """
    counts, sums = np.bincount(groups), np.bincount(groups, effect)
    best, top, is_free = None, 0.0, ~np.isin(segments, taken)
    for level, weight in _classes(segments, features):
        inside = np.array([features.belongs(segment, level) for segment in segments])
        outside = ~inside & is_free
        sizes = counts[inside].sum(), counts[outside].sum()
        if min(sizes) >= _MIN_WORDS and is_free[inside].all():
            gap = sums[inside].sum() / sizes[0] - sums[outside].sum() / sizes[1]
            if (score := weight * gap**2 * sizes[0] * sizes[1]) > top * (1 + 1e-9):
                members = tuple(s for s, is_in in zip(segments, inside, strict=True) if is_in)
                best, top = (level, members, float(gap)), score
    return best


def _against(level: Form, others: Form, features: Features) -> Form:
    """The opposite feature if that covers the other segments, and else the list of them."""
    opposite = ({"+": "-", "-": "+"}.get(level[0][0], "") + level[0][1:],)
    is_feature = len(level) == 1 and level[0][1:] in features.names
    return opposite if is_feature and all(features.belongs(s, opposite) for s in others) else others


def scan(crossed: Crossing, rates: Array, features: Features, least: float) -> list[Suspect]:
    """From each word's rate, each slot's best classes that move it by `least`, the best first."""
    slots = {}
    for name in (name for name in SYLLABLES if name in crossed.names):
        for part in PARTS:
            segments = [segment_in(name, part, s.syllables, s.site) for s in crossed.words]
            slots[name, part] = np.unique(segments, return_inverse=True)
    effects = additive_effects(rates, [groups for _, groups in slots.values()])
    suspects = []
    for ((name, part), (found, groups)), effect in zip(slots.items(), effects, strict=True):
        if all(s.target == found[n] for s, n in zip(crossed.words, groups, strict=True)):
            continue
        segments, taken = sorted(found.tolist(), key=lambda s: s != NOTHING), Form()
        for _ in range(_CLASSES):
            best = _best_class(found.tolist(), groups, effect, features, taken)
            if not best or abs(best[2]) < least:
                break
            level, members, gap = best
            taken += members
            others = tuple(segment for segment in segments if segment not in taken)
            against = others if taken != members else _against(level, others, features)
            factor = Factor(syllable=name, position=part, level=level, against=against)
            suspects.append(Suspect(factor, gap))
    return sorted(suspects, key=lambda suspect: -abs(suspect.effect))[:_SUSPECTS]
