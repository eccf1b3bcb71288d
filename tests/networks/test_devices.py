"""What can be known of the CUDA path without a GPU."""

from pathlib import Path

import pytest
import torch
from pretend_gpu import pretend_gpu

import g2p
from g2p.networks import devices
from g2p.runs.config import Config
from g2p.training import seeds
from g2p.training.loop import Trainer

pytestmark = pytest.mark.skipif(torch.cuda.is_available(), reason="test_cuda.py uses the real GPU")


@pytest.fixture
def gpu(monkeypatch):
    devices._best.cache_clear()
    with pretend_gpu(monkeypatch):
        yield
    devices._best.cache_clear()


def test_the_pretence_catches_misplaced_tensors(gpu):
    there = torch.ones(2, device="cuda")
    assert (there[torch.tensor([0])] * torch.tensor(2.0)).is_cuda
    assert there.cpu().numpy().tolist() == [1, 1]
    with pytest.raises(RuntimeError, match="both devices"):
        there[:] + torch.ones(2)
    with pytest.raises(TypeError, match="numpy"):
        there.numpy()


@pytest.mark.parametrize(
    "options",
    [
        "model.ngrams=3",
        "model.positions=absolute",
        "model.kind=rnn",
        "model.kind=cnn",
        "model.unpaired=cold-fusion data.unpaired_words=100 train.language_epochs=1",
        "model.unpaired=back-translation data.unpaired_words=100 train.precision=bf16",
    ],
)
def test_training_and_decoding_keep_to_one_device(gpu, tiny, options):
    overrides = [*tiny, "data.max_words=130", "model.dropout=0.1", "train.device=auto"]
    folder, metrics = g2p.train("quick", [*overrides, *options.split()])
    assert metrics[1]["train"]["device"] == "cuda"
    there, here = (
        g2p.load(folder, device).nbest(["국바", "나"], 2) for device in ("cuda:0", "cpu")
    )
    assert [p.sr for best in there for p in best] == [p.sr for best in here for p in best]


def test_the_analysis_keeps_to_one_device(gpu, planted):
    there, here = (g2p.load(planted, device) for device in ("cuda", torch.device("cpu")))
    assert (there.transducer.device.type, here.transducer.device.type) == ("cuda", "cpu")
    assert there.attention("국바")["cross"].weights == pytest.approx(
        here.attention("국바")["cross"].weights, abs=1e-4
    )
    found = [g2p.analyze(m, "pot", frames=24, resamples=100).summary for m in (there, here)]
    assert found[0]["routes"] == pytest.approx(found[1]["routes"], abs=1e-3)


def test_dropout_resumes_and_the_caller_s_generator_is_left_alone(gpu, tiny, monkeypatch):
    options = [
        *tiny,
        "data.max_words=200",
        "model.dropout=0.3",
        "train.device=cuda",
        "train.checkpoint_seconds=0",
    ]
    before = torch.get_rng_state()
    g2p.train("quick", options, out="unbroken")
    assert torch.get_rng_state().equal(before)

    def stop(self, monitor):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "_validate", stop)
        g2p.train("quick", options, out="stopped")
    g2p.train("quick", options, out="stopped", resume=True)
    assert (
        len({Path(run, "seed-1/model.safetensors").read_bytes() for run in ("unbroken", "stopped")})
        == 1
    )


@pytest.mark.parametrize(("gpus", "backend", "chosen"), [(1, "gloo", 0), (2, "nccl", 1)])
def test_torchrun_shares_too_few_gpus(gpu, monkeypatch, gpus, backend, chosen):
    calls = []
    monkeypatch.setenv("LOCAL_RANK", "1")
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "2")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.cuda, "set_device", calls.append)
    monkeypatch.setattr(torch.distributed, "is_nccl_available", lambda: True)
    monkeypatch.setattr(torch.distributed, "init_process_group", calls.append)
    monkeypatch.setattr(torch.distributed, "destroy_process_group", lambda: None)
    with seeds._torchrun(Config()):
        assert calls == [chosen, backend]


def test_a_gpu_that_torch_cannot_drive_is_passed_over(gpu, monkeypatch, caplog):
    def fail(*args, **kwargs):
        raise RuntimeError("CUDA error: no kernel image is available")

    monkeypatch.setattr(torch, "ones", fail)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (6, 1))
    assert devices.choose_device().type == "cpu"
    assert "cu126" in caplog.text
    with pytest.raises(g2p.NunchiError, match="as old as yours"):
        devices.choose_device("cuda")


@pytest.mark.parametrize(
    ("name", "message"), [("mps", "cannot use"), ("gpu", "cannot use"), ("cuda:1", "no cuda:1")]
)
def test_device_names_are_checked(gpu, name, message):
    with pytest.raises(g2p.NunchiError, match=message):
        g2p.load("bundled:default", name)


def test_a_torch_without_cuda_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: False)
    with pytest.raises(g2p.NunchiError, match="built without CUDA.*pip install"):
        devices.choose_device("cuda")
