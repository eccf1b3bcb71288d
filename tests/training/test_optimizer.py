import re
from functools import partial

import pytest
import torch
from toy_networks import make

from g2p.runs.config import TrainConfig
from g2p.training.optimizer import Optimizer, ordered, orthogonalise


def test_muon_evens_out_singular_values():
    values = torch.linalg.svdvals(orthogonalise(torch.randn(2, 48, 16) * torch.linspace(1, 9, 16)))
    assert values.min() > 0.6
    assert values.max() < 1.25


def torch_optimizers(network, config):
    named = dict(network.named_parameters())
    slots = named.pop("ngrams.slots")
    is_hidden = re.compile(r"attention\.|feed_forward\.").search
    hidden = [named.pop(name) for name in list(named) if is_hidden(name)]
    common = {"lr": config.learning_rate, "weight_decay": config.weight_decay}
    adam = partial(torch.optim.AdamW, betas=(0.9, 0.98), **common)
    muon = partial(torch.optim.Muon, momentum=0.95, adjust_lr_fn="match_rms_adamw", **common)
    return (
        torch.optim.Adagrad([slots], lr=1.0, initial_accumulator_value=2.0),
        adam(named.values()),
        (muon if config.optimizer == "muon" else adam)(hidden),
    )


# Torch's Muon rounds to bf16.
@pytest.mark.parametrize(("name", "tolerance"), [("adam", 1e-4), ("muon", 0.04)])
@pytest.mark.parametrize("clip_norm", [0, 1])
def test_the_steps_are_those_of_torch_s_optimisers(name, tolerance, clip_norm):
    config = TrainConfig(optimizer=name, clip_norm=clip_norm, weight_decay=0.3)
    start, ours, theirs = (make(ngrams=2) for _ in range(3))
    optimizer, references = Optimizer(ours, config, torch.float32), torch_optimizers(theirs, config)
    generator, segments = torch.Generator().manual_seed(0), 50
    for size in (1.0, 0.01, 3.0, 0.3):
        weights = [weight for _, weight in ordered(theirs)]
        for weight in weights:
            weight.grad = size * torch.randn(weight.shape, generator=generator)
        gradient = torch.cat([weight.grad.flatten() for weight in weights])
        scale = min(1 / segments, clip_norm / gradient.norm().item() if clip_norm else 1)
        optimizer.step(gradient, segments, config.learning_rate)
        for weight in weights[:-1]:  # The n-gram weights take the summed loss, unclipped.
            weight.grad *= scale
        for reference in references:
            reference.step()
    for before, found, expected in zip(
        *(n.parameters() for n in (start, ours, theirs)), strict=True
    ):
        assert (found - expected).norm() < tolerance * (expected - before).norm()
