"""Build data/derived.tsv.xz: nonce words pronounced by the standard rules."""

import argparse
import lzma
from pathlib import Path

from g2p.corpus import derived, lexicon, splits
from g2p.corpus.arrays import Forms
from g2p.phonology.korean.hangul import spelling, to_segments
from g2p.phonology.korean.standard import ENDINGS

WORDS_PER_JUNCTION = 44
LONG_WORDS = 2000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("data/derived.tsv.xz"))
    args = parser.parse_args()
    marked, _ = lexicon.columns("lexicon")
    real = [spelling(word) for word in marked]
    training = [w for w, split in zip(real, splits.assign(marked), strict=True) if split == "train"]
    inventor = derived.Inventor(training, seed=0)
    words = {*inventor.junctions(WORDS_PER_JUNCTION), *inventor.stems()}
    words |= {inventor.long_word(6 + n % 27) for n in range(LONG_WORDS)}
    # A real syllable followed by endings alone may well be a real inflected form.
    inflected = {
        word for word in words if word[0] in inventor.counts and not word[1:].strip(ENDINGS)
    }
    nonce = sorted(words - inflected - set(real))
    has_site = Forms.of([to_segments(word, codas=True) for word in nonce]).hold(
        derived.LATERAL_SITE
    )
    kept = [word for word, is_left_out in zip(nonce, has_site, strict=True) if not is_left_out]
    lines = [f"{word}\t{derived.regular(word)}\t0\n" for word in kept]
    args.out.write_bytes(
        lzma.compress("".join(["word\tpronunciation\tsino_korean\n", *lines]).encode())
    )
    print(f"{len(lines):,} pairs in {args.out}")


if __name__ == "__main__":
    main()
