"""When was the rule learned?"""

from collections.abc import Iterator, Sequence
from math import isnan

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter, ScalarFormatter

from g2p.analysis.measures.learning import Acquisition, Learning
from g2p.analysis.results import Columns, RunResults
from g2p.analysis.statistics import mean
from g2p.figures.style import KIND_NAMES, SERIES, new_figure
from g2p.report import wording
from g2p.report.numbers import interval, number, points
from g2p.report.section import Block, Picture, Section, Table

_ROUTES = {
    "encoder_all": "the encoder",
    "decoder_prefix": "the decoder's output",
    "encoder_trigger": "the trigger's state",
    "encoder_target": "the target's state",
}


def _step(value: float) -> str:
    return number(value, 0)


def _times(row: Acquisition) -> str:
    return "" if isnan(row.times_previous.value) else interval(row.times_previous, number)


def _answer(rows: Sequence[Acquisition]) -> str:
    learned = [row for row in rows if row.seeds]
    if not learned:
        return "No step can be given, for the trigger has no effect at the end of training."
    first, *later = learned
    start = "by" if first.is_by_first_snapshot else "at"
    if not later:
        subject = first.title if rows[1:] else "The trigger"
        return f"{subject} has half of its final effect {start} step {interval(first.step, _step)}."
    text = f"{first.title} has half of its final effect {start} step {interval(first.step, _step)}"
    for row in later:
        text += (
            f"; {'then' if row.is_later else 'not reliably later,'} {row.title} at "
            f"{interval(row.step, _step)}"
        )
    return text + "."


def _curve(axes: Axes, table: Columns, values: np.ndarray, series: int, label: str) -> None:
    steps = np.unique(table["step"])
    seeds, colour = values.reshape(-1, len(steps)), SERIES[series % len(SERIES)]
    if not np.isnan(seeds).all():
        axes.plot(steps, seeds.T, color=colour, linewidth=0.4, alpha=0.5)
        axes.plot(steps, mean(seeds, 0), color=colour, linewidth=1.5, label=label)


def _draw(run: RunResults) -> Figure:
    table, further = run[Learning].learning, run[Learning].further_learning
    panels = {
        "Rate": {"with the trigger": table["trigger_rate"], "controls": table["control_rate"]},
        "Attention on the trigger": {
            name.lower(): table[f"{kind}_attention"]
            for kind, name in KIND_NAMES.items()
            if f"{kind}_attention" in table
        },
        "Direct share of the effect": {
            name: table[key] for key, name in _ROUTES.items() if key in table
        },
    }
    if further:
        titles = {row.rule: row.title for row in run[Learning].acquisition}
        panels["Trigger minus control"] = {
            titles.get(rule, rule): (each["trigger_rate"] - each["control_rate"])[
                each["rule"] == rule
            ]
            for each in (table, further)
            for rule in dict.fromkeys(each["rule"])
        }
    panels = {title: curves for title, curves in panels.items() if curves}
    rows = 1 + (len(panels) > 3)
    figure = new_figure(3.1 * rows)
    grid = figure.subplots(rows, len(panels) // rows, sharex=True, squeeze=False).flat
    for axes, (title, curves) in zip(grid, panels.items(), strict=True):
        for series, (label, values) in enumerate(curves.items()):
            _curve(axes, table, values, series, label)
        axes.set(title=title, xlabel="Training step", xscale="log", ylim=(-0.15, 1.15))
        axes.xaxis.set(major_formatter=ScalarFormatter(), minor_locator=NullLocator())
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        if axes.lines:
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.27), ncols=rows, fontsize=7.5)
    return figure


def tell(run: RunResults) -> Iterator[Section]:
    found, question = run[Learning], "When was it learned?"
    if not found.learning:
        answer = (
            "This run has no snapshots, and so no learning curve. The bundled models carry none. "
            "For a curve, train a run with 'nunchi train --config default', which keeps twelve, "
            "and analyse that."
        )
        yield Section(question, [answer], is_finding=False)
        return
    caption = (
        "Forced choices of the models that were kept along the way. Thin lines are single seeds. "
        "Attention is that of the finished model's best heads. A route has a share once the "
        f"trigger moves the log-odds by {run.settings.min_log_odds:g}."
    )
    shown: list[Block] = [Picture("learning", caption, lambda: _draw(run))]
    if not (rows := found.acquisition):
        yield Section(
            question, ["With no controls, no step can be given."], shown, is_finding=False
        )
        return
    table = Table(
        "The step from which the trigger's effect on the rate stays above half of its final value, "
        f"in {wording.counted(rows[0].frames, 'frame')}. It is interpolated between snapshots. "
        "Intervals are over seeds, so one seed has none.",
        [
            "rule",
            "final effect (points)",
            "seeds that learned it",
            "step",
            *["times the previous rule's"] * bool(rows[1:]),
        ],
        [
            [
                *(row.title, points(row.final_effect), row.seeds, interval(row.step, _step)),
                *[_times(row)] * bool(rows[1:]),
            ]
            for row in rows
        ],
    )
    yield Section(question, [_answer(rows)], [*shown, table])
