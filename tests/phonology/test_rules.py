from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from g2p.errors import NunchiError
from g2p.io import shipped
from g2p.phonology.features import IPA
from g2p.phonology.korean.hangul import to_segments
from g2p.phonology.korean.language import Korean
from g2p.phonology.language import Language
from g2p.phonology.rules import Site, load_rule

LTEN = yaml.safe_load((shipped.RULES / "lten.yaml").read_text(encoding="utf-8"))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=5,
)


def edited(**changes):
    Path("rule.yaml").write_text(yaml.safe_dump(LTEN | changes), encoding="utf-8")
    rule = load_rule("rule.yaml")
    rule.check(IPA)
    return rule


@pytest.mark.parametrize(
    ("name", "word", "spoken", "without"),
    [
        ("pot", "국밥", "국빱", "좋다"),
        ("lten", "갈등", "갈뜽", "결과"),
        ("nasalisation", "국물", "궁물", "강물"),
        ("lateralisation", "설날", "설랄", "설마"),
        ("palatalisation", "같이", "가치", "잔디"),
        ("aspiration", "북한", "부칸", "남한"),
        ("simplification", "값도", "갑또", "값이"),
        ("simplification", "없소", "업쏘", "옷도"),
        ("simplification", "앉는", "안는", "앉아"),
        ("l-deletion", "읽다", "익따", "읽어"),
        ("l-deletion", "닭고기", "닥꼬기", "달고기"),
        ("neutralisation", "밭도", "받또", "밭을"),
        ("n-insertion", "솜이불", "솜니불", "소이불"),
        ("n-insertion", "한여름", "한녀름", "한어름"),
        ("n-insertion", "밭일", "반닐", "바일"),
    ],
)
def test_shipped_rules(name, word, spoken, without):
    rule, language = load_rule(name), Korean()
    (site,) = rule.sites(language.syllables(word), IPA)
    assert rule.applied(site, language.underlying(word), to_segments(spoken), IPA)
    assert not rule.applied(site, language.underlying(word), to_segments(word), IPA)
    assert not rule.sites(language.syllables(without), IPA)


@pytest.mark.parametrize(
    ("change", "ur", "sr", "surface"),
    [
        ("∅", "atta", "ata", ""),  # Either /t/ may be the one that went.
        ("∅", "atta", "atta", "t"),
        ("∅", "atta", "atda", "d"),
        (None, "akta", "aka", ""),
        ("∅", "akta", "ata", "t"),
        ("ə t", "akta", "akəta", "ət"),
        ("ə t", "akta", "əakta", "t"),
        ("t t", "akta", "aktta", "tt"),
        ("t s", "akta", "aktsa", "ts"),
    ],
)
def test_what_a_target_comes_out_as(change, ur, sr, surface):
    rule = edited(change=LTEN["change"] | {"t": change})
    assert "".join(rule.surface(Site(1, 2, 1), tuple(ur), tuple(sr), IPA)) == surface


@pytest.mark.parametrize(
    ("word", "triggers"),
    [("tokA", [1]), ("torkinA", [1]), ("tokunA", []), ("tikA", []), ("tukonAmA", [3, 3])],
)
def test_a_trigger_is_the_nearest_segment_on_its_tier(word, triggers):
    rule = load_rule(shipped.CONFIGS / "invented/harmony.yaml")
    assert [
        site.trigger for site in rule.sites(Language("letters").syllables(word), IPA)
    ] == triggers
    assert rule.factors["distance"] == "distance"


def test_context_narrows_a_rule():
    rule = edited(left=[["+high"]], right=[["a"]])
    assert [
        bool(rule.sites(Korean().syllables(word), IPA)) for word in ("굴장", "갈장", "굴정")
    ] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"contols": ["n"]}, "Did you mean 'controls'"),
        ({"controls": ["+nasel"]}, "controls.*Did you mean 'nasal'"),
        ({"change": {"t": "t͈"}}, "change.*'s'"),
        ({"trigger": {"position": "coda"}}, "trigger.*segments"),
        ({"change": {"∅": "n"}}, "segment beside it"),
        ({"nontargets": {"l k": "k"}}, "not one segment"),
        ({"trigger": LTEN["trigger"] | {"tier": ["l", "n"]}}, "controls: 'm' is not on the tier"),
        ({"factors": {"far": "distance"}}, "needs a trigger on a tier"),
    ],
)
def test_a_mistake_names_its_key(changes, message):
    with pytest.raises(NunchiError, match=message):
        edited(**changes)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(sorted(LTEN)), VALUES)
def test_any_value_gives_a_usable_rule_or_a_message(key, value):
    try:
        rule = edited(**{key: value})
    except NunchiError as error:
        assert str(error).startswith(("rule.yaml", "The rule"))
    else:
        assert isinstance(rule.sites(Korean().syllables("갈등"), IPA), list)


def test_features_of_segments_outside_korean():
    def features(segment):
        return {name for name, is_plus in IPA.of(segment).items() if is_plus}

    assert features("ʒ") >= {"voice", "continuant", "coronal"}
    assert features("ɡʷ") == features("gʷ") > features("g")
    assert features("ã") >= {"nasal", "syllabic"}
    assert "delayed_release" in features("t͡ʃ")
    assert IPA.of("?") is None
