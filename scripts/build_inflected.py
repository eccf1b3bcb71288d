"""Build data/inflected.tsv.xz: everyday forms of the training words, and of some made-up stems."""

import argparse
import lzma
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from g2p.corpus import derived, lexicon, splits
from g2p.corpus.arrays import Forms
from g2p.phonology.korean.hangul import decompose, spelling, to_segments
from g2p.phonology.korean.inflection import inflect, is_verb

# How many forms a headword gives, on average.
REGULAR, IRREGULAR = 0.13, 0.6  # By whether its pronunciation follows from its spelling.
ALTERNATING, CLUSTER = 2, 99  # For stems whose end the headword does not show the fate of.
# Few real stems show these, and they would be learned one by one: a coda, its endings, how many.
_MADE_UP = [
    (("s",), "고게지도다던더습", 1200),
    (("t",), "혀혔현혈히힌", 400),
    (("tɕ",), "혀혔현혈히힌", 400),
]
_LONG = [*range(10, 33)] * 30  # Lengths in syllables. So many short forms would crowd these out.


class Row(NamedTuple):
    word: str
    pronunciation: str
    sino_korean: bool
    lemma: str


def count(word: str, spoken: str, is_sino_korean: bool) -> float:
    verb = is_verb(word, is_sino_korean)
    stem = spelling(word)[: -1 if verb else None]
    onset, nucleus, coda = decompose(stem[-1])
    contracts = verb and stem[1:] and (onset, nucleus, coda) in [decompose("이"), decompose("히")]
    if coda[:1] == ("l",) and coda[1:] or (contracts and decompose(stem[-2])[2]):
        return CLUSTER if len(stem) <= 3 else ALTERNATING
    forms = ALTERNATING * (3 if len(stem) == 1 else 1)
    if verb and coda in (("n",), ("m",)):
        return 2 * forms  # Its tensification must be told from a noun's lack of it.
    if coda not in derived.STABLE:
        return forms
    return REGULAR if spoken == derived.regular(spelling(word)) else IRREGULAR


def _forms(headwords: list[tuple[str, str]]) -> Iterator[Row]:
    draw = Random(0)
    for entry, spoken in headwords:
        word, is_marked, said = entry.removeprefix("*"), entry.startswith("*"), spelling(spoken)
        wanted = int(count(word, said, is_marked) + draw.random())
        forms = list(inflect(word, said, is_marked)) if wanted else []
        for form, pronunciation in draw.sample(forms, min(wanted, len(forms))):
            yield Row(form, pronunciation, is_marked, word)
    inventor = derived.Inventor((spelling(entry) for entry, _ in headwords), seed=1000)
    made_up = [word for kind in _MADE_UP for word in inventor.before_endings(*kind)]
    made_up += [inventor.long_word(syllables) for syllables in _LONG]
    yield from (Row(word, derived.regular(word), False, "NA") for word in made_up)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("data/inflected.tsv.xz"))
    args = parser.parse_args()
    marked, spoken = lexicon.columns("lexicon")
    taken = {*map(spelling, marked), *lexicon.columns("derived")[0]}
    entries = zip(marked, spoken, splits.assign(marked), strict=True)
    rows = list(_forms([(word, said) for word, said, split in entries if split == "train"]))
    urs = Forms.of([to_segments(spelling(row.word), codas=True) for row in rows])
    lines = ["\t".join(Row._fields)]
    for row, has_site in zip(rows, urs.hold(derived.LATERAL_SITE), strict=True):
        if not has_site and spelling(row.word) not in taken:
            taken.add(spelling(row.word))
            said = "=" if row.pronunciation == spelling(row.word) else row.pronunciation
            lines.append(f"{row.word}\t{said}\t{row.sino_korean:d}\t{row.lemma}")
    args.out.write_bytes(lzma.compress("\n".join([*lines, ""]).encode(), preset=9))
    print(f"{len(lines) - 1:,} pairs in {args.out}")


if __name__ == "__main__":
    main()
