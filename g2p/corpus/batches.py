"""Training batches, as a pure function of the seed and the epoch."""

import numpy as np
from numpy.typing import NDArray

from g2p.corpus.arrays import Forms, Pairs
from g2p.corpus.vocabulary import END, PAD, Vocabulary

Indices = NDArray[np.int64]
# The CPU library compiles and keeps a kernel for each shape, so long words come in few shapes.
_EXACT, _STRIDE = 12, 8
_LONG = 1.8  # A batch holds at most this many times the segments of a typical one.
# So many batches are sorted by SR length too. More would save padding, but would gather all the
# words with an insertion into batches of their own.
_WINDOW = 4


class Side:
    """The URs or the SRs of a corpus, end to end in one array."""

    def __init__(self, forms: Forms, vocabulary: Vocabulary) -> None:
        self.lengths = forms.lengths + 1
        ends = self.lengths.cumsum()
        self.starts = ends - self.lengths
        # A symbol may be listed although no form has it, and then the vocabulary lacks it.
        ids = np.array([vocabulary.ids.get(symbol, PAD) for symbol in forms.symbols], np.int32)
        self.ids = np.insert(ids[forms.ids], ends - np.arange(1, len(ends) + 1), END)

    def take(self, words: Indices) -> Indices:
        """[word, position], padded."""
        lengths = self.lengths[words, None]
        longest = int(lengths.max())
        steps = np.arange(longest if longest <= _EXACT else longest + -longest % _STRIDE)
        ids = self.ids.take(self.starts[words, None] + steps, mode="clip")
        return np.where(steps < lengths, ids, PAD).astype(np.int64)


class Examples:
    """Every pronunciation of every word, encoded."""

    def __init__(
        self,
        pairs: Pairs,
        source: Vocabulary,
        target: Vocabulary,
        weights: NDArray[np.float64] | None = None,
    ) -> None:
        """With `weights`, a pass draws about as many words as there are, by their weight."""
        pairs = pairs.one_by_one()
        self.source, self.target = Side(pairs.urs, source), Side(pairs.srs, target)
        self.weights, lengths = weights, self.source.lengths
        # Each length gets the same number of words in every pass, and so does each batch.
        self.quotas = np.bincount(lengths)
        if weights is not None:
            shares = np.bincount(lengths, weights) / weights.sum()
            self.quotas = np.ceil(shares * len(lengths)).astype(np.int64)

    def __len__(self) -> int:
        return int(self.quotas.sum())

    def _drawn(self, random: np.random.Generator) -> Indices:
        if self.weights is None:
            return random.permutation(len(self))
        drawn = []
        for length in self.quotas.nonzero()[0]:
            words = np.flatnonzero(self.source.lengths == length)
            chances = self.weights[words] / self.weights[words].sum()
            drawn.append(random.choice(words, self.quotas[length], p=chances))
        return np.concatenate(drawn)

    def cuts(self, size: int) -> list[int]:
        """Where each batch ends, in words sorted by length. Long words come fewer at a time."""
        lengths = np.arange(len(self.quotas)).repeat(self.quotas)
        budget, ends = _LONG * size * np.median(lengths), [0]
        while ends[-1] < len(lengths):
            while size > 1 and size * lengths[ends[-1] : ends[-1] + size].max() > budget:
                size //= 2
            ends.append(min(ends[-1] + size, len(lengths)))
        return ends[1:]

    def batches(self, size: int, seed: int, epoch: int) -> list[Indices]:
        """One pass, in batches of words of about one length."""
        random = np.random.default_rng([seed, epoch])
        order = self._drawn(random)
        order = order[self.source.lengths[order].argsort(kind="stable")]
        window = np.arange(len(self)) // (size * _WINDOW)
        order = order[np.lexsort((self.target.lengths[order], window, self.source.lengths[order]))]
        batches = np.split(order, self.cuts(size)[:-1])
        return [batches[number] for number in random.permutation(len(batches))]

    def shards(self, batch: Indices, count: int) -> list[tuple[Indices, Indices]]:
        """The source and target ids of `count` parts that need little padding.

        A part with no word of its own gets one with an empty target, which adds no loss.
        """
        lengths = self.source.lengths[batch] + self.target.lengths[batch]
        return [
            (self.source.take(words), self.target.take(words))
            if len(words)
            else (self.source.take(batch[:1]), np.full((1, 1), PAD, np.int64))
            for words in np.array_split(batch[lengths.argsort(kind="stable")], count)
        ]
