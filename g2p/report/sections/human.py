"""Does the model agree with people?"""

from collections.abc import Iterator, Sequence

from matplotlib.figure import Figure

from g2p.analysis.measures.human import Agreement, Human, RatedItem
from g2p.analysis.results import RunResults
from g2p.figures.style import BLUE, GREY, drawable, new_figure
from g2p.report import wording
from g2p.report.numbers import interval, number, percent, point_interval
from g2p.report.section import Picture, Section, Table

_NAMED = 24  # Words, beyond which their names would hide the dots.


def _answer(row: Agreement) -> str:
    if row.items < 4:
        return f"Too few to say: a correlation needs four rated words, and there are {row.items}."
    if row.verdict is None:
        return "There is no correlation to give, for people's rates or the model's do not vary."
    lead = wording.lead(row.verdict, row.pearson.value < 0)
    return (
        f"{lead}. Over {row.items:,} words, the model's probability of the change correlates with "
        f"people's rate at r = {number(row.pearson.value)}."
    )


def _draw(rows: Sequence[RatedItem]) -> Figure:
    figure = new_figure(3.6, 4.0)
    axes, x = figure.subplots(), [row.human for row in rows]
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.6)
    axes.vlines(x, [r.model.low for r in rows], [r.model.high for r in rows], BLUE, linewidth=0.8)
    axes.plot(x, [row.model.value for row in rows], "o", color=BLUE, markersize=4)
    for row in rows if len(rows) <= _NAMED else ():
        place = (row.human, row.model.value)
        axes.annotate(drawable(row.word), place, (3, 3), textcoords="offset points", size=7)
    axes.set(xlabel="People's rate", ylabel="The model's probability of the change")
    return figure


def tell(run: RunResults) -> Iterator[Section]:
    row, items = run[Human].human, run[Human].human_items
    if not row:
        return
    figures = (
        "The model's probability less people's rate is "
        f"{point_interval(row.model_minus_human, 0)} points."
    )
    if row.verdict:
        figures += (
            f" Pearson's r is {interval(row.pearson, number)}, and Spearman's ρ is "
            f"{interval(row.spearman, number)}."
        )
    caption = (
        "One dot for each rated word whose segment could undergo the rule, controls included. "
        "Lines are 95% intervals over seeds."
    )
    table = Table(
        "Word by word.",
        ["word", "people", "model"],
        [[item.word, percent(item.human), interval(item.model, percent)] for item in items],
    )
    yield Section(
        "Does the model agree with people?",
        [_answer(row)],
        [Picture("human", caption, lambda: _draw(items))],
        [figures, table],
    )
