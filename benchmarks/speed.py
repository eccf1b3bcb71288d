"""Training and decoding at the reference shape, beside fairseq and CTranslate2."""

import argparse
import json
import subprocess
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import torch

import g2p
from benchmarks.common import NUNCHI, alternate, print_ratio, run, sigmorphon, timed
from benchmarks.fairseq_peer import Fairseq
from g2p.networks import cores, devices, kernels
from g2p.networks.probe import NO_PROBE, Probe

_RUNS = count()
_EPOCHS = 3
_WORDS = 8000


def _train(folder: Path, data: list[str], *overrides: str) -> tuple[float, float, Path]:
    """Words a second, peak megabytes, and the run."""
    out = folder / f"run-{next(_RUNS)}"
    process = run(
        *NUNCHI,
        "train",
        "--config=reference",
        "--out",
        out,
        "train.device=cpu",
        f"train.epochs={_EPOCHS}",
        *data,
        *overrides,
    )
    return (
        json.loads((out / "seed-1/metrics.json").read_text())["train"]["words_per_second"],
        process.megabytes,
        out,
    )


def training(args: argparse.Namespace, folder: Path) -> None:
    data = sigmorphon(args.sigmorphon, "kor")
    peer = Fairseq(args.peers, folder / "kor", data)

    def fairseq() -> tuple[float, float, Path]:
        process, epochs = peer.train("timed", _EPOCHS, "--no-save")
        speeds = [float(epoch["train_ups"]) * float(epoch["train_bsz"]) for epoch in epochs[1:]]
        return sum(speeds) / len(speeds), process.megabytes, folder

    def beside_busy() -> tuple[float, float, Path]:
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                return _train(folder, data)
            finally:
                busy.kill()

    tasks = {
        "fairseq": fairseq,
        "auto": partial(_train, folder, data),
        "float32": partial(_train, folder, data, "train.precision=float32"),
        "busy": beside_busy,
    }
    found = alternate(tasks, args.repeats)
    speed, memory = (
        {name: [row[n] for row in rows] for name, rows in found.items()} for n in (0, 1)
    )
    precision = devices.choose_dtype("auto", torch.device("cpu"))
    print_ratio(f"training words/s in {precision}, over fairseq", speed["auto"], speed["fairseq"])
    print_ratio("training words/s in float32, over fairseq", speed["float32"], speed["fairseq"])
    print_ratio(
        "training words/s when idle, over beside a busy process", speed["auto"], speed["busy"]
    )
    for name in ("auto", "float32"):
        metrics = json.loads((found[name][0][2] / "seed-1/metrics.json").read_text())
        print(
            f"dev error in {metrics['train']['precision']}: {metrics['dev']['wer']:.1f}%, "
            f"loss {metrics['dev']['loss']:.4f}"
        )
    print_ratio("peak MB, over fairseq", memory["auto"], memory["fairseq"])


def _attention_cost(model: g2p.Model, urs: list[tuple[str, ...]], repeats: int) -> None:
    transducer = model.transducer
    source, target = (
        transducer.tensor(transducer.source, urs),
        transducer.tensor(transducer.target, transducer.predict(urs)),
    )

    @torch.no_grad()
    def forward(record: bool) -> float:
        return timed(
            lambda: [
                transducer.networks[0](source, target, Probe(["weights"]) if record else NO_PROBE)
                for _ in range(5)
            ]
        )

    with cores.borrowed(), kernels.tuned(transducer.device):
        forward(False)
        found = alternate(
            {"attention": partial(forward, True), "plain": partial(forward, False)}, repeats
        )
    print_ratio(
        "seconds of a forward pass with all attention, over a plain one",
        found["attention"],
        found["plain"],
    )


def decoding(args: argparse.Namespace, folder: Path) -> None:
    """Each side decodes training words with a model of its own, trained for as many epochs."""
    corpora = {
        "Korean": (sigmorphon(args.sigmorphon, "kor"), 4),
        "Dutch": (sigmorphon(args.sigmorphon, "dut"), 4),
        "lexicon": ([f"data.max_words={_WORDS}", "data.derived_pairs=false"], 4),
    }
    for name, (data, epochs) in corpora.items():
        peer = Fairseq(args.peers, folder / name, data)
        peer.train("model", epochs, "--no-epoch-checkpoints")
        converted = peer.convert("model")
        model = g2p.load(
            _train(folder, data, f"train.epochs={epochs}", "train.validations=1")[2], "cpu"
        )
        urs = [pair.ur for pair in model.corpus.train for _ in pair.accepted]
        for beam in (1, 5):
            model.transducer.decode(urs[:256], beam)
            tasks = {"ours": partial(timed, partial(model.transducer.decode, urs, beam))} | {
                precision: partial(
                    lambda *job: job[0].decode(*job[1:])[0],
                    peer,
                    converted,
                    folder / name / "train.ur",
                    beam,
                    precision,
                )
                for precision in ("float32", "int8")
            }
            speeds = {
                side: [len(urs) / s for s in seconds]
                for side, seconds in alternate(tasks, args.repeats).items()
            }
            for precision in ("float32", "int8"):
                print_ratio(
                    f"{name}, beam {beam}, words/s over CTranslate2 {precision}",
                    speeds["ours"],
                    speeds[precision],
                )
    _attention_cost(model, urs[:256], args.repeats)


def main() -> None:
    parts = {"training": training, "decoding": decoding}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sigmorphon", type=Path, required=True, help="the folder with kor_train.tsv and the rest"
    )
    parser.add_argument("--peers", type=Path, required=True, help="the peers' virtual environment")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=parts)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in [args.only] if args.only else parts:
            parts[name](args, Path(folder))


if __name__ == "__main__":
    main()
