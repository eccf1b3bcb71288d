"""Embeddings that are built from features: a symbol's vector is the sum of its features' vectors.

What a network learns of [−voice] in /t/ then holds for /ʃ/ too. The output layer is built in the
same way, so a network can also write a segment that it has never heard.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.parametrize import register_parametrization

Bundles = Sequence[Sequence[str]]  # For each symbol, its feature values, such as "+voice".


class SumOfFeatures(nn.Module):
    """Turns a vector for each feature value into a vector for each symbol."""

    table: Tensor  # [symbol, feature value]

    def __init__(self, bundles: Bundles) -> None:
        super().__init__()
        values = sorted({value for bundle in bundles for value in bundle})
        table = torch.tensor([[float(value in bundle) for value in values] for bundle in bundles])
        # So that a symbol's vector is about as long, however many features it has.
        self.register_buffer("table", nn.functional.normalize(table), persistent=False)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.table @ vectors

    def right_inverse(self, weight: Tensor) -> Tensor:
        """Torch asks here for the first vectors. They get the scale of the weights they replace."""
        return torch.randn(self.table.shape[1], weight.shape[1]) * weight.std()


def use_features(network: nn.Module, source: Bundles, target: Bundles) -> None:
    """Rebuild each layer that has a row for each symbol. Its `weight` keeps its shape."""
    for name, module in list(network.named_modules()):
        if name.endswith(("embedding", "generator")):
            bundles = source if name.endswith("source_embedding") else target
            register_parametrization(module, "weight", SumOfFeatures(bundles), unsafe=True)
