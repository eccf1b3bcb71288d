"""Does the model look at the trigger at the decision step?"""

from collections import Counter
from dataclasses import dataclass

from g2p.analysis.experiment import Experiment
from g2p.analysis.heads import Cell, Choice, Comparison, Head, SeedHead, Weights, compare_cells
from g2p.analysis.measures.behaviour import reading
from g2p.analysis.results import Cells, Row, Tables, cells_of
from g2p.analysis.statistics import Array
from g2p.analysis.subjects import CONDITIONS, Reading, most_attended, sides
from g2p.phonology.features import Features
from g2p.stimuli.stimulus import UNMARKED, Contrast, Stimulus


@dataclass
class ContrastCell(Cell):
    trigger: float
    control: float


@dataclass
class TopSegment(Row):
    condition: str
    rank: int
    role: str
    share: float


@dataclass
class Attention(Tables):
    attention: list[ContrastCell]
    attention_norm: list[ContrastCell]
    heads: list[Head]
    heads_by_seed: list[SeedHead]
    top_segments: list[TopSegment]

    def on_trigger(self, by: Choice = "contrast") -> list[Head]:
        """One for each kind of attention."""
        return [row for row in self.heads if (row.region, row.chosen_by) == ("trigger", by)]

    def summary(self) -> Cells:
        names = ("attention", "attention_norm", "heads")
        return {name: cells_of(getattr(self, name)) or None for name in names}


def untrained_reading(experiment: Experiment) -> Reading:
    return experiment.untrained.read(experiment.design.chosen.words, experiment.design.regions)


def conditions(weights: Weights, stimuli: Contrast) -> tuple[Weights, Weights]:
    first, second = ({k: sides(w, stimuli)[side] for k, w in weights.items()} for side in (0, 1))
    return first, second


def _cells(
    experiment: Experiment, weights: Weights, stimuli: Contrast, regions: list[str]
) -> list[ContrastCell]:
    rows = []
    for n, seed in enumerate(experiment.seeds):
        first, second = (
            {kind: w[n] for kind, w in side.items()} for side in conditions(weights, stimuli)
        )
        found = compare_cells(first, second, stimuli.paired, regions, experiment.settings.resamples)
        rows += [ContrastCell(seed, *cell) for cell in found]
    return rows


def _role(stimulus: Stimulus, sound: int, features: Features) -> str:
    trigger, target, _ = stimulus.site
    if sound == trigger:
        return "trigger"
    kind = "vowel" if features.is_vowel(stimulus.sounds[sound]) else "consonant"
    trigger = target if trigger == UNMARKED else trigger
    if min(trigger, target) < sound < max(trigger, target):
        return f"{kind} within the site"
    if sound in (min(trigger, target) - 1, max(trigger, target) + 1):
        return f"{kind} just {'before' if sound < target else 'after'} the site"
    return f"{'earlier' if sound < target else 'later'} {kind}"


def _top_segments(
    last_layer: Array, stimuli: Contrast, k: int, features: Features
) -> list[TopSegment]:
    """How often each role in the word is the most attended, the second most, and so on."""
    rows = []
    for condition, words, values in zip(
        CONDITIONS, (stimuli.trigger, stimuli.control), sides(last_layer, stimuli), strict=True
    ):
        counts = Counter(
            (rank, _role(stimulus, sound, features))
            for seed in values
            for stimulus, weights in zip(words, seed, strict=True)
            for rank, sound in enumerate(most_attended(weights, stimulus, k), 1)
        )
        rows += [
            TopSegment(condition, rank, role, count / (len(values) * len(words)))
            for (rank, role), count in sorted(counts.items(), key=lambda i: (i[0][0], -i[1]))
        ]
    return rows


def _within_words(words: list[Stimulus]) -> Contrast:
    """With no controls, a marked trigger is set against another segment of its own word."""
    marked = [s for s in words if s.site.trigger != UNMARKED]
    return Contrast("within", marked, [s.marking(s.other_sound()) for s in marked], paired=True)


def measure(experiment: Experiment) -> Attention:
    read, design, settings = experiment.need(reading), experiment.design, experiment.settings
    if not read.raw:
        return Attention([], [], [], [], [])
    stimuli, regions = design.chosen, design.regions
    top = _top_segments(read.last_layer, stimuli, settings.top_k, experiment.features)
    if stimuli.control:
        blank = experiment.need(untrained_reading)
    elif (stimuli := _within_words(stimuli.trigger)).trigger:
        regions = ["trigger"]
        read, blank = (
            s.read(stimuli.words, regions) for s in (experiment.trained, experiment.untrained)
        )
    else:
        return Attention([], [], [], [], top)
    comparison = Comparison(
        conditions(read.raw, stimuli),
        conditions(blank.raw, stimuli),
        stimuli.paired,
        regions,
        settings.min_attention,
    )
    heads = [comparison.overall(kind, region) for kind in read.raw for region in regions]
    # A head that always reads the previous segment can carry a rule and show no contrast.
    heads += [comparison.overall(kind, "trigger", "level") for kind in read.raw]
    return Attention(
        attention=_cells(experiment, read.raw, stimuli, regions),
        attention_norm=_cells(experiment, read.norm, stimuli, regions),
        heads=[head for head in heads if head],
        heads_by_seed=[
            row
            for kind in read.raw
            for row in comparison.by_seed(kind, "trigger", experiment.seeds)
        ],
        top_segments=top,
    )
