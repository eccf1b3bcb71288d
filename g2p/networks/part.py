"""A cheaper `nn.Module` for the parts of a layer.

Threads run torch's kernels side by side, but take turns at Python. A decoding step is some two
hundred small calls, so the Python around them decides how well the cores are used.
"""

from typing import Any

import torch
from torch import Tensor, nn


class Part(nn.Module):
    """A call goes straight to `forward`, past torch's hooks. A `Probe` does their job."""

    def __init_subclass__(cls) -> None:
        cls.__call__ = cls.forward  # type: ignore[method-assign]

    def __getattr__(self, name: str) -> Any:
        # Torch searches three tables for a child or a weight. Assigning one clears this shortcut.
        found = self.__dict__[name] = super().__getattr__(name)
        return found


class Norm(Part, nn.LayerNorm):
    def forward(self, x: Tensor) -> Tensor:
        return torch.layer_norm(x, self.normalized_shape, self.weight, self.bias)
