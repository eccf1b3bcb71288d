"""Which route carries the rule? Activations are patched between partners.

A direct effect keeps the forced prefix. A total effect lets the decoder choose the segments in
which the partners' prefixes differ, so it includes whatever the decoder passes on to itself.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from g2p.analysis.experiment import Experiment
from g2p.analysis.measures.behaviour import is_learned, name_words
from g2p.analysis.results import Cells, Columns, Row, Tables, by_word_and_seed, plain_value
from g2p.analysis.statistics import Array, Estimate, divide, estimate, mean, ratios
from g2p.analysis.subjects import Batch, Subjects
from g2p.analysis.verdicts import is_gain
from g2p.corpus.vocabulary import SPECIALS
from g2p.networks.network import Network
from g2p.networks.probe import Edit, Probe
from g2p.stimuli.stimulus import UNMARKED, Contrast, Stimulus

Edits = dict[str, Edit]
Role = Literal["carries", "split", "minor", "inconclusive"]
ENCODER = ("encoder_trigger", "encoder_target", "encoder_all")
ROUTES = (*ENCODER, "decoder_prefix", "language_model", "ngrams")
_PASSED_ON = 0.1  # The least share that the decoder is said to pass on.
_HEAD_SHARE = 3  # There are many heads, so each is patched in one frame out of this many.


@dataclass
class Route(Row):
    route: str
    frames: int
    share: Estimate
    verdict: Role | None
    carries: bool
    # The shares of patched words in which neither candidate is the likeliest segment.
    third_output_trigger: float
    third_output_control: float
    log_odds_moved: float
    untrained_log_odds_moved: float
    total_share: Estimate
    total_verdict: Role | None
    total_third_output_trigger: float
    total_third_output_control: float
    passed_on: Estimate  # The total share less the direct one.
    is_passed_on: bool


@dataclass
class HeadRoute(Row):
    seed: int
    kind: str
    layer: int
    head: int
    share: float


@dataclass
class Routes(Tables):
    routes: list[Route] = field(default_factory=list)
    head_routes: list[HeadRoute] = field(default_factory=list)
    route_items: Columns = field(default_factory=dict)

    def route(self, name: str) -> Route | None:
        return next((row for row in self.routes if row.route == name), None)

    def summary(self) -> Cells:
        direct = {row.route: plain_value(row.share.value) for row in self.routes}
        total = {row.route: plain_value(row.total_share.value) for row in self.routes}
        return {
            "routes": dict.fromkeys((*ENCODER, "decoder_prefix")) | direct,
            "routes_total": {name: total.get(name) for name in ENCODER},
        }


def role(share: Estimate, threshold: float) -> Role | None:
    """A route carries the rule only if its whole interval lies above the threshold."""
    if np.isnan(share.value):
        return None
    if share.low > threshold:
        return "carries"
    if share.high < threshold:
        return "minor"
    return "split" if share.low > 0 and share.high < 1 else "inconclusive"


def _partners(values: Tensor) -> Tensor:
    """Each word's partner stands half a batch away."""
    return values.roll(len(values) // 2, 0)


def _from_partner(seen: Tensor, where: Tensor | None = None) -> Edit:
    """Copy everything, or just `where`."""
    partner = _partners(seen)
    return lambda own: partner if where is None else torch.where(where, partner, own)


def _route_edits(batch: Batch, seen: Mapping[str, Tensor]) -> dict[str, Edits]:
    def copy(*sites: str, where: Tensor | None = None) -> Edits:
        return {site: _from_partner(seen[site], where) for site in sites if site in seen}

    def state_at(sounds: list[int]) -> Edits:
        return copy("encoder.states", where=batch.at(sounds)[..., None])

    edits = {
        "encoder_trigger": state_at([s.site.trigger for s in batch.stimuli]),
        "encoder_target": state_at([s.site.target for s in batch.stimuli]),
        "encoder_all": copy("encoder.states", "encoder.padding", "encoder.summary"),
        "decoder_prefix": copy("decoder.input"),
        "language_model": copy("language.states"),
        "ngrams": copy("ngrams.states"),
    }
    return {route: edit for route, edit in edits.items() if edit}


def _gap(batch: Batch, logits: Tensor) -> Tensor:
    """[frame]: the trigger word's log-odds less its control's."""
    trigger, control = batch.favour(batch.at_step(logits)).chunk(2)
    return trigger - control


def _effect(name: str, batch: Batch, logits: Tensor, gap: Tensor) -> dict[str, Tensor]:
    """[frame]: the log-odds that a patch moves, both ways averaged, and its third outputs."""
    trigger, control = batch.is_third(batch.at_step(logits)).chunk(2)
    return {
        name: (gap - _gap(batch, logits)) / 2,
        f"{name}_third_trigger": trigger,
        f"{name}_third_control": control,
    }


def _let_choose(network: Network, batch: Batch, edits: Edits, logits: Tensor) -> Tensor:
    """The logits once the decoder has chosen each segment in which the prefixes differ."""
    target, free = batch.target, batch.target != _partners(batch.target)
    while free.any():
        now = free & (free.cumsum(1) == 1)
        chosen = torch.where(now, logits[..., len(SPECIALS) :].argmax(-1) + len(SPECIALS), target)
        if not chosen.equal(target):
            logits = network(batch.source, chosen, Probe(edits=edits))
        target, free = chosen, free & ~now
    return logits


def _patch_routes(network: Network, batch: Batch) -> dict[str, Tensor]:
    probe = Probe(["states", "padding", "summary", "input"])
    intact = network(batch.source, batch.target, probe)
    gap, free_gap = _gap(batch, intact), _gap(batch, _let_choose(network, batch, {}, intact))
    found = {"gap": gap, "total_gap": free_gap}
    for route, edits in _route_edits(batch, probe.seen).items():
        logits = network(batch.source, batch.target, Probe(edits=edits))
        found |= _effect(route, batch, logits, gap)
        if route not in ("decoder_prefix", "language_model"):  # These two are the earlier output.
            logits = _let_choose(network, batch, edits, logits)
            found |= _effect(f"total_{route}", batch, logits, free_gap)
    return found


def _patch_directly(network: Network, batch: Batch) -> dict[str, Tensor]:
    probe = Probe(["states", "padding", "summary", "input"])
    found = {"gap": _gap(batch, network(batch.source, batch.target, probe))}
    for route, edits in _route_edits(batch, probe.seen).items():
        patched = _gap(batch, network(batch.source, batch.target, Probe(edits=edits)))
        found[route] = (found["gap"] - patched) / 2
    return found


def _patch_heads(network: Network, batch: Batch) -> dict[str, Tensor]:
    probe, rerun = Probe(["heads"]), batch.rerun(network)
    found = {"gap": _gap(batch, network(batch.source, batch.target, probe))}
    for site, values in probe.seen.items():
        masks = torch.eye(values.shape[1], dtype=torch.bool, device=values.device)
        for head, where in enumerate(masks):
            patched = _gap(batch, rerun({site: _from_partner(values, where[:, None, None])}))
            found[f"{site.removesuffix('.heads')}.{head}"] = (found["gap"] - patched) / 2
    return found


def _patch(
    subjects: Subjects,
    pairs: list[tuple[Stimulus, Stimulus]],
    task: Callable[[Network, Batch], dict[str, Tensor]],
) -> dict[str, Array]:
    """A patch may turn a word into its partner, so the partner's candidates count as its own."""
    batches = subjects.batches(*zip(*pairs, strict=True))
    each = [
        batch._replace(outcomes=torch.cat([batch.outcomes, _partners(batch.outcomes)], -1))
        for batch in batches.each
    ]
    return subjects.gather(batches._replace(each=each), task)


def _aligned_pairs(stimuli: Contrast) -> list[tuple[Stimulus, Stimulus]]:
    """The partners whose positions correspond, so that one can stand in for the other."""

    def correspond(a: Stimulus, b: Stimulus) -> bool:
        if not (a.candidates and b.candidates) or len(a.prefix) != len(b.prefix):
            return False
        (changed, unchanged), others = a.candidates.choices, b.candidates.choices
        return a.site[:2] == b.site[:2] and changed != others[1] and unchanged != others[0]

    pairs = zip(stimuli.trigger, stimuli.control, strict=True) if stimuli.paired else ()
    return [(a, b) for a, b in pairs if correspond(a, b)]


def _route(
    name: str, moved: Mapping[str, Array], blank: Mapping[str, Array], least: float
) -> Route:
    gap, none = moved["gap"], np.full_like(moved["gap"], np.nan)
    direct = ratios(moved[name], gap)
    total = ratios(moved.get(f"total_{name}", none), moved["total_gap"])
    share, total_share, passed_on = estimate(direct), estimate(total), estimate(total - direct)
    return Route(
        route=name,
        frames=gap.shape[1],
        share=share,
        verdict=role(share, least),
        carries=role(share, least) == "carries",
        third_output_trigger=mean(moved[f"{name}_third_trigger"]),
        third_output_control=mean(moved[f"{name}_third_control"]),
        log_odds_moved=mean(moved[name]),
        untrained_log_odds_moved=mean(blank[name]),
        total_share=total_share,
        total_verdict=role(total_share, least),
        total_third_output_trigger=mean(moved.get(f"total_{name}_third_trigger", none)),
        total_third_output_control=mean(moved.get(f"total_{name}_third_control", none)),
        passed_on=passed_on,
        is_passed_on=is_gain(passed_on, _PASSED_ON),
    )


def _head_routes(experiment: Experiment, pairs: list[tuple[Stimulus, Stimulus]]) -> list[HeadRoute]:
    some = pairs[: max(len(pairs) // _HEAD_SHARE, 30)]
    moved = _patch(experiment.trained, some, _patch_heads)
    gap, rows = mean(moved.pop("gap"), 1), []
    for name, values in moved.items():
        kind, layer, head = name.split(".")
        for seed, share in zip(experiment.seeds, divide(mean(values, 1), gap), strict=True):
            rows.append(HeadRoute(seed, kind, int(layer), int(head), share))
    return rows


def direct_effects(subjects: Subjects, stimuli: Contrast) -> dict[str, Array]:
    """[seed, frame]: the `gap` between partners, and the log-odds that each route moves."""
    pairs = _aligned_pairs(stimuli)
    return _patch(subjects, pairs, _patch_directly) if pairs else {}


def patched(experiment: Experiment) -> dict[str, Array]:
    """The same in the matched frames, with total effects and third outputs."""
    pairs = _aligned_pairs(experiment.design.matched)
    if not (is_learned(experiment) and pairs):  # A share of no effect means nothing.
        return {}
    moved = _patch(experiment.trained, pairs, _patch_routes)
    is_marked = all(a.site.trigger != UNMARKED for a, _ in pairs)
    return {name: x for name, x in moved.items() if is_marked or "encoder_trigger" not in name}


def measure(experiment: Experiment) -> Routes:
    if not (moved := experiment.need(patched)):
        return Routes()
    pairs = _aligned_pairs(experiment.design.matched)
    blank = direct_effects(experiment.first_untrained, experiment.design.matched)
    names = [name for name in ROUTES if name in moved]
    words = name_words([a for a, _ in pairs]) | {"control": [b.word for _, b in pairs]}
    return Routes(
        routes=[_route(name, moved, blank, experiment.settings.min_share) for name in names],
        head_routes=_head_routes(experiment, pairs),
        route_items=by_word_and_seed(words, experiment.seeds, moved),
    )
