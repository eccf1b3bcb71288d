"""The keys and values that a search keeps, and attention to them from one query a word.

Positions come first, so a step appends without copying, and each sum runs along whole rows.
"""

from dataclasses import dataclass
from functools import lru_cache

import torch
from torch import Tensor

_ROOM = 4  # Positions that a full cache grows by.


@lru_cache(maxsize=256)
def _value_rows(length: int, words: int, heads: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """Each head's values as rows of a cache's table, and where in that list each head begins."""
    rows = torch.arange(length * words * 2 * heads, dtype=torch.int32, device=device)
    rows = rows.view(length, words, 2, heads)[:, :, 1].permute(1, 2, 0).flatten()
    return rows, torch.arange(0, len(rows), length, dtype=torch.int32, device=device)


@dataclass
class Cache:
    table: Tensor  # [position, word, key or value, head, size]
    length: int  # The positions in use.

    def append(self, position: Tensor) -> None:
        """Add [1, word, key or value, head, size]."""
        if self.length == len(self.table):
            full, self.table = (
                self.table,
                position.new_empty(self.length + _ROOM, *position.shape[1:]),
            )
            if self.length:
                self.table[: self.length] = full
        self.table[self.length] = position
        self.length += 1

    def select(self, words: Tensor) -> "Cache":
        room, count, *shape = self.table.shape
        rows = torch.arange(self.length, device=words.device)[:, None] * count + words
        table = self.table.new_empty(room, len(words), *shape)
        used = table[: self.length].flatten(0, 1)
        torch.index_select(self.table.flatten(0, 1), 0, rows.flatten(), out=used)
        return Cache(table, self.length)

    def attend(self, queries: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """The [word, width] sums, and their [word × head × position] weights.

        Queries are [1, word, head, size], and the bias is [position, word, head].
        """
        _, words, heads, size = queries.shape
        weights = (self.table[: self.length, :, 0] * queries).sum(-1).add_(bias).softmax(0)
        weights = weights.permute(1, 2, 0).flatten()
        # The kernel that sums weighted rows of a table beats a tiny matrix product for each head.
        sums, *_ = torch.embedding_bag(
            self.table.view(-1, size),
            *_value_rows(self.length, words, heads, queries.device),
            per_sample_weights=weights,
        )
        return sums.view(words, -1), weights
