"""Was the rule learned? What the model does in each condition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.analysis.results import Cells, Columns, Row, Tables, by_word_and_seed, cells_of, stacked
from g2p.analysis.statistics import Array, Estimate, contrast, estimate, mean
from g2p.analysis.subjects import CONDITIONS, Reading, applied, most_attended, sides
from g2p.analysis.verdicts import Verdict, is_gain, judge
from g2p.phonology.korean import notations
from g2p.phonology.rules import Rule
from g2p.phonology.segments import Form
from g2p.stimuli.stimulus import Contrast, Stimulus


class Responses(NamedTuple):
    """What each seed does with each word of a contrast."""

    stimuli: Contrast
    log_odds: Array  # [seed, word], after the forced prefix.
    outputs: list[list[Form]]  # [seed][word], when nothing is forced.
    outcomes: np.ndarray  # [seed, word]: what became of the target there.

    def share(self, outcome: str = "changed") -> Array:
        """[seed, word]: 1 or 0, and NaN for a word that has no candidates."""
        return np.where(np.isnan(self.log_odds), np.nan, self.outcomes == outcome)


@dataclass
class Rates(Row):
    """`rate` is of the choice between the two candidates, and `free_rate` of the whole output."""

    baseline: str
    frames: int
    controls: int  # Those that have two candidates.
    trigger_free_rate: Estimate
    control_free_rate: Estimate
    free_rate_difference: Estimate
    verdict: Verdict | None
    seeds_learned: int
    learned: bool | None
    trigger_free_other: float
    control_free_other: float
    trigger_rate: Estimate
    control_rate: Estimate
    rate_difference: Estimate
    trigger_log_odds: Estimate
    control_log_odds: Estimate
    log_odds_difference: Estimate
    untrained_rate_difference: float
    untrained_log_odds_difference: float
    untrained_learned: bool | None


@dataclass
class FurtherRule(Rates):
    rule: str
    title: str


@dataclass
class SeedRate(Row):
    seed: int
    condition: str
    free_rate: float
    rate: float
    log_odds: float


@dataclass
class Item(Row):
    word: str
    line: int
    condition: str
    pair: str
    ur: str
    changed: str | None
    unchanged: str | None
    target: str
    site: int
    prefix: str
    has_site: bool | None  # A control from a researcher's file may have the rule's environment.
    in_training: bool
    seed: int
    log_odds: float
    free_output: str
    sr: str
    most_attended: str | None


@dataclass
class Behaviour(Tables):
    behaviour: list[Rates]  # The chosen baseline's, and then the matched frames' if those differ.
    behaviour_by_seed: list[SeedRate]
    items: list[Item]
    matched_items: Columns  # Where `items` does not hold the matched frames.
    further_rules: list[FurtherRule]

    @property
    def chosen(self) -> Rates:
        return self.behaviour[0]

    @property
    def matched(self) -> Rates:
        return self.behaviour[-1]

    def summary(self) -> Cells:
        return {
            "learned": self.matched.learned,
            "behaviour": self.chosen.cells(),
            "further_rules": cells_of(self.further_rules) or None,
        }


def reading(experiment: Experiment) -> Reading:
    """The trained networks on the chosen words, at the decision step."""
    return experiment.trained.read(experiment.design.chosen.words, experiment.design.regions)


def in_training(experiment: Experiment) -> np.ndarray:
    """[word]: whether each of the chosen words is a training word. Generated frames never are."""
    stimuli, known = experiment.design.chosen, set()
    if stimuli.name == "own":
        urs = experiment.model.corpus.examples.urs.sounds()
        known = urs.shared([s.sounds for s in stimuli.words])
    return np.array([s.sounds in known for s in stimuli.words])


def _respond(experiment: Experiment, stimuli: Contrast) -> Responses:
    is_read = stimuli is experiment.design.chosen
    words, trained = stimuli.words, experiment.trained
    log_odds = experiment.need(reading).log_odds if is_read else trained.log_odds(words)
    outputs = trained.pronounce(words)
    outcomes = [
        [s.outcome(sr, experiment.features) for s, sr in zip(words, srs, strict=True)]
        for srs in outputs
    ]
    return Responses(stimuli, log_odds, outputs, np.array(outcomes))


def matched_responses(experiment: Experiment) -> Responses:
    return _respond(experiment, experiment.design.matched)


def chosen_responses(experiment: Experiment) -> Responses:
    design = experiment.design
    if design.chosen is design.matched:
        return experiment.need(matched_responses)
    return _respond(experiment, design.chosen)


def further_responses(experiment: Experiment) -> list[tuple[Rule, Responses]]:
    return [(rule, _respond(experiment, stimuli)) for rule, stimuli in experiment.design.further]


def _rates(experiment: Experiment, responses: Responses) -> Rates:
    stimuli, settings = responses.stimuli, experiment.settings

    def gap(values: Array, rates: bool = True) -> Estimate:
        return contrast(*sides(values, stimuli), stimuli.paired, "rate" if rates else "any")

    def is_learned(changed: Array, log_odds: Array) -> bool:
        """Near log-odds of 0, as in an untrained network, a trifle flips the rate."""
        is_sure = gap(log_odds, rates=False).value >= settings.min_log_odds
        return is_sure and is_gain(gap(changed), settings.min_rate)

    free, log_odds = responses.share(), responses.log_odds
    blank = experiment.first_untrained.log_odds(stimuli.words)
    each = [is_learned(a[None], b[None]) for a, b in zip(free, log_odds, strict=True)]
    verdict = judge(gap(free), settings.min_rate)
    (free_a, free_b), (other_a, other_b), (a, b) = (
        sides(values, stimuli) for values in (free, responses.share("other"), log_odds)
    )
    return Rates(
        baseline=stimuli.name,
        frames=len(stimuli.trigger),
        controls=sum(s.candidates is not None for s in stimuli.control),
        trigger_free_rate=estimate(free_a, "rate"),
        control_free_rate=estimate(free_b, "rate"),
        free_rate_difference=gap(free),
        verdict=verdict,
        seeds_learned=sum(each),
        learned=(all(each) or is_learned(free, log_odds)) if verdict else None,
        trigger_free_other=mean(other_a),
        control_free_other=mean(other_b),
        trigger_rate=estimate(applied(a), "rate"),
        control_rate=estimate(applied(b), "rate"),
        rate_difference=gap(applied(log_odds)),
        trigger_log_odds=estimate(a),
        control_log_odds=estimate(b),
        log_odds_difference=gap(log_odds, rates=False),
        untrained_rate_difference=gap(applied(blank)).value,
        untrained_log_odds_difference=gap(blank, rates=False).value,
        untrained_learned=is_learned(applied(blank), blank) if verdict else None,
    )


def _by_seed(responses: Responses, seeds: list[int]) -> list[SeedRate]:
    stimuli = responses.stimuli
    free, log_odds = sides(responses.share(), stimuli), sides(responses.log_odds, stimuli)
    return [
        SeedRate(seed, condition, mean(changed[n]), mean(applied(odds[n])), mean(odds[n]))
        for n, seed in enumerate(seeds)
        for condition, changed, odds in zip(CONDITIONS, free, log_odds, strict=True)
        if odds.size
    ]


def _items(experiment: Experiment, responses: Responses) -> Iterator[Item]:
    stimuli, model, settings = responses.stimuli, experiment.model, experiment.settings
    read, notation = experiment.need(reading), settings.notation
    known, rule = experiment.need(in_training), experiment.design.rule

    def labels(form: Form) -> str:
        return " ".join(notations.label(segment, notation) for segment in form)

    for word, s in enumerate(stimuli.words):
        ur = notations.write_underlying(s.word, model.language.underlying(s.word), notation)
        sites = rule.sites(s.syllables, experiment.features) if rule else []
        has_site = any(site.target == s.site.target for site in sites) if rule else None
        forms = [notations.write(sr, notation) for sr in s.candidates or ()]
        changed, unchanged = forms or (None, None)
        for n, seed in enumerate(experiment.seeds):
            top = most_attended(read.last_layer[n, word], s, settings.top_k)
            yield Item(
                word=s.word,
                line=s.line,
                condition=CONDITIONS[word >= len(stimuli.trigger)],
                pair=s.pair,
                ur=ur,
                changed=changed,
                unchanged=unchanged,
                target=s.target,
                site=s.site.syllable + 1,
                prefix=labels(s.prefix),
                has_site=has_site,
                in_training=known[word],
                seed=seed,
                log_odds=responses.log_odds[n, word],
                free_output=responses.outcomes[n, word],
                sr=notations.write(responses.outputs[n][word], notation),
                most_attended=labels(tuple(s.sounds[i] for i in top)) if read.raw else None,
            )


def name_words(words: Sequence[Stimulus]) -> dict[str, list[str] | list[int]]:
    """Columns for a table of words. A researcher's have the line that brings their own columns."""
    lines = [s.line for s in words]
    return {"word": [s.word for s in words]} | ({"line": lines} if all(lines) else {})


