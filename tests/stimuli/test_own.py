from pathlib import Path

import pytest

import g2p
from g2p.stimuli.own import read_stimuli
from g2p.stimuli.regions import membership, region_names
from g2p.stimuli.stimulus import Decisions


@pytest.fixture
def own(frames):
    def read(text, rule="lten"):
        Path("words.csv").write_text(text, encoding="utf-8")
        return read_stimuli("words.csv", frames(rule))

    return read


def test_positions_follow_the_alignment(own, frames, bundled):
    (stimulus,) = Decisions(frames().rule, bundled.language, bundled.transducer)(
        own("값물정").trigger
    )
    assert stimulus.prefix == ("k", "a", "m", "m", "u", "l")
    assert stimulus.origins[-1] == stimulus.site.trigger == 6
    names = region_names([stimulus])
    assert list(membership([stimulus], names)[0, names.index("vowel_2")].nonzero()[0]) == [5]
    outputs = ("k a m m u l tɕ͈ ʌ ŋ", "k a m u l tɕ ʌ ŋ", "k a m m u l tɕʰ ʌ ŋ", "k a m m u l")
    outcomes = [stimulus.outcome(tuple(sr.split())) for sr in outputs]
    assert outcomes == ["changed", "unchanged", "other", "other"]


def test_fillers_take_their_partner_s_site_or_the_commonest(own):
    stimuli = own("Word;Pair;Human\n음월장;;45%\n무할돈;;0,5\n갈정무;a;\n나무리;a;\n모나기;;\n")
    assert [s.site.syllable for s in stimuli.control] == [1, 2]
    assert [s.human for s in stimuli.trigger] == [0.45, 0.5, None]
    assert not stimuli.paired


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("갈들장", "2 sites"),
        ("word,site\n갈등,7", "line 2.*syllable"),
        ("word,condition\n나무,trigger", "no site"),
        ("word,human\n갈등,45", "45%"),
        ("나무", "No word"),
        ("word,human\n음월장,0,62", "decimal comma"),
        ("음월장,trigger,0.62\n음원장,control,0.05", "--columns"),
        ("word,pair\n음월장,1\n음원장,1\n무할돈,2\n무항돈,", "no partner.*무할돈.*무항돈"),
    ],
)
def test_unclear_stimuli_are_refused(own, text, message):
    with pytest.raises(g2p.NunchiError, match=message):
        own(text)


def test_a_control_replaces_a_whole_cluster_and_nothing_else(own):
    stimuli = own("닭덩\n값둥\n", "pot")
    assert [s.word[1] for s in stimuli.control] == ["덩", "둥"]
    for control in stimuli.control:
        assert control.syllables[0][2] in [("n",), ("m",), ("ŋ",)]
        assert control.site == (2, 3, 1)


def test_controls_are_clean_and_never_shared(own, frames):
    words = ["막다", "맑다", "맙다", "맞다", "섥다", "누족법", "낙둥", "납둥", "낟둥", "낡둥"]
    controls = [s.word for s in own("\n".join(words), "pot").control]
    assert len(set(controls)) == len(words)
    assert not [word for word in controls if word[-1] in "다고지자게소법"]
    assert not set(controls) & frames("pot").inventory.real


def test_a_row_for_each_participant_gives_one_item_with_its_mean(own):
    rows = [("음월장", 1), ("음원장", 0), ("음월장", 0), ("음원장", 0), ("음월장", "NA")]
    stimuli = own(
        "subject,word,pair,human\n" + "".join(f"s{n},{w},1,{r}\n" for n, (w, r) in enumerate(rows))
    )
    assert [(s.word, s.human) for s in stimuli.words] == [("음월장", 0.5), ("음원장", 0)]
    assert stimuli.paired


def test_a_percent_header(own):
    assert [s.human for s in own("word,human (%)\n음월장,62\n음원장,1\n").words] == [0.62, 0.01]


def test_a_control_keeps_its_word_s_marks(own):
    (control,) = own("*길-둥\n").control
    assert control.word in ("*긴-둥", "*김-둥", "*깅-둥")
