"""A tiny untrained network of each kind, and two words to run it on."""

import torch

from g2p.networks.config import ModelConfig
from g2p.networks.learners import build
from g2p.phonology.language import Place

CLOSED = {
    "encoder_self_attention": False,
    "decoder_self_attention": False,
    "decoder_sees_output": False,
}


KINDS = {
    "cross-only": CLOSED,
    "absolute": {"positions": "absolute"},
    "ngrams": {"ngrams": 5},
    "features": {"embeddings": "features"},
    **{
        kind: {"kind": kind}
        for kind in ("transformer", "rnn", "rnn-attention", "cnn", "language-model")
    },
    **{kind: {"unpaired": kind} for kind in ("shallow-fusion", "deep-fusion", "cold-fusion")},
}


PLACES = [Place.ONSET, Place.VOWEL, Place.CODA, Place.ONSET, Place.VOWEL, Place.FIRST]


SOURCE = torch.tensor([[3, 4, 5, 6, 7, 2], [8, 3, 2, 0, 0, 0]])


TARGET = torch.tensor([[4, 4, 5, 6, 2], [7, 3, 5, 2, 0]])


def make(**options):
    config = ModelConfig(width=16, heads=2, feed_forward=32, **options)
    bundles = [[f"row {n // 3}", f"column {n % 3}"] for n in range(9)]
    network = build(config, PLACES, 9, 1, *[bundles] * 2 * (config.embeddings == "features"))
    if options.get("ngrams"):
        network.ngrams.slots.data.normal_(std=0.3, generator=torch.Generator().manual_seed(0))
    return network


def close(a, b):
    torch.testing.assert_close(a, b, atol=2e-5, rtol=1e-4)
