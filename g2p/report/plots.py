"""The kinds of figure that the sections draw. Each is called within the report's style."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, PercentFormatter

from g2p.analysis.statistics import Estimate
from g2p.figures.style import GREY, MARKERS, SERIES, drawable, new_figure, tick_in_points
from g2p.report.numbers import number

_LABELLED = 45  # Columns, beyond which the numbers would not fit their cells.
UNTRAINED: dict[str, Any] = {"color": GREY, "marker": "x", "label": "before training"}


def _columns(values: Sequence[Estimate | float]) -> np.ndarray:
    return np.array([(v if isinstance(v, Estimate) else Estimate(v))[:3] for v in values], float).T


def _look(series: int) -> dict[str, Any]:
    return {"color": SERIES[series % len(SERIES)], "marker": MARKERS[series % len(MARKERS)]}


def dots(
    axes: Axes, values: Sequence[Estimate | float], shift: float = 0.0, series: int = 0, **look: Any
) -> None:
    """One row under another: each value as a dot, and its interval as a line."""
    value, low, high = _columns(values)
    y, look = np.arange(len(values)) + shift, _look(series) | look
    axes.hlines(y, low, high, color=look["color"])
    axes.plot(value, y, linestyle="", markersize=4.5, **look)


def curve(
    axes: Axes, x: Sequence[float], values: Sequence[Estimate], series: int, label: str
) -> None:
    (value, low, high), look = _columns(values), _look(series)
    axes.vlines(x, low, high, color=look["color"], linewidth=0.8)
    axes.plot(x, value, markersize=4, linewidth=1, label=label, **look)


def offset(series: int, count: int, width: float = 0.6) -> float:
    """How far one of several series stands from the middle of its row."""
    return width * ((series + 0.5) / count - 0.5)


def name_rows(axes: Axes, names: Sequence[str], xlabel: str) -> None:
    axes.set_yticks(range(len(names)), list(map(drawable, names)))
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=xlabel)
    axes.grid(axis="x", color="#e6e6e6")
    axes.set_axisbelow(True)


def as_rates(axes: Axes) -> None:
    axes.set_xlim(-0.04, 1.04)
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def as_points(axes: Axes, threshold: float) -> None:
    """Differences of shares. An interval that lies within the shaded band is negligible."""
    axes.axvspan(-threshold, threshold, color="#eeeeee", zorder=0)
    axes.axvline(0, color="black", linewidth=0.6)
    axes.xaxis.set_major_formatter(FuncFormatter(tick_in_points))


def legend(figure: Figure, *panels: Axes) -> None:
    entries = {
        label: handle
        for axes in panels
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=4)


class HeadPanel(NamedTuple):
    title: str
    values: Mapping[tuple[int, str, int, int], float]  # By seed, kind, layer and head.
    signed: bool
    starred: frozenset[tuple[int, str, int, int]] = frozenset()


def head_map(*panels: HeadPanel) -> Figure:
    """Seeds side by side, heads across, and each kind's layers down."""
    cells = list(panels[0].values)
    seeds = list(dict.fromkeys(cell[0] for cell in cells))
    layers, heads = sorted({cell[1:3] for cell in cells}), 1 + max(cell[3] for cell in cells)
    starts = [n * (heads + 1) for n in range(len(seeds))]
    figure = new_figure(len(panels) * (0.75 + 0.24 * len(layers)))
    for axes, panel in zip(figure.subplots(len(panels), squeeze=False)[:, 0], panels, strict=True):
        values = np.full((len(layers), starts[-1] + heads), np.nan)
        for cell, value in panel.values.items():
            y, x = layers.index(cell[1:3]), starts[seeds.index(cell[0])] + cell[3]
            values[y, x] = 100 * value
            if abs(value) >= 0.05 and values.shape[1] <= _LABELLED:
                axes.text(
                    x,
                    y,
                    number(100 * value, 0) + "*" * (cell in panel.starred),
                    size=min(8, 145 / values.shape[1]),
                    color="white" if abs(value) > 0.55 else "black",
                    ha="center",
                    va="center",
                    in_layout=False,
                )
        colours, low = ("RdBu", -100) if panel.signed else ("Blues", 0)
        image = axes.imshow(
            values, colours, vmin=low, vmax=100, aspect="auto", interpolation="none"
        )
        axes.set_yticks(range(len(layers)), [f"{kind}, layer {layer}" for kind, layer in layers])
        axes.set_xticks([])
        for start, seed in zip(starts, seeds, strict=True):
            below = {
                "xycoords": ("data", "axes fraction"),
                "textcoords": "offset points",
                "ha": "center",
            }
            for head in range(heads):
                axes.annotate(str(head), (start + head, 0), (0, -10), in_layout=False, **below)
            name = f"head, seed {seed}" if len(seeds) < 7 else str(seed)
            axes.annotate(name, (start + (heads - 1) / 2, 0), (0, -22), **below)
        axes.set_title(panel.title, loc="left")
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        figure.colorbar(image, pad=0.01, aspect=2 + 1.7 * len(layers))
    return figure
