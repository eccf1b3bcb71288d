"""A researcher's candidates, their own columns, and their speakers."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import g2p
from g2p.analysis.measures.human import limit, split_half
from g2p.stimuli.sheet import Response

# In the planted language, these tensify just if the first vowel is high.
FIRSTS = {"high": "무기수", "other": "모가서"}
ENDS = {"돈": "똔", "석": "썩", "적": "쩍"}


def table():
    rows = []
    for height, (end, tense), middle in product(FIRSTS, ENDS.items(), ("발반", "멀먼")):
        for first, (second, trigger) in product(FIRSTS[height], zip(middle, (5, ""), strict=True)):
            start, pair = first + second, first + middle + end
            rows.append((start + end, start + tense, start + end, trigger, pair, height))
    return pd.DataFrame(rows, columns=["word", "changed", "unchanged", "trigger", "pair", "seed"])


def study_of(model, rows, **options):
    rows.to_csv("words.csv", index=False)
    return g2p.analyze(model, stimuli="words.csv", resamples=100, discovery=False, **options)


def test_paired_candidates_give_what_the_rule_gives(model):
    free = study_of(model, table(), group="seed")
    ruled = study_of(model, table().drop(columns=["changed", "unchanged"]), frames=12)
    assert (free.summary["rule"], ruled.summary["rule"]) == (None, "lten")
    for name, column in (("items", "log_odds"), ("heads", "difference")):
        assert list(free.to_frame(name)[column]) == pytest.approx(
            list(ruled.to_frame(name)[column]), nan_ok=True, abs=1e-4
        )
    routes = free.summary["routes"]
    assert routes["encoder_all"] + routes["decoder_prefix"] == pytest.approx(1, abs=1e-4)
    heights = dict(zip(table().word, table().seed, strict=True))
    for name in ("items", "item_attention", "knockout_items", "route_items"):
        rows = free.to_frame(name)
        assert list(rows.your_seed) == [heights[word] for word in rows.word]
    high, other = (g for g in free.summary["groups"] if g["condition"] == "trigger")
    assert (high["value"], high["stands_out"]) == ("high", True)
    assert high["free_rate"] > 0.9 > 0.1 > other["free_rate"]
    assert "<h2>Do your words differ by “seed”?" in free.save("report").read_text("utf-8")


@pytest.mark.parametrize("columns", [[], ["trigger"]])
def test_with_no_controls(model, columns):
    rows = table().query("trigger == 5")[["word", "changed", "unchanged", *columns]]
    study = study_of(model, rows)
    assert study.summary["behaviour"]["trigger_free_rate"] == pytest.approx(0.5, abs=0.1)
    assert bool(study.summary["heads"]) == bool(study.summary["knockouts"]) == bool(columns)
    assert set(study.summary["routes"].values()) == {None}
    assert study.save("report").exists()


def test_speakers(model):
    known = next(p for p in model.corpus.train if p.ur[2:4] == ("l.", "t") and len(p.word) == 2)
    spoken = model.language.spell_surface(known.sr)
    rows = table().query("trigger == 5").drop(columns="pair")
    rows.loc[999] = (known.word, spoken, "가", 3, "high")
    rows = rows.merge(pd.DataFrame({"subject": range(20)}), how="cross")
    chance = np.where(rows.seed == "high", 0.85, 0.2)
    rows["response"] = (np.random.default_rng(0).random(len(rows)) < chance).astype(int)
    study = study_of(model, rows)
    human = study.summary["human"]
    assert (human["items"], human["in_training"]) == (36, False)
    assert min(human["log_odds_pearson"], human["grammar_pearson"]) > 0.6
    assert human["reliability"] > 0.8
    assert "Left out: 1 training word" in str(study)
    responses = study.to_frame("responses")
    assert list(responses.response) == list(rows.response)
    assert responses.groupby("word").model_log_odds.nunique().max() == 1


def test_a_model_at_its_ceiling_is_said_to_be(model):
    words = ["무학돈", "기박석", "수먹적", "모합돈", "가밥석"]
    Path("words.csv").write_text(
        "word,human\n" + "".join(f"{w},{76 + 5 * n}%\n" for n, w in enumerate(words)), "utf-8"
    )
    study = g2p.analyze(
        model, "pot", stimuli="words.csv", frames=12, resamples=100, discovery=False
    )
    assert study.summary["human"]["verdict"] is None
    assert "The model is at its ceiling" in str(study)
    assert "people's rate is 76% to 96%" in str(study)


def test_limits():
    sets = ([0.99, 0.96], [0.01, 0], [0.01, 0.99], [0.99, 0.8])
    assert [limit(np.array(p)) for p in sets] == ["ceiling", "floor", "both", None]


@pytest.mark.parametrize("spread", [0, 0.5, 1.5])
def test_reliability_is_the_agreement_of_two_such_groups(spread):
    random = np.random.default_rng(0)
    chance = expit(random.normal(0, spread, (400, 1)))
    first, second = random.random((2, 400, 24)) < chance
    words = [[Response(0, f"s{n}", float(v), {}) for n, v in enumerate(row)] for row in first]
    expected = np.corrcoef(first.mean(1), second.mean(1))[0, 1]
    assert split_half(words) == pytest.approx(expected, abs=0.1)
