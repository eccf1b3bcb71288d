from pathlib import Path

import pytest

import g2p
from g2p.corpus.chart import read_chart
from g2p.phonology.processes import processes
from g2p.runs.config import load_config

CHART = "SEG\tcons\tHi\tback\tATR\nH\t-\t+\t?\t0\ni\t-\t+\t-\t+\nV1\t−\t-\t+\t-\ny\t+\t+\t-\t\n"
PAIRS = "UR\tSR\n" + "".join(
    f"{a} {v} {b} H\t{a} {v} {b} {v}\n" for a in "ptkbdy" for b in "ptkbd" for v in ("i", "ɯ")
)


def corpus(chart=None):
    Path("pairs.tsv").write_text(PAIRS, encoding="utf-8")
    Path("chart.tsv").write_text(chart or "", encoding="utf-8")
    return load_config(
        "quick", ["data.train=pairs.tsv", *["data.features=chart.tsv"] * bool(chart)]
    )


def test_an_archiphoneme_has_what_its_realisations_share():
    language = corpus().corpus().language
    assert language.features.has("H", {"syllabic": True, "high": True})
    assert "back" not in language.features.of("H")
    assert len(language.syllables("p i t H")) == 2
    assert processes(tuple("pitH"), tuple("piti"), language.features) == {"vowel change"}


def test_a_chart_overrides_ipa_and_is_kept_with_the_run():
    config = corpus(CHART)
    record = config.corpus().record
    Path("chart.tsv").unlink()
    features = config.corpus(record).language.features
    assert list(filter(features.is_vowel, ["H", "i", "V1", "y", "p"])) == ["H", "i", "V1"]
    assert [s for s in ("H", "i", "V1") if features.belongs(s, ("-ATR",))] == ["V1"]
    assert features.belongs("i", ("+hi", "+voice", "-back"))


@pytest.mark.parametrize(
    "text",
    [
        "Features\n\nsegment,gloss,voice,nasal\nm,lips,+,+\np,lips,'-,'-\n",
        "voice nasal\nm + +\np - -\n",
        ";[voice];[nasal]\nm;+;+\np;–;–\nm;+;+\n",
    ],
)
def test_charts_as_people_save_them(text):
    Path("chart.csv").write_text(text, encoding="utf-8")
    assert read_chart("chart.csv") == {
        "m": {"voice": True, "nasal": True},
        "p": {"voice": False, "nasal": False},
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seg,voice\np,-\nb,x\n", "line 3: 'x' under voice"),
        ("seg,voice\np,-\np,+\n", "earlier row"),
        ("p,-\nb,+\n", "no header"),
        ("seg,voice\np,0\nb,1\n", "not a feature chart"),
        ("seg,voi,voice\np,-,-\n", "feature of its own"),
        ("feature,p,b\nvoice,-,+\n", "each segment a row"),
    ],
)
def test_a_bad_chart_is_refused(text, message):
    with pytest.raises(g2p.NunchiError, match=message):
        corpus(text).corpus()
