"""The model beside people, word by word. Training words are kept apart from the others."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import nan
from typing import Literal

import numpy as np
from scipy.special import expit, logit
from scipy.stats import rankdata

from g2p.analysis.experiment import Experiment
from g2p.analysis.measures.behaviour import in_training, reading
from g2p.analysis.results import NO_TABLE, Cells, Columns, Row, Tables, cells_of, with_own_columns
from g2p.analysis.rival import rival_log_odds
from g2p.analysis.statistics import (
    Array,
    Estimate,
    correlation,
    divide,
    estimate,
    mean,
    of_seeds,
    pearson,
)
from g2p.analysis.subjects import CONDITIONS
from g2p.analysis.verdicts import Verdict, judge
from g2p.stimuli.sheet import Response

MIN_CORRELATION = 0.3
MIN_WORDS = 4
NEAR_LIMIT, _MOSTLY = 0.05, 0.9  # A side is at a limit if nine words in ten are this near it.
_SPLITS = 200
Limit = Literal["ceiling", "floor", "both"]


@dataclass
class Agreement(Row):
    in_training: bool
    condition: str  # Or `all`.
    items: int
    pearson: Estimate  # Of the model's probability with people's rate.
    verdict: Verdict | None  # None where either side is at a limit.
    spearman: Estimate
    model_minus_human: Estimate
    log_odds_pearson: Estimate
    log_odds_verdict: Verdict | None
    model_least: float
    model_most: float
    model_limit: Limit | None
    human_least: float
    human_most: float
    human_limit: Limit | None
    reliability: float  # Split-half, with Spearman and Brown's correction.
    noise_ceiling: float  # Its root: the correlation that the true rates themselves would have.
    grammar_pearson: Estimate  # On the log-odds scale.
    model_minus_grammar: Estimate
    grammar_verdict: Verdict | None


@dataclass
class RatedItem(Row):
    word: str
    line: int
    condition: str
    in_training: bool
    responses: int
    human: float
    human_log_odds: float
    model: Estimate
    model_log_odds: Estimate
    grammar_log_odds: float


@dataclass
class Human(Tables):
    human: Agreement | None = None  # The first of `human_sets`.
    human_sets: list[Agreement] = field(default_factory=list)
    human_items: list[RatedItem] = field(default_factory=list)
    responses: Columns = field(default_factory=dict)
    participants: int = field(default=0, metadata=NO_TABLE)
    third_forms: int = field(default=0, metadata=NO_TABLE)

    def summary(self) -> Cells:
        return {
            "human": self.human.cells() if self.human else None,
            "human_sets": cells_of(self.human_sets) or None,
        }


def _by_word(experiment: Experiment) -> list[list[Response]]:
    stimuli, found = experiment.design.chosen, defaultdict(list)
    for response in experiment.design.notes.responses:
        found[response.line].append(response)
    given = stimuli.trigger if stimuli.made_controls else stimuli.words
    return [found[s.line] for s in given] + [[]] * (len(stimuli.words) - len(given))


def human_rates(experiment: Experiment) -> Array:
    """[word], with NaN for a word that nobody rated."""
    return np.array([mean([r.value for r in rows] or [nan]) for rows in experiment.need(_by_word)])


def empirical_logit(rates: Array, counts: np.ndarray) -> Array:
    """Half a response is added on each side. A rate with no count is kept from 1% to 99%."""
    smoothed = (rates * counts + 0.5) / (counts + 1)
    return logit(np.where(counts > 1, smoothed, rates.clip(0.01, 0.99)))


def limit(probabilities: Array) -> Limit | None:
    high, low = mean(probabilities >= 1 - NEAR_LIMIT), mean(probabilities <= NEAR_LIMIT)
    if high + low < _MOSTLY:
        return None
    return "ceiling" if high >= _MOSTLY else "floor" if low >= _MOSTLY else "both"


def split_half(words: Sequence[Sequence[Response]]) -> float:
    """How well the words' log-odds in one half of the speakers agree with those in the other.

    Where the file names no speakers, each word's responses are split.
    """
    word = np.repeat(range(len(words)), list(map(len, words)))
    values = np.array([response.value for rows in words for response in rows])
    names = [r.participant or str(n) for rows in words for n, r in enumerate(rows)]
    speakers, speaker = np.unique(names, return_inverse=True)
    random, found = np.random.default_rng(0), []
    for _ in range(_SPLITS if len(speakers) > 1 else 0):
        is_first = (random.permutation(len(speakers)) % 2 == 0)[speaker]
        halves = []
        for half in (is_first, ~is_first):
            counts = np.bincount(word, half, len(words))
            halves.append(empirical_logit(divide(np.bincount(word, values * half), counts), counts))
        both = ~np.isnan(halves[0] + halves[1])
        if both.sum() >= MIN_WORDS:
            found.append(pearson(halves[0][both], halves[1][both]))
    r = float(np.maximum(mean(found or [nan]), 0))
    return 2 * r / (1 + r)


def _correlation(
    model: Array, people: Array, scale: Callable[[Array], Array] = np.asarray
) -> Estimate:
    def of(seeds: Array) -> float:
        return float(pearson(scale(seeds.mean(0)), scale(people)))

    others = [of(np.delete(model, n, 0)) for n in range(len(model))] if len(model) > 1 else [0.0]
    return correlation(of(model), np.array(others), len(people))


def _lead(model: Array, grammar: Array, people: Array) -> Estimate:
    """The difference of their two correlations with people, with a bootstrap over words."""
    lead = float(pearson(model, people) - pearson(grammar, people))
    if np.isnan(lead) or len(people) < 2 * MIN_WORDS:
        return Estimate(lead)
    draws = np.random.default_rng(0).integers(len(people), size=(_SPLITS * 5, len(people)))
    leads = [pearson(model[d], people[d]) - pearson(grammar[d], people[d]) for d in draws]
    return Estimate(lead, *np.nanquantile(leads, (0.025, 0.975)).tolist())


def _agreement(
    items: Sequence[RatedItem], condition: str, log_odds: Array, words: Sequence[Sequence[Response]]
) -> Agreement:
    people, theirs, grammar = np.array(
        [(i.human, i.human_log_odds, i.grammar_log_odds) for i in items]
    ).T
    model, reliability = expit(log_odds), split_half(words)
    limits = limit(model.mean(0)), limit(people)
    linear, on_odds = _correlation(model, people), _correlation(log_odds, theirs)
    lead = _lead(log_odds.mean(0), grammar, theirs)
    return Agreement(
        in_training=items[0].in_training,
        condition=condition,
        items=len(items),
        pearson=linear,
        verdict=None if {"ceiling", "floor"} & set(limits) else judge(linear, MIN_CORRELATION),
        spearman=_correlation(log_odds, people, rankdata),
        model_minus_human=estimate(model - people),
        log_odds_pearson=on_odds,
        log_odds_verdict=judge(on_odds, MIN_CORRELATION),
        model_least=model.mean(0).min(),
        model_most=model.mean(0).max(),
        model_limit=limits[0],
        human_least=people.min(),
        human_most=people.max(),
        human_limit=limits[1],
        reliability=reliability,
        noise_ceiling=reliability**0.5,
        grammar_pearson=_correlation(grammar[None], theirs),
        model_minus_grammar=lead,
        grammar_verdict=judge(lead, MIN_CORRELATION / 3),
    )


def _responses(
    experiment: Experiment, items: Sequence[RatedItem], words: Sequence[Sequence[Response]]
) -> Columns:
    """A row for each of the file's own, with the model's and the grammar's log-odds beside it."""
    rows = [(item, response) for item, each in zip(items, words, strict=True) for response in each]
    pairs = {s.line: s.pair for s in experiment.design.chosen.words}
    table = {
        "participant": [response.participant or None for _, response in rows],
        "word": [item.word for item, _ in rows],
        "line": [item.line for item, _ in rows],
        "condition": [item.condition for item, _ in rows],
        "pair": [pairs[item.line] or None for item, _ in rows],
        "in_training": [item.in_training for item, _ in rows],
        "response": [response.value for _, response in rows],
        "model_log_odds": [item.model_log_odds.value for item, _ in rows],
        "grammar_log_odds": [item.grammar_log_odds for item, _ in rows],
    }
    own = {name: [response.notes[name] for _, response in rows] for name in rows[0][1].notes}
    return with_own_columns(
        *({name: np.array(cells, object) for name, cells in each.items()} for each in (table, own))
    )


