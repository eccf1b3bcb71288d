"""What the training words do: counted like for like, and by stratum and boundary."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import nan
from typing import Literal

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.analysis.results import Cells, Row, Tables, cells_of
from g2p.analysis.sites import RealSite, target_sites, training_sites
from g2p.analysis.statistics import Estimate, estimate, pooled
from g2p.analysis.verdicts import Verdict, is_reliable, judge
from g2p.phonology.features import Features
from g2p.phonology.rules import PARTS, Factor
from g2p.stimuli.distances import NEAR
from g2p.stimuli.slots import places, site_span
from g2p.stimuli.variations import segment_in, side

Scope = Literal["like the frames", "all sites"]
SCOPES: tuple[Scope, ...] = ("like the frames", "all sites")
# What a Hangul corpus may mark: its name, how to read it, and the names of its two values.
_LABELS: dict[str, tuple[Callable[[RealSite], bool], str, str]] = {
    "stratum": (lambda found: found.sino_korean, "Sino-Korean", "not Sino-Korean"),
    "boundary": (lambda found: found.at_boundary, "at a boundary", "at no marked boundary"),
}


@dataclass
class SegmentCount(Row):
    segment: str  # Or `targets`, for all of them together.
    scope: Scope
    group: str
    sites: int
    rate: Estimate


@dataclass
class Count(Row):
    """Two sets of sites. With fewer than `min_sites` on either side, there is no verdict."""

    name: str  # A factor's, or `stratum` or `boundary`.
    scope: Scope
    group: str
    level_sites: int
    against_sites: int
    level_rate: Estimate
    against_rate: Estimate
    rate_effect: Estimate
    verdict: Verdict | None
    # The effect between sites of the same stratum and boundary, or of the other of those two.
    held_effect: Estimate
    held_verdict: Verdict | None
    held_least: float  # The range of the effect over those groups, where they have enough sites.
    held_most: float
    shifted: bool  # Holding them moves the effect by the threshold or more.
    explained: bool  # A reliable effect, of which less than half is left when they are held.


@dataclass
class GroupCount(Row):
    scope: Scope
    stratum: str | None
    boundary: str | None
    sites: int
    rate: Estimate


@dataclass
class Counts(Tables):
    lexicon_factors: list[Count]
    lexicon_segments: list[SegmentCount]
    lexicon_labels: list[Count]
    lexicon_groups: list[GroupCount]

    def factor(self, name: str) -> Count:
        wanted = (name, "like the frames", "all")
        return next(r for r in self.lexicon_factors if (r.name, r.scope, r.group) == wanted)

    def segment(self, name: str, scope: Scope = "like the frames") -> SegmentCount | None:
        rows = self.lexicon_segments
        return next(
            (r for r in rows if (r.segment, r.scope, r.group) == (name, scope, "all")), None
        )

    def summary(self) -> Cells:
        return {
            "lexicon": cells_of(self.lexicon_factors),
            "lexicon_labels": cells_of(self.lexicon_labels) or None,
        }


class _Counter:
    """Sites as arrays, so that a count is a choice among them."""

    def __init__(self, experiment: Experiment, sites: Sequence[RealSite]) -> None:
        self.settings = experiment.settings
        self.applied = np.array([found.applied for found in sites], float)
        like_frames = np.array([found.like_frames for found in sites], bool)
        self.scopes = dict(zip(SCOPES, (like_frames, np.ones_like(like_frames)), strict=True))
        marks = {
            name: np.array(list(map(read, sites)), bool) for name, (read, *_) in _LABELS.items()
        }
        self.labels = {name: marked for name, marked in marks.items() if marked.any()}
        self.groups = {"all": self.scopes["all sites"]}
        for name, marked in self.labels.items():
            self.groups |= dict(zip(_LABELS[name][1:], (marked, ~marked), strict=True))

    def rate(self, chosen: np.ndarray) -> Estimate:
        return estimate(self.applied[None, chosen], "rate")

    def cells(self, labels: Sequence[str]) -> Iterator[tuple[dict[str, str], np.ndarray]]:
        """Each combination of these labels' values, with its sites."""
        for values in product(*(_LABELS[name][1:] for name in labels)):
            chosen = np.all([self.groups[value] for value in ("all", *values)], 0)
            yield dict(zip(labels, values, strict=True)), chosen

    def compare(
        self, name: str, scope: Scope, group: str, level: np.ndarray, against: np.ndarray
    ) -> Count:
        level, against = (
            side & self.scopes[scope] & self.groups[group] for side in (level, against)
        )

        def effect(labels: Sequence[str]) -> Estimate:
            cells = self.cells(labels)
            return pooled([(self.applied[level & c], self.applied[against & c]) for _, c in cells])

        others = [label for label in self.labels if label != name]
        crude, held = effect(()), effect(others) if others else Estimate()
        within = [
            self.applied[level & c].mean() - self.applied[against & c].mean()
            for _, c in self.cells(others)
            if others and min((level & c).sum(), (against & c).sum()) >= self.settings.min_sites
        ]
        enough = min(level.sum(), against.sum()) >= self.settings.min_sites
        verdict, held_verdict = (
            judge(each, self.settings.min_rate) if enough else None for each in (crude, held)
        )
        return Count(
            name=name,
            scope=scope,
            group=group,
            level_sites=int(level.sum()),
            against_sites=int(against.sum()),
            level_rate=self.rate(level),
            against_rate=self.rate(against),
            rate_effect=crude,
            verdict=verdict,
            held_effect=held,
            held_verdict=held_verdict,
            held_least=min(within, default=nan),
            held_most=max(within, default=nan),
            shifted=enough and abs(held.value - crude.value) >= self.settings.min_rate,
            explained=is_reliable(verdict) and held.value / crude.value < 0.5,
        )


