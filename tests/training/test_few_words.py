"""What `configs/small.yaml` adds: embeddings from features, and tolerance of exceptions."""

import random
from itertools import product
from pathlib import Path

import pytest
import torch

import g2p
from g2p.corpus.vocabulary import Vocabulary
from g2p.phonology.features import IPA

QUICK = ["train.device=cpu", "train.snapshots=0", "train.attention_images=false", "model.width=32"]
VOICELESS, VOICED = "ptksʃx", "bdɡzʒvɣ"


def plurals(path, finals, exceptions=0.0):
    """/Z/ is [s] after a voiceless consonant, and else [z]. Gives the exceptions' URs."""
    draw, lines, odd = random.Random(0), ["UR\tSR"], []
    for stem in product("ptkbdɡmn", "aeiou", finals):
        ur, is_odd = " ".join([*stem, "Z"]), draw.random() < exceptions
        is_voiced = (stem[-1] in VOICED) != is_odd
        lines.append(f"{ur}\t{ur.replace('Z', 'z' if is_voiced else 's')}")
        odd += [ur] * is_odd
    Path(path).write_text("\n".join(lines), encoding="utf-8")
    return odd


def test_a_rule_reaches_a_segment_that_only_the_chart_has():
    plurals("pairs.tsv", VOICELESS + VOICED)
    Path("chart.csv").write_text("segment,voice\nf,-\nv,+\n", encoding="utf-8")
    options = [*QUICK, "data.train=pairs.tsv", "data.features=chart.csv", "train.min_steps=300"]
    folder, _ = g2p.train("small", options)
    Path("chart.csv").unlink()
    model = g2p.load(folder, "cpu")
    for final, right, wrong in ("fsz", "vzs"):
        good, bad = model.score([(f"m a {final} Z", f"m a {final} {z}") for z in (right, wrong)])
        assert good.logprob > bad.logprob + 2
    Path("rule.yaml").write_text(
        "{name: plural, trigger: {position: coda, segments: [-voice]}, controls: [+voice], "
        "target: {position: coda, segments: [Z]}, change: {Z: s}, unchanged: {Z: z}}"
    )
    (choice,) = model.explain("m a f Z", "rule.yaml").tables["choice"]
    assert (choice["changed"], choice["unchanged"]) == ("m a f s", "m a f z")


def test_with_tolerance_exceptions_are_regularised_and_without_it_they_are_learned():
    odd = plurals("pairs.tsv", VOICELESS + VOICED, exceptions=0.04)
    options = [*QUICK, "data.train=pairs.tsv", "train.min_steps=300", "model.dropout=0"]
    learned = []
    for tolerance in (1, 0):
        more = [f"train.tolerance={tolerance}", "train.learning_rate=0.01"]
        model = g2p.load(g2p.train("small", [*options, *more]).folder, "cpu")
        pairs = [pair for pair in model.corpus.train if pair.word in odd]
        said = model.transducer.predict([pair.ur for pair in pairs])
        learned.append(sum(p.sr == sr for p, sr in zip(pairs, said, strict=True)) / len(pairs))
    assert learned[0] < 0.25 < 0.75 < learned[1]


def test_every_symbol_has_features_that_no_other_has():
    symbols = ["+", "k", "k.", "a", "aː", "A", "?"]
    vocabulary = Vocabulary(symbols).with_features(IPA, ["x", "H"])
    bundles = dict(zip(vocabulary.tokens, map(frozenset, vocabulary.bundles), strict=True))
    assert set(vocabulary.symbols) == {*symbols, "x"}
    assert len(set(bundles.values())) == len(bundles) and all(bundles.values())
    assert bundles["k."] - bundles["k"] == {"coda"}
    assert bundles["x"] - bundles["k"] == {"+continuant"}


@pytest.mark.parametrize(
    "option", ["model.kind=rnn", "model.unpaired=pretraining", "model.unpaired=deep-fusion"]
)
def test_other_learners_take_features_too(tiny, option):
    options = [*tiny, option, "data.unpaired_words=100", "train.language_epochs=1"]
    folder, metrics = g2p.train("small", options)
    model = g2p.load(folder, "cpu")
    assert model.evaluate()["wer"] == metrics[1]["test"]["wer"]
    (weight,) = (
        m.weight for n, m in model.networks[0].named_modules() if n.endswith("source_embedding")
    )
    ids = model.transducer.source.ids
    # One feature, one direction: both pairs differ by being a coda.
    cosine = torch.cosine_similarity(
        weight[ids["k."]] - weight[ids["k"]], weight[ids["p."]] - weight[ids["p"]], 0
    )
    assert cosine > 0.95
