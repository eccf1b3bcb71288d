"""A grid of histograms: two sets of words, in each layer and head of each seed."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from g2p.analysis.measures.grid import Bin
from g2p.figures.style import BLUE, GREY, ORANGE, new_figure

_ACROSS = 8  # The most panels in a row.
_WIDTH, _HEIGHT = 0.82, 0.7  # Of a panel, in a cell of 1 by 1.


def _outline(shares: np.ndarray) -> np.ndarray:
    """[point, 2]: the histogram's steps, from the baseline and back to it."""
    x = np.repeat(np.linspace(0, _WIDTH, len(shares) + 1), 2)
    return np.stack([x, np.pad(np.repeat(shares, 2), 1) * _HEIGHT], 1)


def histograms(
    bins: Sequence[Bin],
    names: Mapping[str, str],
    xlabel: str,
    shaded: Collection[tuple[int, int, int]],
) -> Figure:
    """`names` labels the two conditions, and `shaded` holds seeds, layers and heads to mark.

    The panels share one axes, which draws fast.
    """
    counts: dict[tuple[int, int, int], dict[str, list[int]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for row in bins:
        counts[row.seed, row.layer, row.head][row.condition].append(row.words)
    seeds, heads = len({cell[0] for cell in counts}), 1 + max(cell[2] for cell in counts)
    # A seed fills one row if it can. Else, and for one seed alone, a row is a layer.
    across = len(counts) // seeds
    across = heads if seeds == 1 or across > _ACROSS else across
    down = len(counts) // across
    shares = np.array([[sides[name] for name in names] for sides in counts.values()], float)
    shares /= shares.sum(-1, keepdims=True).clip(min=1)  # [panel, condition, bin]
    shares /= shares.max((1, 2), keepdims=True).clip(min=1e-9)
    figure = new_figure(0.9 + down * (0.72 if across > 4 else 1.1), min(6.8, 1.6 + 1.5 * across))
    axes = figure.subplots()
    corners = [np.array([n % across, down - 1 - n // across]) for n in range(len(counts))]
    first, second = (
        [_outline(s) + at for s, at in zip(side, corners, strict=True)]
        for side in shares.swapaxes(0, 1)
    )
    frames = [np.array([[0, _HEIGHT], [0, 0], [_WIDTH, 0]]) + at for at in corners]
    filled: dict[str, Any] = {"facecolor": BLUE, "alpha": 0.75, "linewidth": 0}
    axes.add_collection(PolyCollection(first, **filled))
    axes.add_collection(LineCollection(second, color=ORANGE, linewidth=1))
    axes.add_collection(LineCollection(frames, color=GREY, linewidth=0.5))
    small: dict[str, Any] = {"size": 6.5 if across > 4 else 8, "in_layout": False}
    for (seed, layer, head), (x, y) in zip(counts, corners, strict=True):
        axes.text(
            x + _WIDTH / 2, y + _HEIGHT + 0.03, f"layer {layer}, head {head}", ha="center", **small
        )
        if (seed, layer, head) in shaded:
            axes.add_patch(Rectangle((x, y), _WIDTH, _HEIGHT, color="#ececec", zorder=0))
        if y == 0:
            for tick in (0, 10, 50, 100)[: 3 if across > 4 else 4]:
                axes.text(
                    x + (tick / 100) ** 0.5 * _WIDTH,
                    -0.06,
                    str(tick),
                    ha="center",
                    va="top",
                    **small,
                )
        if x == across - 1:
            axes.text(
                across - 0.08, y + _HEIGHT / 2, f"seed {seed}", va="center", rotation=-90, size=8
            )
    axes.set(xlim=(-0.08, across), ylim=(-0.25, down), xticks=[], yticks=[])
    axes.set(
        xlabel=f"{xlabel} (%, on a square-root scale)",
        ylabel="Share of words,\nscaled in each panel",
    )
    axes.spines[:].set_visible(False)
    one, other = names.values()
    handles = [Patch(label=one, **filled), Patch(label=other, color=ORANGE, fill=False)]
    figure.legend(handles=handles, loc="outside lower center", ncols=2)
    return figure
