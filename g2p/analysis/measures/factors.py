"""What else decides whether the rule applies? One thing is changed in a frame at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import nan
from typing import Literal

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.analysis.maxent import corpus_grammar
from g2p.analysis.measures.behaviour import is_learned, reading
from g2p.analysis.results import Cells, Columns, Row, Tables, by_word_and_seed, cells_of, stacked
from g2p.analysis.statistics import ALPHA, Array, Estimate, contrast, divide, estimate, holm, mean
from g2p.analysis.subjects import applied
from g2p.analysis.verdicts import Verdict, is_reliable, judge
from g2p.phonology.rules import PARTS
from g2p.stimuli.slots import places
from g2p.stimuli.stimulus import Stimulus
from g2p.stimuli.variations import Variant

CorpusVerdict = Literal["repeats", "departs", "inconclusive"]


class Varied:
    """One factor's words in a row: the frame and side of each, and its log-odds."""

    def __init__(
        self, frames: list[list[Variant]], respond: Callable[[list[Stimulus]], Array]
    ) -> None:
        variants = [variant for frame in frames for variant in frame]
        self.words = [variant.stimulus for variant in variants]
        self.frame = np.repeat(range(len(frames)), list(map(len, frames)))
        self.at_level = np.array([variant.at_level for variant in variants])
        self.values = np.array([variant.value for variant in variants])
        self.log_odds = respond(self.words)
        self.grammar = np.full(len(variants), nan)  # The log-odds of the corpus's grammar.

    def means(self, values: Array, chosen: np.ndarray) -> Array:
        """[seed, frame]: the mean of [seed, word] values over each frame's chosen words."""
        frames, count = self.frame[chosen], self.frame.max() + 1
        sums = np.array([np.bincount(frames, seed[chosen], count) for seed in values])
        return divide(sums, np.bincount(frames, minlength=count))

    def sides(self, values: Array) -> tuple[Array, Array]:
        """[seed, frame] at the factor's level, and against it."""
        return self.means(values, self.at_level), self.means(values, ~self.at_level)

    def items(self, name: str, seeds: list[int]) -> Columns:
        words = {
            "name": [name] * len(self.words),
            "frame": self.frame + 1,
            "word": [s.word for s in self.words],
            "target": [s.target for s in self.words],
            "value": self.values,
            "at_level": self.at_level,
            "grammar_log_odds": self.grammar,
        }
        return by_word_and_seed(words, seeds, {"log_odds": self.log_odds})


@dataclass
class Effect(Row):
    """An effect is the level less the other side. The verdict and p are of `rate_effect`."""

    name: str
    frames: int = 0
    level_rate: Estimate = Estimate()
    against_rate: Estimate = Estimate()
    rate_effect: Estimate = Estimate()
    verdict: Verdict | None = None
    p: float = nan
    p_adjusted: float = nan
    effect: Estimate = Estimate()  # In log-odds.
    untrained_effect: float = nan
    untrained_rate_effect: float = nan
    # The corpus's grammar, on the same frames.
    corpus_level_rate: float = nan
    corpus_against_rate: float = nan
    corpus_effect: Estimate = Estimate()
    corpus_effect_verdict: Verdict | None = None
    model_minus_corpus: Estimate = Estimate()
    corpus_verdict: CorpusVerdict | None = None
    corpus_p_adjusted: float = nan
    # Where the target stands in the frames of a factor that varies a segment.
    syllables: int | None = None
    site: int | None = None
    level_word: str | None = None
    against_word: str | None = None


@dataclass
class TargetEffect(Row):
    name: str
    target: str
    frames: int
    rate_effect: Estimate
    against_others: Estimate
    is_exception: bool  # It reliably falls short of the other targets, and lacks the effect.


@dataclass
class Value(Row):
    name: str
    value: str
    at_level: bool
    frames: int
    rate: Estimate
    log_odds_from_frame_mean: Estimate


@dataclass
class SlotRate(Row):
    syllable: str
    position: str
    segment: str
    words: int
    rate: float


@dataclass
class Factors(Tables):
    factors: list[Effect]
    factor_targets: list[TargetEffect]
    factor_values: list[Value]
    applied_by_slot: list[SlotRate]
    factor_items: Columns

    def summary(self) -> Cells:
        return {"factors": cells_of(self.factors) if self.applied_by_slot else None}


def against_corpus(
    difference: Estimate, p_adjusted: float, threshold: float
) -> CorpusVerdict | None:
    """The model repeats its corpus only if its effect is shown to be near the grammar's."""
    verdict = judge(difference, threshold)
    if verdict is None:
        return None
    if verdict == "negligible":
        return "repeats"
    return "departs" if is_reliable(verdict) and p_adjusted <= ALPHA else "inconclusive"


