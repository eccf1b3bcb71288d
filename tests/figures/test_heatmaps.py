import unicodedata

import numpy as np

from g2p.figures.heatmaps import word_heatmaps
from g2p.figures.style import render


def test_every_jamo_can_label_a_heatmap():
    syllables = "".join(map(chr, range(ord("가"), ord("힣") + 1)))
    jamo = sorted(set(unicodedata.normalize("NFD", syllables)))
    figure = word_heatmaps("가", "cross", np.zeros((1, 1, 1, len(jamo))), ["k"], jamo)
    render(figure, "png", dpi=30)  # A missing glyph is an error in these tests.
    assert figure.axes[0].get_xticklabels()[0].get_text() == "ㄱ"
