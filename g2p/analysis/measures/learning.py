"""When was the rule learned? The same frames are given to each seed's snapshots."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import exp, inf

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.analysis.heads import choosing_half
from g2p.analysis.measures import attention, routes
from g2p.analysis.results import Cells, Columns, Row, Tables, cells_of, stacked
from g2p.analysis.statistics import Array, Estimate, divide, mean, of_seeds
from g2p.analysis.subjects import Subjects, applied, sides
from g2p.stimuli.stimulus import Contrast

_FRAMES = 6  # One frame in so many is followed.
Curves = dict[str, Array]  # By name: [snapshot, seed], or for one snapshot [seed].


@dataclass
class Acquisition(Row):
    """The step from which the trigger's effect on the rate stays above half of its last value."""

    rule: str
    title: str
    frames: int
    seeds: int  # Those whose last effect reaches the threshold.
    step: Estimate  # Their geometric mean.
    is_by_first_snapshot: bool  # In some seed, so the true step may be earlier.
    final_effect: float
    times_previous: Estimate = Estimate()  # Its step over that of the rule before it in the table.
    is_later: bool = False


@dataclass
class Learning(Tables):
    learning: Columns = field(default_factory=dict)
    further_learning: Columns = field(default_factory=dict)
    acquisition: list[Acquisition] = field(default_factory=list)  # The earliest first.

    def summary(self) -> Cells:
        return {"acquisition": cells_of(self.acquisition) or None}


def halfway(steps: Sequence[int], effects: Array) -> float:
    """The log of the step at which these effects last rise to half of the final one."""
    below = np.flatnonzero(effects < effects[-1] / 2)
    if not below.size:
        return float(np.log(steps[0]))
    around = slice(below[-1], below[-1] + 2)
    return float(np.interp(effects[-1] / 2, effects[around], np.log(steps)[around]))


def _some(stimuli: Contrast, count: int) -> Contrast:
    """From the half that did not choose the best heads, unless the words are few."""
    trigger, control = (
        [s for s, chose in zip(words, choosing_half(len(words)), strict=True) if not chose][:count]
        if len(words) > count
        else words
        for words in (stimuli.trigger, stimuli.control)
    )
    return stimuli._replace(trigger=trigger, control=control)


def _rates(log_odds: Array, stimuli: Contrast) -> Curves:
    trigger, control = sides(log_odds, stimuli)
    return {
        "trigger_rate": mean(applied(trigger), 1),
        "control_rate": mean(applied(control), 1),
        "log_odds_difference": mean(trigger, 1) - mean(control, 1),
    }


def _in_full(experiment: Experiment, subjects: Subjects, stimuli: Contrast) -> Curves:
    """Attention is that of the finished model's best heads. A share of no effect is NaN."""
    read = subjects.read(stimuli.words, ["trigger"])
    found = _rates(read.log_odds, stimuli)
    for kind, weights in read.raw.items():
        heads = [
            row for row in experiment.need(attention.measure).heads_by_seed if row.kind == kind
        ]
        if heads:
            own = np.array([w[:, h.layer, h.head, 0] for w, h in zip(weights, heads, strict=True)])
            trigger, control = sides(own, stimuli)
            found |= {
                f"{kind}_attention": mean(trigger, 1),
                f"{kind}_attention_control": mean(control, 1),
            }
    if traced := {row.route for row in experiment.need(routes.measure).routes}:
        moved = routes.direct_effects(subjects, stimuli)
        gap = mean(moved.pop("gap"), 1) if moved else 0
        gap = np.where(np.abs(gap) >= experiment.settings.min_log_odds, gap, 0)
        found |= {name: divide(mean(moved[name], 1), gap) for name in moved if name in traced}
    return found


def _table(curves: Curves, steps: Sequence[int], seeds: Sequence[int]) -> Columns:
    columns = {"seed": np.repeat(seeds, len(steps)), "step": np.tile(steps, len(seeds))}
    return columns | {name: values.T.ravel() for name, values in curves.items()}


def _exp(log: Estimate) -> Estimate:
    return Estimate(exp(log.value), exp(log.low), exp(log.high), log.p)


def _order(found: list[tuple[Acquisition, Array]]) -> list[Acquisition]:
    """Each rule comes with its seeds' log steps. Seeds differ in pace, so those are paired."""
    found = sorted(found, key=lambda each: np.nan_to_num(each[0].step.value, nan=inf))
    for (_, before), (row, own) in pairwise(found):
        if (gaps := (own - before)[~np.isnan(own - before)]).size:
            row.times_previous = _exp(of_seeds(gaps, (-inf, inf)))
            row.is_later = row.times_previous.low > 1
    return [row for row, _ in found]


def measure(experiment: Experiment) -> Learning:
    model, design, settings = experiment.model, experiment.design, experiment.settings
    steps = sorted(set.intersection(*(seed.snapshot_steps() for seed in model.seeds)))
    if len(steps) < 2:
        return Learning()
    networks = [seed.untrained().to(model.device) for seed in model.seeds]
    subjects = Subjects(replace(model.transducer, networks=networks), experiment.language)
    names = [
        (rule.name, rule.label) if rule else ("", design.notes.name)
        for rule in (design.rule, *(r for r, _ in design.further))
    ]
    count = max(settings.frames // _FRAMES, 30)
    main, *further = (_some(c, count) for c in (design.matched, *(c for _, c in design.further)))
    snapshots = []
    for step in steps:
        for seed, network in zip(model.seeds, networks, strict=True):
            seed.load(network, step)
        others = [_rates(subjects.log_odds(stimuli.words), stimuli) for stimuli in further]
        snapshots.append([_in_full(experiment, subjects, main), *others])
    tables, acquired = [], []
    for (name, title), stimuli, each in zip(
        names, (main, *further), zip(*snapshots, strict=True), strict=True
    ):
        curves = {key: np.array([snapshot[key] for snapshot in each]) for key in each[0]}
        tables.append(
            {"rule": np.full(len(steps) * len(networks), name)}
            | _table(curves, steps, experiment.seeds)
        )
        effects = (curves["trigger_rate"] - curves["control_rate"]).T
        logs = np.array(
            [halfway(steps, e) if e[-1] >= settings.min_rate else np.nan for e in effects]
        )
        known = logs[~np.isnan(logs)]
        step_ = _exp(of_seeds(known, (-inf, inf))) if known.size else Estimate()
        is_early = bool((known <= np.log(steps[0])).any())
        row = Acquisition(
            name, title, len(stimuli.trigger), known.size, step_, is_early, mean(effects[:, -1])
        )
        acquired.append((row, logs))
    return Learning(tables[0], stacked(tables[1:]), _order(acquired) if main.control else [])
