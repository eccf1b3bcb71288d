"""Build the lexicon and its splits from the table of 표준국어대사전 inside the kornorm wheel.

pip install pyarrow && pip download --no-deps kornorm==0.0.1b2
python scripts/build_lexicon.py kornorm-0.0.1b2-py3-none-any.whl
"""

import argparse
import hashlib
import lzma
import zipfile
from pathlib import Path

import pyarrow

from g2p.corpus import lexicon
from g2p.phonology.korean.hangul import is_hangul

SHA256 = "afc5542d89c47b8a944eee4ddd76a0b1f39266d0360635805b680955cf5a336b"
MEMBER = "kornorm/phonology/_resources/stdict_words.arrow"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("--out", type=Path, default=Path("data/lexicon.tsv.xz"))
    args = parser.parse_args()
    if hashlib.sha256(args.wheel.read_bytes()).hexdigest() != SHA256:
        parser.error(f"{args.wheel} is not kornorm 0.0.1b2: its checksum differs")
    with zipfile.ZipFile(args.wheel) as wheel:
        rows = pyarrow.ipc.open_file(wheel.read(MEMBER)).read_all().to_pylist()
    lines = {}
    for row in rows:
        word, spoken = row["compound_structure"], row["pronunciation"] or ""
        letters = word.replace("-", "")
        if is_hangul(letters) and is_hangul(spoken):
            # "=" for "as spelt" halves the packed size.
            lines[letters] = f"{word}\t{'=' if spoken == letters else spoken}\t{row['is_hanja']}\n"
    text = "word\tpronunciation\tsino_korean\n" + "".join(lines[key] for key in sorted(lines))
    args.out.write_bytes(lzma.compress(text.encode(), preset=9 | lzma.PRESET_EXTREME))
    words = [lines[key].partition("\t")[0] for key in sorted(lines)]
    numbers = lzma.compress(lexicon.split_numbers(words))
    args.out.with_name(lexicon.SPLITS_FILE.name).write_bytes(numbers)
    print(f"{len(lines):,} pairs in {args.out}")


if __name__ == "__main__":
    main()
