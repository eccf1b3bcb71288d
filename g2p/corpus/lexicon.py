"""The shipped tables: the dictionary's pairs, and the pairs derived by rule."""

import hashlib
import lzma
from collections.abc import Iterator

from g2p.corpus.pairs import Pair
from g2p.io import shipped
from g2p.phonology.korean.hangul import to_segments
from g2p.phonology.scheme import Scheme, spelling


def checksum(name: str) -> str:
    return hashlib.sha256((shipped.DATA / f"{name}.tsv.xz").read_bytes()).hexdigest()


def rows(name: str) -> Iterator[tuple[str, str]]:
    """Each word, with its boundary and stratum marks, and its pronunciation in Hangul."""
    text = lzma.decompress((shipped.DATA / f"{name}.tsv.xz").read_bytes()).decode()
    for line in text.splitlines()[1:]:
        word, spoken, sino_korean = line.split("\t")
        yield "*" * (sino_korean == "1") + word, spelling(word) if spoken == "=" else spoken


def read(name: str, scheme: Scheme) -> list[Pair]:
    return [Pair(word, scheme.underlying(word), to_segments(spoken)) for word, spoken in rows(name)]
