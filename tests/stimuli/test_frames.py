from collections import Counter

import pytest

import g2p
from g2p.phonology.features import IPA
from g2p.phonology.rules import Rule, load_rule
from g2p.runs.config import load_config
from g2p.stimuli import baselines
from g2p.stimuli.design import Designer
from g2p.stimuli.inventory import Inventory
from g2p.stimuli.settings import Settings
from g2p.stimuli.slots import site_span
from g2p.stimuli.variations import factor_frames

RULES = ["pot", "lten", "nasalisation", "lateralisation", "palatalisation", "aspiration"]
RULES += ["neutralisation", "simplification", "l-deletion", "n-insertion"]


def differences(a, b):
    return [n for n, (x, y) in enumerate(zip(a.sounds, b.sounds, strict=True)) if x != y]


@pytest.mark.parametrize("rule", RULES)
def test_matched_frames_are_nonce_minimal_pairs(frames, rule):
    made = frames(rule)
    stimuli = baselines.paired(made, "matched", 90)
    assert len({s.word for s in stimuli.words}) == 180
    for trigger, control in zip(stimuli.trigger, stimuli.control, strict=True):
        assert differences(trigger, control) == [trigger.site.trigger]
        assert made.rule.sites(trigger.syllables, IPA) == [trigger.site]
        assert not made.rule.sites(control.syllables, IPA)
    for s in stimuli.words:
        start, _ = site_span(s.syllables, s.site)
        assert not {s.word, s.word[start : start + 2]} & made.inventory.real


@pytest.mark.parametrize("rule", ["pot", "lten"])
def test_frames_are_balanced_and_avoid_the_traps(frames, rule):
    stimuli = baselines.paired(frames(rule), "matched", 90)
    cells = Counter((s.target, len(s.word), s.site.syllable) for s in stimuli.trigger)
    assert len(cells) == 3 * len(load_rule(rule).change)
    assert len(set(cells.values())) == 1
    assert not any(
        s.word[-1] in "다고지자게소" or s.sounds[s.site.trigger] == "s" for s in stimuli.words
    )


@pytest.mark.parametrize(
    ("rule", "kept", "left_out"),
    [
        ("pot", "누넉반", "누넉법"),  # 법 is tense after almost anything.
        ("lten", "누길동", "살수석 물도"),  # 살수 is a word, and 물도 is 물 with a particle.
        ("palatalisation", "톁이 무톁이 톁이나", "끝이 끝이나 무끝이 톁일 톁인 톁입 톁이불 톁이길"),
    ],
)
def test_what_is_no_frame(frames, rule, kept, left_out):
    made = frames(rule)

    def is_frame(word):
        return bool(made.trigger(tuple(made.language.syllables(word))))

    assert [word for word in f"{kept} {left_out}".split() if is_frame(word)] == kept.split()


def test_palatalisation_has_many_stems_and_one_suffix(frames):
    words = baselines.paired(frames("palatalisation"), "matched", 120).trigger
    assert {s.word[s.site.syllable + 1] for s in words} == {"이"}
    assert len({s.word[s.site.syllable] for s in words if s.target == "tʰ"}) > 25


@pytest.mark.parametrize("baseline", ["vowel", "nontarget"])
def test_baselines_that_change_the_target(frames, baseline):
    stimuli = baselines.paired(frames(), baseline, 45)
    for trigger, control in zip(stimuli.trigger, stimuli.control, strict=True):
        assert not load_rule("lten").sites(control.syllables, IPA)
        assert differences(trigger, control) == [trigger.site.target]


def test_grid_2_has_the_shapes_of_grid_1(frames):
    words = baselines.paired(frames(), "matched", 45).trigger
    grid = baselines.grid(frames(), words)
    assert grid.trigger == words
    for first, second in zip(grid.trigger, grid.control, strict=True):
        assert not load_rule("lten").sites(second.syllables, IPA, nontargets=True)
        shapes = [[list(map(len, syllable)) for syllable in s.syllables] for s in (first, second)]
        assert shapes[0] == shapes[1]


def test_a_factor_changes_one_thing_away_from_the_site(frames):
    groups = factor_frames(frames(), load_rule("lten").factors["first_vowel_height"], 20)
    assert len(groups) == 20
    for first, *others in groups:
        assert first.stimulus.site.syllable == 2
        onset, nucleus, _ = first.stimulus.syllables[0]
        changed = {tuple(differences(first.stimulus, other.stimulus)) for other in others}
        assert changed == {(len(onset + nucleus) - 1,)}
        is_high = [v.stimulus.syllables[0][1][-1] in "iyɯu" for v in (first, *others)]
        assert is_high == [v.at_level for v in (first, *others)]
        assert set(is_high) == {True, False}


def test_editing_one_factor_leaves_the_other_words_alone(designer):
    rule = load_rule("lten")
    edited = rule.model_dump()
    edited["factors"]["first_vowel_height"]["level"] = ["+round"]
    del edited["factors"]["initial_h"]
    before, after = (designer.design([r]) for r in (rule, Rule.model_validate(edited)))
    same = [name for name in after.factors if before.factors[name] == after.factors[name]]
    assert same == list(after.factors)[1:]
    assert (before.matched, before.classes) == (after.matched, after.classes)


@pytest.mark.parametrize("length", [2, 3, 4])
def test_frames_of_one_length(model, length):
    settings = Settings(frames=24, syllables=length)
    design = Designer([model], settings).design([load_rule("lten")])
    varied = [v.stimulus for groups in design.factors.values() for group in groups for v in group]
    words = design.matched.words + design.grid.words + design.classes.words + varied
    assert {len(s.word) for s in words} == {length}
    assert not design.factors["syllable_count"]


def test_a_length_with_no_site_is_refused(model):
    with pytest.raises(g2p.NunchiError, match="--syllables 1"):
        g2p.analyze(model, "lten", syllables=1)


def test_a_word_of_any_compared_run_is_real(pair_path):
    whole, part = (
        load_config("quick", [f"data.train={pair_path}", f"data.withhold={withheld}"]).corpus()
        for withheld in ("[]", "[l s]")
    )
    assert len(part.dev) < len(whole.dev)
    for corpora in ([whole, part], [part, whole]):
        assert Inventory(corpora).real.issuperset(whole.dev.words)
