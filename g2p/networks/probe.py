"""The one mechanism that records activations and intervenes on them.

A model passes its activations through named sites:

    encoder.states              [word, source, width]
    encoder.padding             [word, 1, 1, source], -inf where the decoder finds no state
    encoder.summary             [word, width], in place of those two where one vector is all
    language.states             [word, step, width], of a fused language model
    ngrams.states               [word, source, symbol], the weights of the n-grams there
    decoder.input               [word, step, width]
    {attention}.scores          [word, head, query, key], before the softmax
    {attention}.weights         [word, head, query, key]
    {attention}.norms           [word, head, key], ‖f(x)‖ of each key's output vector
    {attention}.heads           [word, head, query, width / heads]

where {attention} is `encoder.L`, `decoder.L` or `cross.L` for layer L.
"""

from collections.abc import Callable, Collection, Mapping

import torch
from torch import Tensor

Edit = Callable[[Tensor], Tensor]


class Probe:
    """Applies `edits` by site name, and keeps the sites whose last part is in `record`."""

    def __init__(self, record: Collection[str] = (), edits: Mapping[str, Edit] | None = None):
        self.record = record
        self.edits = edits or {}
        self.seen: dict[str, Tensor] = {}

    def wants(self, site: str) -> bool:
        return site in self.edits or site.rpartition(".")[2] in self.record

    def __call__(self, site: str, value: Tensor) -> Tensor:
        if site in self.edits:
            value = self.edits[site](value)
        if self.wants(site):
            self.seen[site] = value
        return value

    def by_word(self, site: str, value: Tensor) -> Tensor:
        """The same for a [position, word, ...] value, since every site has its words first."""
        return self(site, value.transpose(0, 1)).transpose(0, 1) if self.wants(site) else value

    def stacked(self, part: str) -> dict[str, Tensor]:
        """For each kind of attention, the recorded `part` of all its layers: [word, layer, ...]."""
        layers: dict[str, list[Tensor]] = {}
        for site, value in self.seen.items():
            if site.endswith(f".{part}"):
                layers.setdefault(site.partition(".")[0], []).append(value)
        return {kind: torch.stack(values, 1) for kind, values in layers.items()}


NO_PROBE = Probe()
