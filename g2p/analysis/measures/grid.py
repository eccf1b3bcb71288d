"""What else does the model look at? Grid 1 has the environment, and Grid 2 does not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.analysis.heads import (
    MIN_WORDS,
    Cell,
    Choice,
    Comparison,
    Head,
    SeedHead,
    Side,
    Weights,
    best_heads,
    choosing_half,
    compare_cells,
)
from g2p.analysis.measures.attention import conditions, untrained_reading
from g2p.analysis.measures.behaviour import chosen_responses, reading
from g2p.analysis.results import NO_TABLE, Cells, Columns, Row, Tables, cells_of, stacked
from g2p.analysis.statistics import Array, Estimate, contrast, mean
from g2p.analysis.subjects import Reading, Subjects
from g2p.analysis.verdicts import Verdict, judge
from g2p.stimuli.regions import membership
from g2p.stimuli.stimulus import Stimulus

# Most weights are small, so the bins are equal on a square-root scale.
EDGES = np.linspace(0, 1, 21) ** 2
_CHOICES: tuple[Choice, ...] = ("contrast", "loss")


@dataclass
class Bin(Row):
    region: str
    seed: int
    layer: int
    head: int
    condition: str
    from_: float
    to: float
    words: int


@dataclass
class GridHead(Head):
    strongest: bool  # Of the regions that never hold the trigger, on the half that chooses.


@dataclass
class OutcomeCell(Cell):
    applied: float
    not_applied: float


@dataclass
class OutcomeHead(Row):
    """The head that looks most at a region where the rule applied, against where it did not."""

    seed: int
    region: str
    layer: int
    head: int
    applied: float
    not_applied: float
    difference: Estimate
    verdict: Verdict | None


@dataclass
class Grid(Tables):
    grid: list[Bin] = field(default_factory=list)
    grid_heads: list[GridHead] = field(default_factory=list)
    grid_heads_by_seed: list[SeedHead] = field(default_factory=list)
    outcome_grid: list[Bin] = field(default_factory=list)
    outcome_heads: list[OutcomeHead] = field(default_factory=list)
    applied_by_attention: list[OutcomeCell] = field(default_factory=list)
    item_attention: Columns = field(default_factory=dict)
    asked: list[str] = field(default_factory=list, metadata=NO_TABLE)
    words: tuple[int, int] = field(default=(0, 0), metadata=NO_TABLE)  # In each grid.

    def head(self, region: str, by: Choice = "contrast") -> GridHead | None:
        return next((h for h in self.grid_heads if (h.region, h.chosen_by) == (region, by)), None)

    def seeds(self, region: str, by: Choice = "contrast") -> list[SeedHead]:
        return [h for h in self.grid_heads_by_seed if (h.region, h.chosen_by) == (region, by)]

    def summary(self) -> Cells:
        return {"grid": cells_of(self.grid_heads) or None}


def _bins(region: str, seed: int, condition: str, weights: Array) -> Iterator[Bin]:
    """From [word, layer, head] weights. A word that lacks the region is in no bin."""
    for layer, head in np.ndindex(weights.shape[1:]):
        counts, _ = np.histogram(weights[:, layer, head].clip(0, 1), EDGES)
        for n, count in enumerate(counts.tolist()):
            yield Bin(region, seed, layer, head, condition, EDGES[n], EDGES[n + 1], count)


def _heads(comparison: Comparison, words: Sequence[Stimulus]) -> list[GridHead]:
    members = membership(words, comparison.regions)
    holds_trigger = (members & members[:, :1]).sum((0, 2)) > 0
    choices = list(product(comparison.regions, _CHOICES))
    promise = {
        (region, by): best.promise
        for region, by in choices
        if not holds_trigger[comparison.regions.index(region)]
        and (best := comparison.best("cross", region, by))
    }
    strongest = max(promise, key=promise.__getitem__, default=None)
    heads = filter(None, (comparison.overall("cross", *choice) for choice in choices))
    return [GridHead(**vars(h), strongest=(h.region, h.chosen_by) == strongest) for h in heads]


def _by_outcome(experiment: Experiment, weights: Weights, drawn: list[str], found: Grid) -> None:
    """Within Grid 1, each seed's words with the change against its words without it."""
    design, settings = experiment.design, experiment.settings
    count = len(design.grid.trigger)
    outcomes, choosing = experiment.need(chosen_responses).outcomes[:, :count], choosing_half(count)
    for n, seed in enumerate(experiment.seeds):
        groups = {"applied": outcomes[n] == "changed", "not_applied": outcomes[n] != "changed"}
        if min(group.sum() for group in groups.values()) < MIN_WORDS:
            continue
        first, second = ({k: w[n, group] for k, w in weights.items()} for group in groups.values())
        cells = compare_cells(first, second, False, design.regions, settings.resamples)
        found.applied_by_attention += [OutcomeCell(seed, *cell) for cell in cells]
        for region in drawn:
            values = weights["cross"][n, ..., design.regions.index(region)]
            present = ~np.isnan(values[:, 0, 0])
            if min((group & present).sum() for group in groups.values()) < MIN_WORDS:
                continue
            for name, group in groups.items():
                found.outcome_grid += _bins(region, seed, name, values[group])
            yes, no = (Side(values[None, group], choosing[group]) for group in groups.values())
            if best := best_heads(yes, no):
                difference = contrast(best.first, best.second, paired=False)
                (layer, head), a, b = best.heads[0], mean(best.first), mean(best.second)
                verdict = judge(difference, settings.min_attention)
                found.outcome_heads.append(
                    OutcomeHead(seed, region, layer, head, a, b, difference, verdict)
                )


