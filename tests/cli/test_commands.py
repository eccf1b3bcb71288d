import codecs
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas
import pytest

import g2p

pytestmark = pytest.mark.usefixtures("two_threads")

ROOT = Path(__file__).parents[2]


def python(*args, **environment):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    return subprocess.run(
        [sys.executable, *args], env=environment, capture_output=True, encoding="utf-8"
    )


def test_predict_keeps_a_row_for_every_word(nunchi):
    Path("words.txt").write_text("국밥\n=1+1\n국밥\n", encoding="utf-8")
    status, output, errors = nunchi(
        "predict", "갈등", "--input", "words.txt", "--notation", "hangul"
    )
    rows = [line.split("\t")[:3] for line in output.splitlines()]
    assert rows == [
        ["input", "ur", "sr"],
        ["갈등", "갈등", "갈뜽"],
        ["국밥", "국밥", "국빱"],
        ["'=1+1", "", ""],
        ["국밥", "국밥", "국빱"],
    ]
    assert status == 1
    assert errors.startswith("Run: bundled:default\n")
    assert "'='" in errors


def test_other_notations_go_in_and_out(nunchi):
    output = nunchi("predict", "k u k p a p", "--input-notation=park", "--notation=yale")[1]
    assert output.splitlines()[1].split("\t")[1:3] == ["kwuk.pap", "kwuk.ppap"]


def test_evaluate(nunchi, planted):
    found = json.loads(nunchi("evaluate", "--run", planted, "--json")[1])
    assert found["wer"] == json.loads((planted / "seed-1/metrics.json").read_text())["test"]["wer"]
    Path("pairs.csv").write_text("국바,궁바/국빠\n나무,나비\n카,카\n", encoding="utf-8")
    _, output, errors = nunchi(
        "evaluate", "--run", planted, "--data", "pairs.csv", "--errors", "wrong.csv"
    )
    assert "66.67" in output
    assert "kʰ" in errors
    assert [
        line[:2] for line in Path("wrong.csv").read_text(encoding="utf-8-sig").splitlines()
    ] == [
        "wo",
        "나무",
        "카,",
    ]


def test_data_describes_and_exports(nunchi, pair_path):
    found = json.loads(nunchi("data", pair_path, "--json")[1])
    assert found["rules"]["pot"]["rate"] == 1
    assert 0.3 < found["rules"]["lten"]["rate"] < 0.55
    assert "train words" in nunchi("data", pair_path)[1]
    nunchi("data", pair_path, "--export", "out")
    splits = [f"data.{name}=out/{name}.tsv" for name in ("train", "dev", "test")]
    assert json.loads(nunchi("data", *splits, "--json")[1]) == found
    nunchi("data", pair_path, "--export", "out", "--parallel")
    assert (
        json.loads(nunchi("data", "out/train.ur,out/train.sr", "--json")[1])["script"] == "segments"
    )


def test_skipped_rows_are_listed(nunchi, tiny, pair_path):
    Path("bad.tsv").write_bytes(pair_path.read_bytes() + "a\t가\n".encode())
    assert "line 8002" in nunchi("train", *tiny, "data.train=bad.tsv")[2]
    assert not Path("runs").exists()
    assert (
        nunchi("train", *tiny, "--seeds", "3", "data.train=bad.tsv", "data.skip_bad_rows=true")[0]
        == 0
    )
    assert "8002" in Path("runs/default/seed-3/skipped-rows.csv").read_text(encoding="utf-8")


