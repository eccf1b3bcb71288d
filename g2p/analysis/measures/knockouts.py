"""Does the rule survive when no query may attend to the trigger?"""

import random
from dataclasses import dataclass, field

import torch
from torch import Tensor

from g2p.analysis.experiment import Experiment
from g2p.analysis.measures.behaviour import is_learned, reading
from g2p.analysis.results import NO_TABLE, Cells, Columns, Row, Tables, by_word_and_seed, cells_of
from g2p.analysis.statistics import Estimate, contrast, mean
from g2p.analysis.subjects import KINDS, Batch, applied
from g2p.analysis.verdicts import Verdict, judge
from g2p.networks.network import Network
from g2p.networks.probe import Edit, Probe
from g2p.stimuli.stimulus import Stimulus


@dataclass
class Knockout(Row):
    kind: str  # Of attention, or `all`.
    hidden: str  # `trigger`, or `other` for another segment.
    rate: float
    intact_rate: float
    rate_difference: Estimate
    verdict: Verdict | None
    log_odds_difference: Estimate


@dataclass
class Knockouts(Tables):
    knockouts: list[Knockout]
    knockout_items: Columns
    # The decoder is fed the segment that it has just written, which no knock-out hides.
    is_fed_trigger: bool = field(default=False, metadata=NO_TABLE)

    def summary(self) -> Cells:
        return {"knockouts": cells_of(self.knockouts) or None}


def _other_sound(stimulus: Stimulus) -> int:
    """A sound on the trigger's side of the target if possible, so that the same kinds see it."""
    trigger, target, _ = stimulus.site
    others = [sound for sound in range(len(stimulus.sounds)) if sound not in (trigger, target)]
    alike = [sound for sound in others if (sound < target) == (trigger < target)]
    return random.Random(stimulus.word).choice(alike or others)


def _hide(where: Tensor) -> Edit:
    return lambda scores: scores.masked_fill(where[:, None, None], -torch.inf)


def _knock_out(network: Network, batch: Batch) -> dict[str, Tensor]:
    probe, rerun = Probe(["scores"]), batch.rerun(network)
    found = {"intact": batch.log_odds(network, probe)}
    hidden = {
        "trigger": [s.site.trigger for s in batch.stimuli],
        "other": list(map(_other_sound, batch.stimuli)),
    }
    # The decoder has not yet written a trigger that follows the target, so has none to hide.
    first = batch.stimuli[0].site
    kinds = [
        kind
        for kind in KINDS
        if f"{kind}.0.scores" in probe.seen and (kind != "decoder" or first.trigger < first.target)
    ]
    for segment, sounds in hidden.items():
        for scope in kinds + ["all"] * (len(kinds) > 1):
            edits = {
                site: _hide(batch.at(sounds, kind))
                for kind in kinds
                for site in probe.seen
                if site.startswith(kind) and scope in (kind, "all")
            }
            found[f"{scope}_{segment}"] = batch.favour(batch.at_step(rerun(edits)))
    return found


def measure(experiment: Experiment) -> Knockouts:
    words, trained = experiment.design.matched.trigger, experiment.trained
    # A word's left edge has no symbol to hide.
    if not (is_learned(experiment) and experiment.need(reading).raw) or words[0].site.trigger < 0:
        return Knockouts([], {})
    found, rows = trained.gather(trained.batches(words), _knock_out), []
    items = by_word_and_seed({"word": [s.word for s in words]}, experiment.seeds, found)
    intact = found.pop("intact")
    for name, log_odds in found.items():
        kind, hidden = name.split("_")
        change = contrast(applied(log_odds), applied(intact), True, "rate")
        rows.append(
            Knockout(
                kind=kind,
                hidden=hidden,
                rate=mean(applied(log_odds)),
                intact_rate=mean(applied(intact)),
                rate_difference=change,
                verdict=judge(change, experiment.settings.min_rate),
                log_odds_difference=contrast(log_odds, intact, True),
            )
        )
    is_fed = experiment.model.config.model.decoder_sees_output and experiment.rule.step < 0
    return Knockouts(rows, items, is_fed)
