"""On a tier: how far does the trigger reach, across what, and does attention follow it?"""

from dataclasses import dataclass, field
from random import Random
from typing import Literal

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.analysis.heads import choosing_half, in_heads, most_attentive
from g2p.analysis.measures.behaviour import describe_words, is_learned, matched_responses
from g2p.analysis.results import Cells, Columns, Row, Tables, by_word_and_seed, cells_of, stacked
from g2p.analysis.statistics import Array, Estimate, contrast, estimate, mean
from g2p.analysis.subjects import Subjects, applied, sides
from g2p.analysis.verdicts import Verdict, is_gain, judge
from g2p.stimuli.baselines import MIN_FRAMES
from g2p.stimuli.stimulus import UNMARKED, Contrast, Stimulus

Behaviour = Literal["transparent", "blocks", "weakens", "inconclusive"]


@dataclass
class Reach(Row):
    """Forced choices in pairs that have one thing in common."""

    frames: int
    trigger_word: str
    control_word: str
    trigger_rate: Estimate
    control_rate: Estimate
    rate_difference: Estimate
    log_odds_difference: Estimate


@dataclass
class AtDistance(Reach):
    distance: int  # The number of segments between the trigger and the target.


@dataclass
class Intervener(Reach):
    segment: str
    on_tier: bool  # In the rule file.
    loss: Estimate  # The trigger's effect in the matched frames, less its effect across this.
    verdict: Behaviour | None


@dataclass
class Focus(Row):
    """The head of each seed that looks most at the trigger. With no distance, over all words."""

    kind: str
    distance: int | None
    frames: int
    trigger: Estimate
    untrained_trigger: float
    between: Estimate  # On one of the segments between.
    over_between: Estimate
    verdict: Verdict | None
    seeds_deciding: int  # Those in which that gap decides on its own.
    beyond: Estimate  # On the tier's next segment, farther from the target than the trigger.
    over_beyond: Estimate
    beyond_verdict: Verdict | None


@dataclass
class Distance(Tables):
    distance: list[AtDistance] = field(default_factory=list)
    distance_attention: list[Focus] = field(default_factory=list)
    interveners: list[Intervener] = field(default_factory=list)
    distance_items: Columns = field(default_factory=dict)

    def summary(self) -> Cells:
        names = ("distance", "distance_attention", "interveners")
        return {name: cells_of(getattr(self, name)) or None for name in names}


def behaviour_of(effect: Estimate, loss: Estimate, threshold: float) -> Behaviour:
    """From the trigger's effect across a segment, and how much of its usual effect that lacks."""
    if effect.high < threshold and loss.low > 0:
        return "blocks"
    if loss.high < threshold:
        return "transparent"
    return "weakens" if is_gain(loss, threshold) and effect.low > 0 else "inconclusive"


def _reach(stimuli: Contrast, log_odds: Array, chosen: np.ndarray) -> Reach:
    trigger, control = (side[:, chosen] for side in sides(log_odds, stimuli))
    shown = int(chosen.argmax())
    return Reach(
        frames=int(chosen.sum()),
        trigger_word=stimuli.trigger[shown].word,
        control_word=stimuli.control[shown].word,
        trigger_rate=estimate(applied(trigger), "rate"),
        control_rate=estimate(applied(control), "rate"),
        rate_difference=contrast(applied(trigger), applied(control), True, "rate"),
        log_odds_difference=contrast(trigger, control, True),
    )


def _intervener(experiment: Experiment, stimuli: Contrast, log_odds: Array) -> Intervener:
    reach = _reach(stimuli, log_odds, np.ones(len(stimuli.trigger), bool))
    usual = applied(experiment.need(matched_responses).log_odds)
    loss = contrast(
        np.subtract(*sides(usual, experiment.design.matched)),
        np.subtract(*sides(applied(log_odds), stimuli)),
        paired=False,
    )
    verdict = behaviour_of(reach.rate_difference, loss, experiment.settings.min_rate)
    return Intervener(
        **vars(reach),
        segment=stimuli.name,
        on_tier=experiment.rule.is_on_tier(stimuli.name, experiment.features),
        loss=loss,
        verdict=verdict if is_learned(experiment) else None,
    )


