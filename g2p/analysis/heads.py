"""Each seed's best head. Head numbers mean nothing across seeds, so heads are never averaged.

A head is chosen on one half of the words and measured on the other, or the best of many would
look good by chance.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from g2p.analysis import permutation
from g2p.analysis.results import Row
from g2p.analysis.statistics import Array, Estimate, contrast, mean
from g2p.analysis.verdicts import Verdict, is_gain, judge

Weights = Mapping[str, Array]  # By kind: [seed, word, layer, head, region].
Choice = Literal["contrast", "loss", "level"]
MIN_WORDS = 5  # In each half of each condition.


def choosing_half(words: int) -> np.ndarray:
    """For each word of a condition, whether it is in the half that chooses."""
    return np.random.default_rng(0).permutation(words) < words // 2


class Side(NamedTuple):
    """One condition's attention on one region."""

    weights: Array  # [seed, word, layer, head]
    choosing: np.ndarray  # [word]

    @classmethod
    def of(cls, weights: Array) -> "Side":
        return cls(weights, choosing_half(weights.shape[1]))

    def half(self, choosing: bool) -> Array:
        """[seed, word, cell], without the words that lack the region."""
        kept = (self.choosing == choosing) & ~np.isnan(self.weights[0, :, 0, 0])
        return self.weights.reshape(*self.weights.shape[:2], -1)[:, kept]


class Best(NamedTuple):
    heads: list[tuple[int, int]]  # Each seed's layer and head.
    promise: float  # Their mean score on the half that chose them.
    first: Array  # [seed, word]: their weights on the other half.
    second: Array


def best_heads(first: Side, second: Side, by: Choice = "contrast") -> Best | None:
    """By the greatest gain over the second condition, the greatest loss, or the highest weight."""
    halves = [side.half(choosing) for choosing in (True, False) for side in (first, second)]
    if min(half.shape[1] for half in halves) < MIN_WORDS:
        return None
    choose_a, choose_b, a, b = halves
    scores = mean(choose_a, 1) - (mean(choose_b, 1) if by != "level" else 0)
    scores *= -1 if by == "loss" else 1
    best, seeds = scores.argmax(1), np.arange(len(scores))
    heads = [divmod(int(cell), first.weights.shape[3]) for cell in best]
    return Best(heads, scores.max(1).mean(), a[seeds, :, best], b[seeds, :, best])


def most_attentive(weights: Array) -> Best | None:
    """From [seed, word, layer, head] weights, the heads in which they are highest."""
    return best_heads(Side.of(weights), Side.of(weights), "level")


def in_heads(weights: Array, best: Best) -> Array:
    """[seed, word]: from [seed, word, layer, head] weights, those of each seed's own head."""
    return np.array([seed[:, *head] for seed, head in zip(weights, best.heads, strict=True)])


@dataclass
class Head(Row):
    kind: str
    region: str
    chosen_by: Choice
    heads: str
    trigger: float
    control: float
    difference: Estimate
    verdict: Verdict | None
    untrained_trigger: float
    untrained_difference: float
    training_effect: Estimate  # The difference, less that in the same seeds before training.
    training_verdict: Verdict | None
    evidence: bool  # The difference decides, and training reliably added to it.


@dataclass
class SeedHead(Row):
    seed: int
    kind: str
    region: str
    chosen_by: Choice
    layer: int
    head: int
    trigger: float
    control: float
    difference: Estimate
    verdict: Verdict | None


class Comparison(NamedTuple):
    """Two conditions' attention, in the trained networks and in the untrained."""

    trained: tuple[Weights, Weights]
    untrained: tuple[Weights, Weights]
    paired: bool
    regions: Sequence[str]
    threshold: float

    def best(
        self, kind: str, region: str, by: Choice = "contrast", trained: bool = True
    ) -> Best | None:
        first, second = (
            Side.of(weights[kind][..., self.regions.index(region)])
            for weights in (self.trained if trained else self.untrained)
        )
        if self.paired:  # A pair counts only if both partners have the region.
            absent = np.isnan(first.weights + second.weights)
            first, second = (Side.of(np.where(absent, np.nan, s.weights)) for s in (first, second))
        return best_heads(first, second, by)

    def overall(self, kind: str, region: str, by: Choice = "contrast") -> Head | None:
        best, blank = self.best(kind, region, by), self.best(kind, region, by, trained=False)
        if not (best and blank):
            return None
        difference = contrast(best.first, best.second, self.paired, "weight")
        training = contrast(best.first - blank.first, best.second - blank.second, self.paired)
        return Head(
            kind=kind,
            region=region,
            chosen_by=by,
            heads=" ".join(f"L{layer}H{head}" for layer, head in best.heads),
            trigger=mean(best.first),
            control=mean(best.second),
            difference=difference,
            verdict=judge(difference, self.threshold),
            untrained_trigger=mean(blank.first),
            untrained_difference=mean(blank.first) - mean(blank.second),
            training_effect=training,
            training_verdict=judge(training, self.threshold),
            evidence=is_gain(difference, self.threshold) and training.low > 0,
        )

    def by_seed(
        self, kind: str, region: str, seeds: Sequence[int], by: Choice = "contrast"
    ) -> list[SeedHead]:
        rows = []
        if best := self.best(kind, region, by):
            for seed, cell, a, b in zip(seeds, best.heads, best.first, best.second, strict=True):
                difference = contrast(a[None], b[None], self.paired)
                verdict = judge(difference, self.threshold)
                rows.append(
                    SeedHead(seed, kind, region, by, *cell, mean(a), mean(b), difference, verdict)
                )
        return rows


@dataclass
class Cell(Row):
    """One head's attention on one region, compared between two sets of words."""

    seed: int
    kind: str
    layer: int
    head: int
    region: str
    difference: float
    low: float
    high: float
    p_adjusted: float


def compare_cells(
    first: Weights, second: Weights, paired: bool, regions: Sequence[str], resamples: int
) -> list[tuple[Any, ...]]:
    """From [word, layer, head, region] weights: each `Cell` less its seed, and both means."""
    a, b = (
        np.hstack([w.reshape(len(w), -1) for w in side.values()]).astype(float)
        for side in (first, second)
    )
    tests = (
        permutation.paired(a - b, resamples) if paired else permutation.unpaired(a, b, resamples)
    )
    cells = [
        (kind, layer, head, regions[region])
        for kind, weights in first.items()
        for layer, head, region in np.ndindex(weights.shape[1:])
    ]
    figures = np.stack([*tests, mean(a, 0), mean(b, 0)], 1).tolist()
    return [(*cell, *found) for cell, found in zip(cells, figures, strict=True)]
