"""Does the model infer a word's stratum from its sounds, and use it? It never sees the label."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import nan
from random import Random
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import stdtrit

from g2p.analysis import steering
from g2p.analysis.experiment import Experiment
from g2p.analysis.measures.behaviour import is_learned
from g2p.analysis.measures.discovery import (
    Tested,
    by_syllable,
    crossed_log_odds,
    group_means,
    tested_suspects,
)
from g2p.analysis.results import NO_TABLE, Cells, Columns, Row, Tables, by_word_and_seed, cells_of
from g2p.analysis.sites import target_sites, training_sites
from g2p.analysis.statistics import ALPHA, Estimate, contrast, estimate, holm, mean, pearson
from g2p.analysis.strata import Scorer
from g2p.analysis.subjects import applied
from g2p.analysis.verdicts import Verdict, judge
from g2p.phonology.rules import Site
from g2p.stimuli.slots import places
from g2p.stimuli.stimulus import UNMARKED, Stimulus

SINO_KOREAN, OTHER = "Sino-Korean", "not Sino-Korean"
_SAMPLE, _MIN_WORDS = 40_000, 50  # Training words to fit on, and the fewest of either stratum.
_DIRECTION_WORDS, _SHUFFLES = 256, 16
Use = Literal["uses", "follows", "ignores", "inconclusive"]


@dataclass
class Following(Row):
    """The half of a place's syllables that sound more like the stratum, against the other half."""

    syllable: str
    syllables: int
    like_rate: float
    unlike_rate: float
    rate_effect: Estimate  # Its interval is over syllables and seeds.
    verdict: Verdict | None
    p_adjusted: float
    follows: bool


@dataclass
class Absorption(Row):
    name: str  # Of a discovered factor.
    effect: float
    held_effect: float  # With the score of its syllable held.
    absorbed: bool  # Less than half is left.


@dataclass
class Steering(Row):
    """What changes between taking the direction off every encoder state, and adding it."""

    test: Literal["stratum", "untrained", "other rule"]
    rule: str
    frames: int
    log_odds_shift: Estimate
    rate_shift: Estimate
    shortfall: Estimate  # The first row's shift in log-odds, less this one's.


@dataclass
class Finding(Row):
    verdict: Use
    label: str  # The stratum in which the corpus applies the rule more.
    other_label: str
    label_sites: int
    other_sites: int
    label_rate: float
    other_rate: float
    fitted_words: int  # Training words with no site of the rule.
    accuracy: (
        float  # Of the phonotactic model on the dev and test words: the mean over both strata.
    )
    correlation: float  # Of a crossed frame's score with its log-odds, as the mean over seeds.
    follows: bool
    random_spread: float = nan  # The root mean square of the shifts along random directions.
    beats_random: bool | None = None
    moves: bool | None = None  # The shift is reliable, and reliably beyond every control's.


@dataclass
class Stratum(Tables):
    stratum: Finding | None = None
    stratum_syllables: list[Following] = field(default_factory=list)
    stratum_factors: list[Absorption] = field(default_factory=list)
    stratum_steering: list[Steering] = field(default_factory=list)
    stratum_scores: Columns = field(default_factory=dict)
    steering_items: Columns = field(default_factory=dict)
    random_shifts: Sequence[float] = field(default=(), metadata=NO_TABLE)

    def summary(self) -> Cells:
        parts = {"syllables": self.stratum_syllables, "factors": self.stratum_factors}
        details = {name: cells_of(rows) for name, rows in parts.items()}  # type: ignore[arg-type]
        details["steering"] = cells_of(self.stratum_steering)
        return {"stratum": self.stratum and self.stratum.cells() | details}


class Labelled(NamedTuple):
    label_of: Callable[[str], str | None]
    outcomes: dict[str, list[bool]]  # By label, at the training words' sites. The likelier first.
    words: list[list[Stimulus]]  # In the same order, training words with no site.


