import random

import pytest
import torch

import g2p

UNPAIRED = ("data.unpaired_words=600", "train.language_epochs=1", "train.epochs=2")


@pytest.mark.parametrize("kind", ["rnn", "rnn-attention", "cnn"])
def test_other_learners_go_through_the_same_analysis(tiny, kind):
    folder, _ = g2p.train(
        kind, [*tiny, "data.max_words=null", "train.epochs=3", "train.learning_rate=0.01"]
    )
    summary = g2p.analyze(folder, "pot", frames=30, resamples=100, discovery=False).summary
    assert summary["learned"]
    assert summary["routes"]["encoder_all"] + summary["routes"]["decoder_prefix"] == pytest.approx(
        1, abs=0.01
    )
    assert (
        (summary["attention"] is None)
        == (summary["routes"]["encoder_trigger"] is None)
        == (kind == "rnn")
    )


@pytest.mark.parametrize("method", ["shallow-fusion", "deep-fusion", "cold-fusion"])
def test_fusion_leaves_the_language_model_frozen(tiny, method):
    folder, metrics = g2p.train("quick", [*tiny, *UNPAIRED, f"model.unpaired={method}"])
    (fused,), (alone,) = (
        g2p.load(run).transducer.networks for run in (folder, folder / "seed-1/surface-model")
    )
    torch.testing.assert_close(fused.language.state_dict(), alone.state_dict(), atol=0, rtol=0)
    assert ("fusion_weight" in metrics[1]) == (method == "shallow-fusion")


def test_the_language_model_is_a_route(tiny):
    folder, _ = g2p.train(
        "quick", [*tiny, *UNPAIRED, "train.epochs=25", "model.unpaired=cold-fusion"]
    )
    summary = g2p.analyze(folder, "pot", frames=30, resamples=100, discovery=False).summary
    assert summary["learned"]
    assert 0.001 < abs(summary["routes"]["language_model"]) < 1


def test_pretraining_starts_both_sides_from_language_models(tiny):
    folder, _ = g2p.train(
        "quick", [*tiny, *UNPAIRED, "model.unpaired=pretraining", "train.learning_rate=1e-9"]
    )
    (network,) = g2p.load(folder).transducer.networks
    for side, layers in (("underlying", network.encoder), ("surface", network.decoder)):
        (language,) = g2p.load(folder / f"seed-1/{side}-model").transducer.networks
        torch.testing.assert_close(
            layers[1].feed_forward.expand.weight, language.layers[1].feed_forward.expand.weight
        )


def test_back_translation_trains_a_reverse_model_that_users_can_query(tiny):
    folder, metrics = g2p.train(
        "quick", [*tiny, *UNPAIRED, "train.epochs=20", "model.unpaired=back-translation"]
    )
    assert metrics[1]["train"]["steps"] > 20 * 600 / 64 * 1.5
    reverse = g2p.load(folder / "seed-1/reverse-model")
    (found,) = reverse.predict("국빠", notation="hangul")
    assert (found.ur, found.sr) == ("국바", "국빠")
    assert reverse.score([("국빠", "국바")])[0].logprob == pytest.approx(found.logprob, abs=1e-4)


def test_a_language_model_learns_phonotactics(tiny, nunchi):
    folder, _ = g2p.train("phonotactic", [*tiny, "data.max_words=null", "train.epochs=2"])
    legal, illegal = (
        float(row.split("\t")[3]) for row in nunchi("score", "국빠", "국바")[1].splitlines()[1:]
    )
    assert legal > illegal + 2
    with pytest.raises(g2p.NunchiError, match="only scores"):
        g2p.load(folder).predict("가")


def test_ngrams_learn_what_only_a_syllable_tells_and_are_a_route(tiny, tmp_path):
    """Each first syllable has a tone of its own, which none of its segments predicts."""
    draw = random.Random(0)
    syllables = [chr(ord("가") + n) for n in draw.sample(range(11172), 300)]
    tones = {syllable: draw.choice("HL") for syllable in syllables}
    words = dict.fromkeys("".join(draw.choices(syllables, k=2)) for _ in range(3000))
    path = tmp_path / "tones.tsv"
    path.write_text("".join(f"{word}\t{tones[word[0]]} x\n" for word in words), encoding="utf-8")
    options = [*tiny, f"data.train={path}", "data.max_words=null", "train.epochs=3"]
    (folder, found), (_, plain) = (
        g2p.train("sigmorphon", [*options, f"model.ngrams={n}"]) for n in (5, 0)
    )
    assert found[1]["test"]["wer"] < 10 < 25 < plain[1]["test"]["wer"]
    assert g2p.load(folder).evaluate()["wer"] == found[1]["test"]["wer"]

    folder, _ = g2p.train(
        "quick", [*tiny, "data.max_words=null", "train.epochs=3", "model.ngrams=5"]
    )
    routes = g2p.analyze(folder, "pot", frames=30, resamples=100, discovery=False).summary["routes"]
    assert 0 != abs(routes["ngrams"]) < 0.5 < routes["encoder_all"] + routes["decoder_prefix"]
