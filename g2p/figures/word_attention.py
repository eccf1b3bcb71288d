"""One word's attention, as labelled arrays that draw themselves."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from g2p.errors import NunchiError, suggest
from g2p.phonology.korean.notations import Notation, label, narrow
from g2p.phonology.segments import EDGE, Form, plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

BEGIN = "▹"  # What the decoder is given before its first output.


@dataclass(frozen=True)
class AttentionMap:
    """`weights` is [layer, head, query, key], and each query's weights sum to 1."""

    weights: NDArray[np.float32]
    queries: Form
    keys: Form


@dataclass(frozen=True)
class WordAttention(Mapping[str, AttentionMap]):
    """By kind: `cross`, `encoder` and `decoder`, as far as the model has them.

    A decoder step is labelled as a query by what it emits, and as a key by what it was given.
    """

    word: str
    maps: dict[str, AttentionMap]

    @classmethod
    def of(
        cls,
        word: str,
        ur: Form,
        sr: Form,
        weights: Mapping[str, ArrayLike],
        notation: Notation = "ipa",
    ) -> "WordAttention":
        sr = narrow(sr) if notation == "narrow" else sr
        ur, sr = (tuple(label(plain(segment), notation) for segment in form) for form in (ur, sr))
        source, emitted = (*ur, EDGE), (*sr, EDGE)
        axes = {
            "cross": (emitted, source),
            "encoder": (source, source),
            "decoder": (emitted, (BEGIN, *sr)),
        }
        kinds = [kind for kind in axes if kind in weights]
        return cls(
            word, {kind: AttentionMap(np.asarray(weights[kind]), *axes[kind]) for kind in kinds}
        )

    def __getitem__(self, kind: str) -> AttentionMap:
        return self.maps[kind]

    def __iter__(self) -> Iterator[str]:
        return iter(self.maps)

    def __len__(self) -> int:
        return len(self.maps)

    def rows(self) -> list[dict[str, Any]]:
        """One row for each weight."""
        return [
            {
                "kind": kind,
                "layer": layer,
                "head": head,
                "query_position": query,
                "query": found.queries[query],
                "key_position": key,
                "key": found.keys[key],
                "weight": float(weight),
            }
            for kind, found in self.items()
            for (layer, head, query, key), weight in np.ndenumerate(found.weights)
        ]

    def to_frame(self) -> "DataFrame":
        from pandas import DataFrame

        return DataFrame(self.rows())

    def figure(self, kind: str = "cross", marked: int | None = None) -> "Figure":
        """The layer × head grid of heatmaps, with a box around one query's row."""
        from g2p.figures.heatmaps import word_heatmaps

        if kind not in self:
            raise NunchiError(f"This model has no '{kind}' attention. {suggest(kind, self)}")
        found = self[kind]
        return word_heatmaps(self.word, kind, found.weights, found.queries, found.keys, marked)

    def pixels(self) -> NDArray[np.uint8]:
        from g2p.figures.style import to_pixels

        return to_pixels(self.figure())

    def _repr_png_(self) -> bytes | None:
        from g2p.figures.style import render

        return render(self.figure(), "png", dpi=110) if "cross" in self else None
