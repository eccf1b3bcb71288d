"""Do the targets pattern together, against the segments outside their class?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice
from math import comb, nan
from typing import Literal

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.analysis.measures.behaviour import describe_words
from g2p.analysis.results import Cells, Columns, Row, Tables, by_word_and_seed, cells_of
from g2p.analysis.statistics import Array, Estimate, contrast, estimate, mean
from g2p.analysis.subjects import applied
from g2p.analysis.verdicts import Verdict, is_gain, judge
from g2p.phonology.alignment import stretch
from g2p.phonology.features import Features

_MAX_GROUPINGS = 20_000
_MIN_CHANGES = 5  # Words in which a non-target undergoes the change, for it to be a rival.
_REGIONS = ("trigger", "target", "first", "last", "end")
Question = Literal["asked", "one target", "no rival"]


@dataclass
class Segment(Row):
    segment: str
    is_target: bool
    is_rival: bool  # A non-target that undergoes the same change somewhere in the corpus.
    frames: int
    trigger_rate: Estimate
    control_rate: Estimate
    rate_difference: Estimate
    verdict: Verdict | None
    log_odds_difference: Estimate
    learned: bool
    untrained_rate_difference: float
    untrained_log_odds_difference: float
    third_output: float = nan  # With the trigger, how often neither candidate is the likeliest.


@dataclass
class Grouping(Row):
    question: Question
    class_: str | None = None  # The segments that the model sets apart.
    is_target_class: bool | None = None
    features: str | None = None
    gap: Estimate = Estimate()  # In the trigger's effect, from the class's weakest to the next.
    verdict: Verdict | None = None
    targets_minus_others: Estimate = Estimate()
    behaviour_rank: float = nan
    attention_rank: float = nan
    groupings: int | None = None


@dataclass
class Distance(Row):
    measure: str
    first: str
    second: str
    distance: float


@dataclass
class NaturalClass(Tables):
    natural_class: Grouping | None = None
    class_segments: list[Segment] = field(default_factory=list)
    class_distances: list[Distance] = field(default_factory=list)
    class_items: Columns = field(default_factory=dict)

    def summary(self) -> Cells:
        return {
            "natural_class": self.natural_class.cells() if self.natural_class else None,
            "class_segments": cells_of(self.class_segments) or None,
        }


def _rivals(experiment: Experiment) -> set[str]:
    """The non-targets that do undergo the change, in some environment.

    That a model leaves the others alone says nothing of this rule: it has never seen them change.
    """
    sample, rule, found = experiment.frames.inventory.sample, experiment.rule, set()
    urs = sample.urs.sounds()
    is_shorter = sample.srs.lengths < urs.lengths
    for segment in rule.nontargets:
        outcome, _ = rule.forms(segment)
        has_outcome = sample.srs.hold([{s} for s in outcome]) if outcome else is_shorter
        pairs = sample.take(urs.hold([{segment}]) & has_outcome)
        changed = (
            ur
            for ur, sr in zip(pairs.urs.sounds(), pairs.srs, strict=True)
            if any(
                sr[stretch(ur, place, outcome, sr, experiment.features)] == outcome
                for place, sound in enumerate(ur)
                if sound == segment
            )
        )
        if len(list(islice(changed, _MIN_CHANGES))) == _MIN_CHANGES:
            found.add(segment)
    return found


def _rank(distances: Array, members: Sequence[int]) -> tuple[float, int]:
    """This grouping's rank among all of its size, by distance between less distance within."""
    count = len(distances)
    if comb(count, len(members)) > _MAX_GROUPINGS:
        return nan, comb(count, len(members))

    def separation(group: Sequence[int]) -> float:
        inside = np.isin(np.arange(count), group)
        same = inside[:, None] == inside
        return float(distances[~same].mean() - distances[same & ~np.eye(count, dtype=bool)].mean())

    # With two groups of one size, each grouping would come twice.
    groups = [g for g in combinations(range(count), len(members)) if 2 * len(g) != count or 0 in g]
    return 1 + sum(separation(group) > separation(members) + 1e-12 for group in groups), len(groups)


def _distances(profiles: Array) -> Array:
    """[segment, segment] from [seed, segment, measure]: Euclidean in each seed, then averaged."""
    filled = np.nan_to_num(profiles)
    return np.linalg.norm(filled[:, :, None] - filled[:, None], axis=-1).mean(0)


