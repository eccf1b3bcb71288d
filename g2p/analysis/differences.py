"""Do several runs differ? They share their words, and their seeds are independent."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.analysis.measures import factors, routes
from g2p.analysis.measures.behaviour import chosen_responses, further_responses
from g2p.analysis.measures.withheld import touches
from g2p.analysis.results import Row, Tables
from g2p.analysis.statistics import ALPHA, Array, Estimate, Scale, between_runs, holm, mean, ratios
from g2p.analysis.subjects import applied, sides
from g2p.analysis.verdicts import Verdict, is_reliable, judge
from g2p.runs.config import differences

Samples = dict[tuple[str, str], tuple[Array, Scale]]  # By measure and its subject: [seed, word].


@dataclass
class Difference(Row):
    """The run's value, less that of the first run."""

    run: str
    against: str
    settings: str  # Those in which the two configs differ.
    measure: str  # `trigger`, `control`, `target`, `withheld`, `rule`, `factor` or `route`.
    subject: str
    frames: int
    value: float
    against_value: float
    difference: Estimate
    verdict: Verdict | None
    p_adjusted: float  # Holm's, over the measures of these two runs.
    differs: bool


@dataclass
class Differences(Tables):
    run_differences: list[Difference] = field(default_factory=list)


def samples(experiment: Experiment, environments: Sequence[str]) -> Samples:
    """`environments` are those that any of the runs withheld."""
    responses = experiment.need(chosen_responses)
    words, (trigger, control) = (
        responses.stimuli.trigger,
        sides(responses.share(), responses.stimuli),
    )
    found: Samples = {("trigger", ""): (trigger, "rate"), ("control", ""): (control, "rate")}
    targets = list(dict.fromkeys(s.target for s in words)) if experiment.design.rule else []
    for target in targets if targets[1:] else ():
        found["target", target] = trigger[:, np.array([s.target == target for s in words])], "rate"
    for environment in environments:
        chosen = np.array([touches(s.syllables, s.site, [environment]) for s in words])
        found["withheld", environment] = trigger[:, chosen], "rate"
    for rule, each in experiment.need(further_responses):
        found["rule", rule.label] = sides(each.share(), each.stimuli)[0], "rate"
    for name, varied in experiment.need(factors.varied_factors).items():
        found["factor", name] = np.subtract(*varied.sides(applied(varied.log_odds))), "difference"
    if moved := experiment.need(routes.patched):
        for name in ("encoder_trigger", "decoder_prefix"):
            if name in moved:
                found["route", name] = ratios(moved[name], moved["gap"]), "any"
    return found


def _compare(first: Experiment, other: Experiment, environments: Sequence[str]) -> list[Difference]:
    changed = differences(first.model.config, other.model.config)
    settings = [f"{key}: {new} against {old}" for key, (old, new) in changed.items()]
    if first.model.config.data.train != other.model.config.data.train:
        settings.insert(0, "data.train")
    theirs, rows = samples(first, environments), []
    for key, (values, scale) in samples(other, environments).items():
        if key in theirs and theirs[key][0].shape[1] == values.shape[1]:
            gap = between_runs(values, theirs[key][0], scale)
            if verdict := judge(gap, first.settings.min_rate):
                names = (other.model.name, first.model.name, "; ".join(settings), *key)
                means = mean(values), mean(theirs[key][0])
                rows.append(
                    Difference(*names, values.shape[1], *means, gap, verdict, np.nan, False)
                )
    for row, p in zip(rows, holm([row.difference.p for row in rows]), strict=True):
        row.p_adjusted, row.differs = float(p), bool(is_reliable(row.verdict) and p <= ALPHA)
    return rows


def compare(experiments: Sequence[Experiment]) -> Differences:
    """Each further run against the first."""
    first, *others = experiments
    withheld = [e for experiment in experiments for e in experiment.model.config.data.withhold]
    environments = list(dict.fromkeys(withheld))
    return Differences([row for other in others for row in _compare(first, other, environments)])
