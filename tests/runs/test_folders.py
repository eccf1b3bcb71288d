"""No run is lost, and none is mistaken for another."""

import logging
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import g2p
from g2p.training.loop import Trainer


def files(run):
    return {path.name: path.read_bytes() for path in Path(run, "seed-1").glob("[!.e]*")}


def test_further_steps_leave_the_model_usable_and_can_be_taken_back(tiny, monkeypatch):
    g2p.train("quick", tiny, out="run")
    before, said = files("run"), g2p.load("run").predict("가")
    longer = [*tiny, "train.checkpoint_seconds=0", "train.epochs=3", "train.cuda_graphs=true"]

    def stop(self, monitor):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "_validate", stop)
        g2p.train("quick", longer, out="run", resume=True)
    assert g2p.load("run").predict("가") == said
    shutil.copytree("run", "goes-on")
    shutil.copytree("run", "unbroken", ignore=shutil.ignore_patterns("extension.*"))
    assert g2p.train("quick", tiny, out="run", resume=True).metrics[1]["train"]["steps"] == 10
    assert files("run") == before
    assert not Path("run/seed-1/extension.safetensors").exists()
    for run in ("goes-on", "unbroken"):
        assert g2p.train("quick", longer, out=run, resume=True).metrics[1]["train"]["steps"] == 30
        assert g2p.load(run).config.train.epochs == 3
    assert files("goes-on")["model.safetensors"] == files("unbroken")["model.safetensors"]


def test_resume_finds_the_last_run_when_an_earlier_one_is_gone(tiny):
    for _ in range(2):
        g2p.train("quick", tiny)
    shutil.rmtree("runs/quick")
    assert g2p.train("quick", tiny, resume=True).folder == Path("runs/quick-2")
    assert g2p.train("quick", tiny).folder == Path("runs/quick-3")


def test_only_different_draws_of_one_learner_are_pooled(tiny):
    g2p.train("quick", tiny, out="run")
    shutil.copytree("run/seed-1", "run/seed-2")
    with pytest.raises(g2p.NunchiError, match="copies of one seed"):
        g2p.load("run")
    shutil.rmtree("run/seed-2")
    g2p.train("quick", [*tiny, "data.max_words=300"], out="other", seeds=[2])
    shutil.move("other/seed-2", "run")
    with pytest.raises(g2p.NunchiError, match=r"data.max_words \((600 and 300|300 and 600)\)"):
        g2p.load("run")


def test_an_edited_config_is_refused(tiny):
    config = g2p.train("quick", tiny).folder / "seed-1/config.yaml"
    config.write_text(config.read_text().replace("heads: 2", "heads: 4"))
    with pytest.raises(g2p.NunchiError, match="model.heads is 4, but the model was trained with 2"):
        g2p.load()


def test_the_newest_run_is_the_one_that_finished_last(tiny, caplog):
    for name in ("old", "new"):
        g2p.train("quick", tiny, out=f"runs/{name}")
    for name in ("old", "new"):
        shutil.copytree(f"runs/{name}", f"runs/backup-{name}", copy_function=shutil.copyfile)
    shutil.copytree("runs/new", "runs/running")
    os.remove("runs/running/seed-1/metrics.json")
    with caplog.at_level(logging.INFO, "g2p"):
        assert Path(g2p.load().name) == Path("runs/new")
    assert "1 seed, trained on pairs.tsv, and" in caplog.text
    assert all(name in caplog.text for name in ("running (unfinished)", "backup-old"))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            "model.width=4096 model.feed_forward=16384 model.encoder_layers=48 "
            "model.decoder_layers=48",
            "parameters takes",
        ),
        ("train.learning_rate=1e30", "NaN"),
    ],
)
def test_a_run_that_fails_does_not_block_the_mended_command(tiny, monkeypatch, mistake, message):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=16e9))
    with pytest.raises(g2p.NunchiError, match=message):
        g2p.train("quick", [*tiny, *mistake.split()], out="run")
    assert g2p.train("quick", tiny, out="run").metrics[1]["train"]["steps"] == 10
