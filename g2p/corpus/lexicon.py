"""The shipped tables: the dictionary's pairs, and the nonce and inflected pairs derived by rule."""

import hashlib
import lzma
from functools import cache

import numpy as np

from g2p.corpus import splits
from g2p.corpus.arrays import Forms, Pairs
from g2p.io import shipped
from g2p.phonology.korean.language import Korean

# For each word of the lexicon, one byte: the index of its split. To work that out takes a second.
SPLITS_FILE = shipped.DATA / "lexicon-splits.xz"


def checksum(name: str) -> str:
    return hashlib.sha256((shipped.DATA / f"{name}.tsv.xz").read_bytes()).hexdigest()


def split_numbers(words: list[str]) -> bytes:
    return bytes(map(splits.SPLITS.index, splits.assign(words)))


def _cells(name: str) -> dict[str, list[str]]:
    header, _, rows = (
        lzma.decompress((shipped.DATA / f"{name}.tsv.xz").read_bytes()).decode().partition("\n")
    )
    names, cells = header.split(), rows.split()
    return {column: cells[n :: len(names)] for n, column in enumerate(names)}


def lemmas() -> list[str]:
    """For each inflected pair, the headword that it is a form of, without its stratum mark."""
    return _cells("inflected")["lemma"]


def columns(name: str) -> tuple[list[str], list[str]]:
    """The words, with their boundary and stratum marks, and their pronunciations in Hangul.

    A word that is pronounced as it is spelt stands for its own pronunciation, marks and all.
    """
    cells = _cells(name)
    words = [
        "*" + word if sino_korean == "1" else word
        for word, sino_korean in zip(cells["word"], cells["sino_korean"], strict=True)
    ]
    return words, [
        w if said == "=" else said for w, said in zip(words, cells["pronunciation"], strict=True)
    ]


@cache
def _table(name: str) -> tuple[Pairs, ...]:
    """Split by split, with the characters of the spelling in place of URs."""
    words, spoken = columns(name)
    no_variants = np.empty(len(words), object)
    no_variants.fill(())
    spelt, said = Forms.of_characters(words), Forms.of_characters(spoken)
    pairs = Pairs(np.array(words, object), spelt, said, no_variants)
    if name != "lexicon":
        return (pairs,)
    numbers = np.frombuffer(lzma.decompress(SPLITS_FILE.read_bytes()), np.uint8)
    return tuple(pairs.take(numbers == number) for number in range(len(splits.SPLITS)))


@cache
def read(name: str, language: Korean) -> tuple[Pairs, ...]:
    """The lexicon's three splits, or all the pairs of another table. A process reads each once."""
    surface = Korean(codas=False)
    return tuple(
        Pairs(
            part.words,
            part.urs.rewrite(language.segments),
            part.srs.rewrite(surface.segments),
            part.variants,
        )
        for part in _table(name)
    )
