"""What decides the rule, whether or not the rule file suspects it?

Suspects are chosen on one half of the crossed frames, and tested on the other by a matched change.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import nan
from typing import NamedTuple

import numpy as np
import yaml

from g2p.analysis.experiment import Experiment
from g2p.analysis.measures.behaviour import is_learned
from g2p.analysis.measures.factors import Varied
from g2p.analysis.measures.factors import measure as listed_factors
from g2p.analysis.results import NO_TABLE, Cells, Columns, Row, Tables, by_word_and_seed, stacked
from g2p.analysis.scan import Suspect, additive_effects, scan
from g2p.analysis.sites import target_sites
from g2p.analysis.statistics import ALPHA, Array, Estimate, contrast, divide, holm, mean
from g2p.analysis.subjects import applied
from g2p.analysis.verdicts import Verdict, is_reliable, judge
from g2p.phonology.rules import Factor
from g2p.phonology.segments import Syllable
from g2p.stimuli.crossing import Crossing
from g2p.stimuli.frames import Frames
from g2p.stimuli.slots import places
from g2p.stimuli.stimulus import Stimulus
from g2p.stimuli.variations import segment_in, side, slot_variants

_VALUES = 3  # The most segments tried on each side, in one frame.
_MIN_SYLLABLES = 4  # Of a class, to ask whether a few of them make its effect.


@dataclass
class Share(Row):
    """Of the variance in log-odds, as the mean over seeds and in the two most different."""

    syllable: str  # Or `interactions`, for what no one syllable accounts for.
    syllables: int | None
    share: float
    least: float
    most: float


@dataclass
class SyllableRate(Row):
    syllable: str  # Its place.
    form: str
    words: int
    rate: float
    held_rate: float  # With the other syllables held, as in the next.
    log_odds_effect: float
    corpus_sites: int
    corpus_rate: float


@dataclass
class Find(Row):
    name: str
    syllable: str
    position: str
    level: list[str]
    against: list[str]
    segments: list[str]  # Those of the level that the frames have.
    scan_effect: float  # On the half that chose it.
    frames: int
    level_rate: float
    against_rate: float
    rate_effect: Estimate
    verdict: Verdict | None
    p_adjusted: float  # Holm's, over the suspects.
    confirmed: bool
    level_word: str
    against_word: str
    rule_line: str


@dataclass
class Spread(Row):
    """A factor's effect in the crossed frames, with and without the syllables that show it most."""

    name: str
    is_listed: bool  # In the rule file.
    syllable: str
    syllables: int
    effect: float
    left_out: int  # A quarter of its syllables.
    effect_without: float
    rests_on_few: bool  # Less than half is left.
    showing: list[str]  # The two syllables that show it most, and the two that show it least.
    lacking: list[str]


@dataclass
class Discovery(Tables):
    variance: list[Share] = field(default_factory=list)
    syllables: list[SyllableRate] = field(default_factory=list)
    discovery: list[Find] = field(default_factory=list)
    factor_spread: list[Spread] = field(default_factory=list)
    crossed_items: Columns = field(default_factory=dict)
    discovery_items: Columns = field(default_factory=dict)
    words: int = field(default=0, metadata=NO_TABLE)
    rate: float = field(default=nan, metadata=NO_TABLE)
    varies: bool = field(default=False, metadata=NO_TABLE)  # Some syllables' rates differ enough.

    @property
    def confirmed(self) -> list[Find]:
        return [row for row in self.discovery if row.confirmed]

    def summary(self) -> Cells:
        shares = {row.syllable: row.cells()["share"] for row in self.variance}
        return {
            "variance": dict.fromkeys(("first", "trigger", "target")) | shares if shares else None,
            "discovered": [row.cells() for row in self.confirmed] if shares else None,
        }


class Tested(NamedTuple):
    find: Find
    factor: Factor
    varied: Varied


