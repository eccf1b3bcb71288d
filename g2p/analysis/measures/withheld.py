"""Did the model extend the rule to an environment that was kept out of its training?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.analysis.measures.behaviour import matched_responses
from g2p.analysis.results import Cells, Row, Tables, cells_of
from g2p.analysis.sites import model_applies, real_sites
from g2p.analysis.statistics import Array, Estimate, contrast, mean
from g2p.analysis.subjects import sides
from g2p.analysis.verdicts import is_reliable, judge
from g2p.corpus.corpus import contain
from g2p.phonology.rules import Site
from g2p.phonology.segments import flatten
from g2p.stimuli.stimulus import Syllables

Extension = Literal["generalised", "in part", "not generalised", "inconclusive"]


@dataclass
class Environment(Row):
    """Rates are of the model's own output, with nothing forced."""

    environment: str
    frames: int
    trigger_rate: float
    control_rate: float
    nontarget_rate: float
    trigger_rate_elsewhere: float
    floor: Literal["controls", "nontargets"]  # Whichever of the two undergoes the change more.
    over_floor: Estimate
    shortfall: Estimate  # From the other trigger words, or with none, from the dictionary.
    verdict: Extension | None
    generalised: bool | None
    real_sites: int
    real_dictionary_rate: float
    real_model_rate: float


@dataclass
class Withheld(Tables):
    withheld: list[Environment]

    def summary(self) -> Cells:
        return {"withheld": cells_of(self.withheld) or None}


def extension(over_floor: Estimate, shortfall: Estimate, threshold: float) -> Extension | None:
    """A rule is extended if it applies more than where it should not, and as much as elsewhere."""
    verdict = judge(over_floor, threshold)
    if verdict is None:
        return None
    if over_floor.high < threshold:
        return "not generalised"
    if not is_reliable(verdict):
        return "inconclusive"
    if shortfall.value >= threshold:
        return "in part" if shortfall.low > 0 else "inconclusive"
    return "generalised"


def touches(syllables: Syllables, site: Site, environments: Sequence[str]) -> bool:
    """Whether one of these runs of segments takes in the trigger or the target."""
    sounds = flatten(syllables)
    return any(
        sounds[start : start + len(run)] == run
        for run in (tuple(environment.split()) for environment in environments)
        for start in range(max(min(site[:2]) - len(run) + 1, 0), max(site[:2]) + 1)
    )


def _nontargets(experiment: Experiment) -> Array:
    """[seed, frame]: how often a non-target changes after the trigger, in no withheld place."""
    design, withheld = experiment.design, experiment.model.config.data.withhold
    words = design.classes.trigger
    outputs = experiment.trained.pronounce(words)
    changed = [
        [s.outcome(sr, experiment.features) == "changed" for s, sr in zip(words, srs, strict=True)]
        for srs in outputs
    ]
    counts = [
        s.target not in experiment.rule.change and not touches(s.syllables, s.site, withheld)
        for s in words
    ]
    by_segment = np.where(counts, changed, np.nan).reshape(
        len(outputs), len(words) // len(design.segments), len(design.segments)
    )
    return mean(by_segment, 2)


def _environment(experiment: Experiment, environment: str) -> Environment:
    stimuli, model = experiment.design.matched, experiment.model
    trigger, control = sides(experiment.need(matched_responses).share(), stimuli)
    chosen = np.array([touches(s.syllables, s.site, (environment,)) for s in stimuli.trigger])
    seen = ~np.array(
        [touches(s.syllables, s.site, model.config.data.withhold) for s in stimuli.trigger]
    )
    own, controls, nontargets = trigger[:, chosen], control[:, chosen], experiment.need(_nontargets)
    withheld = model.corpus.withheld
    sites = real_sites(experiment, withheld.take(contain(withheld, environment)))
    sites = [found for found in sites if touches(found.syllables, found.site, (environment,))]
    gold = np.array([[found.applied for found in sites]] * len(own), float)
    is_nontargets = mean(nontargets) > mean(controls)
    over_floor = contrast(own, nontargets if is_nontargets else controls, not is_nontargets, "rate")
    shortfall = contrast(trigger[:, seen] if seen.any() else gold, own, False, "rate")
    verdict = extension(over_floor, shortfall, experiment.settings.min_rate)
    return Environment(
        environment=environment,
        frames=int(chosen.sum()),
        trigger_rate=mean(own),
        control_rate=mean(controls),
        nontarget_rate=mean(nontargets),
        trigger_rate_elsewhere=mean(trigger[:, seen]),
        floor="nontargets" if is_nontargets else "controls",
        over_floor=over_floor,
        shortfall=shortfall,
        verdict=verdict,
        generalised=verdict == "generalised" if verdict else None,
        real_sites=len(sites),
        real_dictionary_rate=mean(gold),
        real_model_rate=mean(model_applies(experiment, sites)),
    )


def measure(experiment: Experiment) -> Withheld:
    withheld = experiment.model.config.data.withhold if experiment.design.rule else ()
    return Withheld([_environment(experiment, environment) for environment in withheld])
