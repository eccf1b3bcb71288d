"""The analysis finds a cause where there is one, and invents none."""

from pathlib import Path

import pytest
import torch

import g2p
from g2p.io import shipped

QUICK = {"frames": 90, "resamples": 300, "discovery": False}


def test_the_planted_cause_is_named_and_no_other(model):
    study = g2p.analyze(model, "lten", frames=180, resamples=300)
    summary = study.summary
    assert [row["name"] for row in summary["factors"] if row["verdict"] == "decides"] == [
        "first_vowel_height"
    ]
    assert summary["natural_class"]["class"] == "t s tɕ"
    assert summary["factors"][0]["corpus_verdict"] == "repeats"
    assert "words with a high first vowel tensify more often than words with a non-high" in str(
        study
    )


def test_the_analysis_gives_the_same_numbers_twice(model):
    first, second = (g2p.analyze(model, "pot", frames=30, resamples=100).summary for _ in range(2))
    assert first == second


@pytest.mark.parametrize("rule", ["pot", "lten"])
def test_an_untrained_model_has_not_learned(planted, rule):
    model = g2p.load(planted, "cpu")
    model.transducer.networks = [model.seeds[0].untrained()]
    study = g2p.analyze(model, rule, **QUICK)
    assert "not learned" in str(study)
    assert set(study.summary["routes"].values()) == {None}
    assert {row["verdict"] for row in study.summary["factors"]} == {None}
    assert not any(row["evidence"] for row in study.summary["heads"])


def test_the_known_route_of_cross_only():
    routes = g2p.analyze(shipped.MODELS / "cross-only/seed-1", "pot", **QUICK).summary["routes"]
    assert routes["encoder_trigger"] > 0.95
    assert routes["decoder_prefix"] == pytest.approx(0, abs=1e-6)


def test_the_vowel_baseline_has_no_control_rate(model):
    study = g2p.analyze(model, "pot", baseline="vowel", frames=30, resamples=100, discovery=False)
    assert study.summary["behaviour"]["control_rate"] is None
    assert "the target changed too" in str(study)


def test_own_words_are_compared_with_people_and_marked(model):
    known = next(
        p.word for p in model.corpus.train if p.ur[2:4] == ("l.", "t") and len(p.word) == 2
    )
    rates = {
        "무할돈": 0.9,
        "기발석": 0.8,
        "수멀적": 1,
        "모할돈": 0.1,
        "가발석": 0.2,
        "서멀적": 0,
        known: "",
    }
    Path("own.csv").write_text(
        "word,human\n" + "".join(f"{w},{r}\n" for w, r in rates.items()), encoding="utf-8"
    )
    study = g2p.analyze(model, "lten", stimuli="own.csv", frames=30, resamples=200, discovery=False)
    human = study.summary["human"]
    assert human["pearson_low"] <= human["pearson"] > 0.9
    assert known in set(study.to_frame("items").query("in_training").word)
    assert "human" in study.figures
    question, answer = next(iter(study.summary["findings"].items()))
    assert question.endswith("in your words?")
    assert f"{study.summary['behaviour']['trigger_free_rate']:.0%} of your 7 words" in answer


def test_notations_in_and_out(model):
    Path("own.csv").write_text("word\nmu.hal.ton\nki.pal.sek\n", encoding="utf-8")
    options = {"notation": "park", "input_notation": "yale", "frames": 30, "resamples": 100}
    study = g2p.analyze(model, "lten", stimuli="own.csv", region="last", **options)
    item = study.tables["items"][1]
    assert (item["word"], item["ur"], item["sr"]) == (
        "기발석",
        "k i p a l s v k",
        "k i p a l ss v k",
    )
    assert "/t s c/ become [tt ss cc]" in str(study)
    assert {"grid-vowel_1", "grid-last"} <= set(study.figures)
    assert "--region last --notation park --input-notation yale" in study.summary["command"]
    attention = model.attention("ki.pal.sek", notation="park", input_notation="yale")
    assert attention["cross"].queries[5:7] == ("ss", "v")


def test_where_the_forced_choice_misleads_the_headline_does_not(planted):
    """This model prefers [t͈] to [t], but when free it says neither."""
    model = g2p.load(planted, "cpu")
    (network,), ids = model.transducer.networks, model.transducer.target.ids
    decode = network.decode

    def with_h(*args):
        logits = decode(*args).clone()
        logits[..., ids["h"]] = logits[..., [ids[s] for s in ("t͈", "s͈", "tɕ͈")]].amax(-1) + 1
        return logits

    network.decode = with_h
    study = g2p.analyze(model, "lten", frames=30, resamples=100, discovery=False)
    assert study.summary["behaviour"]["trigger_rate"] > 0.2
    assert "not learned. The model applies the rule in 0% of 30" in str(study)
    assert "the target comes out as something else" in str(study)


def test_a_withheld_environment_is_reported(tiny):
    folder, _ = g2p.train(
        "quick", [*tiny, "data.max_words=null", "train.epochs=2", "data.withhold=[k t]"]
    )
    study = g2p.analyze(folder, "pot", **QUICK)
    (row,) = study.summary["withheld"]
    assert row["real_dictionary_rate"] == 1
    assert 0 < row["frames"] < 90
    assert "Did it generalise to /k t/, which was withheld?" in str(study)


def test_a_segment_that_the_model_leaves_alone_was_not_generalised_to(tiny):
    options = ["data.max_words=null", "train.epochs=4", "data.withhold=[l s]"]
    model = g2p.load(g2p.train("quick", [*tiny, *options]).folder, "cpu")
    with torch.no_grad():  # So it never says [s͈].
        output, ids = model.transducer.networks[0].generator.weight, model.transducer.target.ids
        output[ids["s͈"]] = 0
    (row,) = g2p.analyze(model, "lten", frames=180, resamples=100, discovery=False).summary[
        "withheld"
    ]
    (elsewhere,) = g2p.analyze(model, "pot", frames=90, resamples=100, discovery=False).summary[
        "withheld"
    ]
    assert (elsewhere["frames"], elsewhere["real_sites"], elsewhere["verdict"]) == (0, 0, None)
    assert (row["trigger_rate"], row["verdict"], row["generalised"]) == (
        0,
        "not generalised",
        False,
    )


def test_probing_beats_the_commoner_answer(model):
    study = g2p.analyze(model, "pot", probe=True, frames=30, resamples=100, discovery=False)
    rows = study.to_frame("probing")
    whole = rows.query("encoder == 'trained' and segments == 'all' and pooling == 'rnn'")
    assert whole.accuracy.item() > rows.query("segments == 'majority'").accuracy.item() + 0.2
    assert "probing" in study.figures
