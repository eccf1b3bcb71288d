"""The keys and values that a search keeps, and attention to them from one query a word.

Positions come first, so a step appends without copying, and each sum runs along whole rows.
"""

from dataclasses import dataclass
from functools import lru_cache

import torch
from torch import Tensor

_ROOM = 4  # Positions that a full cache grows by.


@lru_cache(maxsize=256)
def _rows(length: int, heads: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """The rows of a [position × head] table, head by head, and where in them each head begins."""
    rows = torch.arange(length * heads, dtype=torch.int32, device=device)
    return rows.view(length, heads).T.flatten(), rows[::length].contiguous()


@dataclass
class Cache:
    """It changes in place, so that the memory of one layer is free for the next."""

    keys: Tensor  # [position, word, head, size]
    values: Tensor
    length: int  # The positions in use.

    def _move(self, room: int, words: Tensor) -> None:
        _, count, *shape = self.keys.shape
        rows = (torch.arange(self.length, device=words.device)[:, None] * count + words).flatten()

        def moved(old: Tensor) -> Tensor:
            new = old.new_empty(room, len(words), *shape)
            torch.index_select(old.flatten(0, 1), 0, rows, out=new.flatten(0, 1)[: len(rows)])
            return new

        self.keys = moved(self.keys)
        self.values = moved(self.values)

    def keep(self, words: Tensor) -> None:
        self._move(self.keys.shape[0], words)

    def append(self, keys: Tensor, values: Tensor) -> None:
        """Add a position: [1, word, head, size] of each."""
        room, words, _, _ = self.keys.shape
        if self.length == room:
            self._move(room + _ROOM, torch.arange(words, device=keys.device))
        self.keys[self.length], self.values[self.length] = keys, values
        self.length += 1

    def attend(self, queries: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """The [word, width] sums, and their [word × head × position] weights.

        Queries are [1, word, head, size], and the bias is [position, word, head].
        """
        _, words, heads, size = queries.shape
        weights = (self.keys[: self.length] * queries).sum(-1).add_(bias).softmax(0)
        weights = weights.permute(1, 2, 0).flatten()
        # The kernel that sums weighted rows of a table beats a tiny matrix product for each head.
        sums, *_ = torch.embedding_bag(
            self.values.view(-1, size),
            *_rows(self.length, words * heads, queries.device),
            per_sample_weights=weights,
        )
        return sums.view(words, -1), weights
