"""A planted deletion or insertion is found, with its route. The tutorial's test has harmony."""

from pathlib import Path

import pytest
import yaml

import g2p
from g2p.corpus.alternations import LANGUAGE, invent_process, rule_file
from g2p.corpus.export import pair_file
from g2p.phonology.rules import Rule
from g2p.stimuli import baselines
from g2p.stimuli.design import Designer
from g2p.stimuli.settings import Settings


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Gives a process's cross-only model, which is trained once."""
    models = {}

    def get(name):
        if name not in models:
            folder = tmp_path_factory.mktemp(name)
            path = folder / "pairs.tsv"
            path.write_text(pair_file(invent_process(name, 3000, 1), LANGUAGE), encoding="utf-8")
            options = [f"data.train={path}", "model.width=32", "model.feed_forward=64"]
            options += ["train.batch_size=64", "train.epochs=10", "train.attention_images=false"]
            options += ["model.decoder_layers=2", "train.validations=1", "train.device=cpu"]
            models[name] = g2p.load(
                g2p.train("cross-only", options, out=folder / "run").folder, "cpu"
            )
        return models[name]

    return get


def frames(model, name, **changes):
    rule = Rule.model_validate(yaml.safe_load(rule_file(name)) | changes)
    return Designer([model], Settings(frames=24)).frames(rule)


@pytest.mark.parametrize("name", ["deletion", "insertion"])
def test_the_rule_and_its_route(trained, name):
    Path("rule.yaml").write_text(rule_file(name), encoding="utf-8")
    summary = g2p.analyze(trained(name), "rule.yaml", frames=60, resamples=100).summary
    assert summary["grammar"]["training_rate"] == 1
    assert summary["behaviour"]["free_rate_difference"] > 0.9
    assert summary["routes"]["encoder_trigger"] > 0.9
    assert all(row["frames"] and row["verdict"] != "decides" for row in summary["factors"])


@pytest.mark.parametrize("baseline", ["matched", "vowel", "nontarget"])
def test_a_vowel_as_control_keeps_to_the_language(trained, baseline):
    """It has no two vowels in a row, and no three consonants."""
    made = frames(trained("deletion"), "deletion", controls=["a", "o"])
    for word in baselines.paired(made, baseline, 24).words:
        shape = "".join("V" if s in "aeiou" else "C" for s in word.sounds)
        assert "VV" not in shape and "CCC" not in shape and shape.startswith("CV")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"target": {"position": "coda", "segments": ["h"]}},
            r"\[h\] in the coda \(it stands in the onset",
        ),
        ({"trigger": {"position": "coda", "segments": ["r"]}}, r"has the trigger \[r\]"),
        (
            {"trigger": {"position": "coda", "segments": ["n"], "side": "right"}},
            "just to its right",
        ),
        ({"right": [["#"]]}, "the context 'right'"),
        ({"controls": ["x"]}, r"none of the controls \[x\]"),
        ({"frames": {"avoid_triggers": ["m", "n", "l"]}}, "that the rule file avoids"),
        ({"controls": ["h"]}, "of the controls that were tried for words such as"),
    ],
)
def test_a_rule_with_no_frames_says_why(trained, changes, message):
    with pytest.raises(g2p.NunchiError, match=message):
        baselines.paired(frames(trained("deletion"), "deletion", **changes), "matched", 24)


def test_a_misstated_rule_is_told_what_happens(nunchi):
    assert nunchi("invent", "--process", "deletion", "--words", 500, "--out", "h.tsv")[0] == 0
    Path("wrong.yaml").write_text(rule_file("deletion").replace("{h: ∅}", "{h: s}"), "utf-8")
    _, printed, _ = nunchi("data", "h.tsv", "--rule", "h-rule.yaml", "--rule", "wrong.yaml")
    assert "commonest outcomes are h → ∅" in printed


def test_patching_counts_a_partner_s_candidates(bundled):
    """In 값도 and 값으오, the partners have different segments at the decision step."""
    study = g2p.analyze(
        bundled.seeds[0].folder, "simplification", frames=24, resamples=100, discovery=False
    )
    assert study.summary["behaviour"]["free_rate_difference"] > 0.9
    assert study.summary["routes"]["encoder_all"] == pytest.approx(1, abs=1e-4)
    assert study.summary["grid"]
    assert len(study.summary["class_segments"]) > 2
