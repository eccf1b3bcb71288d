"""The encoders of the recurrent and convolutional learners. Padding never reaches a real state."""

import torch
from torch import Tensor, nn

from g2p.networks.config import ModelConfig
from g2p.networks.kernels import Linear
from g2p.networks.others.lstm import LSTM

_KERNEL = 3


class RecurrentEncoder(nn.Module):
    """Bidirectional LSTM layers."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.forwards, self.backwards = (
            nn.ModuleList(
                LSTM(width * (2 if n else 1), width) for n in range(config.encoder_layers)
            )
            for _ in range(2)
        )
        self.project = Linear(2 * width, width)

    def forward(self, x: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """[word, position, width] states and a [word, width] summary. Padding is not `real`."""
        # Each word is reversed in place, which lets both directions use the fast unpacked kernel.
        positions, last = torch.arange(x.shape[1], device=x.device), real.sum(1, keepdim=True) - 1
        words = torch.arange(len(x), device=x.device)[:, None]
        mirror = (words, torch.where(real, last - positions, positions))
        for ahead, behind in zip(self.forwards, self.backwards, strict=True):
            onward, backward = ahead(x)[0], behind(x[mirror])[0]
            x = torch.cat([onward, backward[mirror]], -1)
        ends = torch.cat([onward[words, last], backward[words, last]], -1)
        return self.project(x), self.project(ends[:, 0])


class ConvolutionalEncoder(nn.Module):
    """Residual gated convolutions (Gehring et al. 2017), each a linear layer over a window."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width, layers = config.width, range(config.encoder_layers)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in layers)
        self.convolutions = nn.ModuleList(Linear(_KERNEL * width, 2 * width) for _ in layers)

    def forward(self, x: Tensor, real: Tensor) -> tuple[Tensor, None]:
        length = x.shape[1]
        for norm, convolution in zip(self.norms, self.convolutions, strict=True):
            padded = nn.functional.pad(
                norm(x) * real[..., None], (0, 0, _KERNEL // 2, _KERNEL // 2)
            )
            window = torch.cat([padded[:, n : n + length] for n in range(_KERNEL)], -1)
            x = x + nn.functional.glu(convolution(window))
        return x, None
