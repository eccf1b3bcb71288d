"""One module a measure. Its `tell` puts that measure's rows into sentences and figures.

No verdict is reached here: each is read from a row.
"""

from collections.abc import Callable, Iterator

from g2p.analysis.results import RunResults
from g2p.report.section import Section
from g2p.report.sections import (
    attention,
    behaviour,
    corpus,
    counts,
    discovery,
    distance,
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

TELLERS: tuple[Callable[[RunResults], Iterator[Section]], ...] = (
    behaviour.tell,
    human.tell,
    groups.tell,
    withheld.tell,
    distance.tell,
    attention.tell,
    knockouts.tell,
    grid.tell,
    routes.tell,
    natural_class.tell,
    factors.tell,
    discovery.tell,
    stratum.tell,
    learning.tell,
    corpus.tell,
    counts.tell,
    probing.tell,
    materials.tell,
)