def describe_words(stimuli: Contrast) -> Columns:
    return {
        "word": np.array([s.word for s in stimuli.words]),
        "condition": np.repeat(CONDITIONS, [len(stimuli.trigger), len(stimuli.control)]),
        "pair": np.array([s.pair for s in stimuli.words]),
        "target": np.array([s.target for s in stimuli.words]),
    }


def _response_table(rule: str, responses: Responses, seeds: list[int]) -> Columns:
    words = describe_words(responses.stimuli)
    values = {"log_odds": responses.log_odds, "free_output": responses.outcomes}
    return by_word_and_seed({"rule": np.full(len(words["word"]), rule)} | words, seeds, values)


def measure(experiment: Experiment) -> Behaviour:
    chosen, matched = experiment.need(chosen_responses), experiment.need(matched_responses)
    further = experiment.need(further_responses)
    unlisted = further if chosen is matched else [(experiment.rule, matched), *further]
    return Behaviour(
        behaviour=[
            _rates(experiment, each) for each in (chosen, matched)[: 1 + (chosen is not matched)]
        ],
        behaviour_by_seed=_by_seed(chosen, experiment.seeds),
        items=list(_items(experiment, chosen)),
        matched_items=stacked(
            [_response_table(r.name, each, experiment.seeds) for r, each in unlisted]
        ),
        further_rules=[
            FurtherRule(**vars(_rates(experiment, each)), rule=rule.name, title=rule.label)
            for rule, each in further
        ],
    )


def is_learned(experiment: Experiment) -> bool:
    """Whether there is an effect to trace. With a rule, that is asked of its matched frames.

    A researcher's pairs may be too few for a verdict on rates, so their log-odds decide.
    """
    row = experiment.need(measure).matched
    if experiment.design.rule:
        return bool(row.learned)
    return abs(row.log_odds_difference.value) >= experiment.settings.min_log_odds
