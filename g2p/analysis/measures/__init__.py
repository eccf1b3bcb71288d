"""One module a question. Its `measure` gives tables, with the verdicts among their columns.

A measure asks for what it needs from another with `experiment.need`. Its sentences and figures
are in the module of the same name in `report/sections/`.
"""

from collections.abc import Callable

from g2p.analysis.experiment import Experiment
from g2p.analysis.measures import (
    attention,
    behaviour,
    corpus,
    counts,
    discovery,
    distance,
    examples,
    factors,
    grid,
    groups,
    human,
    knockouts,
    learning,
    materials,
    natural_class,
    probing,
    routes,
    stratum,
    withheld,
)
from g2p.analysis.results import Tables

MEASURES: tuple[Callable[[Experiment], Tables], ...] = (
    materials.measure,
    behaviour.measure,
    attention.measure,
    distance.measure,
    knockouts.measure,
    grid.measure,
    routes.measure,
    natural_class.measure,
    factors.measure,
    discovery.measure,
    stratum.measure,
    learning.measure,
    corpus.measure,
    counts.measure,
    withheld.measure,
    human.measure,
    groups.measure,
    probing.measure,
    examples.measure,
)
