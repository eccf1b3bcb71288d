"""Figures of behaviour, routes, the class, the factors, errors and probing."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from g2p.report.style import BLUE, GREY, MARKERS, ORANGE, SERIES, drawable, new_figure, styled
from g2p.results import ROUTE_NAMES, Row, RunResults


def _dots(
    axes: Axes, rows: Sequence[Row], name: str, shift: float = 0.0, series: int = 0, **look: Any
) -> None:
    """One row under another: each value as a dot, and its interval as a line."""
    value, low, high = (
        np.array([row.get(name + end) for row in rows], float) for end in ("", "_low", "_high")
    )
    y, look = (
        np.arange(len(rows)) + shift,
        {"color": SERIES[series % len(SERIES)], "marker": MARKERS[series % len(MARKERS)]} | look,
    )
    axes.hlines(y, low, high, color=look["color"])
    axes.plot(value, y, linestyle="", markersize=4.5, **look)


def _curve(
    axes: Axes, x: Sequence[float], rows: Sequence[Row], name: str, series: int, label: str
) -> None:
    colour = SERIES[series % len(SERIES)]
    axes.vlines(
        x,
        [row[f"{name}_low"] for row in rows],
        [row[f"{name}_high"] for row in rows],
        color=colour,
        linewidth=0.8,
    )
    axes.plot(
        x,
        [row[name] for row in rows],
        color=colour,
        marker=MARKERS[series % len(MARKERS)],
        markersize=4,
        linewidth=1,
        label=label,
    )


def _label(axes: Axes, names: Sequence[str], xlabel: str, rate: bool = False) -> None:
    axes.set_yticks(range(len(names)), list(map(drawable, names)))
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=xlabel)
    axes.grid(axis="x", color="#e6e6e6")
    axes.set_axisbelow(True)
    if rate:
        axes.set_xlim(-0.04, 1.04)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.axvline(0, color="black", linewidth=0.6)


def _legend(figure: Figure, *panels: Axes) -> None:
    entries = {
        label: handle
        for axes in panels
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=4)


@styled
def routes(runs: Sequence[RunResults]) -> Figure | None:
    names = [name for name in ROUTE_NAMES if any(run.rows("routes", route=name) for run in runs)]
    if not names:
        return None
    figure = new_figure(0.9 + (0.2 + 0.08 * len(runs)) * len(names))
    axes = figure.subplots()
    for series, run in enumerate(runs):
        rows = [run.row("routes", route=name) for name in names]
        _dots(axes, rows, "share", 0.7 * ((series + 0.5) / len(runs) - 0.5), series, label=run.name)
    _label(
        axes,
        [ROUTE_NAMES[name] for name in names],
        "Share of the log-odds gap that the patch moves",
    )
    axes.axvline(1, color=GREY, linewidth=0.6)
    _legend(figure, axes)
    return figure


@styled
def natural_class(run: RunResults) -> Figure | None:
    rows = run.rows("class_segments")
    if not rows:
        return None
    figure = new_figure(1.0 + 0.27 * len(rows))
    rates, odds = figure.subplots(1, 2, sharey=True)
    names = [f"/{row['segment']}/" + " (target)" * row["is_target"] for row in rows]
    _dots(rates, rows, "trigger_rate", -0.15, label="after the trigger")
    _dots(rates, rows, "control_rate", 0, 1, label="in the control")
    counted = [run.row("lexicon_segments", segment=row["segment"], group="all") for row in rows]
    _dots(rates, counted, "rate", 0.2, 2, label="training words")
    _label(rates, names, "Application rate", rate=True)
    _dots(odds, rows, "log_odds_difference")
    _dots(odds, rows, "untrained_log_odds_difference", color=GREY, marker="x", label="untrained")
    _label(odds, names, "Log-odds, trigger minus control")
    _legend(figure, rates, odds)
    return figure


@styled
def factors(run: RunResults) -> Figure | None:
    rows = run.rows("factors")
    if not rows:
        return None
    counted = [
        run.row("lexicon_factors", name=row["name"], scope="like the frames", group="all")
        for row in rows
    ]
    figure = new_figure(1.0 + 0.33 * len(rows))
    odds, rates = figure.subplots(1, 2, sharey=True)
    names = [row["name"] for row in rows]
    _dots(odds, rows, "effect", label="model")
    _dots(odds, rows, "untrained_effect", color=GREY, marker="x", label="untrained")
    _label(odds, names, "Effect on the log-odds")
    _dots(rates, rows, "rate_effect", -0.15)
    _dots(
        rates,
        [{} if row["verdict"] == "too few to say" else row for row in counted],
        "rate_effect",
        0.15,
        2,
        label="training words",
    )
    _label(rates, names, "Effect on the application rate")
    for y, row in enumerate(counted):
        few = "\ntoo few to say" * (row["verdict"] == "too few to say")
        text = f"{row['level_sites']:,} / {row['against_sites']:,} sites{few}"
        rates.text(1.02, y, text, transform=rates.get_yaxis_transform(), va="center", size=7.5)
    _legend(figure, odds, rates)
    return figure


@styled
def human(run: RunResults) -> Figure | None:
    rows = run.rows("human_items")
    if not rows:
        return None
    figure = new_figure(3.6, 4.0)
    axes = figure.subplots()
    x, y, low, high = (
        np.array([row[key] for row in rows])
        for key in ("human", "model", "model_low", "model_high")
    )
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.6)
    axes.vlines(x, low, high, color=BLUE, linewidth=0.8)
    axes.plot(x, y, "o", color=BLUE, markersize=4)
    for row in rows if len(rows) <= 24 else ():
        axes.annotate(
            row["word"], (row["human"], row["model"]), (3, 3), textcoords="offset points", size=7
        )
    axes.set(xlabel="Human response rate", ylabel="Model's probability of the change")
    return figure


@styled
def behaviour(runs: Sequence[RunResults]) -> Figure:
    figure = new_figure(1.0 + 0.35 * len(runs))
    axes = figure.subplots()
    rows = [run.row("behaviour") for run in runs]
    _dots(axes, rows, "trigger_rate", -0.1, label="trigger condition")
    _dots(axes, rows, "control_rate", 0.1, 1, label="baseline")
    for y, run in enumerate(runs):
        for condition, colour, shift in (("trigger", BLUE, -0.1), ("control", ORANGE, 0.1)):
            seeds = np.array(
                [row["rate"] for row in run.rows("behaviour_by_seed", condition=condition)], float
            )
            axes.plot(
                seeds, np.full(len(seeds), y + shift), "|", color=colour, markersize=9, alpha=0.6
            )
    _label(axes, [run.name for run in runs], "Application rate", rate=True)
    _legend(figure, axes)
    return figure


@styled
def error_by_length(runs: Sequence[RunResults]) -> Figure:
    figure = new_figure(2.6)
    axes = figure.subplots()
    lengths = sorted({row["syllables"] for run in runs for row in run.rows("error_by_length")})
    for series, run in enumerate(runs):
        rows = run.rows("error_by_length")
        x = [
            lengths.index(row["syllables"]) + 0.4 * ((series + 0.5) / len(runs) - 0.5)
            for row in rows
        ]
        _curve(axes, x, rows, "wer", series, run.name)
    axes.set_xticks(range(len(lengths)), lengths)
    axes.set(xlabel="Syllables", ylabel="Test word error (%)", ylim=(0, None))
    _legend(figure, axes)
    return figure


@styled
def probing(run: RunResults) -> Figure | None:
    if not run.rows("probing"):
        return None
    poolings = {"mean": "Mean-pooled", "max": "Max-pooled", "rnn": "Read by a small RNN"}
    curves = {
        ("trained", "attended"): "most attended",
        ("trained", "random"): "random",
        ("untrained", "attended"): "most attended, untrained",
    }
    figure = new_figure(2.9)
    panels = figure.subplots(1, len(poolings), sharey=True)
    for axes, (pooling, title) in zip(panels, poolings.items(), strict=True):
        for series, ((encoder, segments), label) in enumerate(curves.items()):
            rows = run.rows("probing", encoder=encoder, segments=segments, pooling=pooling)
            _curve(
                axes,
                [row["k"] + 0.08 * (series - 1) for row in rows],
                rows,
                "accuracy",
                series,
                label,
            )
        axes.axhline(
            run.row("probing", encoder="trained", segments="all", pooling=pooling)["accuracy"],
            color="black",
            linewidth=0.8,
            label="all segments",
        )
        for name, dashes in (("n-grams", "--"), ("majority", ":")):
            axes.axhline(
                run.row("probing", segments=name)["accuracy"],
                color=GREY,
                linestyle=dashes,
                linewidth=0.9,
                label=name,
            )
        axes.set(title=title, xlabel="Segments (k)", xticks=[row["k"] for row in rows])
    panels[0].set_ylabel("Accuracy on held-out words")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _legend(figure, panels[0])
    return figure
