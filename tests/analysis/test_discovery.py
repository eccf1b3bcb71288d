"""The search finds causes that no rule file lists, and invents none."""

from pathlib import Path

import numpy as np
import pytest
import yaml

import g2p
from g2p.analysis.measures.discovery import by_syllable, discover, variance_shares
from g2p.corpus.export import pair_file
from g2p.corpus.invented import invent
from g2p.io import shipped
from g2p.phonology.korean.language import Korean
from g2p.phonology.rules import load_rule
from g2p.stimuli.crossing import crossing
from g2p.stimuli.design import Designer
from g2p.stimuli.settings import Settings

LTEN = yaml.safe_load((shipped.RULES / "lten.yaml").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def crossed(model):
    frames = Designer([model], Settings(frames=120)).frames(load_rule("lten"))
    return frames, crossing(frames, 120)


def finds(crossed, respond):
    frames, words = crossed
    return [
        t.find for t in discover(frames, words, respond(words.words), respond) if t.find.confirmed
    ]


def study_of(tiny, *causes, **language):
    pairs, labels = invent(causes, ["t", "s", "tɕ"], 8000, seed=1, **language)
    Path("pairs.tsv").write_text(pair_file(pairs, Korean(), labels), encoding="utf-8")
    Path("rule.yaml").write_text(yaml.safe_dump(LTEN | {"factors": {}}), "utf-8")
    options = ["data.train=pairs.tsv", "data.max_words=null", "train.epochs=5"]
    folder = g2p.train("quick", [*tiny, *options]).folder
    return g2p.analyze(folder, "rule.yaml", frames=180, resamples=100)


def test_an_unlisted_cause_is_found_and_its_line_can_be_pasted(model):
    Path("rule.yaml").write_text(yaml.safe_dump(LTEN | {"factors": {}}), "utf-8")
    summary = g2p.analyze(model, "rule.yaml", frames=120, resamples=100).summary
    (find,) = summary["discovered"]
    assert (find["syllable"], find["position"], find["level"]) == ("first", "nucleus", ["+high"])
    assert summary["variance"]["first"] > 0.8
    assert summary["stratum"] is None
    text = yaml.safe_dump({key: value for key, value in LTEN.items() if key != "factors"})
    Path("rule.yaml").write_text(f"{text}factors:\n  {find['rule_line']}\n", "utf-8")
    again = g2p.analyze(model, "rule.yaml", frames=60, resamples=100, discovery=False).summary
    assert again["factors"][0]["rate_effect"] == pytest.approx(find["rate_effect"], abs=0.15)
    assert again["discovered"] is None and "--no-discovery" in again["command"]


def test_causes_in_several_slots(crossed):
    def respond(words):
        blocked = [
            s.syllables[1][0] in [("m",), ("n",)] or not s.syllables[2][2] or s.sounds[0] == "h"
            for s in words
        ]
        return np.where([blocked], -5.0, 5.0)

    assert {(f.syllable, f.position, *f.segments) for f in finds(crossed, respond)} == {
        ("trigger", "onset", "m", "n"),
        ("target", "coda", "∅"),
        ("first", "onset", "h"),
    }


def test_noise_is_seldom_taken_for_a_cause(crossed):
    """Each word's outcome is a coin's toss, which all three seeds mostly share."""
    random = np.random.default_rng(0)

    def respond(words):
        return random.normal(size=len(words)) + 0.3 * random.normal(size=(3, len(words)))

    assert sum(bool(finds(crossed, respond)) for _ in range(40)) <= 2


def test_shares_of_variance(crossed):
    random, words = np.random.default_rng(0), crossed[1].words
    groups = [by_syllable(words, n)[1] for n in range(3)]
    parts = [random.normal(size=99)[g] for g in groups] + [random.normal(size=len(words))]
    shares = np.array([0, 0.2, 0.5, 0.3])
    values = sum(part / part.std() * share**0.5 for part, share in zip(parts, shares, strict=True))
    assert variance_shares(values, groups) == pytest.approx(shares[:3], abs=0.05)


def test_a_stratum_that_decides_is_found_in_use(tiny):
    study = study_of(tiny, "stratum")
    stratum = study.summary["stratum"]
    assert (stratum["verdict"], stratum["label"], stratum["label_rate"]) == ("uses", "loan", 1)
    assert stratum["accuracy"] > 0.9
    assert abs(stratum["steering"][1]["log_odds_shift"]) < 0.5  # Before training.


def test_a_stratum_that_is_irrelevant_is_not(tiny):
    summary = study_of(tiny, strata=True).summary
    assert (summary["stratum"]["verdict"], summary["discovered"]) == ("ignores", [])
    assert summary["stratum"]["accuracy"] > 0.9
