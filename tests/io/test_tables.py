from pathlib import Path

import pytest

from g2p.io.tables import WORD, read_list


def words_of(content, **chosen):
    Path("words.txt").write_bytes(content.encode() if isinstance(content, str) else content)
    return [row.cells["word"] for row in read_list("words.txt", "word", WORD, chosen)]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Stimuli\nword\n갈등\n", ["갈등"]),
        ("My list\n\nword\ncat\n", ["cat"]),
        ("cat\nword\ndog\n", ["cat", "word", "dog"]),
        ("New York\nword\ncat\n", ["New York", "word", "cat"]),
        ("갈등\n할 수\n단어\n학교\n", ["갈등", "할 수", "단어", "학교"]),
        ("hond\nkat\nitem\ncafé\n", ["hond", "kat", "item", "café"]),
        ("갈등\n\n단어\nTV\n", ["갈등", "단어", "TV"]),
        ("hello world\ngate 7\n", ["hello world", "gate 7"]),
        ("단어\n갈등\n단어\n", ["갈등", "단어"]),
        ("국밥\n네, 맞아요.\n", ["국밥", "네, 맞아요."]),
        ('word\n"네, 맞아요."\n', ["네, 맞아요."]),
        ("갈등, 국밥\n학교, 신라\n", ["갈등, 국밥", "학교, 신라"]),
        ("국밥 120\n할 수 45\n", ["국밥", "할 수"]),
        ("    120 국밥\n     45 갈등\n", ["국밥", "갈등"]),
        ("Größe\r\nFüße\r\nHund\r\n".encode("cp1252"), ["Größe", "Füße", "Hund"]),
    ],
)
def test_word_lists(content, words):
    assert words_of(content) == words


def test_a_list_s_column_can_be_chosen():
    assert words_of("lemma,Wort\nx,Hund\n", word="Wort") == words_of("x,Hund\n", word=2) == ["Hund"]
