"""The model beside people, item by item."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit
from scipy.stats import rankdata

from g2p.analysis.experiment import Experiment
from g2p.analysis.measures.behaviour import reading
from g2p.analysis.results import Cells, Row, Tables
from g2p.analysis.statistics import Array, Estimate, correlation, estimate, of_seeds, pearson
from g2p.analysis.verdicts import Verdict, judge

MIN_CORRELATION = 0.3


@dataclass
class Agreement(Row):
    items: int
    pearson: Estimate
    verdict: Verdict | None
    spearman: Estimate
    model_minus_human: Estimate


@dataclass
class RatedItem(Row):
    word: str
    human: float
    model: Estimate


@dataclass
class Human(Tables):
    human: Agreement | None = None
    human_items: list[RatedItem] = field(default_factory=list)

    def summary(self) -> Cells:
        return {"human": self.human.cells() if self.human else None}


def _agreement(model: Array, people: Array, scale: Callable[[Array], Array]) -> Estimate:
    def of(seeds: Array) -> float:
        return float(pearson(scale(seeds.mean(0)), scale(people)))

    others = [of(np.delete(model, n, 0)) for n in range(len(model))] if len(model) > 1 else [0.0]
    return correlation(of(model), np.array(others), len(people))


def measure(experiment: Experiment) -> Human:
    words = experiment.design.chosen.words
    rated = [n for n, s in enumerate(words) if s.human is not None and s.candidates]
    if not rated:
        return Human()
    people = np.array([words[n].human for n in rated], float)
    model = expit(experiment.need(reading).log_odds[:, rated].astype(float))
    linear = _agreement(model, people, np.asarray)
    return Human(
        Agreement(
            items=len(rated),
            pearson=linear,
            verdict=judge(linear, MIN_CORRELATION),
            spearman=_agreement(model, people, rankdata),
            model_minus_human=estimate(model - people),
        ),
        [RatedItem(words[n].word, people[i], of_seeds(model[:, i])) for i, n in enumerate(rated)],
    )
