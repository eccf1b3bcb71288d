"""The whole attention of some stimulus pairs, for the reader to look through."""

import base64
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from g2p.analysis.experiment import Experiment
from g2p.analysis.results import NO_TABLE, Cells, Tables, plain_value
from g2p.analysis.subjects import Batch, Batches
from g2p.figures.word_attention import WordAttention
from g2p.networks.network import Network
from g2p.networks.probe import Probe
from g2p.stimuli.stimulus import Contrast, Stimulus

_GENERATED, _OWN = 24, 100  # Pairs shown. Each adds some 30 kB to the page.


@dataclass
class Examples(Tables):
    pairs: list[Cells] = field(metadata=NO_TABLE)  # As the page's script reads them.


def _pairs(stimuli: Contrast) -> list[tuple[Stimulus, ...]]:
    """Each trigger word with its partner, or else with the control in its place in the list."""
    partners = {s.pair: s for s in stimuli.control if s.pair}
    shown = stimuli.trigger[: _OWN if stimuli.name == "own" else _GENERATED]
    if not stimuli.control:
        return [(s,) for s in shown]
    return [
        (s, partners.get(s.pair) or stimuli.control[n % len(stimuli.control)])
        for n, s in enumerate(shown)
    ]


def measure(experiment: Experiment) -> Examples:
    subjects, notation = experiment.trained, experiment.settings.notation
    pairs = _pairs(experiment.design.chosen)
    words, size = [stimulus for pair in pairs for stimulus in pair], len(pairs[0])
    batch = subjects.batch(words)

    def task(network: Network, batch: Batch) -> dict[str, Tensor]:
        probe = Probe(["weights"])
        log_odds = batch.log_odds(network, probe)
        return {"log_odds": log_odds} | {
            k: (100 * w).round().to(torch.uint8) for k, w in probe.stacked("weights").items()
        }

    found = subjects.gather(Batches([batch], list(range(len(words)))), task)
    log_odds, shown = found.pop("log_odds"), []
    for word, s in enumerate(words if found else ()):
        maps = {}
        for kind, axes in WordAttention.of(
            s.word, subjects.language.underlying(s.word), s.prefix, found, notation
        ).items():
            keys = batch.keys(kind)[word].tolist()
            trigger, target = (
                keys.index(sound) if sound >= 0 and sound in keys else None for sound in s.site[:2]
            )
            weights = np.ascontiguousarray(
                found[kind][:, word, :, :, : len(axes.queries), : len(axes.keys)]
            )
            maps[kind] = {
                "queries": axes.queries if kind == "encoder" else (*axes.queries[:-1], "?"),
                "keys": axes.keys,
                "trigger": trigger,
                "target": target,
                "decision": target if kind == "encoder" else len(s.prefix),
                "shape": weights.shape,
                "weights": base64.b64encode(weights.tobytes()).decode(),
            }
        condition = "control" if word % size else "trigger"
        shown.append(
            {
                "word": s.word,
                "condition": condition,
                "log_odds": list(map(plain_value, log_odds[:, word])),
                "maps": maps,
            }
        )
    return Examples(
        [{"words": shown[start : start + size]} for start in range(0, len(shown), size)]
    )
