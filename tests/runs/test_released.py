"""What a release stored opens in every later one.

format-1.tar.xz was written by Nunchi 0.1.0, and format-2.tar.xz by 0.2.0. Neither may be written
again. For each learner they hold a finished run, the same run stopped ten steps before its end, and
what the release predicted.
"""

import json
import tarfile
from pathlib import Path

import pytest

import g2p

# Each learner, with the format that it is stored in.
LEARNERS = {
    "transformer": 1,
    "ngrams": 1,
    "cold-fusion": 1,
    "rnn-attention": 1,
    "cnn": 1,
    "features": 2,
}


@pytest.fixture(params=LEARNERS)
def learner(request, in_empty_folder):
    with tarfile.open(
        Path(__file__).with_name(f"format-{LEARNERS[request.param]}.tar.xz")
    ) as archive:
        for member in archive:
            if member.isfile() and not member.name.startswith(
                tuple(f"runs/{other}" for other in LEARNERS if other != request.param)
            ):
                Path(member.name).parent.mkdir(parents=True, exist_ok=True)
                Path(member.name).write_bytes(archive.extractfile(member).read())
    return request.param


def assert_predicts_as_released(run, learner, tolerance):
    released = json.loads(Path("predictions.json").read_bytes())[learner]
    words, srs, logprobs = zip(*released, strict=True)
    found = g2p.load(run, "cpu").predict(words)
    assert tuple(p.sr for p in found) == srs
    assert [p.logprob for p in found] == pytest.approx(logprobs, abs=tolerance)


def resume(run, *overrides):
    return g2p.train(f"{run}/seed-1/config.yaml", overrides, out=run, resume=True).metrics[1]


def test_a_finished_run_predicts_as_it_did_and_trains_on(learner):
    run = f"runs/{learner}"
    assert_predicts_as_released(run, learner, 1e-4)
    steps = resume(run)["train"]["steps"]
    assert resume(run, f"train.min_steps={steps + 3}")["train"]["steps"] == steps + 3
    assert g2p.load(run, "cpu").evaluate()["words"]


def test_a_stopped_run_ends_where_the_release_ended(learner):
    resume(f"runs/{learner}-stopped")
    assert_predicts_as_released(f"runs/{learner}-stopped", learner, 5e-3)
