"""Running networks on stimuli, up to the decision step."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from g2p.analysis.statistics import Array
from g2p.corpus.vocabulary import END
from g2p.decoding.batching import by_length
from g2p.decoding.transducer import Transducer
from g2p.networks import cores, kernels
from g2p.networks.network import Network, shifted
from g2p.networks.probe import NO_PROBE, Edit, Probe
from g2p.phonology.language import Language
from g2p.phonology.segments import Form, sound_positions
from g2p.stimuli.regions import membership
from g2p.stimuli.stimulus import ENDED, Contrast, Stimulus

CONDITIONS = ("trigger", "control")
KINDS = ("cross", "encoder", "decoder")
_TOKENS = 3072  # A batch's size.


class Batch(NamedTuple):
    stimuli: Sequence[Stimulus]
    source: Tensor  # [word, position]
    target: Tensor  # [word, step]: the forced prefix.
    step: Tensor  # [word]: the decision step.
    # [word, 2, symbol]: what the changed and the unchanged candidate have there, or -1 with none.
    outcomes: Tensor
    # [word, position] and [word, step]: the sound that each key stands for, or -1.
    source_sounds: Tensor
    decoder_sounds: Tensor

    def keys(self, kind: str) -> Tensor:
        return self.decoder_sounds if kind == "decoder" else self.source_sounds

    def at(self, sounds: Sequence[int], kind: str = "cross") -> Tensor:
        """[word, key]: where each word has this sound."""
        keys = self.keys(kind)
        return (keys == keys.new_tensor(sounds)[:, None]) & (keys >= 0)

    def at_step(self, logits: Tensor) -> Tensor:
        """From [word, step, symbol] logits, those of the decision step."""
        return logits[torch.arange(len(self.step)), self.step]

    def log_odds(self, network: Network, probe: Probe = NO_PROBE) -> Tensor:
        return self.favour(self.at_step(network(self.source, self.target, probe)))

    def rerun(self, network: Network) -> Callable[[Mapping[str, Edit]], Tensor]:
        """A function from edits to logits. Edits that spare the encoder do not run it again."""
        intact = network.encode(self.source)

        def logits(edits: Mapping[str, Edit]) -> Tensor:
            probe = Probe(edits=edits)
            is_spared = all(site.startswith(("cross.", "decoder.")) for site in edits)
            state = copy.deepcopy(intact) if is_spared else network.encode(self.source, probe)
            return network.decode(shifted(self.target), state, probe)

        return logits

    def is_third(self, logits: Tensor) -> Tensor:
        """From the decision step's logits, whether the likeliest segment is neither candidate's."""
        return (logits.argmax(1, keepdim=True) != self.outcomes.flatten(1)).all(1)

    def favour(self, logits: Tensor) -> Tensor:
        """The log-odds of the change, from the decision step's logits."""
        symbols = self.outcomes.flatten(1)
        changed, unchanged = logits.gather(1, symbols.clamp(min=0)).view_as(self.outcomes).amax(2).T
        return torch.where((symbols >= 0).all(1), changed - unchanged, torch.nan)


class Batches(NamedTuple):
    """Words sorted by length."""

    each: list[Batch]
    rows: list[int]  # For each word as it was given, its row among all those of the batches.


class Reading(NamedTuple):
    log_odds: Array  # [seed, word]
    # By kind: [seed, word, layer, head, region]. NaN where a word has no key in the region.
    raw: dict[str, Array]
    norm: dict[str, Array]
    last_layer: Array  # [seed, word, sound]: cross-attention, as the mean over heads.
    is_third: Array  # [seed, word]: whether the likeliest segment is neither candidate's.