def _test(name: str, suspect: Suspect, varied: Varied, threshold: float) -> Find:
    factor, rates = suspect.factor, varied.sides(applied(varied.log_odds))
    effect = contrast(*rates, True, "rate")
    shown = varied.frame == np.argmax(np.sign(suspect.effect) * mean(np.subtract(*rates), 0))
    stated = factor.model_dump(mode="json", exclude_defaults=True)
    line = yaml.safe_dump(
        stated, default_flow_style=True, allow_unicode=True, sort_keys=False, width=9999
    )
    # The example is the pair of words that shows the effect best.
    signed = np.sign(suspect.effect) * varied.log_odds.mean(0)
    return Find(
        name=name,
        syllable=factor.syllable,
        position=factor.position,
        level=list(factor.level),
        against=list(factor.against),
        segments=sorted(set(varied.values[varied.at_level].tolist())),
        scan_effect=suspect.effect,
        frames=rates[0].shape[1],
        level_rate=mean(rates[0]),
        against_rate=mean(rates[1]),
        rate_effect=effect,
        verdict=judge(effect, threshold),
        p_adjusted=nan,
        confirmed=False,
        level_word=varied.words[np.where(shown & varied.at_level, signed, -np.inf).argmax()].word,
        against_word=varied.words[np.where(shown & ~varied.at_level, signed, np.inf).argmin()].word,
        rule_line=f"{name}: {line.strip()}",
    )


