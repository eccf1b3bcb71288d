import pytest
import torch

import g2p

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.mark.parametrize(
    "options", ["train.precision=float32", "train.precision=auto", "train.cuda_graphs=true"]
)
def test_a_run_from_the_gpu_learns_and_loads_on_the_cpu(tiny, options):
    overrides = [*tiny, "train.device=cuda", "data.max_words=null", "train.epochs=5", options]
    folder, metrics = g2p.train("quick", overrides)
    assert metrics[1]["test"]["wer"] < 8
    assert g2p.load(folder, "cpu").evaluate()["wer"] == pytest.approx(
        metrics[1]["test"]["wer"], abs=1
    )


def test_a_run_from_the_cpu_gives_the_same_on_the_gpu(model):
    on_gpu, words = g2p.load(model.name, "cuda"), [pair.word for pair in model.corpus.test]
    assert [p.sr for p in on_gpu.predict(words, beam=5)] == [
        p.sr for p in model.predict(words, beam=5)
    ]
    here, there = (g2p.analyze(m, "pot", frames=30).summary["routes"] for m in (model, on_gpu))
    assert here == pytest.approx(there, abs=0.01)