def _effect(experiment: Experiment, name: str, varied: Varied) -> Effect:
    settings, log_odds = experiment.settings, varied.log_odds
    rates, corpus = varied.sides(applied(log_odds)), varied.sides(applied(varied.grammar[None]))
    corpus_effect = contrast(*corpus, True, "rate")
    difference = estimate(np.subtract(*rates) - np.subtract(*corpus), "difference")
    rate, shift = contrast(*rates, True, "rate"), contrast(*varied.sides(log_odds), True)
    blank = experiment.first_untrained.log_odds(varied.words)
    # With no rule learned the log-odds may lie near 0, where a trifle flips the rate.
    is_question = is_learned(experiment) or abs(shift.value) >= settings.min_log_odds
    first, is_slot = varied.words[0], not isinstance(experiment.rule.factors[name], str)
    shown = varied.frame == varied.frame.max()
    return Effect(
        name=name,
        frames=rates[0].shape[1],
        level_rate=estimate(rates[0], "rate"),
        against_rate=estimate(rates[1], "rate"),
        rate_effect=rate,
        verdict=judge(rate, settings.min_rate) if is_question else None,
        p=rate.p if is_question else nan,
        effect=shift,
        untrained_effect=mean(np.subtract(*varied.sides(blank))),
        untrained_rate_effect=mean(np.subtract(*varied.sides(applied(blank)))),
        corpus_level_rate=mean(corpus[0]),
        corpus_against_rate=mean(corpus[1]),
        corpus_effect=corpus_effect,
        corpus_effect_verdict=judge(corpus_effect, settings.min_rate),
        model_minus_corpus=difference,
        syllables=len(first.syllables) if is_slot else None,
        site=first.site.syllable + 1 if is_slot else None,
        level_word=varied.words[np.argmax(shown & varied.at_level)].word,
        against_word=varied.words[np.argmax(shown & ~varied.at_level)].word,
    )


def _by_target(overall: Effect, varied: Varied, threshold: float) -> Iterator[TargetEffect]:
    effects = np.subtract(*varied.sides(applied(varied.log_odds)))  # [seed, frame]
    firsts = np.unique(varied.frame, return_index=True)[1]
    targets = np.array([varied.words[n].target for n in firsts])
    names, way = list(dict.fromkeys(targets.tolist())), np.sign(overall.rate_effect.value)
    for target in names if names[1:] else ():
        own, others = effects[:, targets == target], effects[:, targets != target]
        effect, gap = estimate(own, "difference"), contrast(own, others, paired=False)
        falls_short = way * gap.value <= -threshold and gap.p * len(names) <= ALPHA
        is_exception = (
            falls_short and way * effect.value < threshold and is_reliable(overall.verdict)
        )
        yield TargetEffect(overall.name, target, own.shape[1], effect, gap, bool(is_exception))


def _values(name: str, varied: Varied) -> Iterator[Value]:
    log_odds = varied.log_odds
    centred = log_odds - varied.means(log_odds, np.ones_like(varied.at_level))[:, varied.frame]
    for at_level in (True, False):
        for value in np.unique(varied.values[varied.at_level == at_level]):
            chosen = varied.values == value
            rate = estimate(applied(log_odds[:, chosen]), "rate")
            yield Value(
                name, str(value), at_level, int(chosen.sum()), rate, estimate(centred[:, chosen])
            )


def _by_slot(experiment: Experiment) -> list[SlotRate]:
    """The application rate by the segment in each slot. It suggests suspects, and tests none."""
    groups, log_odds = defaultdict(list), experiment.need(reading).log_odds
    for word, stimulus in enumerate(experiment.design.chosen.trigger):
        numbers = places(stimulus.syllables, stimulus.site)
        for place in ("first", "trigger", "target"):
            for part, segments in zip(PARTS, stimulus.syllables[numbers[place]], strict=True):
                groups[place, part, " ".join(segments) or "∅"].append(word)
    return [
        SlotRate(*slot, len(words), mean(applied(log_odds[:, words])))
        for slot, words in sorted(groups.items())
    ]


def varied_factors(experiment: Experiment) -> dict[str, Varied]:
    """Those of the rule file that have frames."""
    made, respond = experiment.design.factors, experiment.trained.log_odds
    varied = {name: Varied(frames, respond) for name, frames in made.items() if frames}
    if grammar := experiment.need(corpus_grammar):
        for each in varied.values():
            each.grammar = grammar.log_odds(each.words)
    return varied


def measure(experiment: Experiment) -> Factors:
    if not experiment.design.rule:
        return Factors([], [], [], [], {})
    varied = experiment.need(varied_factors)
    effects = [
        _effect(experiment, name, varied[name]) if name in varied else Effect(name)
        for name in experiment.rule.factors
    ]
    own = holm([row.p for row in effects])
    departures = holm([row.model_minus_corpus.p if row.verdict else nan for row in effects])
    for row, *adjusted in zip(effects, own, departures, strict=True):
        row.p_adjusted, row.corpus_p_adjusted = adjusted
        if row.verdict:
            row.corpus_verdict = against_corpus(
                row.model_minus_corpus, row.corpus_p_adjusted, experiment.settings.min_rate
            )
    return Factors(
        factors=effects,
        factor_targets=[
            each
            for row in effects
            if row.frames
            for each in _by_target(row, varied[row.name], experiment.settings.min_rate)
        ],
        factor_values=[row for name, each in varied.items() for row in _values(name, each)],
        applied_by_slot=_by_slot(experiment),
        factor_items=stacked([each.items(name, experiment.seeds) for name, each in varied.items()]),
    )
