"""Which words a network is given together, when nothing is learned from them."""

from bisect import bisect
from collections.abc import Sequence

from g2p.networks.kernels import ROUND, round_down, round_up

_ALIKE = 0.85  # The shortest word of a batch, as a share of the longest.
_STEP_COST = 256  # A step's fixed cost, in words. It decides which batches start first.


def by_length(lengths: Sequence[int], tokens: int) -> list[list[int]]:
    """Batches of about so many tokens, as indices of words of about one length.

    Each is filled up to a round size with its last word. The slowest come first, so that the cores
    end together.
    """
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    negated, start, batches = [-lengths[index] for index in order], 0, []
    while start < len(order):
        longest = -negated[start]
        # Much shorter words would be mostly padding, unless they are too few to matter.
        alike = max(bisect(negated, -int(longest * _ALIKE)) - start, ROUND)
        size = min(round_up(max(1, tokens // (longest + 1))), round_down(alike))
        batch = order[start : start + size]
        batches.append(batch + batch[-1:] * (round_up(len(batch)) - len(batch)))
        start += len(batch)
    return sorted(batches, key=lambda batch: -(len(batch) + _STEP_COST) * lengths[batch[0]])
