from pathlib import Path

import pytest

import g2p
from g2p.phonology.features import IPA
from g2p.phonology.korean.hangul import to_segments
from g2p.phonology.rules import Rule
from g2p.stimuli.decisions import Decisions
from g2p.stimuli.regions import membership, region_names


@pytest.fixture
def sheet(designer, frames):
    def read(text, rule="lten"):
        Path("words.csv").write_text(text, encoding="utf-8")
        return designer.own("words.csv", rule and frames(rule))

    return read


@pytest.fixture
def own(sheet):
    return lambda *given: sheet(*given)[0]


def rates(notes):
    return [response.value for response in notes.responses]


def test_positions_follow_the_alignment(own, frames, bundled):
    (stimulus,) = Decisions(frames().rule, bundled.language, bundled.transducer)(
        own("값물정").trigger
    )
    assert stimulus.prefix == ("k", "a", "m", "m", "u", "l")
    assert stimulus.origins[-1] == stimulus.site.trigger == 6
    names = region_names([stimulus])
    assert list(membership([stimulus], names)[0, names.index("vowel_2")].nonzero()[0]) == [5]
    outputs = ("k a m m u l tɕ͈ ʌ ŋ", "k a m u l tɕ ʌ ŋ", "k a m m u l tɕʰ ʌ ŋ", "k a m m u l")
    outcomes = [stimulus.outcome(tuple(sr.split()), IPA) for sr in outputs]
    assert outcomes == ["changed", "unchanged", "other", "other"]


def test_fillers_take_their_partner_s_site_or_the_commonest(sheet):
    stimuli, notes = sheet(
        "Word;Pair;Human\n음월장;;45%\n무할돈;;0,5\n갈정무;a;\n나무리;a;\n모나기;;\n"
    )
    assert [s.site.syllable for s in stimuli.control] == [1, 2]
    assert rates(notes) == [0.45, 0.5]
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


def test_a_row_for_each_participant_gives_one_item(sheet):
    rows = [("음월장", 1), ("음원장", 0), ("음월장", 0), ("음원장", 0), ("음월장", "NA")]
    stimuli, notes = sheet(
        "subject,word,pair,human\n" + "".join(f"s{n},{w},1,{r}\n" for n, (w, r) in enumerate(rows))
    )
    assert [(s.word, s.line) for s in stimuli.words] == [("음월장", 2), ("음원장", 3)]
    assert [r[:3] for r in notes.responses] == [
        (2, "s0", 1),
        (3, "s1", 0),
        (2, "s2", 0),
        (3, "s3", 0),
    ]
    assert stimuli.paired


def test_a_percent_header(sheet):
    assert rates(sheet("word,human (%)\n음월장,62\n음원장,1\n")[1]) == [0.62, 0.01]


def test_a_control_keeps_its_word_s_marks(own):
    (control,) = own("*길-둥\n").control
    assert control.word in ("*긴-둥", "*김-둥", "*깅-둥")


@pytest.mark.parametrize(
    ("rule", "word", "changed", "unchanged", "choices"),
    [
        ("simplification", "둢도", "둡또", "둢또", ("t͈", "s")),
        ("l-deletion", "섥다", "석따", "섥따", ("k", "l")),
        ("neutralisation", "둪도", "둡또", "둪또", ("p", "pʰ")),
        ("n-insertion", "둠약", "둠냑", "두먁", ("n", "j")),
        ("n-insertion", "둑약", "둥냑", "두갹", ("ŋ", "k")),
        ("aspiration", "둑한", "두칸", "둑한", ("kʰ", "k")),
    ],
)
def test_a_rule_s_candidates(own, frames, bundled, rule, word, changed, unchanged, choices):
    decide = Decisions(frames(rule).rule, bundled.language, bundled.transducer)
    (stimulus,) = decide(own(word, rule).trigger)
    assert stimulus.candidates == (to_segments(changed), to_segments(unchanged))
    assert stimulus.candidates.choices == choices
    assert [stimulus.outcome(sr, IPA) for sr in stimulus.candidates] == ["changed", "unchanged"]


def test_candidates_need_no_rule(sheet):
    stimuli, notes = sheet(
        "word,changed,unchanged,trigger,pair,stem,rt,subject,response\n"
        "섥다,[설따],석따,5,a,nonce,0.5,s1,설따\n섥다,[설따],석따,5,a,nonce,-1.5,s2,unchanged\n"
        "섥어,서러,s ʌ l ɡ ʌ,,a,007,2,s1,서거\n",
        None,
    )
    assert [s.site[:2] for s in stimuli.words] == [(4, 2), (5, 3)]
    assert stimuli.paired
    assert notes.columns == {"stem": {2: "nonce", 4: "007"}}
    assert [(r.value, r.notes) for r in notes.responses] == [(1, {"rt": 0.5}), (0, {"rt": -1.5})]
    assert notes.third_forms == 1


def test_with_a_rule_candidates_with_no_site_are_controls(own):
    stimuli = own("word,changed,unchanged\n무할돈,무할똔,무할돈\n무함돈,무함똔,무함돈")
    assert [[s.word for s in side] for side in stimuli[1:3]] == [["무할돈"], ["무함돈"]]


def test_a_deletion_spares_what_its_target_coalesced_with(designer, bundled):
    rule = Rule(
        name="h",
        trigger={"position": "nucleus", "segments": ["ʌ"], "side": "right"},
        target={"position": "coda", "segments": ["h"]},
        change={"h": "∅"},
        controls=["k"],
    )
    Path("words.csv").write_text("갏어", encoding="utf-8")
    stimuli, _ = designer.own("words.csv", designer.frames(rule))
    (control,) = Decisions(rule, bundled.language, bundled.transducer)(stimuli.control)
    assert control.candidates == (to_segments("갈거"), to_segments("갈커"))


def test_an_output_must_have_all_that_tells_the_candidates_apart(own, bundled):
    decide = Decisions(None, bundled.language, bundled.transducer)
    (stimulus,) = decide(own("word,changed,unchanged\n섥다,설따,석다", None).trigger)
    outputs = map(to_segments, ("설따", "석다", "설다", "살따", "서"))
    assert [stimulus.outcome(sr, IPA) for sr in outputs] == [
        *("changed", "unchanged", "other", "changed", "other")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word\n섥다", "'changed' and 'unchanged'"),
        ("word,changed,unchanged\n섥다,석따,석따", "line 2: both candidates"),
        ("word,changed,unchanged\n섥다,석따,", "no 'unchanged' form"),
        ("word,changed,unchanged,trigger\n섥다,설따,석따,7", "/s ʌ l k t a/, from 1 to 6"),
        ("word,changed,unchanged,pair\n섥다,설따,석따,1\n섥어,서러,설거,1", "which word.*control"),
    ],
)
def test_unclear_candidates_are_refused(own, text, message):
    with pytest.raises(g2p.NunchiError, match=message):
        own(text, None)
