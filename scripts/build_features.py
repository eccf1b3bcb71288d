"""Build the table of IPA features from PanPhon's, which its wheel holds."""

import argparse
import csv
import lzma
import unicodedata
import zipfile
from pathlib import Path

# Nunchi's name for each feature, and PanPhon's.
COLUMNS = {
    "syllabic": "syl",
    "consonantal": "cons",
    "sonorant": "son",
    "continuant": "cont",
    "delayed_release": "delrel",
    "strident": "strid",
    "nasal": "nas",
    "lateral": "lat",
    "voice": "voi",
    "spread_glottis": "sg",
    "constricted_glottis": "cg",
    "labial": "lab",
    "coronal": "cor",
    "anterior": "ant",
    "high": "hi",
    "low": "lo",
    "back": "back",
    "round": "round",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="panphon-0.22.2-py2.py3-none-any.whl")
    parser.add_argument("--out", type=Path, default=Path("data/features.tsv.xz"))
    args = parser.parse_args()
    text = zipfile.ZipFile(args.wheel).read("panphon/data/ipa_all.csv").decode()
    table = {
        unicodedata.normalize("NFD", row["ipa"]): [n for n, c in COLUMNS.items() if row[c] == "+"]
        for row in csv.DictReader(text.splitlines())
    }
    lines = ["segment\tplus", *(f"{segment}\t{' '.join(plus)}" for segment, plus in table.items())]
    args.out.write_bytes(lzma.compress("".join(f"{line}\n" for line in lines).encode()))


if __name__ == "__main__":
    main()
