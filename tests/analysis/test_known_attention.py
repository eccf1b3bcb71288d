"""A network is built by hand, so that every measure of its attention has a known answer."""

from typing import NamedTuple

import pytest
import torch
from torch import nn

import g2p
from g2p.corpus.vocabulary import END, PAD
from g2p.networks.network import Network
from g2p.networks.probe import NO_PROBE
from g2p.phonology.korean.hangul import VOWELS
from g2p.phonology.korean.standard import TENSE
from g2p.phonology.segments import plain


class State(NamedTuple):
    states: torch.Tensor
    padding: torch.Tensor
    steps: list

    def select(self, words):
        return State(self.states[words], self.padding[words], list(self.steps))


class Handmade(Network):
    """It copies its input, and tensifies /t s tɕ/ if head 1 finds a coda /l/ just before.

    Head 0 reads the segment to copy. Head 1 rests on the end of the word unless it finds that /l/.
    Head 2 does nothing for the output: it looks at the first vowel where the rule applies, or, if
    not `curious`, at the end of the word.
    """

    def __init__(self, source, target, curious):
        super().__init__()
        self.curious, self.sure = curious, nn.Parameter(torch.tensor(8.0))

        def among(*symbols):
            return torch.tensor([float(token in symbols) for token in source.tokens])

        def writing(output):
            ids = [target.ids.get(output(plain(token)), END) for token in source.tokens]
            return nn.functional.one_hot(torch.tensor(ids), len(target)).float()

        self.lateral, self.vowel, self.end = among("l."), among(*VOWELS), among("</s>")
        self.coronal = among("t", "s", "tɕ")
        self.copy, self.tense = writing(lambda s: s), writing(lambda s: TENSE.get(s, s))

    def encode(self, source, probe=NO_PROBE):
        states = nn.functional.one_hot(source, len(self.end)).float()
        padding = torch.where(source == PAD, -torch.inf, 0.0)[:, None, None]
        return State(probe("encoder.states", states), probe("encoder.padding", padding), [])

    def decode(self, inputs, state, probe=NO_PROBE):
        probe("decoder.input", inputs[..., None].float())
        steps = len(state.steps) + torch.arange(inputs.shape[1])[:, None]
        state.steps.extend(steps)
        states, keys = state.states, torch.arange(state.states.shape[1])
        here, end = (keys == steps).expand(len(states), -1, -1) * 1.0, (states @ self.end)[:, None]
        found = (keys == steps - 1) * (states @ self.lateral)[:, None]
        applies = (found.sum(-1) * (here @ states @ self.coronal))[..., None]
        vowels = states @ self.vowel
        first_vowel = (vowels * (vowels.cumsum(1) == 1))[:, None] * applies * self.curious
        scores = 40 * torch.stack([here, found, first_vowel], 1) + 20 * end[:, None]
        scores = probe("cross.0.scores", scores + state.padding)
        weights = probe("cross.0.weights", scores.softmax(-1))
        probe("cross.0.norms", torch.ones(len(states), 3, len(keys)))
        heads = probe("cross.0.heads", weights @ states[:, None])
        change = ((heads[:, 1] @ self.lateral) * (heads[:, 0] @ self.coronal))[..., None]
        return self.sure * (
            heads[:, 0] @ self.copy * (1 - change) + heads[:, 0] @ self.tense * change
        )


def study_of(planted, curious):
    model = g2p.load(planted, "cpu")
    model.transducer.networks = [
        Handmade(model.transducer.source, model.transducer.target, curious)
    ]
    return g2p.analyze(model, "lten", frames=90, resamples=200, discovery=False)


@pytest.fixture(scope="module")
def curious(planted):
    return study_of(planted, True)


@pytest.fixture(scope="module")
def direct(planted):
    return study_of(planted, False)


def row(study, table, **where):
    (found,) = (r for r in study.tables[table] if where.items() <= r.items())
    return found


def test_the_head_on_the_trigger_is_found(direct):
    head = row(direct, "heads", region="trigger", chosen_by="contrast")
    assert (head["heads"], head["verdict"], head["evidence"]) == ("L0H1", "decides", True)
    assert (head["trigger"], head["control"]) == pytest.approx((1, 0), abs=1e-6)
    assert row(direct, "heads", region="target")["verdict"] == "negligible"
    assert "Cross-attention: yes. The best head gives it 100% of its weight, against 0%" in str(
        direct
    )


def test_hiding_the_trigger_stops_the_rule_and_hiding_another_segment_does_not(direct):
    found = {r["hidden"]: (r["rate"], r["verdict"]) for r in direct.tables["knockouts"]}
    assert found == {"trigger": (0, "decides"), "other": (1, "negligible")}


def test_only_the_head_that_is_used_is_a_route(curious):
    shares = [r["share"] for r in curious.tables["head_routes"]]
    assert shares == pytest.approx([0, 1, 0], abs=1e-6)
    assert curious.summary["routes"]["encoder_trigger"] == pytest.approx(1)
    assert curious.summary["routes_total"]["encoder_trigger"] == pytest.approx(1)
    assert "passes the effect on" not in str(curious)


def test_the_most_attended_segment_is_the_trigger(direct):
    top = row(direct, "top_segments", condition="trigger", rank=1)
    assert (top["role"], top["share"]) == ("trigger", 1)


def test_the_first_vowel_is_named_just_if_a_head_looks_there(curious, direct):
    question = "Does the first vowel draw cross-attention?"
    assert curious.summary["findings"][question].startswith("Yes. The best head gives it 100%")
    assert direct.summary["findings"][question].startswith("Negligibly")
    assert row(curious, "grid_heads", region="vowel_1", chosen_by="contrast")["evidence"]
    assert row(curious, "grid_heads_by_seed", region="vowel_1", chosen_by="contrast")["head"] == 2
    bins = curious.to_frame("grid").query("region == 'vowel_1' and head == 2 and words > 0")
    assert {(r.condition, r.to, r.words) for r in bins.itertuples()} == {
        ("trigger", 1, 90),
        ("control", 0.0025, 90),
    }


def test_the_strongest_contrast_may_be_a_loss(direct):
    """Head 1 leaves the end of the word for the trigger, and nothing else changes."""
    strongest = row(direct, "grid_heads", strongest=True)
    assert (strongest["region"], strongest["heads"], strongest["trigger"]) == (
        "end",
        "L0H1",
        pytest.approx(0, abs=1e-6),
    )
    assert "The strongest contrast is on the end of the word: one head gives it 0%" in str(direct)


def test_every_word_s_weights_are_written(curious):
    items = curious.to_frame("item_attention")
    assert items.groupby("condition").size().to_dict() == dict.fromkeys(
        ["control", "grid_2", "trigger"], 90 * 3
    )
    means = (
        items.query("condition == 'trigger'")
        .groupby("head")[["target", "trigger", "vowel_1"]]
        .mean()
    )
    assert means.to_numpy().tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_a_rule_without_exceptions_departs_from_a_corpus_with_a_condition(direct):
    factors = {r["name"]: r for r in direct.summary["factors"]}
    planted = factors["first_vowel_height"]
    assert (planted["rate_effect"], planted["corpus_effect"]) == (0, 1)
    assert [name for name, r in factors.items() if r["corpus_verdict"] == "departs"] == [
        "first_vowel_height"
    ]
    assert (
        direct.summary["grammar"]["accuracy"]
        == 1
        > 0.6
        > direct.summary["grammar"]["model_accuracy"]
    )