def measure(experiment: Experiment) -> Human:
    stimuli, notes, answers = (
        experiment.design.chosen,
        experiment.design.notes,
        experiment.need(_by_word),
    )
    rated = [n for n, s in enumerate(stimuli.words) if answers[n] and s.candidates]
    if not rated:
        return Human()
    words, answers = [stimuli.words[n] for n in rated], [answers[n] for n in rated]
    people, known = experiment.need(human_rates)[rated], experiment.need(in_training)[rated]
    log_odds = experiment.need(reading).log_odds[:, rated].astype(float)
    theirs = empirical_logit(people, np.array(list(map(len, answers))))
    grammar = rival_log_odds(experiment, words)
    items = [
        RatedItem(
            word=s.word,
            line=s.line,
            condition=CONDITIONS[rated[n] >= len(stimuli.trigger)],
            in_training=known[n],
            responses=len(answers[n]),
            human=people[n],
            human_log_odds=theirs[n],
            model=of_seeds(expit(log_odds[:, n])),
            model_log_odds=of_seeds(log_odds[:, n], (-np.inf, np.inf)),
            grammar_log_odds=grammar[n],
        )
        for n, s in enumerate(words)
    ]
    sets = []
    for is_known in (False, True):
        conditions = {item.condition for item in items if item.in_training == is_known}
        for name in ("all", *CONDITIONS) if len(conditions) == 2 else ["all"] * len(conditions):
            own = [
                n
                for n, item in enumerate(items)
                if item.in_training == is_known and name in ("all", item.condition)
            ]
            chosen = [items[n] for n in own]
            sets.append(_agreement(chosen, name, log_odds[:, own], [answers[n] for n in own]))
    return Human(
        human=sets[0],
        human_sets=sets,
        human_items=items,
        responses=_responses(experiment, items, answers),
        participants=len({response.participant for response in notes.responses} - {""}),
        third_forms=notes.third_forms,
    )
