"""Moving the encoder's states along the direction that parts two sets of words."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from g2p.analysis.statistics import Array
from g2p.analysis.subjects import Batch, Subjects
from g2p.networks.network import Network
from g2p.networks.probe import Probe
from g2p.stimuli.stimulus import Stimulus

_SITE = "encoder.states"


def _mean_state(network: Network, batch: Batch) -> dict[str, Tensor]:
    probe = Probe(["states"])
    network.encode(batch.source, probe)
    if _SITE not in probe.seen:
        return {}
    is_sound = (batch.source_sounds >= 0)[..., None]
    return {"state": (probe.seen[_SITE] * is_sound).sum(1) / is_sound.sum(1)}


def directions(
    subjects: Subjects, first: list[Stimulus], second: list[Stimulus], shuffles: int
) -> Array | None:
    """[seed, direction, width]: the first words' mean state less the others', and then random ones.

    Those come from shuffling the two sets, so they lie where words really differ. A shuffle keeps
    some of the true direction by chance, so that is taken out, and the rest is made as long as the
    true one. A learner whose encoder gives no states has none.
    """
    found = subjects.gather(subjects.batches(first + second), _mean_state)
    if not found:
        return None
    signs = np.repeat([1 / len(first), -1 / len(second)], [len(first), len(second)])
    random = np.random.default_rng(0)
    vectors = (
        np.array([signs, *(random.permutation(signs) for _ in range(shuffles))]) @ found["state"]
    )
    true = vectors[:, :1] / np.linalg.norm(vectors[:, :1], axis=-1, keepdims=True)
    vectors[:, 1:] -= (vectors[:, 1:] * true).sum(-1, keepdims=True) * true
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors * lengths[:, :1] / lengths


def steer(subjects: Subjects, words: Sequence[Stimulus], vectors: Array) -> Array:
    """[seed, word, direction, 2]: log-odds with each vector added to the states, and taken off."""
    own = dict(zip(map(id, subjects.transducer.networks), vectors, strict=True))

    def task(network: Network, batch: Batch) -> dict[str, Tensor]:
        shifts = torch.from_numpy(own[id(network)]).float().to(batch.source.device)
        found = [
            batch.log_odds(network, Probe(edits={_SITE: (sign * shift).add}))
            for shift in shifts
            for sign in (1, -1)
        ]
        return {"": torch.stack(found, 1).unflatten(1, (-1, 2))}

    return subjects.gather(subjects.batches(words), task)[""]
