import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from g2p.corpus.config import DataConfig
from g2p.corpus.export import pair_file
from g2p.corpus.pairs import read_pairs
from g2p.errors import NunchiError
from g2p.io.tables import WORD, read_list
from g2p.io.tidy import as_csv
from g2p.phonology.korean.language import Korean
from g2p.phonology.language import Language

ROWS = "갈등\t갈뜽\n국밥\t국빱\n똠방각하\t똠방가카\n"
CLEAN = "word\tpronunciation\n" + ROWS
SAVED = {
    "no header": ROWS.encode(),
    "cp949": CLEAN.encode("cp949"),
    "utf-16": CLEAN.encode("utf-16"),
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "decomposed": unicodedata.normalize("NFD", CLEAN).encode(),
    "commas": CLEAN.replace("\t", ",").encode(),
    "semicolons": CLEAN.replace("\t", ";").encode(),
    "capitals": CLEAN.upper().encode(),
    "title": ("My words, second try\n\n" + CLEAN).encode(),
    "empty rows": CLEAN.replace("\n", "\n\t\n\n").encode(),
    "spaces": CLEAN.replace("\t", " \t ").replace("\n", " \n").encode(),
    "more columns": CLEAN.replace("\t", "\tnote\t").replace("\n", "\tx\n").encode(),
}


def read(content, **options):
    Path("pairs.txt").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_pairs("pairs.txt", Korean(), DataConfig(**options))


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_saved_reads_as_a_clean_one(form):
    assert read(CLEAN).pairs == read(SAVED[form]).pairs
    assert [row.cells["word"] for row in read_list("pairs.txt", "word", WORD, {})] == [
        "갈등",
        "국밥",
        "똠방각하",
    ]


def test_xlsx():
    book = openpyxl.Workbook()
    for line in ["Title", *CLEAN.splitlines()]:
        book.active.append(line.split("\t"))
    book.save("pairs.xlsx")
    assert read_pairs("pairs.xlsx", Korean(), DataConfig()).pairs == read(CLEAN).pairs
    with zipfile.ZipFile("pairs.xlsx") as whole, zipfile.ZipFile("cut.xlsx", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[: -40 if "sheet1" in name else None])
    Path("half.xlsx").write_bytes(Path("pairs.xlsx").read_bytes()[:2000])
    for name in ("cut.xlsx", "half.xlsx"):
        with pytest.raises(NunchiError, match="damaged"):
            read_pairs(name, Korean(), DataConfig())


def test_variants_length_marks_and_unknowns():
    found = read("word\tpronunciation\n계\t계ː/게ː\n버스\t\n계\t계\n")
    assert [pair.accepted for pair in found.pairs] == [(("k", "j", "e"), ("k", "e"))]
    assert (found.unknown, found.duplicates) == (1, 1)


def test_phones_and_bare_jamo():
    found = read("가\tk a̠\nㄱ\tk i j ʌ̹ k̚\n")
    assert [len(pair.ur) for pair in found.pairs] == [2, 1]
    assert found.pairs[0].sr == ("k", "a̠")


def test_parallel_files_in_park_notation():
    Path("ur").write_text("k a l t x ng\n")
    Path("sr").write_text("k a l tt x ng\n")
    assert read_pairs("ur,sr", Korean(), DataConfig(notation="park")).pairs == read(CLEAN).pairs[:1]
    Path("sr").write_text("k a\nk a\n")
    with pytest.raises(NunchiError, match="Line 2"):
        read_pairs("ur,sr", Korean(), DataConfig())


def test_bad_rows_are_named_or_skipped():
    content = CLEAN + "a가\t가\n" + "가" * 200 + "\t가\n"
    with pytest.raises(NunchiError, match=r"(?s)line 5: 'a'.*line 6: .*limit"):
        read(content)
    assert len(read(content, skip_bad_rows=True).pairs) == 3


def test_formulas_stay_text_and_read_back():
    assert as_csv([{"word": "=1+1", "n": -1.0, "gap": None}]) == "\ufeffword,n,gap\n'=1+1,-1,NA\n"
    found = read('=1+1\tt u\n-a"b\ta b\n')
    assert read(pair_file(found.pairs, found.language)).pairs == found.pairs


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(max_size=40) | st.text('가각ab \t\n\r,;"/-*ː\0', max_size=30))
def test_any_file_gives_whole_pairs_or_a_message(content):
    try:
        assert all(pair.ur and pair.sr for pair in read(content).pairs)
    except NunchiError as error:
        assert "pairs.txt" in str(error)


