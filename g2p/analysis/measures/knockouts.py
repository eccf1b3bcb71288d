"""Does the rule survive when no query may attend to the trigger?"""

from dataclasses import dataclass, field
from functools import partial

import torch
from torch import Tensor

from g2p.analysis.experiment import Experiment
from g2p.analysis.measures.behaviour import is_learned, name_words, reading
from g2p.analysis.results import NO_TABLE, Cells, Columns, Row, Tables, by_word_and_seed, cells_of
from g2p.analysis.statistics import Estimate, contrast, mean
from g2p.analysis.subjects import KINDS, Batch, applied
from g2p.analysis.verdicts import Verdict, judge
from g2p.io.tables import most
from g2p.networks.network import Network
from g2p.networks.probe import Edit, Probe
from g2p.stimuli.stimulus import UNMARKED


@dataclass
class Knockout(Row):
    kind: str  # Of attention, or `all`.
    hidden: str  # `trigger`, or `other` for another segment.
    frames: int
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


def _hide(where: Tensor) -> Edit:
    return lambda scores: scores.masked_fill(where[:, None, None], -torch.inf)


def _knock_out(network: Network, batch: Batch, is_written: bool) -> dict[str, Tensor]:
    probe, rerun = Probe(["scores"]), batch.rerun(network)
    found = {"intact": batch.log_odds(network, probe)}
    hidden = {
        "trigger": [s.site.trigger for s in batch.stimuli],
        "other": [s.other_sound() for s in batch.stimuli],
    }
    # The decoder has not yet written a trigger that follows the target, so has none to hide.
    kinds = [
        kind
        for kind in KINDS
        if f"{kind}.0.scores" in probe.seen and (kind != "decoder" or is_written)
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
    design, trained = experiment.design, experiment.trained
    # A word's left edge has no symbol to hide.
    words = [s for s in design.matched.trigger if s.site.trigger != UNMARKED]
    if not (words and experiment.need(reading).raw) or (design.rule and not is_learned(experiment)):
        return Knockouts([], {})
    task = partial(_knock_out, is_written=any(s.site.trigger < s.site.target for s in words))
    found, rows = trained.gather(trained.batches(words), task), []
    items = by_word_and_seed(name_words(words), experiment.seeds, found)
    intact = found.pop("intact")
    for name, log_odds in found.items():
        kind, hidden = name.split("_")
        change = contrast(applied(log_odds), applied(intact), True, "rate")
        rows.append(
            Knockout(
                kind=kind,
                hidden=hidden,
                frames=len(words),
                rate=mean(applied(log_odds)),
                intact_rate=mean(applied(intact)),
                rate_difference=change,
                verdict=judge(change, experiment.settings.min_rate),
                log_odds_difference=contrast(log_odds, intact, True),
            )
        )
    is_fed = experiment.model.config.model.decoder_sees_output and most(
        s.origins[-1:] == (s.site.trigger,) for s in words
    )
    return Knockouts(rows, items, is_fed)
