"""When a rule was learned, and whether runs differ."""

from pathlib import Path

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import g2p
from g2p.analysis.measures.learning import halfway
from g2p.analysis.statistics import between_runs
from g2p.runs import snapshots


@pytest.mark.parametrize(("steps", "count"), [(6000, 12), (600, 12), (20, 12), (100, 1), (100, 0)])
def test_snapshots_are_closer_together_early_on(steps, count):
    kept = snapshots.schedule(steps, count)
    assert len(set(kept)) == count and kept[-1:] == [steps][:count]
    assert list(np.diff(kept)) == sorted(np.diff(kept))


def test_halfway_is_the_last_rise():
    steps = [1, 10, 100, 1000]
    assert np.exp(halfway(steps, np.array([0.9, 0, 0.8, 0.8]))) == pytest.approx(1000**0.5)
    assert halfway(steps, np.array([0.5, 0.6, 0.8, 0.8])) == 0


def test_curves_and_the_order_of_acquisition(tiny):
    """`pot` has no exception and far more sites, so it comes before `lten`."""
    options = ["data.max_words=null", "train.epochs=2", "train.snapshots=8"]
    folder = g2p.train("quick", [*tiny, *options], seeds=[1, 2]).folder
    study = g2p.analyze(folder, ["lten", "pot"], frames=60, resamples=100, discovery=False)
    curve = study.to_frame("learning")
    assert curve.groupby("seed").step.count().tolist() == [8, 8]
    first, last = (
        curve[curve.step == step].mean(numeric_only=True) for step in curve.step.agg([min, max])
    )
    assert abs(first.log_odds_difference) < 1 < last.log_odds_difference
    assert last.encoder_all + last.decoder_prefix == pytest.approx(1, abs=1e-3)
    pot, lten = study.summary["acquisition"]
    assert (pot["rule"], lten["rule"]) == ("pot", "lten")
    assert pot["step_low"] < pot["step"] < lten["step"]
    assert "learning" in study.figures
    events = EventAccumulator(str(folder / "seed-1")).Reload()
    assert events.Scalars("nonce/pot_trigger")[-1].value > 80
    assert events.Scalars("nonce/pot_control")[-1].value < 20


def test_a_run_with_no_snapshots_says_how_to_get_them(model):
    study = g2p.analyze(model, "pot", frames=12, resamples=100, discovery=False)
    assert "nunchi train" in study._repr_html_()
    assert "learning" not in study.tables


def test_a_withheld_environment_is_where_two_runs_differ(tiny, model):
    options = ["data.max_words=null", "train.epochs=5", "data.withhold=[l s]"]
    other = g2p.load(g2p.train("quick", [*tiny, *options]).folder, "cpu")
    with torch.no_grad():  # So it never says [s͈], and cannot have generalised.
        other.networks[0].generator.weight[other.transducer.target.ids["s͈"]] = 0
    study = g2p.analyze([model, other], "lten", frames=180, resamples=100, discovery=False)
    differing = {r["subject"] for r in study.summary["run_differences"] if r["differs"]}
    assert {"s", "l s"} <= differing and "t" not in differing
    assert "Do the runs differ?" in str(study)


@pytest.mark.parametrize("seeds", [2, 5])
def test_runs_of_one_learner_seldom_differ(seeds):
    random, missed = np.random.default_rng(0), 0
    for _ in range(400):
        words = random.normal(size=60)
        first, second = (
            (words + 0.4 * random.normal(size=(seeds, 1)) + random.normal(size=(seeds, 60)) > 0)
            * 1.0
            for _ in range(2)
        )
        missed += between_runs(first, second, "rate").p <= 0.05
    assert missed <= 20


def test_token_sampling_teaches_the_commoner_variant(tiny):
    words = [a + v + b + w for a in "ptkmn" for v in "aiu" for b in "ls" for w in "aiu"]
    rows = [f"{w}d\t{' '.join(w)} {end}\t{n}\n" for w in words for end, n in (("t", 9), ("d", 1))]
    Path("pairs.tsv").write_text("word\tpronunciation\tcount\n" + "".join(rows))
    shares = {}
    for sampling in ("type", "token", "log-token"):
        options = ["data.train=pairs.tsv", f"data.sampling={sampling}", "train.epochs=40"]
        model = g2p.load(g2p.train("quick", [*tiny, *options], out=sampling).folder)
        scores = model.score([(f"{w}d", f"{' '.join(w)} {end}") for w in words for end in "td"])
        t, d = np.exp([score.logprob for score in scores]).reshape(-1, 2).sum(0)
        shares[sampling] = t / (t + d)
    assert shares == pytest.approx({"type": 0.5, "token": 0.9, "log-token": 0.77}, abs=0.07)