# For each form of file: its text, and each pair that it holds as "UR > SR / SR".
FORMS = {
    "unspaced, under a lined-up header": (
        "UF\tSF\t\tFreq\nkitAp\tkitep\t40\nt͡ʃaːtʃDA\tt͡ʃaːtʃtɑ\t7\n",
        ["k i t A p > k i t e p", "t͡ʃ aː t ʃ D A > t͡ʃ aː t ʃ t ɑ"],
    ),
    "unspaced with no ties": (
        "word,ipa\nab,kjʌltɕ͈ʌŋ\ncd,ⁿdʒãːts˧˥\n",
        ["a b > k j ʌ l tɕ͈ ʌ ŋ", "c d > ⁿdʒ ãː t s ˧˥"],
    ),
    "ipa-dict": ("wug\t/ˈwəɡ/, /ˈwʊɡ/\nax\t/æks/\n", ["w u g > ˈ w ə ɡ / ˈ w ʊ ɡ", "a x > æ k s"]),
    "slashes and brackets": ("UR\tSR\n/d i b/\t[d i p]\n", ["d i b > d i p"]),
    "an aligner's": (
        "ab\t0.99\t0.1\t1.0\t1.0\ta b\nab\t0.2\t0.3\t0.9\t1.0\ta ʔ\nba\tb a\n",
        ["a b > a b / a ʔ", "b a > b a"],
    ),
    "Kaldi's": ("ab 1.0 a b\nba 0.5 b a\n", ["a b > a b", "b a > b a"]),
    "a count in the middle": ("dib\t25\td i p\nbo\t49\tb o\n", ["d i b > d i p", "b o > b o"]),
    "a number first": ("1\tdib\td i p\n2\tbo\tb o\n", ["d i b > d i p", "b o > b o"]),
    "numerals": ("12\tt w ɛ l v\n2\tt u\n", ["1 2 > t w ɛ l v", "2 > t u"]),
    "a note last": ("dib\td i p\tnoun\nbo\tb o\tverb\n", ["d i b > d i p", "b o > b o"]),
    "CMUdict": (
        ';;; a, b\n"A  K W OW1 T\nAB  AE1 B\nAB(2)  EY1 B # rare, old\n',
        ['" A > K W OW1 T', "A B > AE1 B / EY1 B"],
    ),
    "CLDF": ("ID,Value,Form,Segments,Source\nx-1,ca,ca,c/ts + a,Kim\n", ["c a > ts a"]),
    "dotted": ("frequency,spelling,transcription\n7.0,sho,ʃ.o\n", ["s h o > ʃ o"]),
    "syllable breaks": (
        "word,ipa\nab,ta.pa\ncd,ko.lin\n",
        ["a b > t a . p a", "c d > k o . l i n"],
    ),
    "several words": (
        "bá lú\tɓ aː ˧˦ l u ˧˦\nmó tẻ\tm ɔ ˧˦ t ɛ ˧˩\n",
        ["b á   l ú > ɓ aː ˧˦ l u ˧˦", "m ó   t ẻ > m ɔ ˧˦ t ɛ ˧˩"],
    ),
    "several unspaced words": ("bá lú\t/ɓaː˧˦ lu˧˦/\n", ["b á   l ú > ɓ aː ˧˦ l u ˧˦"]),
    "R's": ('"word","ipa"\n"1","dib",NA\n"2","bo","b o"\n"3","mu",#N/A\n', ["b o > b o"]),
    "a source": ("UR,SR,source\nd i b,d i p,notes p. 3\n", ["d i b > d i p"]),
    "a gloss": ("word,UR,SR\nstone,d i b,d i p\n", ["d i b > d i p"]),
    "Korean headers": ("표면형,기저형\n실라,신라\n", ["s i n. l a > s i l l a"]),
    "a stray quote": ('"so\ts o\nbo\tb o\n"mu"\tm u\n', ['" s o > s o', "b o > b o", "m u > m u"]),
    "Shift JIS": (
        "ねこ\tn e k o\nいぬ\ti n u\nとり\tt o r i\n".encode("cp932"),
        ["ね こ > n e k o", "い ぬ > i n u", "と り > t o r i"],
    ),
    "SAMPA's digits": (
        "heure 9 R\neux 2\nchat S a\n",
        ["h e u r e > 9 R", "e u x > 2", "c h a t > S a"],
    ),
    "a count last": ("cat k ae t 120\nat ae t 7\n", ["c a t > k ae t", "a t > ae t"]),
    "tones last": ("ma m a 55\nta t a 214\n", ["m a > m a 55", "t a > t a 214"]),
    "spaces and a note": (
        "가 가 명사\n나무라 나무라 동사\n다 다 부사\n",
        ["k a > k a", "n a m u l a > n a m u l a", "t a > t a"],
    ),
    "silence": (
        "<eps>\tsil\nhmm\tspn\nspin\ts p i n\n",
        ["< e p s > > sil", "h m m > spn", "s p i n > s p i n"],
    ),
    "syllables": ("一场\t/i˥˩ ʈʂʰɑŋ˨ˀ˩/\n", ["一 场 > i ˥˩ ʈʂʰ ɑ ŋ ˨ˀ˩"]),
    "variants": (
        "word\tipa\nab\tiːðə,aðə\ncd\tˈⁿda ~ baⁿda\n",
        ["a b > iː ð ə / a ð ə", "c d > ˈ ⁿd a / b a ⁿd a"],
    ),
    "edges": (
        "UR,SR\n# b a d #,b a t\nb a d a,b a d a\n",
        ["# b a d # > b a t", "b a d a > b a d a"],
    ),
    "the word 'form'": ("form\tfɔːm\ncat\tkæt\n", ["f o r m > f ɔː m", "c a t > k æ t"]),
    "the word 'word'": ("word\tw ɜ d\nbo\tb o\n", ["w o r d > w ɜ d", "b o > b o"]),
}


