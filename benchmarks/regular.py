"""Error on nonce words whose pronunciation follows from their spelling by the regular rules.

A nonce word may still look like a compound or a verb, and then Korean tensifies where the regular
rules do not: 총법 would be [총뻡]. Such readings are counted with the errors, and also apart.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

import g2p
from g2p.corpus.derived import Inventor, regular
from g2p.corpus.lexicon import columns
from g2p.decoding.evaluation import wilson
from g2p.phonology.korean.hangul import CODAS, LETTERS, ONSETS, decompose, spelling
from g2p.phonology.korean.standard import TENSE

_OFTEN, _SITES = 0.25, 5
_NASALS = [("n",), ("m",)]
_ENDINGS = "고과게겠기다도디던더지자죠습소세"


def _open_sites(word: str, said: str) -> Iterator[tuple[int, bool]]:
    """Each onset that the regular rules leave lax, and whether it is tense in `said`."""
    for n, (expected, found) in enumerate(zip(regular(word), said, strict=False)):
        if n and (lax := "".join(decompose(expected)[0])) in TENSE:
            yield n, decompose(found)[0] == (TENSE[lax],)


def compound_syllables() -> set[str]:
    """Those that the dictionary often tensifies after a vowel or a nasal, such as 법 and 빛."""
    outcomes = defaultdict(list)
    for word, said in zip(*(map(spelling, part) for part in columns("lexicon")), strict=True):
        for n, is_tense in _open_sites(word, said):
            if decompose(word[n - 1])[2] != ("l",):
                outcomes[word[n]].append(is_tense)
    return {s for s, found in outcomes.items() if sum(found) >= max(_SITES, _OFTEN * len(found))}


def kind_of(word: str, said: str, compounds: set[str]) -> str:
    expected = regular(word)
    if len(said) != len(expected):
        return "a syllable lost or added"
    wrong = [n for n in range(len(said)) if said[n] != expected[n]]
    tensed = {n for n, is_tense in _open_sites(word, said) if is_tense}
    if all(n in tensed and decompose(said[n])[1:] == decompose(expected[n])[1:] for n in wrong):
        if all(word[n] in compounds for n in wrong):
            return "reading: a compound"
        if all(word[n] in _ENDINGS and decompose(word[n - 1])[2] in _NASALS for n in wrong):
            return "reading: a verb stem in a nasal"
        return "another tense onset"
    n, found, wanted = wrong[0], decompose(said[wrong[0]]), decompose(expected[wrong[0]])
    if found[0] == wanted[0] and found[1] != wanted[1]:
        return "a vowel"
    parts = [((), (), ()), *map(decompose, word), ((), (), ())]
    left, right = list(pairwise(parts))[n + (found[0] == wanted[0])]
    return " + ".join(LETTERS[part] if part else "∅" for part in (left[2], right[0]))


def report(title: str, model: g2p.Model, words: list[str], compounds: set[str]) -> None:
    kinds = defaultdict(list)
    for p in model.predict(words, notation="hangul"):
        if p.sr != regular(p.input):
            kinds[kind_of(p.input, p.sr, compounds)].append(p)
    counts = Counter({kind: len(found) for kind, found in kinds.items()})
    others = sum(count for kind, count in counts.items() if not kind.startswith("reading"))
    for name, wrong in ((title, counts.total()), ("  without those readings", others)):
        low, high = wilson(wrong, len(words))
        print(
            f"{name}: {wrong} of {len(words):,} wrong, {wrong / len(words):.2%} "
            f"({low:.2%} to {high:.2%})"
        )
    for kind, count in counts.most_common():
        word, _, said, _ = kinds[kind][0]
        print(f"  {count} {kind}, such as {word} [{said}] for [{regular(word)}]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", default="bundled:default")
    parser.add_argument(
        "--each", type=int, default=20, help="words for each junction, and for each length"
    )
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    model = g2p.load(args.run)
    corpus = model.corpus
    known = {spelling(pair.word) for pair in corpus.examples + corpus.dev + corpus.test}
    inventor = Inventor((spelling(pair.word) for pair in corpus.train), args.seed)
    junctions = {
        word: (coda, onset)
        for coda in list(CODAS.values())[1:]
        for onset in ONSETS.values()
        for word in [inventor.junction(coda, onset) for _ in range(args.each)]
        if word and word not in known
    }
    compounds, pairs = compound_syllables(), len(set(junctions.values()))
    report(f"{pairs} coda × onset pairs", model, list(junctions), compounds)
    for first, last in ((4, 10), (11, 20), (21, 30)):
        words = [inventor.long_word(n) for n in range(first, last + 1) for _ in range(args.each)]
        new = [word for word in dict.fromkeys(words) if word not in known]
        report(f"{first} to {last} syllables", model, new, compounds)


if __name__ == "__main__":
    main()