@dataclass
class Subjects:
    """The networks under study, each on its own: a run's seeds, or an untrained network."""

    transducer: Transducer
    language: Language

    def batch(self, stimuli: Sequence[Stimulus]) -> Batch:
        transducer = self.transducer
        urs = [self.language.underlying(s.word) for s in stimuli]
        source = transducer.tensor(transducer.source, urs)
        target = transducer.tensor(transducer.target, [s.prefix for s in stimuli])
        source_sounds, decoder_sounds = np.full(source.shape, -1), np.full(target.shape, -1)
        outcomes, ids = [], transducer.target.ids | {ENDED: END}
        for word, (s, ur) in enumerate(zip(stimuli, urs, strict=True)):
            positions = [*sound_positions(ur), len(ur)]
            source_sounds[word, positions] = range(len(positions))
            # A step is given the last output.
            decoder_sounds[word, 1 : len(s.prefix) + 1] = s.origins
            outcomes.append(
                [[ids[c]] for c in s.candidates.choices] if s.candidates else [[-1]] * 2
            )
        steps = [len(s.prefix) for s in stimuli]
        return Batch(
            stimuli,
            source,
            target,
            *map(source.new_tensor, (steps, outcomes, source_sounds, decoder_sounds)),
        )

    def gather(
        self, batches: Batches, task: Callable[[Network, Batch], dict[str, Tensor]]
    ) -> dict[str, Array]:
        """Each of the task's [word, ...] results as one [seed, word, ...] array."""
        jobs = [(network, batch) for network in self.transducer.networks for batch in batches.each]

        def run(job: tuple[Network, Batch]) -> dict[str, Tensor]:
            with torch.no_grad(), kernels.tuned(self.transducer.device):
                return task(*job)

        results = cores.spread(run, jobs, self.transducer.device)
        count = len(batches.each)
        done = [results[start : start + count] for start in range(0, len(jobs), count)]
        return {
            name: torch.stack([torch.cat([part[name] for part in seed]) for seed in done])
            .cpu()
            .numpy()[:, batches.rows]
            for name in done[0][0]
        }

    def predict(self, urs: Sequence[Form]) -> list[list[Form]]:
        """[seed][word]: the outputs when nothing is forced."""
        return [
            self.transducer.member(n).predict(urs) for n in range(len(self.transducer.networks))
        ]

    def pronounce(self, stimuli: Sequence[Stimulus]) -> list[list[Form]]:
        return self.predict([self.language.underlying(s.word) for s in stimuli])

    def batches(self, *sides: Sequence[Stimulus]) -> Batches:
        """With two lists, partners stand half a batch apart, and a task gives a row a pair."""
        plan = by_length([len(s.sounds) for s in sides[0]], _TOKENS // len(sides))
        rows = {word: row for row, word in enumerate(chain.from_iterable(plan))}
        return Batches(
            [self.batch([side[word] for side in sides for word in words]) for words in plan],
            [rows[word] for word in range(len(rows))],
        )

    def log_odds(self, stimuli: Sequence[Stimulus]) -> Array:
        """[seed, word]"""
        return self.gather(self.batches(stimuli), lambda net, batch: {"": batch.log_odds(net)})[""]

    def read(self, stimuli: Sequence[Stimulus], regions: Sequence[str]) -> Reading:
        """Behaviour and attention at the decision step. Encoder attention is the target's."""
        longest = max(len(s.sounds) for s in stimuli)
        batches = self.batches(stimuli)
        # A column of zeros is added last, where the keys that stand for no sound (-1) will look.
        members = {
            id(batch): torch.from_numpy(
                np.pad(membership(batch.stimuli, regions), [(0, 0), (0, 0), (0, 1)])
            )
            for batch in batches.each
        }

        def task(network: Network, batch: Batch) -> dict[str, Tensor]:
            probe, words = Probe(["weights", "norms"]), torch.arange(len(batch.step))
            logits = batch.at_step(network(batch.source, batch.target, probe))
            found = {"log_odds": batch.favour(logits), "is_third": batch.is_third(logits)}
            found["last_layer"] = batch.source.new_full(
                (len(words), longest), torch.nan, dtype=torch.float32
            )
            target = batch.at([s.site.target for s in batch.stimuli]).int().argmax(1)
            norms, member = probe.stacked("norms"), members[id(batch)].to(batch.source.device)
            for kind, weights in probe.stacked("weights").items():
                row = weights[words, :, :, target if kind == "encoder" else batch.step]
                mask = member[words[:, None], :, batch.keys(kind)].float()  # [word, key, region]
                absent = mask.sum(1)[:, None, None] == 0
                for name, values in (("raw", row), ("norm", row * norms[kind])):
                    found[f"{name} {kind}"] = (values @ mask[:, None]).masked_fill(
                        absent, torch.nan
                    )
                if kind == "cross":
                    by_sound = batch.source_sounds[..., None] == torch.arange(
                        longest, device=row.device
                    )
                    found["last_layer"] = (row[:, -1].mean(1)[..., None] * by_sound).sum(1)
            return found

        found = self.gather(batches, task)
        raw, norm = (
            {k: found[f"{name} {k}"] for k in KINDS if f"{name} {k}" in found}
            for name in ("raw", "norm")
        )
        return Reading(found["log_odds"], raw, norm, found["last_layer"], found["is_third"])


def sides(values: Array, stimuli: Contrast) -> tuple[Array, Array]:
    """[seed, word, ...] values, as those of the trigger words and those of the controls."""
    return values[:, : len(stimuli.trigger)], values[:, len(stimuli.trigger) :]


def applied(log_odds: Array) -> Array:
    """1 where the rule applied, 0 where it did not, and NaN where there are no log-odds."""
    return np.where(np.isnan(log_odds), np.nan, log_odds > 0)


def most_attended(last_layer: Array, stimulus: Stimulus, k: int) -> list[int]:
    """The sounds with the most weight, the target left out."""
    order = np.argsort(-last_layer[: len(stimulus.sounds)], kind="stable")
    return [int(sound) for sound in order if sound != stimulus.site.target][:k]
