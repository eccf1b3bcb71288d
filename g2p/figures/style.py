"""One look for every figure: shipped fonts, and colours that suit colour-blind readers."""

import io
import unicodedata
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from g2p.io import shipped
from g2p.phonology.korean.hangul import CODA_JAMO, ONSET_JAMO, VOWEL_JAMO

P = ParamSpec("P")
R = TypeVar("R")

_FREE_LETTERS = {
    ord(jamo): unicodedata.lookup("HANGUL LETTER " + unicodedata.name(jamo).split()[-1])
    for jamo in ONSET_JAMO | VOWEL_JAMO | CODA_JAMO
}
FONTS = [shipped.DATA / "fonts" / f"{name}.ttf" for name in ("NunchiLatin", "NunchiHangul")]
# From Okabe and Ito's palette.
BLUE, ORANGE, GREEN, PINK, GREY = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#777777"
SERIES = (BLUE, ORANGE, GREEN, PINK, "#56B4E9", "#D55E00", "#000000")
MARKERS = "osD^vPX"
WIDTH = 6.8  # Inches: a journal's full text width.
KIND_NAMES = {
    "cross": "Cross-attention",
    "encoder": "Encoder self-attention",
    "decoder": "Decoder self-attention",
}


@cache
def _settings() -> dict[Any, Any]:
    for path in FONTS:
        font_manager.fontManager.addfont(path)
    return {
        "font.family": [*(path.stem for path in FONTS), "DejaVu Sans"],
        "font.size": 8.5,
        "axes.titlesize": 9,
        "figure.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "text.parse_math": False,  # A word may hold a dollar sign.
        "text.usetex": False,
        "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    }


def styled(draw: Callable[P, R]) -> Callable[P, R]:
    """Run with the style, and leave the user's own matplotlib settings as they were."""

    @wraps(draw)
    def wrapped(*args: P.args, **kwargs: P.kwargs) -> R:
        with matplotlib.rc_context(_settings()):
            return draw(*args, **kwargs)

    return wrapped


def drawable(label: str) -> str:
    """With each jamo that forms part of a syllable as the free letter, which the font has."""
    return label.translate(_FREE_LETTERS)


def tick_in_points(share: float, _: int) -> str:
    """It has a name, since a figure with a lambda cannot be sent to another process."""
    return f"{100 * share:.4g}".replace("-", "−")


def new_figure(height: float, width: float = WIDTH) -> Figure:
    figure = Figure((width, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure


@styled
def render(figure: Figure, suffix: str, dpi: int = 300) -> bytes:
    content = io.BytesIO()
    figure.savefig(
        content,
        format=suffix,
        dpi=dpi,
        metadata={"CreationDate": None} if suffix == "pdf" else None,
    )
    figure.set_layout_engine("none")  # The layout stands, and working it out again is slow.
    return content.getvalue()


@styled
def to_pixels(figure: Figure) -> NDArray[np.uint8]:
    """[row, column, RGB]"""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3]