def _level(factor: Factor | str, found: RealSite, features: Features) -> bool | None:
    """The side of the factor that a site is on."""
    syllables, site = found.syllables, found.site
    if factor == "syllable_count":
        return {3: True, 2: False}.get(len(syllables))
    if factor == "distance":
        return site.distance > NEAR
    if isinstance(factor, str):
        return site_span(syllables, site)[0] > 0
    number = places(syllables, site)[factor.syllable]
    held = [
        (syllables[number][PARTS.index(name)], members) for name, members in factor.hold.items()
    ]
    if not all(s and features.belongs(s[-1], members) for s, members in held):
        return None
    return side(factor, segment_in(factor.syllable, factor.position, syllables, site), features)


def _factor_counts(experiment: Experiment, counter: _Counter, name: str) -> Iterator[Count]:
    sites, factor = experiment.need(target_sites), experiment.rule.factors[name]
    levels = np.array([_level(factor, found, experiment.features) for found in sites], float)
    # Like for like: the word is as long, and its site as placed, as in this factor's frames.
    words = [variant.stimulus for frame in experiment.design.factors[name] for variant in frame]
    shapes = {(len(s.syllables), s.site.syllable) for s in words}
    is_shaped = np.array([(len(s.syllables), s.site.syllable) in shapes for s in sites], bool)
    for scope, kept in zip(SCOPES, (is_shaped, True), strict=True):
        for group in counter.groups:
            yield counter.compare(name, scope, group, (levels == 1) & kept, (levels == 0) & kept)


def _segment_counts(experiment: Experiment) -> Iterator[SegmentCount]:
    sites = experiment.need(training_sites)
    counter, targets = _Counter(experiment, sites), np.array([found.target for found in sites])
    kinds = {segment: targets == segment for segment in experiment.rule.outcomes}
    kinds["targets"] = np.isin(targets, list(experiment.rule.change))
    for segment, scope, group in product(sorted(kinds), SCOPES, counter.groups):
        if (chosen := kinds[segment] & counter.scopes[scope] & counter.groups[group]).any():
            yield SegmentCount(segment, scope, group, int(chosen.sum()), counter.rate(chosen))


def measure(experiment: Experiment) -> Counts:
    if not experiment.design.rule:
        return Counts([], [], [], [])
    counter = _Counter(experiment, experiment.need(target_sites))
    groups = [
        (scope, values, chosen & counter.scopes[scope])
        for scope in SCOPES
        for values, chosen in counter.cells(list(counter.labels))
    ]
    return Counts(
        lexicon_factors=[
            row
            for name in experiment.rule.factors
            for row in _factor_counts(experiment, counter, name)
        ],
        lexicon_segments=list(_segment_counts(experiment)),
        lexicon_labels=[
            counter.compare(name, scope, group, marked, ~marked)
            for scope in SCOPES
            for name, marked in counter.labels.items()
            for group in counter.groups
            if group not in _LABELS[name][1:]
        ],
        lexicon_groups=[
            GroupCount(
                scope,
                values.get("stratum"),
                values.get("boundary"),
                int(chosen.sum()),
                counter.rate(chosen),
            )
            for scope, values, chosen in groups
            if values and chosen.any()
        ],
    )
