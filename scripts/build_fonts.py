"""Build the two fonts that figures and reports use, from Noto Sans and NanumGothic.

Each is cut down to the scripts that Nunchi draws, and renamed, as their licence asks. The
tense mark is redrawn larger.
"""

import argparse
from pathlib import Path

from fontTools import subset
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

LATIN = "20-36F,370-52F,1D00-1EFF,2000-209F,2212"
HANGUL = "3131-3163,AC00-D7A3"
_TENSE = 0x348
_NAME_RECORDS = (1, 3, 4, 6, 16, 18)


def _enlarge_tense_mark(font: TTFont) -> None:
    """In print, the original's two short strokes merge into a dot, and touch the curl of ɕ."""
    name = font.getBestCmap()[_TENSE]
    old, pen = font["glyf"][name], TTGlyphPen(None)
    middle = (old.xMin + old.xMax) // 2
    for left in (middle - 150, middle + 60):
        pen.moveTo((left, -320))
        for corner in ((left, -90), (left + 90, -90), (left + 90, -320)):
            pen.lineTo(corner)
        pen.closePath()
    font["glyf"][name] = pen.glyph()
    font["hmtx"][name] = (0, middle - 150)


def build(source: Path, name: str, ranges: str, folder: Path) -> None:
    font = TTFont(source, recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(hinting=False))
    subsetter.populate(unicodes=subset.parse_unicodes(ranges))
    subsetter.subset(font)
    if _TENSE in font.getBestCmap():
        _enlarge_tense_mark(font)
    for record in font["name"].names:
        if record.nameID in _NAME_RECORDS:
            record.string = name
    font.save(folder / f"{name}.ttf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("noto", type=Path, help="NotoSans-Regular.ttf")
    parser.add_argument("nanum", type=Path, help="NanumGothic.ttf")
    parser.add_argument("--out", type=Path, default=Path("data/fonts"))
    args = parser.parse_args()
    build(args.noto, "NunchiLatin", LATIN, args.out)
    build(args.nanum, "NunchiHangul", HANGUL, args.out)


if __name__ == "__main__":
    main()