def _item_table(
    experiment: Experiment, condition: str, words: Sequence[Stimulus], weights: Weights
) -> Columns:
    """A row for each kind, word, seed, layer and head, and a column for each region."""
    about = {
        "word": np.array([s.word for s in words], object),
        "line": np.array([s.line for s in words]),
        "pair": np.array([s.pair for s in words], object),
        "syllables": np.array([len(s.syllables) for s in words]),
        "site": np.array([s.site.syllable + 1 for s in words]),
        "half": np.array(["confirm", "choose"], object)[choosing_half(len(words)).astype(int)],
    }
    parts = []
    for kind, values in weights.items():
        values = values.swapaxes(0, 1)
        word, seed, layer, head = np.indices(values.shape[:4], np.int32).reshape(4, -1)
        # Five decimals keep the file short, and change no mean that the report prints.
        regions = values.reshape(len(word), -1).round(5).T
        parts.append(
            {name: column[word] for name, column in about.items()}
            | {"condition": np.full(len(word), condition, object)}
            | {"seed": np.array(experiment.seeds)[seed], "kind": np.full(len(word), kind, object)}
            | {"layer": layer, "head": head}
            | dict(zip(experiment.design.regions, regions, strict=True))
        )
    return stacked(parts)


def _grids(experiment: Experiment, subjects: Subjects, read: Reading) -> tuple[Weights, Weights]:
    design = experiment.design
    first, second = conditions(read.raw, design.chosen)
    if design.grid is not design.chosen:
        second = subjects.read(design.grid.control, design.regions).raw
    return first, second


def measure(experiment: Experiment) -> Grid:
    design, read = experiment.design, experiment.need(reading)
    if not read.raw:
        return Grid()
    chosen, grid, drawn = design.chosen, design.grid, ["trigger", *design.asked_regions]
    found = Grid(asked=design.asked_regions, words=(len(grid.trigger), len(grid.control)))
    triggers, controls = conditions(read.raw, chosen)
    items = [("trigger", chosen.trigger, triggers), ("control", chosen.control, controls)]
    _by_outcome(experiment, triggers, drawn, found)
    if grid.control:
        comparison = Comparison(
            _grids(experiment, experiment.trained, read),
            _grids(experiment, experiment.untrained, experiment.need(untrained_reading)),
            grid.paired,
            design.regions,
            experiment.settings.min_attention,
        )
        if grid is not chosen:
            items.append(("grid_2", grid.control, comparison.trained[1]))
        found.grid_heads = _heads(comparison, grid.trigger)
        for region, by in product(design.regions, _CHOICES):
            found.grid_heads_by_seed += comparison.by_seed("cross", region, experiment.seeds, by)
        for region in drawn:
            for condition, weights in zip(("trigger", "control"), comparison.trained, strict=True):
                values = weights["cross"][..., design.regions.index(region)]
                for seed, of_seed in zip(experiment.seeds, values, strict=True):
                    found.grid += _bins(region, seed, condition, of_seed)
    found.item_attention = stacked([_item_table(experiment, *each) for each in items if each[1]])
    return found
