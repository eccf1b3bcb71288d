"""Error on nonce words whose pronunciation follows from their spelling."""

import argparse
from collections import Counter

import g2p
from g2p.corpus.derived import Inventor, regular
from g2p.decoding.evaluation import wilson
from g2p.phonology.korean.hangul import CODAS, ONSETS, spelling


def report(title: str, model: g2p.Model, words: dict[str, str]) -> None:
    """`words` gives each word's kind."""
    wrong = [p for p in model.predict(words, notation="hangul") if p.sr != regular(p.input)]
    low, high = wilson(len(wrong), len(words))
    print(
        f"{title}: {len(wrong)} of {len(words):,} wrong, {len(wrong) / len(words):.2%} "
        f"({low:.2%} to {high:.2%})"
    )
    for kind, count in Counter(words[p.input] for p in wrong).most_common(8):
        example = next(p for p in wrong if words[p.input] == kind)
        print(
            f"  {kind}: {count}, such as {example.input} [{example.sr}] for "
            f"[{regular(example.input)}]"
        )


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
        word: f"{coda_letter} + {onset_letter}"
        for coda_letter, coda in list(CODAS.items())[1:]
        for onset_letter, onset in ONSETS.items()
        for word in [inventor.junction(coda, onset) for _ in range(args.each)]
        if word and word not in known
    }
    report(f"{len(set(junctions.values()))} coda × onset pairs", model, junctions)
    for first, last in ((4, 10), (11, 20), (21, 30)):
        words = {
            inventor.long_word(n): f"{n} syllables"
            for n in range(first, last + 1)
            for _ in range(args.each)
        }
        report(
            f"{first} to {last} syllables",
            model,
            {word: kind for word, kind in words.items() if word not in known},
        )


if __name__ == "__main__":
    main()
