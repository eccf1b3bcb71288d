import pytest
from hypothesis import given
from hypothesis import strategies as st

from g2p.corpus.derived import regular
from g2p.errors import NunchiError
from g2p.phonology import features
from g2p.phonology.alignment import align
from g2p.phonology.korean import hangul, notations
from g2p.phonology.korean.language import Korean
from g2p.phonology.processes import processes
from g2p.phonology.segments import sounds

SYLLABLES = [chr(code) for code in range(ord("가"), ord("힣") + 1)]
WORDS = st.text(st.sampled_from(SYLLABLES), min_size=1, max_size=5)


@pytest.mark.parametrize("notation", notations.NOTATIONS)
def test_every_syllable_survives(notation):
    for syllable in SYLLABLES:
        assert (
            notations.read(notations.write(hangul.to_segments(syllable), notation), notation)
            == syllable
        )


@given(WORDS, st.sampled_from(notations.NOTATIONS))
def test_pronunciations_survive(word, notation):
    spoken = regular(word)
    assert notations.read(notations.write(hangul.to_segments(spoken), notation), notation) == spoken


@given(st.text(max_size=12), st.sampled_from(notations.NOTATIONS[:4]))
def test_any_text_is_read_as_hangul_or_refused(text, notation):
    try:
        word = notations.read(text, notation)
    except NunchiError:
        return
    assert not word or hangul.is_hangul(word)


@pytest.mark.parametrize(
    ("word", "notation", "expected"),
    [
        ("갈뜽", "ipa", "k a l t͈ ɯ ŋ"),
        ("갈뜽", "park", "k a l tt x ng"),
        ("처뚀", "park", "ch v tt y o"),
        ("갈뜽", "yale", "kal.ttung"),
        ("시라국", "narrow", "ɕ i ɾ a ɡ u k̚"),
    ],
)
def test_notations(word, notation, expected):
    assert notations.write(hangul.to_segments(word), notation) == expected


def test_yale_as_it_is_published():
    assert [notations.read(text, "yale") for text in ("mul", "mwul", "pul.kuk", "kam.um")] == [
        "물",
        "물",
        "불극",
        "감음",
    ]
    assert notations.write(hangul.to_segments("아픈무"), "yale") == "a.phŭn.mwu"
    assert notations.read("a.phŭn.muy", "yale") == "아픈믜"


def test_coda_tokens_keep_spellings_apart():
    assert Korean().underlying("넣어") != Korean().underlying("너허")
    assert Korean(codas=False).underlying("넣어") == Korean(codas=False).underlying("너허")


def test_marks_are_off_by_default():
    assert Korean().underlying("*물-가") == Korean().underlying("물가")
    assert Korean(boundaries=True, stratum=True).underlying("*물-가") == (
        "ᴴ",
        "m",
        "u",
        "l.",
        "+",
        "k",
        "a",
    )


@pytest.mark.parametrize(
    ("word", "spoken", "link", "process"),
    [
        ("값도", "갑또", (3, None), "deletion"),
        ("솜이불", "솜니불", (None, 3), "insertion"),
        ("북한", "부칸", (3, 2), "aspiration"),
        ("읽다", "익따", (3, 2), "tensification"),
    ],
)
def test_alignment(word, spoken, link, process):
    ur, sr = Korean().underlying(word), hangul.to_segments(spoken)
    assert link in align(ur, sr, features.IPA)
    assert process in processes(ur, sr, features.IPA)


@given(WORDS)
def test_alignment_covers_both_forms_in_order(word):
    ur, sr = Korean().underlying(word), hangul.to_segments(regular(word))
    links = align(ur, sr, features.IPA)
    assert [i for i, _ in links if i is not None] == list(range(len(sounds(ur))))
    assert list(dict.fromkeys(j for _, j in links if j is not None)) == list(range(len(sr)))


def test_features_tell_all_segments_apart_and_name_the_coronals():
    assert len(set(features.KOREAN.values())) == len(features.KOREAN)
    assert features.IPA.describe(["t", "s", "tɕ"], ["k", "p"]) == ["[+coronal]"]
    assert features.IPA.has("z", {"voice": True, "sonorant": False})
