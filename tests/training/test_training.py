import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from filelock import FileLock
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import g2p
from g2p.io import files

pytestmark = pytest.mark.usefixtures("two_threads")

ROOT = Path(__file__).parents[2]
LONGER = ("train.epochs=12", "model.dropout=0.1", "train.validations=3")


@pytest.fixture(scope="module")
def tiny(tiny):
    """With the usual two shards, which other tests do without, for speed."""
    return [*tiny, "train.shards=2"]


def start(*args, launcher=(), **environment):
    command = [sys.executable, *launcher, ROOT / "train.py", "--config=quick", *args]
    return subprocess.Popen(
        command, env=os.environ | environment, stderr=subprocess.PIPE, encoding="utf-8"
    )


def weights(run, seed=1):
    return Path(run, f"seed-{seed}", "model.safetensors").read_bytes()


def events(run):
    return EventAccumulator(str(Path(run, "seed-1"))).Reload()


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, tiny):
    return g2p.train("quick", [*tiny, *LONGER], out=tmp_path_factory.mktemp("unbroken")).folder


def test_a_run_learns_and_logs(planted):
    metrics = json.loads((planted / "seed-1/metrics.json").read_text())
    assert metrics["test"]["wer"] < 5
    assert metrics["train"]["words_per_second"] > 0
    tags = events(planted).Tags()
    assert {
        "train/loss",
        "train/learning_rate",
        "dev/wer",
        "dev/per",
        "dev/pot_accuracy",
        "dev/lten_accuracy",
    } <= set(tags["scalars"])
    assert tags["images"]
    assert tags["tensors"]


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_resumes_bit_for_bit(tiny, unbroken, name):
    # One core before the stop and all after it: the result may not depend on their number.
    process = start("--out=run", *tiny, *LONGER, "train.checkpoint_seconds=0", OMP_NUM_THREADS="1")
    while not Path("run/seed-1/checkpoint.safetensors").exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
    time.sleep(0.2)
    process.send_signal(getattr(signal, name))
    errors = process.communicate()[1]
    assert name == "SIGKILL" or ("--resume" in errors and "Traceback" not in errors)
    assert not Path("run/seed-1/metrics.json").exists()
    g2p.train("quick", [*tiny, *LONGER], out="run", resume=True)
    assert weights("run") == weights(unbroken)
    assert [[e.step for e in events(run).Scalars("dev/wer")] for run in ("run", unbroken)] == [
        [e.step for e in events(unbroken).Scalars("dev/wer")]
    ] * 2


def test_seeds_side_by_side_equal_seeds_in_turn(tiny, unbroken):
    g2p.train("quick", [*tiny, *LONGER], out="run", seeds=[1, 2], processes=True)
    assert weights("run") == weights(unbroken) != weights("run", 2)
    assert len(g2p.load("run").seeds) == 2


def test_torchrun_agrees_with_one_process(tiny):
    overrides = [*tiny, "train.precision=float32", "model.dropout=0.1"]
    launcher = (
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={20000 + os.getpid() % 9999}",
    )
    process = start("--out=two", *overrides, launcher=launcher)
    g2p.train("quick", overrides, out="one")
    errors = process.communicate()[1]
    assert process.returncode == 0, errors
    torch.testing.assert_close(
        *(load_file(f"{run}/seed-1/model.safetensors") for run in ("one", "two")), atol=1e-4, rtol=0
    )


def test_a_run_is_never_overwritten(tiny):
    g2p.train("quick", tiny, out="run")
    before = weights("run")
    for more, options, message in [
        ([], {}, "finished run"),
        (["train.learning_rate=0.5"], {"resume": True}, "train.learning_rate was .* now 0.5"),
        (["model.width=64"], {"seeds": [2]}, "model.width"),
    ]:
        with pytest.raises(g2p.NunchiError, match=message):
            g2p.train("quick", [*tiny, *more], out="run", **options)
    with FileLock("run/seed-1/.lock"), pytest.raises(g2p.NunchiError, match="Another process"):
        g2p.train("quick", tiny, out="run", resume=True)
    assert weights("run") == before


def test_resuming_follows_the_corpus_and_not_its_path(tiny, pair_path):
    first = g2p.train("quick", tiny).folder
    Path("moved.tsv").write_bytes(pair_path.read_bytes())
    assert g2p.train("quick", [*tiny, "data.train=moved.tsv"], resume=True).folder == first
    Path("moved.tsv").write_bytes(pair_path.read_bytes() + "국밥\t국빱\n".encode())
    with pytest.raises(g2p.NunchiError, match="pairs differ"):
        g2p.train("quick", [*tiny, "data.train=moved.tsv"], resume=True)
    assert g2p.train("quick", tiny).folder == Path("runs/quick-2") == Path(g2p.load().name)


def test_nan_stops_the_run(tiny):
    with pytest.raises(g2p.NunchiError, match="NaN"):
        g2p.train("quick", [*tiny, "train.learning_rate=1e30"])


def test_a_full_disk_leaves_the_old_file(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    files.write_whole(Path("checkpoint"), "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        files.write_whole(Path("checkpoint"), "new")
    assert [path.read_text() for path in Path().iterdir()] == ["old"]
