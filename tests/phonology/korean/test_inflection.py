import pytest

from g2p.phonology.korean.inflection import inflect, is_verb


@pytest.mark.parametrize(
    ("headword", "spoken", "forms"),
    [
        ("읽다", "익따", {"읽고": "일꼬", "읽지": "익찌", "읽는": "잉는", "읽어": "일거"}),
        ("젊다", "점따", {"젊고": "점꼬", "젊은": "절믄", "젊습니다": "점씀니다"}),
        ("안다", "안따", {"안고": "안꼬", "안는": "안는"}),
        ("밟다", "밥따", {"밟고": "밥꼬", "밟아": "발바"}),
        ("놓다", "노타", {"놓고": "노코", "놓는": "논는"}),
        ("묻히다", "무치다", {"묻혀": "무처", "묻힌": "무친"}),
        ("닭", "닥", {"닭과": "닥꽈", "닭이": "달기", "닭만": "당만"}),
        ("삶", "삼", {"삶도": "삼도"}),
        ("헌법", "헌뻡", {"헌법만": "헌뻠만", "헌법이": "헌뻐비"}),
        ("디귿", "디귿", {"디귿이": "디그시"}),
    ],
)
def test_forms_follow_the_standard_rules(headword, spoken, forms):
    assert forms.items() <= dict(inflect(headword, spoken)).items()


def test_a_stem_that_may_be_irregular_gets_no_vowel_ending():
    assert {"돕고", "듣는"} <= {*dict(inflect("돕다", "돕따")), *dict(inflect("듣다", "듣따"))}
    assert "돕아" not in dict(inflect("돕다", "돕따"))
    assert "살는" not in dict(inflect("살다", "살다"))


def test_a_noun_in_da_is_no_verb():
    assert is_verb("먹다", False) and is_verb("공부-하다", True)
    assert not is_verb("바다", False) and not is_verb("과다", True)
