"""Which route carries the rule? Patching between partners, and knocking attention out."""

import random
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from g2p.analysis import statistics
from g2p.analysis.behaviour import effect
from g2p.analysis.statistics import Array, Row, divide, mean
from g2p.analysis.stimuli import Contrast, Stimulus
from g2p.analysis.subjects import BATCH, KINDS, Batch, Subjects
from g2p.models.network import Network
from g2p.models.probe import Edit, Probe
from g2p.settings import Settings

_HEAD_SHARE = 3  # There are many heads, so each is patched in one frame out of this many.


def _from_partner(seen: Tensor, where: Tensor | None = None) -> Edit:
    """Copy from the partner, who stands half a batch away: everything, or just `where`."""
    partner = seen.roll(len(seen) // 2, 0)
    return lambda own: partner if where is None else torch.where(where, partner, own)


def _route_edits(batch: Batch, seen: Mapping[str, Tensor]) -> dict[str, dict[str, Edit]]:
    def copy(*sites: str, where: Tensor | None = None) -> dict[str, Edit]:
        return {site: _from_partner(seen[site], where) for site in sites if site in seen}

    def state_at(sounds: list[int]) -> dict[str, Edit]:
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


def _head_edits(batch: Batch, seen: Mapping[str, Tensor]) -> dict[str, dict[str, Edit]]:
    return {
        f"{site.removesuffix('.heads')}.{head}": {site: _from_partner(values, where[:, None, None])}
        for site, values in seen.items()
        if site.endswith(".heads")
        for head, where in enumerate(
            torch.eye(values.shape[1], dtype=torch.bool, device=values.device)
        )
    }


def _patch(
    subjects: Subjects, pairs: list[tuple[Stimulus, Stimulus]], heads: bool
) -> dict[str, Array]:
    """[seed, frame]: the gap in log-odds, and what each patch moves, both ways averaged."""

    def gap(log_odds: Tensor) -> Tensor:
        trigger, control = log_odds.chunk(2)
        return trigger - control

    def task(network: Network, batch: Batch) -> dict[str, Tensor]:
        probe = Probe(["states", "padding", "summary", "input", "heads"])
        before = gap(batch.log_odds(network, probe))
        patches = (_head_edits if heads else _route_edits)(batch, probe.seen)
        after = {
            name: gap(batch.log_odds(network, Probe(edits=edits)))
            for name, edits in patches.items()
        }
        return {"gap": before} | {name: (before - patched) / 2 for name, patched in after.items()}

    chunks = (pairs[start : start + BATCH // 2] for start in range(0, len(pairs), BATCH // 2))
    return subjects.gather(
        [subjects.batch([p[side] for side in (0, 1) for p in chunk]) for chunk in chunks], task
    )


def aligned_pairs(stimuli: Contrast) -> list[tuple[Stimulus, Stimulus]]:
    """The partners whose positions correspond, so that one can stand in for the other."""
    pairs = zip(stimuli.trigger, stimuli.control, strict=True)
    return [(a, b) for a, b in pairs if a.site[:2] == b.site[:2] and len(a.prefix) == len(b.prefix)]


def route_shares(
    subjects: Subjects, pairs: list[tuple[Stimulus, Stimulus]], settings: Settings
) -> list[Row]:
    moved = _patch(subjects, pairs, heads=False)
    gap, rows = moved.pop("gap"), []
    for route, values in moved.items():
        share = statistics.ratio(values, gap, settings.resamples)
        carries = share.value > 0 and share.reaches(settings.min_share)
        rows.append(
            {"route": route, "frames": len(pairs)}
            | share.row("share")
            | {"log_odds_moved": mean(values), "carries": carries}
        )
    return rows


def head_shares(subjects: Subjects, pairs: list[tuple[Stimulus, Stimulus]]) -> list[Row]:
    moved = _patch(subjects, pairs[: max(len(pairs) // _HEAD_SHARE, 30)], heads=True)
    gap, rows = mean(moved.pop("gap"), 1), []
    for name, values in moved.items():
        kind, layer, head = name.split(".")
        for number, share in zip(subjects.numbers, divide(mean(values, 1), gap), strict=True):
            rows.append(
                {
                    "seed": number,
                    "kind": kind,
                    "layer": int(layer),
                    "head": int(head),
                    "share": share,
                }
            )
    return rows


def _other_sound(stimulus: Stimulus) -> int:
    """A sound on the trigger's side of the target if possible, so that the same kinds see it."""
    trigger, target, _ = stimulus.site
    others = [sound for sound in range(len(stimulus.sounds)) if sound not in (trigger, target)]
    alike = [sound for sound in others if (sound < target) == (trigger < target)]
    return random.Random(stimulus.word).choice(alike or others)


def knockouts(subjects: Subjects, stimuli: list[Stimulus], settings: Settings) -> list[Row]:
    """What words with the trigger lose when no query may attend to it, or to another segment."""
    hidden = {
        "trigger": {s: s.site.trigger for s in stimuli},
        "other": {s: _other_sound(s) for s in stimuli},
    }

    def hide(where: Tensor) -> Edit:
        return lambda scores: scores.masked_fill(where[:, None, None], -torch.inf)

    def task(network: Network, batch: Batch) -> dict[str, Tensor]:
        probe = Probe(["scores"])
        found = {"intact": batch.log_odds(network, probe)}
        kinds = [kind for kind in KINDS if f"{kind}.0.scores" in probe.seen]
        for segment, sounds in hidden.items():
            edit = {
                kind: hide(batch.at([sounds[s] for s in batch.stimuli], kind)) for kind in kinds
            }
            for scope in kinds + ["all"] * (len(kinds) > 1):
                edits = {
                    site: edit[kind]
                    for site in probe.seen
                    for kind in kinds
                    if site.startswith(kind) and scope in (kind, "all")
                }
                found[f"{scope} {segment}"] = batch.log_odds(network, Probe(edits=edits))
        return found

    found = subjects.gather(subjects.batches(stimuli), task)
    intact, rows = found.pop("intact"), []
    for name, log_odds in found.items():
        change = effect(log_odds, intact, True, settings)
        del change["learned"]
        rows.append(
            dict(zip(("kind", "hidden"), name.split(), strict=True))
            | {"rate": np.mean(log_odds > 0)}
            | change
        )
    return rows
