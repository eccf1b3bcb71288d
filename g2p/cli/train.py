"""Train a model on pairs of words and pronunciations."""

from argparse import ArgumentParser, Namespace

from g2p.cli import common


def _seed_or_override(text: str) -> int | str:
    return text if "=" in text else int(text)


_seed_or_override.__name__ = "seed"  # argparse names the type in its message.


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "overrides", nargs="*", metavar="KEY=VALUE", help="as in train.epochs=5 or data.train=FILE"
    )
    parser.add_argument(
        "--config",
        default="default",
        help="a YAML file, or a shipped config such as quick (default: default)",
    )
    parser.add_argument(
        "--out", metavar="DIR", help="the run folder (default: a new one under runs/)"
    )
    parser.add_argument(
        "--seeds",
        nargs="+",
        type=_seed_or_override,
        default=[1],
        metavar="N",
        help="train one model for each (default: 1)",
    )
    common.add_columns(parser)
    parser.add_argument("--resume", action="store_true", help="go on from the last checkpoint")


def run(args: Namespace) -> None:
    from g2p.training.start import train

    try:
        folder, metrics = train(
            args.config,
            [
                *args.overrides,
                *common.column_overrides(args.columns),
                *(item for item in args.seeds if isinstance(item, str)),
            ],
            out=args.out,
            seeds=[item for item in args.seeds if isinstance(item, int)],
            resume=args.resume,
            processes=True,
        )
    except KeyboardInterrupt:
        raise KeyboardInterrupt(
            "Any progress is saved. To go on, repeat the command with --resume."
        ) from None
    if all(metrics.values()):
        print("run\tseed\tdev_wer\ttest_wer\ttest_per\ttest_loss\twords_per_second")
        for seed, found in metrics.items():
            rates = (
                found["dev"]["wer"],
                found["test"]["wer"],
                found["test"]["per"],
                found["test"]["loss"],
            )
            speed = found["train"]["words_per_second"]
            print(
                folder,
                seed,
                *("NA" if rate is None else f"{rate:.2f}" for rate in rates),
                f"{speed:.0f}",
                sep="\t",
            )