def _between(stimulus: Stimulus) -> int:
    first, last = sorted(stimulus.site[:2])
    return Random(stimulus.word).choice(range(first + 1, last) or [UNMARKED])


def _beyond(experiment: Experiment, stimulus: Stimulus) -> int:
    place = experiment.rule.trigger_place(
        stimulus.sounds, stimulus.site.trigger, experiment.features
    )
    return place if 0 <= place < len(stimulus.sounds) else UNMARKED


def _on_mark(subjects: Subjects, words: list[Stimulus]) -> dict[str, Array]:
    """By kind: [seed, word, layer, head]."""
    return {kind: w[..., 0] for kind, w in subjects.read(words, ["trigger"]).raw.items()}


def _attention(experiment: Experiment, words: list[Stimulus], groups: list[int]) -> list[Focus]:
    """The heads are chosen on half of the words, and measured on the other half."""
    trained, least, rows = experiment.trained, experiment.settings.min_attention, []
    marks = (
        words,
        [s.marking(_between(s)) for s in words],
        [s.marking(_beyond(experiment, s)) for s in words],
    )
    read, blank = [_on_mark(trained, each) for each in marks], _on_mark(experiment.untrained, words)
    confirms, distances = ~choosing_half(len(words)), np.array([s.site.distance for s in words])
    for kind in blank:
        best, before = (most_attentive(w[kind]) for w in (read[0], blank))
        if not (best and before):
            continue
        for distance in (None, *groups):
            chosen = confirms if distance is None else confirms & (distances == distance)
            trigger, between, beyond = (in_heads(w[kind], best)[:, chosen] for w in read)
            gaps = [contrast(trigger, other, True, "weight") for other in (between, beyond)]
            rows.append(
                Focus(
                    kind=kind,
                    distance=distance,
                    frames=int(chosen.sum()),
                    trigger=estimate(trigger, "weight"),
                    untrained_trigger=mean(in_heads(blank[kind], before)[:, chosen]),
                    between=estimate(between, "weight"),
                    over_between=gaps[0],
                    verdict=judge(gaps[0], least),
                    seeds_deciding=sum(
                        is_gain(contrast(a[None], b[None], True), least)
                        for a, b in zip(trigger, between, strict=True)
                    ),
                    beyond=estimate(beyond, "weight"),
                    over_beyond=gaps[1],
                    beyond_verdict=judge(gaps[1], least),
                )
            )
    return rows


def _items(stimuli: Contrast, log_odds: Array, seeds: list[int], intervener: str | None) -> Columns:
    words = describe_words(stimuli) | {
        "distance": [s.site.distance for s in stimuli.words],
        "intervener": np.full(len(stimuli.words), intervener, object),
    }
    return by_word_and_seed(words, seeds, {"log_odds": log_odds})


def measure(experiment: Experiment) -> Distance:
    design, found, items = experiment.design, Distance(), []
    if (stimuli := design.distances).trigger:
        log_odds = experiment.trained.log_odds(stimuli.words)
        distances = np.array([s.site.distance for s in stimuli.trigger])
        groups = np.flatnonzero(np.bincount(distances) >= MIN_FRAMES).tolist()
        found.distance = [
            AtDistance(**vars(_reach(stimuli, log_odds, distances == n)), distance=n)
            for n in groups
        ]
        found.distance_attention = _attention(experiment, stimuli.trigger, groups)
        items.append(_items(stimuli, log_odds, experiment.seeds, None))
    for segment, stimuli in design.interveners.items():
        log_odds = experiment.trained.log_odds(stimuli.words)
        found.interveners.append(_intervener(experiment, stimuli, log_odds))
        items.append(_items(stimuli, log_odds, experiment.seeds, segment))
    found.distance_items = stacked(items)
    return found