def _labelled(experiment: Experiment) -> Labelled | None:
    corpus, language = experiment.model.corpus, experiment.language

    def label_of(word: str) -> str | None:
        if corpus.labels:
            return corpus.labels.get(word)
        return SINO_KOREAN if language.is_marked(word) else OTHER

    with_sites = {found.pair.word for found in experiment.need(training_sites)}
    words: dict[str, list[Stimulus]] = defaultdict(list)
    for word in corpus.train.words[:: 1 + len(corpus.train) // _SAMPLE]:
        if word not in with_sites and (label := label_of(word)):
            words[label].append(
                Stimulus(word, tuple(language.syllables(word)), Site(UNMARKED, 0, 0))
            )
    if len(words) != 2 or min(map(len, words.values())) < _MIN_WORDS:
        return None
    sites = experiment.need(target_sites)
    outcomes = {name: [s.applied for s in sites if label_of(s.pair.word) == name] for name in words}
    names = sorted(words, key=lambda name: (-np.nan_to_num(mean(outcomes[name])), name))
    return Labelled(label_of, {name: outcomes[name] for name in names}, [words[n] for n in names])


def _accuracy(experiment: Experiment, labelled: Labelled, scorer: Scorer) -> float:
    corpus, right = experiment.model.corpus, defaultdict(list)
    for word in (*corpus.dev.words, *corpus.test.words):
        if (label := labelled.label_of(word)) in labelled.outcomes:
            is_first = scorer.is_first(experiment.language.syllables(word))
            right[label].append(is_first == (label == next(iter(labelled.outcomes))))
    return mean([mean(each) for each in right.values()])


def _following(experiment: Experiment, scorer: Scorer) -> tuple[list[Following], Columns]:
    crossed, rates, rows = experiment.design.crossed, applied(experiment.need(crossed_log_odds)), []
    table: dict[str, list[object]] = defaultdict(list)
    for number, name in enumerate(crossed.names):
        syllables, groups = by_syllable(crossed.words, number)
        scores, means = (
            np.array(list(map(scorer.of_syllable, syllables))),
            group_means(rates, groups),
        )
        is_like = scores > np.median(scores)
        like, unlike = means[:, is_like], means[:, ~is_like]
        effect = contrast(like, unlike, False, "weight")  # Each is a mean over many words.
        verdict = judge(effect, experiment.settings.min_rate)
        rows.append(
            Following(name, len(scores), mean(like), mean(unlike), effect, verdict, nan, False)
        )
        table["syllable"] += [name] * len(scores)
        table["form"] += [experiment.language.spell([syllable]) or "" for syllable in syllables]
        table["score"] += scores.tolist()
        table["rate"] += means.mean(0).tolist()
    for row, p in zip(rows, holm([row.rate_effect.p for row in rows]), strict=True):
        row.p_adjusted = float(p)
        row.follows = bool(row.verdict == "decides" and row.rate_effect.value > 0 and p <= ALPHA)
    return rows, {name: np.array(column) for name, column in table.items()}


def _absorption(tested: Tested, scorer: Scorer) -> Absorption:
    """Within each frame, the rate is regressed on the factor, with the score and without it."""
    varied, first = tested.varied, tested.varied.words[0]
    number = places(first.syllables, first.site)[tested.factor.syllable]
    scores = [scorer.of_syllable(s.syllables[number]) for s in varied.words]
    columns = np.array([mean(applied(varied.log_odds), 0), varied.at_level, scores], float)
    rate, *causes = columns - group_means(columns, varied.frame)[:, varied.frame]
    effect, held = (np.linalg.lstsq(np.array(causes[:n]).T, rate)[0][0] for n in (1, 2))
    return Absorption(tested.find.name, effect, held, held / effect < 0.5)


def _alike_in_length(sets: list[list[Stimulus]]) -> Iterator[list[Stimulus]]:
    """As many words of each length from both, or the direction would be that of length."""
    by_length = [defaultdict(list) for _ in sets]  # type: ignore[var-annotated]
    for words, found in zip(sets, by_length, strict=True):
        for word in Random(0).sample(words, len(words)):
            found[len(word.sounds)].append(word)
    pairs = [
        p for n in sorted(by_length[0]) for p in zip(by_length[0][n], by_length[1][n], strict=False)
    ]
    return map(list, zip(*Random(0).sample(pairs, min(len(pairs), _DIRECTION_WORDS)), strict=True))


def _steer(experiment: Experiment, labelled: Labelled, finding: Finding, found: Stratum) -> None:
    design, sets = experiment.design, list(_alike_in_length(labelled.words))
    vectors = steering.directions(experiment.trained, sets[0], sets[1], _SHUFFLES) if sets else None
    if vectors is None:
        return
    words = design.matched.trigger[: max(experiment.settings.frames // 6, 12)]
    moved = steering.steer(experiment.trained, words, vectors)
    blank = steering.directions(experiment.untrained, sets[0], sets[1], 0)
    assert blank is not None
    tests = [
        ("stratum", experiment.rule, moved),
        ("untrained", experiment.rule, steering.steer(experiment.untrained, words, blank)),
    ]
    if design.unrelated:
        rule, others = design.unrelated[0], design.unrelated[1].trigger
        tests.append(
            ("other rule", rule, steering.steer(experiment.trained, others, vectors[:, :1]))
        )
    shifts = moved[..., 0] - moved[..., 1]  # [seed, word, direction]
    for test, rule, log_odds in tests:
        added, taken = log_odds[:, :, 0, 0], log_odds[:, :, 0, 1]
        found.stratum_steering.append(
            Steering(
                test,  # type: ignore[arg-type]
                rule.label,
                frames=added.shape[1],
                log_odds_shift=estimate(added - taken),
                rate_shift=contrast(applied(added), applied(taken), True, "rate"),
                shortfall=contrast(shifts[..., 0], added - taken, test != "other rule"),
            )
        )
    (own, *controls), found.random_shifts = found.stratum_steering, shifts.mean((0, 1))[1:].tolist()
    finding.random_spread = float(np.sqrt(np.mean(np.square(found.random_shifts))))
    bar = stdtrit(_SHUFFLES, 1 - ALPHA / 2) * finding.random_spread
    finding.beats_random = bool(own.log_odds_shift.value > bar)
    is_own = own.log_odds_shift.low > 0 and all(row.shortfall.low > 0 for row in controls)
    finding.moves = finding.beats_random and is_own
    values = {"added": moved[:, :, 0, 0], "taken_off": moved[:, :, 0, 1]}
    values |= {f"random_shift_{n}": shifts[..., n] for n in range(1, _SHUFFLES + 1)}
    found.steering_items = by_word_and_seed(
        {"word": [s.word for s in words]}, experiment.seeds, values
    )


def measure(experiment: Experiment) -> Stratum:
    crossed = experiment.design.crossed
    is_asked = crossed.words and not experiment.language.stratum and is_learned(experiment)
    if not (labelled := _labelled(experiment) if is_asked else None):
        return Stratum()
    first, second = ([s.syllables for s in words] for words in labelled.words)
    scorer, (label, other) = Scorer(first, second), labelled.outcomes
    places_, scores = _following(experiment, scorer)
    of_words = np.array([scorer.of_word(s.syllables) for s in crossed.words])
    finding = Finding(
        verdict="inconclusive",
        label=label,
        other_label=other,
        label_sites=len(labelled.outcomes[label]),
        other_sites=len(labelled.outcomes[other]),
        label_rate=mean(labelled.outcomes[label]),
        other_rate=mean(labelled.outcomes[other]),
        fitted_words=len(first) + len(second),
        accuracy=_accuracy(experiment, labelled, scorer),
        correlation=mean(pearson(experiment.need(crossed_log_odds), of_words)),
        follows=any(row.follows for row in places_),
    )
    factors = [_absorption(t, scorer) for t in experiment.need(tested_suspects) if t.find.confirmed]
    found = Stratum(finding, places_, factors, stratum_scores=scores)
    _steer(experiment, labelled, finding, found)
    if finding.follows:
        finding.verdict = "uses" if finding.moves else "follows"
    elif all(row.rate_effect.high < experiment.settings.min_rate for row in places_):
        finding.verdict = "ignores"
    return found
