import json
import math
import shutil
from pathlib import Path

import pytest

import g2p
from g2p.corpus.derived import Inventor, regular
from g2p.phonology.korean.hangul import spelling

pytestmark = pytest.mark.usefixtures("two_threads")

REGULAR = {
    "읽는다": "잉는다",
    "없는": "엄는",
    "앉는": "안는",
    "값": "갑",
    "읊다": "읍따",
    "넓다": "널따",
    "없습디다": "업씁띠다",
    "북한": "부칸",
    "붙여": "부처",
    "끝이": "끄치",
    "넣어": "너어",
    "많아": "마나",
    "좋으니": "조으니",
    "전역": "저녁",
    "호랑이": "호랑이",
    "다달이": "다다리",
    "국밥": "국빱",
    "묻혀": "무처",
    "읽고": "일꼬",
    "맑게": "말께",
    "젊고": "점꼬",
    "닮지": "담찌",
    "닭고기": "닥꼬기",
    "헌법만": "헌뻠만",
    "가나다라마바사아자차카타파하": "가나다라마바사아자차카타파하",
}


def test_the_bundled_model_knows_regular_words(bundled):
    assert {p.input: p.sr for p in bundled.predict(REGULAR, notation="hangul")} == REGULAR


def test_long_words_come_out_whole(bundled):
    inventor = Inventor((spelling(pair.word) for pair in bundled.corpus.dev), seed=7)
    words = [inventor.long_word(25) for _ in range(20)]
    assert all(len(p.sr) == 25 for p in bundled.predict(words, notation="hangul"))
    assert sum(p.sr == regular(p.input) for p in bundled.predict(words, notation="hangul")) >= 16


def test_a_prediction_does_not_depend_on_the_other_words(model):
    words = [pair.word for pair in model.corpus.test]
    for together, word in list(zip(model.predict(words), words, strict=True))[::10]:
        (alone,) = model.predict(word)
        assert alone[:3] == together[:3]
        assert alone.logprob == pytest.approx(together.logprob, abs=1e-4)


def test_nbest_lists_agree_with_scoring(bundled):
    (found,) = bundled.nbest("음월장", 4, notation="hangul")
    assert {p.sr for p in found[:2]} == {"으뭘짱", "으뭘장"}
    assert [p.logprob for p in found] == sorted((p.logprob for p in found), reverse=True)
    assert 0.9 < sum(math.exp(p.logprob) for p in found) <= 1.0001
    scored = bundled.score([("음월장", p.sr) for p in found[:2]])
    assert [p.logprob for p in scored] == pytest.approx([p.logprob for p in found[:2]], abs=1e-4)


def test_attention_is_labelled(bundled):
    attention = bundled.attention("국밥")
    assert list(attention) == ["cross", "encoder", "decoder"]
    cross = attention["cross"]
    assert (cross.keys, cross.queries[3]) == (("k", "u", "k", "p", "a", "p", "#"), "p͈")
    assert cross.weights.shape[2:] == (7, 7)
    sums = attention.to_frame().groupby(["kind", "layer", "head", "query_position"]).weight.sum()
    assert list(sums) == pytest.approx([1] * len(sums), abs=1e-5)
    assert attention._repr_png_().startswith(b"\x89PNG")


def test_an_unseen_symbol_is_named(model):
    with pytest.raises(g2p.NunchiError, match="never saw 'kʰ'"):
        model.predict("카")


def test_a_file_of_unseen_symbols_is_refused_but_one_such_word_is_an_error(model, tmp_path):
    file = tmp_path / "words.tsv"
    file.write_text("카\t카\n코\t코\n", encoding="utf-8")
    with pytest.raises(g2p.NunchiError, match="Nearly all words"):
        model.evaluate(file)
    file.write_text("카\t카\n국밥\t국빱\n", encoding="utf-8")
    assert model.evaluate(file)["wer"] == 50


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.safetensors", "x", "damaged"),
        ("run.json", json.dumps({"format": 99}), "Upgrade"),
        ("run.json", "[]", "damaged"),
    ],
)
def test_a_damaged_run_gets_a_message(planted, name, content, message):
    shutil.copytree(planted, "copy")
    Path("copy/seed-1", name).write_text(content)
    with pytest.raises(g2p.NunchiError, match=message):
        g2p.load("copy")
