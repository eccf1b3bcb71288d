from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from g2p.errors import NunchiError
from g2p.io import shipped
from g2p.phonology.features import features
from g2p.phonology.korean.hangul import to_segments
from g2p.phonology.korean.language import Korean
from g2p.phonology.rules import load_rule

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
    return load_rule("rule.yaml")


@pytest.mark.parametrize(
    ("name", "word", "spoken", "without"),
    [
        ("pot", "국밥", "국빱", "좋다"),
        ("lten", "갈등", "갈뜽", "결과"),
        ("nasalisation", "국물", "궁물", "강물"),
        ("lateralisation", "설날", "설랄", "설마"),
        ("palatalisation", "같이", "가치", "잔디"),
        ("aspiration", "북한", "부칸", "남한"),
    ],
)
def test_shipped_rules(name, word, spoken, without):
    rule, language = load_rule(name), Korean()
    (site,) = rule.sites(language.syllables(word))
    assert rule.applied(site, language.underlying(word), to_segments(spoken))
    assert not rule.applied(site, language.underlying(word), to_segments(word))
    assert not rule.sites(language.syllables(without))


def test_context_narrows_a_rule():
    rule = edited(left=[["+high"]], right=[["a"]])
    assert [bool(rule.sites(Korean().syllables(word))) for word in ("굴장", "갈장", "굴정")] == [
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
        assert "rule.yaml" in str(error)
    else:
        assert isinstance(rule.sites(Korean().syllables("갈등")), list)


def test_features_of_segments_outside_korean():
    assert features("ʒ") >= {"voice", "continuant", "coronal"}
    assert features("ɡʷ") == features("gʷ") > features("g")
    assert features("ã") >= {"nasal", "syllabic"}
    assert "delayed_release" in features("t͡ʃ")
    assert features("?") is None