def test_a_word_s_heatmaps(nunchi):
    assert nunchi("analyze", "--word", "음월장", "--out", "out")[0] == 0
    assert {"cross.png", "encoder.pdf", "decoder.png", "attention.csv"} <= set(os.listdir("out"))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train --config quik", "Did you mean 'quick'"),
        ("train train.epoch=3", "Did you mean 'epochs'"),
        ("train train.epochs=1e308", "train.epochs"),
        ("train train.device=mps", "train.device"),
        ("train --columns word", "as in word=UF"),
        ("train data.train=none.tsv", "none.tsv"),
        ("analyze --rule ltne", "Did you mean 'lten'"),
        ("analyze --rule lten --frames 1", "frames"),
        ("analyze", "--rule"),
        ("predict ka --run nowhere", "not a run folder"),
        ("predict ka --run bundled:defualt", "bundled:default"),
    ],
)
def test_a_mistake_gets_one_message_and_does_not_wait_for_torch(command, message):
    code = (
        "import sys; from g2p.cli import main; status = main(); assert 'torch' not in "
        "sys.modules; sys.exit(status)"
    )
    done = python("-c", code, *command.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_legacy_code_page_does_no_harm():
    Path("words.csv").write_bytes("단어\r\n국밥\r\n".encode("cp949"))
    done = python(
        "-m",
        "g2p",
        "predict",
        "--input",
        "words.csv",
        PYTHONIOENCODING="cp949",
        LC_ALL="C",
        PYTHONUTF8="0",
        PYTHONCOERCECLOCALE="0",
    )
    assert "국밥\tk u k p a p\tk u k p͈ a p" in done.stdout


def test_phrases_are_pronounced_word_by_word(nunchi, bundled):
    Path("lines.txt").write_text("네, 맞아요.\n할 수 있다\n국밥\n", encoding="utf-8")
    status, output, _ = nunchi(
        "predict", "--input=lines.txt", "--notation=hangul", "--output=sr.csv"
    )
    assert (status, output) == (0, "")
    assert pandas.read_csv("sr.csv").sr.tolist() == ["네, 마자요.", "할 수 읻따", "국빱"]
    assert Path("sr.csv").read_bytes().startswith(codecs.BOM_UTF8)
    assert "sr.csv exists" in nunchi("predict", "가", "--output=sr.csv")[2]
    ((first, second),), words = (
        bundled.nbest("국밥, 음월장", 2),
        bundled.predict(["국밥", "음월장"]),
    )
    assert first.sr == f"{words[0].sr} , # {words[1].sr}"
    assert (
        second.logprob
        < first.logprob
        == pytest.approx(words[0].logprob + words[1].logprob, abs=1e-4)
    )
    assert bundled.predict("국밥 - 갈등", notation="hangul")[0].sr == "국빱 - 갈뜽"
    assert nunchi("predict", "국밥 2")[0] == 1


@pytest.mark.parametrize("command", ["evaluate --data", "score --input"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [("갈등\n국밥\n", "no pronunciations"), ("hond\th ɔ n t\n", "model is one of Hangul pairs")],
)
def test_the_wrong_kind_of_file_is_named(nunchi, planted, command, content, cause):
    Path("file.tsv").write_text(content, encoding="utf-8")
    status, _, errors = nunchi(*command.split(), "file.tsv", "--run", planted)
    assert (status, cause in errors, "skip" in errors) == (1, True, False)


def test_training_says_what_it_read_and_what_leaked(nunchi, tiny):
    rows = [
        f"x,{a}{v}{b}A,{a}{v}{b}e\n" for a in "ptkmns" for v in "aeiou" for b in ("tʃ", "l", "kʰ")
    ]
    Path("pairs.csv").write_text("note,deep,shallow\n" + "".join(rows), encoding="utf-8")
    files = ["data.train=pairs.csv", "data.test=pairs.csv", "data.cut_words=ipa"]
    status, _, errors = nunchi("train", *tiny, "--columns", "word=deep", "pronunciation=3", *files)
    assert status == 0, errors
    assert "word: column 'deep', cut as IPA" in errors
    assert "patʃA: p a tʃ A → p a tʃ e" in errors
    trained = json.loads(Path("runs/default/seed-1/metrics.json").read_text())["train"]["words"]
    assert f"{trained} of the 90 test words are also training words" in errors
    assert (
        nunchi("score", "patʃA", "patʃe")[1].splitlines()[1].startswith("patʃA\tp a tʃ A\tp a tʃ e")
    )


def test_another_analysis_gets_a_folder_of_its_own(nunchi, planted, tiny):
    other = g2p.train("quick", tiny, out=Path("elsewhere", planted.name)).folder
    folders = [
        Path(
            nunchi("analyze", "--word=ka", "--input-notation=yale", "--run", run, *options)[
                1
            ].split()[-1]
        ).parent.name
        for run, options in (
            (planted, []),
            (other, []),
            (planted, ["--notation=park"]),
            (other, []),
        )
    ]
    assert folders == [folders[0] + end for end in ("", "-2", "-3", "-2")]
