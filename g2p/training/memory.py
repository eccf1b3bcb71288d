"""A model or a batch that is too large gets a message, before it takes the machine down."""

from collections.abc import Iterator
from contextlib import contextmanager

import psutil
import torch

from g2p.errors import NunchiError
from g2p.runs import folders

_MEND = "Lower model.width, model.feed_forward, the layers or train.batch_size."
# Of each parameter: the weights, the best so far, two moments, the gradient, and one to work in.
_COPIES = 6
_SMALL = 20_000_000  # Roughly so many parameters fit anywhere, and counting them takes a second.


def _check_size(seed: folders.Seed, device: torch.device) -> None:
    model = seed.config.model
    layers = model.encoder_layers + model.decoder_layers
    if layers * model.width * (16 * model.width + 2 * model.feed_forward) < _SMALL:
        return
    with torch.device("meta"):  # Shapes alone, which take no memory.
        parameters = sum(parameter.numel() for parameter in seed.untrained().parameters())
    needed, total = 4 * _COPIES * parameters, psutil.virtual_memory().total
    if device.type == "cuda":
        total = torch.cuda.get_device_properties(device).total_memory
    if needed > total:
        raise NunchiError(
            f"Training {parameters:,} parameters takes at least {needed / 1e9:,.0f} GB, and the "
            f"device '{device}' has {total / 1e9:,.0f} GB. {_MEND}"
        )


@contextmanager
def within_memory(seed: folders.Seed, device: torch.device) -> Iterator[None]:
    _check_size(seed, device)
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # On a CPU, torch raises a plain RuntimeError.
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "CPUAllocator" in str(error):
            raise NunchiError(f"Training ran out of memory on '{device}'. {_MEND}") from None
        raise
