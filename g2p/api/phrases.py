"""A line of several words. Each is pronounced on its own, and what stands between them stays."""

import heapq
import unicodedata
from collections.abc import Container, Sequence
from itertools import groupby
from typing import NamedTuple

from g2p.errors import NunchiError
from g2p.phonology.segments import EDGE


class Prediction(NamedTuple):
    input: str
    ur: str
    sr: str
    logprob: float  # The natural log of the probability of the model's output.


class Part(NamedTuple):
    is_word: bool
    text: str


def split(line: str, symbols: Container[str], inner: bool) -> list[Part]:
    """At spaces and punctuation, except for those that are among the model's `symbols`.

    Punctuation between two letters parts them only with `inner`: "it's" is one word.
    """

    def is_in_word(n: int) -> bool:
        if line[n] in symbols:
            return True
        if unicodedata.category(line[n]).startswith("P"):
            return not inner and line[n - 1 : n].isalpha() and line[n + 1 : n + 2].isalpha()
        return not line[n].isspace()

    runs = (
        (kept, "".join(line[n] for n in run)) for kept, run in groupby(range(len(line)), is_in_word)
    )
    return [Part(kept and bool(text.strip("-*")), text) for kept, text in runs]


def join(
    line: str, parts: Sequence[list[Prediction] | str | NunchiError], n: int, spaced: bool
) -> list[Prediction] | NunchiError:
    """The `n` likeliest wholes, from each word's outputs and the gaps between the words.

    Where spaces already part the segments, a space between words is written as #.
    """
    best, glue = [Prediction(line, "", "", 0.0)], " " * spaced
    for part in parts:
        if isinstance(part, NunchiError):
            return part
        if isinstance(part, str):
            gap = " ".join(EDGE if c.isspace() else c for c in part) if spaced else part
            part = [Prediction("", gap, gap, 0.0)]
        longer = (
            Prediction(line, a.ur + glue + b.ur, a.sr + glue + b.sr, a.logprob + b.logprob)
            for a in best
            for b in part
        )
        best = heapq.nlargest(n, longer, key=lambda whole: whole.logprob)
    return [whole._replace(ur=whole.ur.strip(), sr=whole.sr.strip()) for whole in best]
