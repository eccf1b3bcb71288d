"""Training speed on CUDA at the reference shape, beside an eager loop over `nn.Transformer`."""

import argparse
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path

import torch
from torch import Tensor, nn

from benchmarks.common import alternate, print_ratio, timed
from g2p.corpus.vocabulary import PAD, START
from g2p.runs import folders
from g2p.runs.config import load_config
from g2p.training.loop import Trainer


def eager_updates(trainer: Trainer) -> Iterator[Tensor]:
    """The loop that a user would write, on the same batches."""
    seed, device, shape = trainer.seed, trainer.device, trainer.seed.config.model
    source_embedding, target_embedding, positions = (
        nn.Embedding(n, shape.width) for n in (len(seed.source), len(seed.target), 512)
    )
    core = nn.Transformer(
        shape.width,
        shape.heads,
        shape.encoder_layers,
        shape.decoder_layers,
        shape.feed_forward,
        shape.dropout,
        batch_first=True,
        norm_first=True,
    )
    generator = nn.Linear(shape.width, len(seed.target))
    everything = nn.ModuleList([source_embedding, target_embedding, positions, core, generator]).to(
        device
    )
    optimizer = torch.optim.Adam(everything.parameters())
    for epoch in count():
        for batch in trainer.examples.batches(trainer.config.batch_size, 1, epoch):
            source, target = (
                torch.from_numpy(side.take(batch)).to(device)
                for side in (trainer.examples.source, trainer.examples.target)
            )
            inputs = nn.functional.pad(target[:, :-1], (1, 0), value=START)
            states = core(
                source_embedding(source) + positions.weight[: source.shape[1]],
                target_embedding(inputs) + positions.weight[: inputs.shape[1]],
                tgt_mask=core.generate_square_subsequent_mask(inputs.shape[1], device),
                src_key_padding_mask=source == PAD,
                memory_key_padding_mask=source == PAD,
            )
            loss = nn.functional.cross_entropy(
                generator(states).mT, target, ignore_index=PAD, label_smoothing=0.1
            )
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(everything.parameters(), 1.0)
            optimizer.step()
            yield loss.detach()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--device", default="cuda", help="cpu checks the script where there is no GPU"
    )
    parser.add_argument("--steps", type=int, default=500)
    args = parser.parse_args()
    if args.device == "cuda" and not torch.cuda.is_available():
        print("Skipped: there is no CUDA GPU.")
        return

    def speed(updates: Iterator[Tensor]) -> float:
        return args.steps / timed(lambda: list(islice(updates, args.steps))[-1].item())

    loops = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, graphs in (("eager", False), ("graphs", True)):
            config = load_config(
                "reference",
                [
                    f"train.device={args.device}",
                    f"train.cuda_graphs={graphs}",
                    "train.epochs=100",
                    "data.derived_pairs=false",
                ],
            )
            corpus = config.corpus()
            trainer = Trainer(folders.Seed.describe(Path(folder), 1, config, corpus), corpus)
            loops[name] = trainer.updates()
    loops["nn.Transformer"] = eager_updates(trainer)
    found = alternate({name: partial(speed, updates) for name, updates in loops.items()}, 4)
    for name in ("eager", "graphs"):  # The first round warms up.
        print_ratio(
            f"steps/s of Nunchi ({name}), over nn.Transformer",
            found[name][1:],
            found["nn.Transformer"][1:],
        )


if __name__ == "__main__":
    main()
