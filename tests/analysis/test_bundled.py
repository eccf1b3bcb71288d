"""The bundled models' report, recounted from its own tables and from the lexicon."""

import re

import pytest

import g2p
from g2p.corpus.lexicon import columns
from g2p.phonology.korean.hangul import decompose
from g2p.runs.config import load_config

OTHERS = ["pot", "nasalisation", "lateralisation", "palatalisation", "aspiration"]


@pytest.fixture(scope="module")
def study(bundled):
    return g2p.analyze(bundled, ["lten", *OTHERS], frames=360, resamples=100)


def test_the_bundled_models_apply_the_rules(study):
    summary = study.summary
    assert summary["behaviour"]["trigger_rate"] > 0.5
    assert summary["behaviour"]["control_rate"] < 0.1
    assert [
        row["rule"]
        for row in summary["further_rules"]
        if row["trigger_free_rate"] > 0.97 and row["control_free_rate"] < 0.06
    ] == OTHERS


def test_the_headline_gives_what_the_model_says(study):
    items = study.to_frame("items")
    rates = (items.free_output == "changed").groupby(items.condition).mean()
    answer = study.summary["findings"]["Was the rule learned?"]
    assert re.findall(r"\d+%", answer) == [f"{rates[side]:.0%}" for side in ("trigger", "control")]


def test_the_decoder_passes_the_trigger_on(study):
    direct, total = study.summary["routes"], study.summary["routes_total"]
    assert direct["encoder_trigger"] < 0.15 < 0.7 < total["encoder_trigger"]
    assert total["encoder_all"] == pytest.approx(1, abs=1e-4)
    assert "passes the effect on: the trigger's encoder state" in str(study)


def test_the_corpus_is_counted_like_for_like(study, bundled):
    """Three syllables, /l/ closing the second, no verb ending, and no left-out syllable."""
    training = {pair.word for pair in bundled.corpus.train}
    left_out = {(row["offset"], row["syllable"]) for row in study.tables["left_out"]}
    outcomes = {True: [], False: []}
    for marked, spoken in zip(*columns("lexicon"), strict=True):
        word = marked.strip("*").replace("-", "")
        spoken = spoken.strip("*").replace("-", "")
        if len(word) != 3 or marked not in training or word[2] in "다고지자게소":
            continue
        onset, nucleus, _ = decompose(word[2])
        is_site = decompose(word[1])[2] == ("l",) and onset in [("t",), ("s",), ("tɕ",)]
        if is_site and not left_out & {(-1, word[1]), (0, word[2])}:
            outcomes[nucleus[-1] in "iyɯu"].append(decompose(spoken[2])[0] != onset)
    name = "post_target_vowel_height"
    wanted = {"name": name, "scope": "like the frames", "group": "all"}
    (count,) = (row for row in study.summary["lexicon"] if wanted.items() <= row.items())
    for side, found in (("level", outcomes[True]), ("against", outcomes[False])):
        assert count[f"{side}_sites"] == len(found)
        assert count[f"{side}_rate"] == pytest.approx(sum(found) / len(found), abs=1e-5)
    (factor,) = (row for row in study.summary["factors"] if row["name"] == name)
    assert max(count["rate_effect"], factor["corpus_effect"], factor["rate_effect"]) < 0
    assert factor["corpus_verdict"] != "departs"


def test_a_factor_s_sentence_gives_its_scope(study):
    name = "post_target_vowel_height"
    effects = {
        r["target"]: r["rate_effect"] for r in study.tables["factor_targets"] if r["name"] == name
    }
    assert max(effects["t"], effects["s"]) < -0.1 < effects["tɕ"]
    answer = study.summary["findings"]["What else decides it?"]
    assert "with the target in syllable 3 of 3. This does not hold for /tɕ/." in answer


def test_factors_can_be_recounted(study):
    items = study.to_frame("factor_items").assign(applied=lambda rows: rows.log_odds > 0)
    rates = items.groupby(["name", "at_level", "frame"]).applied.mean().groupby(level=[0, 1]).mean()
    for row in study.summary["factors"]:
        assert row["rate_effect"] == pytest.approx(
            rates[row["name"], True] - rates[row["name"], False], abs=1e-5
        )
        assert (row["p"] <= 0.05) == (row["rate_effect_low"] * row["rate_effect_high"] > 0)


def test_stratum_and_boundary_are_among_the_answers(study):
    answer = study.summary["findings"]["Do stratum and boundary matter in the corpus?"]
    assert answer.startswith("Yes")
    assert "number of syllables" in answer


def test_no_key_stands_in_a_sentence(study):
    (sections,) = study.report.sections
    lines = [
        line for s in sections for line in s.answer + s.shown + s.folded if isinstance(line, str)
    ]
    assert not [line for line in lines if "_" in line.replace("tables/left_out.csv", "")]


def test_a_split_route_a_third_output_and_a_class_with_no_rival(bundled):
    study = g2p.analyze(bundled, "pot", frames=45, resamples=100, discovery=False)
    answer = study.summary["findings"]["Which route carries the rule?"]
    assert answer.startswith("The effect is split")
    assert "a third segment beats both" in answer
    found = study.summary["natural_class"]
    assert (found["question"], found["verdict"], found["is_target_class"]) == (
        "no rival",
        None,
        None,
    )


@pytest.mark.parametrize("name", ["default", "cross-only", "classic"])
def test_a_bundled_model_is_its_shipped_recipe_s(name):
    assert g2p.load(f"bundled:{name}", "cpu").config == load_config(name)


def test_the_classic_model_has_learned_the_rules():
    classic = g2p.load("bundled:classic", "cpu")
    assert (len(classic.networks), classic.config.model.positions) == (5, "absolute")
    assert [p.sr for p in classic.predict(["갈등", "국밥", "신라"], notation="hangul")] == [
        "갈뜽",
        "국빱",
        "실라",
    ]


def test_a_feature_that_is_a_few_syllables_is_recounted(study):
    words = study.to_frame("crossed_items").assign(applied=lambda rows: rows.log_odds > 0)
    rates = words.groupby("target").applied.mean()
    is_high = [decompose(form)[1][-1] in "iyɯu" for form in rates.index]
    others = words[~words.target.isin(rates.index[is_high])].applied.mean()
    (row,) = (r for r in study.tables["factor_spread"] if r["name"] == "post_target_vowel_height")
    gaps = (rates[is_high] - others).sort_values()
    assert row["effect"] == pytest.approx(gaps.mean(), abs=1e-4)
    assert row["effect_without"] == pytest.approx(gaps[len(gaps) // 4 :].mean(), abs=1e-4)
    assert row["rests_on_few"]
