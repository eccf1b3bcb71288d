"""Do the researcher's words differ by their own columns?"""

from collections.abc import Iterator, Sequence
from math import isnan

from matplotlib.figure import Figure

from g2p.analysis.measures.groups import Group, Groups
from g2p.analysis.results import RunResults
from g2p.figures.style import new_figure
from g2p.report import plots, wording
from g2p.report.numbers import interval, p_value, percent, point_interval, signed
from g2p.report.section import Block, Picture, Section, Table

_NAMED = 6  # Groups, beyond which the answer gives the two ends alone.


def _answer(rows: Sequence[Group]) -> str:
    if any(row.stands_out for row in rows):
        lead = "Yes" if any(r.stands_out and r.verdict == "decides" for r in rows) else "Slightly"
    else:
        lead = "Negligibly, if at all" if {r.verdict for r in rows} == {"negligible"} else "Unclear"
    ranked = sorted(rows, key=lambda row: -row.free_rate.value)
    rates = [
        f"{percent(row.free_rate.value)} for “{row.value}” ({wording.counted(row.words, 'word')})"
        for row in (ranked if len(rows) <= _NAMED else (ranked[0], ranked[-1]))
    ]
    if len(rows) > _NAMED:
        return f"{lead}. The rate of the change runs from {rates[0]} to {rates[1]}."
    return f"{lead}. The rate of the change is {wording.listed(rates)}."


def _draw(rows: Sequence[Group]) -> Figure:
    names = list(dict.fromkeys(row.value for row in rows))
    conditions = list(dict.fromkeys(row.condition for row in rows))
    figure = new_figure(1.1 + 0.3 * len(names))
    rates, odds = figure.subplots(1, 2, sharey=True)
    for series, condition in enumerate(conditions):
        found = {row.value: row for row in rows if row.condition == condition}
        own, shift = list(map(found.get, names)), plots.offset(series, len(conditions))
        label = ("the model", "the model, in controls")[series]
        plots.dots(
            rates, [r.free_rate if r else float("nan") for r in own], shift, series, label=label
        )
        plots.dots(odds, [row.log_odds if row else float("nan") for row in own], shift, series)
        if not all(isnan(row.human) for row in found.values()):
            people = [row.human if row else float("nan") for row in own]
            plots.dots(rates, people, shift, color="black", marker="|", label="people")
    short = [name[:30] for name in names]
    plots.name_rows(rates, short, "Rate of the change")
    plots.as_rates(rates)
    plots.name_rows(odds, short, "Log-odds of the change")
    odds.axvline(0, color="black", linewidth=0.6)
    plots.legend(figure, rates)
    return figure


def _section(run: RunResults, number: int, column: str) -> Section:
    rows = [row for row in run[Groups].groups if row.column == column]
    table = Table(
        "The model's own output in each group, against that in the condition's other words. The "
        "corrected p is Holm's, over the groups. Attention is that of each seed's head that gives "
        "the trigger most cross-attention, in the words that did not choose it.",
        [
            *(column, "condition", "words", "rate", "log-odds", "people"),
            *("attention on the trigger", "less the others (points)", "verdict", "corrected p"),
        ],
        [
            [
                *(row.value, row.condition, row.words),
                interval(row.free_rate, percent),
                interval(row.log_odds, signed),
                percent(row.human),
                percent(row.trigger_attention.value),
                point_interval(row.against_others, run.settings.min_rate),
                wording.verdict(row.verdict),
                p_value(row.p_adjusted),
            ]
            for row in rows
        ],
    )
    caption = f"Your words by “{column}”. Nothing else is held. Lines are 95% intervals."
    is_asked = column in run.settings.group
    shown: list[Block] = [Picture(f"groups-{number}", caption, lambda: _draw(rows))] * is_asked
    triggers = [row for row in rows if row.condition == "trigger"]
    question = f"Do your words differ by “{column}”?"
    return Section(question, [_answer(triggers or rows)], [*shown, table], is_finding=is_asked)


def tell(run: RunResults) -> Iterator[Section]:
    for number, column in enumerate(dict.fromkeys(row.column for row in run[Groups].groups), 1):
        yield _section(run, number, column)
