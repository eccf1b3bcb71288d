"""One word's attention as a layer × head grid of heatmaps."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from g2p.figures.style import KIND_NAMES, drawable, new_figure, styled

_AXES = {
    "cross": ("SR segment being emitted", "UR segment attended to"),
    "encoder": ("UR segment", "UR segment attended to"),
    "decoder": ("SR segment being emitted", "earlier output attended to"),
}
_CELL, _LARGEST = 0.17, 24  # Inches.
_TALL = 1.3  # A cell's height over its width, which keeps a tense mark off the label below it.


@styled
def word_heatmaps(
    word: str,
    kind: str,
    weights: NDArray[np.float32],
    queries: Sequence[str],
    keys: Sequence[str],
    marked: int | None = None,
) -> Figure:
    """`weights` is [layer, head, query, key]. The panels share their axes, which draws fast.

    The `marked` query's row is boxed in each.
    """
    layers, heads, rows, columns = weights.shape
    down, across = rows + 2, columns + 1  # A panel, with the room for its title and its neighbour.
    cell = min(_CELL, _LARGEST / max(layers * down, heads * across))
    size = 8.5 * cell / _CELL
    figure = new_figure(layers * down * cell * _TALL + 1.0, max(3.5, heads * across * cell + 1.5))
    axes = figure.subplots()
    tiles = np.pad(weights, [(0, 0), (0, 0), (2, 0), (0, 1)], constant_values=np.nan)
    image = axes.imshow(
        tiles.transpose(0, 2, 1, 3).reshape(layers * down, -1),
        vmin=0,
        vmax=1,
        cmap="viridis",
        aspect=_TALL,
        interpolation="none",
    )
    for layer, head in np.ndindex(layers, heads):
        title = f"layer {layer}, head {head}" if columns > 5 else f"L{layer} H{head}"
        axes.text(
            head * across + (columns - 1) / 2, layer * down + 1.2, title, ha="center", size=size
        )
        if marked is not None:
            corner = (head * across - 0.5, layer * down + 1.5 + marked)
            axes.add_patch(
                Rectangle(corner, columns, 1, fill=False, color="red", linewidth=1.2, clip_on=False)
            )
    axes.set_xticks(
        [h * across + n for h in range(heads) for n in range(columns)],
        list(map(drawable, keys)) * heads,
        size=size,
    )
    axes.set_yticks(
        [n * down + 2 + q for n in range(layers) for q in range(rows)],
        list(map(drawable, queries)) * layers,
        size=size,
    )
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set(ylabel=_AXES[kind][0], xlabel=_AXES[kind][1], title=f"{KIND_NAMES[kind]}: {word}")
    figure.colorbar(image, label="weight", shrink=0.7, pad=0.01)
    return figure