def discover(
    frames: Frames,
    crossed: Crossing,
    log_odds: Array,
    respond: Callable[[list[Stimulus]], Array],
) -> list[Tested]:
    """`log_odds` are the crossed words', and `respond` gives any other words'. Strongest first."""
    settings, half, tested = frames.settings, len(crossed.words) // 2, list[Tested]()
    rates = mean(applied(log_odds[:, :half]), 0)
    choosing = crossed._replace(words=crossed.words[:half])
    seen = {s.word for s in choosing.words}
    for suspect in scan(choosing, rates, frames.features, settings.min_rate / 2):
        frames.restart("confirmation")
        made = (slot_variants(frames, suspect.factor, s, _VALUES) for s in crossed.words[half:])
        fresh = (each for each in made if each and seen.isdisjoint(v.stimulus.word for v in each))
        if groups := list(islice(fresh, settings.frames // 4)):
            varied, name = (
                Varied(groups, respond),
                f"{suspect.factor.syllable}_{suspect.factor.position}",
            )
            name += "_2" * any(each.find.name == name for each in tested)
            tested.append(
                Tested(_test(name, suspect, varied, settings.min_rate), suspect.factor, varied)
            )
    for (row, *_), p in zip(tested, holm([t.find.rate_effect.p for t in tested]), strict=True):
        row.p_adjusted, is_as_chosen = float(p), row.rate_effect.value * row.scan_effect > 0
        row.confirmed = bool(row.verdict == "decides" and is_as_chosen and p <= ALPHA)
    return sorted(tested, key=lambda each: -abs(each.find.rate_effect.value))


def crossed_log_odds(experiment: Experiment) -> Array:
    """[seed, word]"""
    return experiment.trained.log_odds(experiment.design.crossed.words).astype(float)


def tested_suspects(experiment: Experiment) -> list[Tested]:
    def respond(words: list[Stimulus]) -> Array:
        return experiment.trained.log_odds(experiment.decisions(words))

    log_odds = experiment.need(crossed_log_odds)
    return discover(experiment.frames, experiment.design.crossed, log_odds, respond)


def by_syllable(words: Sequence[Stimulus], number: int) -> tuple[list[Syllable], np.ndarray]:
    """The different syllables in this place, and for each word the index of its own."""
    index: dict[Syllable, int] = {}
    groups = [index.setdefault(s.syllables[number], len(index)) for s in words]
    return list(index), np.array(groups)


def group_means(values: Array, groups: np.ndarray) -> Array:
    """From [seed, word] to [seed, group]."""
    return divide(np.array([np.bincount(groups, seed) for seed in values]), np.bincount(groups))


def variance_shares(log_odds: Array, groupings: Sequence[np.ndarray]) -> Array:
    """[grouping], for one seed. What a group's mean would pick up by chance is taken off."""
    effects, sizes = additive_effects(log_odds, groupings), [len(set(g)) - 1 for g in groupings]
    noise = (log_odds - sum(effects)).var() / max(len(log_odds) - sum(sizes) - 1, 1)
    variances = np.array([effect.var() for effect in effects]) - noise * np.array(sizes)
    return divide(variances.clip(0), log_odds.var())


def _shares(crossed: Crossing, log_odds: Array, groupings: list[np.ndarray]) -> list[Share]:
    shares = np.array([variance_shares(seed, groupings) for seed in log_odds])
    shares = np.column_stack([shares, (1 - shares.sum(1)).clip(0)])
    sizes = [int(groups.max()) + 1 for groups in groupings]
    return [
        Share(name, size, column.mean(), column.min(), column.max())
        for name, size, column in zip(
            (*crossed.names, "interactions"), (*sizes, None), shares.T, strict=True
        )
    ]


def _syllables(
    experiment: Experiment, log_odds: Array, groupings: list[np.ndarray]
) -> Iterator[SyllableRate]:
    crossed, real = experiment.design.crossed, defaultdict(list)
    for found in experiment.need(target_sites):
        for name, number in places(found.syllables, found.site).items():
            real[name, found.syllables[number]].append(found.applied)
    rates = applied(log_odds).mean(0)
    effects = [additive_effects(values, groupings) for values in (rates, log_odds.mean(0))]
    for number, (name, groups) in enumerate(zip(crossed.names, groupings, strict=True)):
        raw, held, shifts = group_means(np.array([rates, *(e[number] for e in effects)]), groups)
        syllables, counts = by_syllable(crossed.words, number)[0], np.bincount(groups)
        held = (rates.mean() + held).clip(0, 1)
        for n in np.lexsort((-shifts, -held)):
            form, sites = experiment.language.spell([syllables[n]]) or "", real[name, syllables[n]]
            figures = raw[n], held[n], shifts[n], len(sites), mean(sites)
            yield SyllableRate(name, form, counts[n], *figures)


def _spread(experiment: Experiment, name: str, factor: Factor, effect: float) -> Spread | None:
    words, rates = (
        experiment.design.crossed.words,
        mean(applied(experiment.need(crossed_log_odds)), 0),
    )
    segments = (segment_in(factor.syllable, factor.position, s.syllables, s.site) for s in words)
    sides = np.array([side(factor, segment, experiment.features) for segment in segments], float)
    own, number = (
        np.flatnonzero(sides == 1),
        places(words[0].syllables, words[0].site)[factor.syllable],
    )
    syllables, groups = by_syllable([words[n] for n in own], number)
    if factor.hold or len(syllables) < _MIN_SYLLABLES:
        return None
    gaps = group_means(rates[None, own], groups)[0] - mean(rates[sides == 0])
    order, few = np.argsort(-np.sign(effect) * gaps, kind="stable"), len(syllables) // 4
    forms = [experiment.language.spell([syllables[n]]) or "" for n in order]
    whole, rest = gaps.mean(), gaps[order[few:]].mean()
    return Spread(
        name=name,
        is_listed=name in experiment.rule.factors and experiment.rule.factors[name] is factor,
        syllable=experiment.design.crossed.names[number],
        syllables=len(syllables),
        effect=whole,
        left_out=few,
        effect_without=rest,
        rests_on_few=rest / effect < 0.5 * min(whole / effect, 1) or whole / effect <= 0,
        showing=forms[:2],
        lacking=forms[:-3:-1],
    )


def _spreads(experiment: Experiment, tested: Sequence[Tested]) -> list[Spread]:
    factors = [
        (t.find.name, t.factor, t.find.rate_effect.value) for t in tested if t.find.confirmed
    ]
    for row in experiment.need(listed_factors).factors:
        if is_reliable(row.verdict) and isinstance(
            factor := experiment.rule.factors[row.name], Factor
        ):
            factors.append((row.name, factor, row.rate_effect.value))
    return list(filter(None, (_spread(experiment, *each) for each in factors)))


def measure(experiment: Experiment) -> Discovery:
    crossed = experiment.design.crossed
    if not (crossed.words and is_learned(experiment)):
        return Discovery()
    log_odds, tested = experiment.need(crossed_log_odds), experiment.need(tested_suspects)
    groupings = [by_syllable(crossed.words, n)[1] for n in range(len(crossed.names))]
    syllables = list(_syllables(experiment, log_odds, groupings))
    words: dict[str, object] = {"word": [s.word for s in crossed.words]}
    words["half"] = np.where(
        np.arange(len(crossed.words)) < len(crossed.words) // 2, "choose", "confirm"
    )
    for number, name in enumerate(crossed.names):
        forms = [experiment.language.spell([s]) for s in by_syllable(crossed.words, number)[0]]
        words[name] = np.array(forms)[groupings[number]]
    deciles = [
        np.quantile([row.held_rate for row in syllables if row.syllable == name], (0.1, 0.9))
        for name in crossed.names
    ]
    return Discovery(
        variance=_shares(crossed, log_odds, groupings),
        syllables=syllables,
        discovery=[each.find for each in tested],
        factor_spread=_spreads(experiment, tested),
        crossed_items=by_word_and_seed(words, experiment.seeds, {"log_odds": log_odds}),
        discovery_items=stacked([t.varied.items(t.find.name, experiment.seeds) for t in tested]),
        words=len(crossed.words),
        rate=mean(applied(log_odds)),
        varies=any(high - low >= experiment.settings.min_rate for low, high in deciles),
    )