def _grouping(rows: list[Segment], gains: Array, threshold: float, features: Features) -> Grouping:
    """The model's own class is whatever lies above the widest gap between the segments' effects."""
    is_target = np.array([row.is_target for row in rows])
    if is_target.sum() < 2:
        return Grouping("one target")
    if not any(row.is_rival for row in rows):
        return Grouping("no rival")
    effects = np.array([row.rate_difference.value for row in rows])
    order = np.argsort(-effects, kind="stable")
    cut = 1 + int(np.argmax(-np.diff(effects[order])))
    members = [rows[n] for n in sorted(order[:cut])]
    gap = estimate(gains[..., order[cut - 1]] - gains[..., order[cut]], "difference")
    inside, outside = mean(gains[..., is_target], 2), mean(gains[..., ~is_target], 2)
    found = Grouping("asked", gap=gap, verdict=judge(gap, threshold))
    found.targets_minus_others = contrast(inside, outside, paired=True)
    if is_gain(gap, threshold) and all(row.learned for row in members):
        names = [row.segment for row in members]
        found.class_ = " ".join(names)
        found.is_target_class = names == [row.segment for row in rows if row.is_target]
        if len(names) > 1:
            others = {row.segment for row in rows} - set(names)
            found.features = " or ".join(features.describe(names, others)[:3]) or None
    return found


def _segment(
    experiment: Experiment, name: str, is_rival: bool, log_odds: Array, blank: Array
) -> Segment:
    """From [condition, seed, frame] log-odds, of the trained networks and of an untrained one."""
    settings, (trigger, control) = experiment.settings, applied(log_odds)
    gain, shift = contrast(trigger, control, True, "rate"), contrast(log_odds[0], log_odds[1], True)
    return Segment(
        segment=name,
        is_target=name in experiment.rule.change,
        is_rival=is_rival,
        frames=trigger.shape[1],
        trigger_rate=estimate(trigger, "rate"),
        control_rate=estimate(control, "rate"),
        rate_difference=gain,
        verdict=judge(gain, settings.min_rate),
        log_odds_difference=shift,
        learned=gain.value >= settings.min_rate and shift.value >= settings.min_log_odds,
        untrained_rate_difference=mean(applied(blank[0]) - applied(blank[1])),
        untrained_log_odds_difference=mean(blank[0] - blank[1]),
    )


def measure(experiment: Experiment) -> NaturalClass:
    stimuli, segments = experiment.design.classes, experiment.design.segments
    if not stimuli.trigger:
        rule = experiment.design.rule
        return NaturalClass(Grouping("one target") if rule and len(rule.change) == 1 else None)

    def arrange(values: Array) -> Array:
        """[seed, word, ...] as [condition, seed, frame, segment, ...]."""
        return values.reshape(len(values), 2, -1, len(segments), *values.shape[2:]).swapaxes(0, 1)

    read, rivals = experiment.trained.read(stimuli.words, _REGIONS), _rivals(experiment)
    log_odds = arrange(read.log_odds)
    blank = arrange(experiment.first_untrained.log_odds(stimuli.words))
    rows = [
        _segment(experiment, name, name in rivals, log_odds[..., n], blank[..., n])
        for n, name in enumerate(segments)
    ]
    for row, thirds in zip(rows, arrange(read.is_third)[0].T, strict=True):
        row.third_output = float(thirds.mean())
    gains = applied(log_odds[0]) - applied(log_odds[1])
    grouping = _grouping(rows, gains, experiment.settings.min_rate, experiment.features)
    profiles = {"behaviour": log_odds[..., None]}
    if read.raw:
        flat = [weights.reshape(*weights.shape[:2], -1) for weights in read.raw.values()]
        profiles["attention"] = arrange(np.concatenate(flat, -1))
    distances, ranks = [], {}
    for name, (trigger, control) in profiles.items():
        between = _distances(mean(trigger - control, 1))
        distances += [
            Distance(name, segments[a], segments[b], between[a, b])
            for a, b in combinations(range(len(segments)), 2)
        ]
        if grouping.question == "asked":
            targets = [n for n, row in enumerate(rows) if row.is_target]
            ranks[name], grouping.groupings = _rank(between, targets)
    grouping.behaviour_rank = ranks.get("behaviour", nan)
    grouping.attention_rank = ranks.get("attention", nan)
    items = by_word_and_seed(describe_words(stimuli), experiment.seeds, {"log_odds": read.log_odds})
    return NaturalClass(grouping, rows, distances, items)
