"""An LSTM that computes the same on a GPU as on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn


class LSTM(nn.LSTM):
    """On a GPU it uses torch's own kernels, and not cuDNN's.

    cuDNN wants the weights in a block of its own, where training keeps all weights in one array.
    It also rounds float32 to TF32, so that a prediction would depend on the device.
    """

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__(inputs, width, batch_first=True)

    def flatten_parameters(self) -> None:
        """The weights stay where they are."""

    def forward(self, x: Tensor, state: Any = None) -> Any:  # type: ignore[override]
        if x.is_cpu:
            return super().forward(x, state)
        backend: Any = torch.backends.cudnn
        before, backend.enabled = backend.enabled, False
        try:
            return super().forward(x, state)
        finally:
            backend.enabled = before
