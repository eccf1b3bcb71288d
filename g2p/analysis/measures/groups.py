"""The researcher's words, grouped by the further columns of their file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.analysis.heads import choosing_half, in_heads, most_attentive
from g2p.analysis.measures.behaviour import chosen_responses, reading
from g2p.analysis.measures.human import human_rates
from g2p.analysis.results import Cells, Row, Tables, cells_of
from g2p.analysis.statistics import ALPHA, Array, Estimate, contrast, estimate, holm, mean
from g2p.analysis.subjects import CONDITIONS, applied
from g2p.analysis.verdicts import Verdict, is_reliable, judge
from g2p.stimuli.sheet import Value

_FEW, _MOST = 8, 60  # Values in a column that groups unasked, and groups in any.


@dataclass
class Group(Row):
    column: str
    value: str
    condition: str
    words: int
    free_rate: Estimate
    rate: Estimate
    log_odds: Estimate
    human: float
    # In each seed's head that gives the trigger most cross-attention, on the half that confirms it.
    trigger_attention: Estimate
    against_others: Estimate  # Its free rate, less that of the condition's other words.
    verdict: Verdict | None
    p_adjusted: float = float("nan")  # Over the column's groups.
    stands_out: bool = False


@dataclass
class Groups(Tables):
    groups: list[Group] = field(default_factory=list)

    def summary(self) -> Cells:
        return {"groups": cells_of(self.groups) or None}


def _labels(values: Sequence[Value]) -> tuple[list[str], list[str]]:
    """Each word's group, and the groups in order. Many numbers are cut at their quartiles."""
    given = sorted({value for value in values if value is not None})
    names = {value: str(value) for value in given}
    if len(given) > _FEW and not isinstance(given[0], str):
        cuts = np.quantile([value for value in values if value is not None], (0.25, 0.5, 0.75))
        quarters = np.searchsorted(cuts, given)
        for quarter in set(quarters):
            own = [value for value, q in zip(given, quarters, strict=True) if q == quarter]
            names |= dict.fromkeys(own, " to ".join(map(str, dict.fromkeys((own[0], own[-1])))))
    labels = ["" if value is None else names[value] for value in values]
    return labels, list(dict.fromkeys(names.values()))


def _attention(experiment: Experiment) -> Array:
    """[seed, word], with NaN for the words that chose the head."""
    stimuli, read = experiment.design.chosen, experiment.need(reading)
    found, count = np.full(read.log_odds.shape, np.nan), len(stimuli.trigger)
    if "cross" in read.raw:
        weights = read.raw["cross"][..., experiment.design.regions.index("trigger")]
        if best := most_attentive(weights[:, :count]):
            found = in_heads(weights, best)
            found[:, :count][:, choosing_half(count)] = np.nan
    return found


def _groups(experiment: Experiment, column: str, values: Sequence[Value]) -> Iterator[Group]:
    responses, people = experiment.need(chosen_responses), experiment.need(human_rates)
    (labels, names), free = _labels(values), responses.share()
    is_control = np.arange(len(labels)) >= len(responses.stimuli.trigger)
    for side, name in product((0, 1), names[:_MOST]):
        among = (is_control == side) & (np.array(labels) != "")
        chosen = among & (np.array(labels) == name)
        if chosen.any():
            gap = contrast(free[:, chosen], free[:, among & ~chosen], False, "rate")
            yield Group(
                column=column,
                value=name,
                condition=CONDITIONS[side],
                words=int(chosen.sum()),
                free_rate=estimate(free[:, chosen], "rate"),
                rate=estimate(applied(responses.log_odds[:, chosen]), "rate"),
                log_odds=estimate(responses.log_odds[:, chosen]),
                human=mean(people[chosen]),
                trigger_attention=estimate(experiment.need(_attention)[:, chosen], "weight"),
                against_others=gap,
                verdict=judge(gap, experiment.settings.min_rate),
            )


def measure(experiment: Experiment) -> Groups:
    """The columns that were asked for, and any other that has a few values."""
    design, found = experiment.design, Groups()
    for column, by_line in design.notes.columns.items():
        values = [by_line[s.line] for s in design.chosen.words]
        count = len(set(values) - {None})
        if column in design.settings.group or 1 < count <= min(_FEW, len(by_line) - 1):
            rows = list(_groups(experiment, column, values))
            # With two groups, each one's contrast is the other's, and so no further test.
            ps = holm([row.against_others.p for row in rows]) if count > 2 else None
            for number, row in enumerate(rows):
                row.p_adjusted = row.against_others.p if ps is None else float(ps[number])
                row.stands_out = is_reliable(row.verdict) and row.p_adjusted <= ALPHA
            found.groups += rows
    return found