def shown(found):
    return [f"{' '.join(p.ur)} > {' / '.join(map(' '.join, p.accepted))}" for p in found.pairs]


@pytest.mark.parametrize("form", FORMS)
def test_the_files_that_linguists_have(form):
    content, pairs = FORMS[form]
    found = read(content)
    assert shown(found) == pairs
    assert read(pair_file(found.pairs, found.language)).pairs == found.pairs


def test_what_was_understood():
    assert read("note,UF,SF,Freq\nx,abA,abe,3\n").understood.splitlines() == [
        "Read pairs.txt (UTF-8, commas, the header in line 1):",
        "  word: column 'UF', cut as IPA",
        "  pronunciation: column 'SF', cut as IPA",
        "  frequency: column 'Freq', though every word counts once (see data.sampling)",
        "  not used: column 'note'",
    ]


@pytest.mark.parametrize(
    ("content", "message", "settings", "pairs"),
    [
        ("b ɛ t\tbed\n", "swapped", {"columns": "word=2 pronunciation=1"}, ["b e d > b ɛ t"]),
        (
            "word\tsounds\nbed\tb ɛ t\n",
            "word=word pronunciation=sounds",
            {"columns": "pronunciation=sounds"},
            ["b e d > b ɛ t"],
        ),
        (
            "Wort,Laut\nbed,b ɛ t\nab,a p\n",
            "word=Wort",
            {"columns": "word=Wort pronunciation=Laut"},
            ["b e d > b ɛ t", "a b > a p"],
        ),
        (
            "발음,적는 꼴\n가,가\n",
            'word="적는 꼴" pronunciation=발음',
            {"columns": "word=2 pronunciation=1"},
            ["k a > k a"],
        ),
        (
            "ev\tN;PL\tevler\n",
            "--columns",
            {"columns": {"word": 1, "pronunciation": 3}},
            ["e v > e v l e r"],
        ),
        (
            "Lemma,ipa,Source\nab,a p,OED\n",
            "'Source' may not",
            {"columns": "word=Lemma"},
            ["a b > a p"],
        ),
        ("ev,evi,N;PL\n", "--columns", {"columns": "word=1 pronunciation=2"}, ["e v > e v i"]),
        ("word,ipa\nab,102\n", "numbers", {"cut_pronunciations": "ipa"}, ["a b > 102"]),
        ("word,ipa\nab,? a p\n", "lost", {"cut_pronunciations": "spaced"}, ["a b > ? a p"]),
    ],
)
def test_an_ambiguous_file_is_refused_and_an_option_settles_it(content, message, settings, pairs):
    with pytest.raises(NunchiError, match=message) as error:
        read(content, skip_bad_rows=True)
    assert "skip_bad_rows" not in str(error.value)
    assert shown(read(content, **settings)) == pairs


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "국물 궁물\n", "line 5"),
        ("ab\ta p\nba\tb a\nabab\tabap\n", "line 3.*no spaces"),
        ("thèse\tt e z\nété\te t e\n".encode() + b"caf\xe9\tk a f e\n", "some bytes"),
        ("갈등\n국밥\n", "words but no pronunciations"),
        ("단어,발음\n갈등,k a l t? ? ŋ\n".encode("cp949"), "lost when the file was saved"),
        ("word,ipa\nab,a,p\n", "3 cells"),
        ("word\tpronunciation\n가\t가\n가a\t가\n가b\t가\n", "(?s)most of the file(?!.*skip)"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(content, message):
    with pytest.raises(NunchiError, match=message):
        read(content)


def test_unspaced_ipa_is_cut_into_a_model_s_own_symbols():
    Path("test.tsv").write_text("pita\tpaɪ.ta\n", encoding="utf-8")
    found = read_pairs("test.tsv", Language("letters"), DataConfig(), known={"p", "aɪ", "t", "a"})
    assert shown(found) == ["p i t a > p aɪ t a"]
