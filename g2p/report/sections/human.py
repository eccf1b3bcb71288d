"""Does the model agree with people?"""

from collections.abc import Iterator, Sequence
from math import isnan

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from g2p.analysis.measures.human import MIN_WORDS, NEAR_LIMIT, Agreement, Human, RatedItem
from g2p.analysis.results import RunResults
from g2p.analysis.verdicts import is_reliable
from g2p.figures.style import GREY, SERIES, drawable, new_figure
from g2p.report import wording
from g2p.report.numbers import interval, number, percent, percent_range, point_interval, signed
from g2p.report.section import Block, Picture, Section, Table
from g2p.report.wording import counted

_NAMED = 24  # Words, beyond which their names would hide the dots.
_LISTED = 200
_CONDITIONS = {"all": "", "trigger": " with the trigger", "control": " among the controls"}


def _words(row: Agreement) -> str:
    words = counted(row.items, "training word" if row.in_training else "word")
    is_plain = row.in_training or row.condition != "all"
    return words + _CONDITIONS[row.condition] + " that it was not trained on" * (not is_plain)


def _correlation(row: Agreement) -> str:
    if row.items < MIN_WORDS:
        return f"Too few to say: a correlation needs {MIN_WORDS} words, and has {row.items}."
    if row.log_odds_verdict is None:
        return f"There is no correlation over {_words(row)}, for one side does not vary."
    lead = wording.lead(row.log_odds_verdict, row.log_odds_pearson.value < 0)
    return (
        f"{lead}. Over {_words(row)}, the model's log-odds correlate with people's at "
        f"r = {interval(row.log_odds_pearson, number)}."
    )


def _limits(row: Agreement) -> Iterator[str]:
    model = percent_range((row.model_least, row.model_most))
    people = percent_range((row.human_least, row.human_most))
    among = f" in the words{_CONDITIONS[row.condition]}" * (row.condition != "all")
    if row.model_limit == "both" and not row.human_limit:
        yield f"The model is all but sure of each word{among}, where people's rate is {people}."
    elif row.model_limit in ("ceiling", "floor"):
        yield (
            f"The model is at its {row.model_limit}{among}: its probability of the change is "
            f"{model}, where people's rate is {people}."
        )
    if row.human_limit in ("ceiling", "floor"):
        yield f"People are at their {row.human_limit}{among}: their rate is {people}."


def _rivals(row: Agreement) -> Iterator[str]:
    sentences = []
    if not isnan(row.reliability):
        sentences.append(
            f"The speakers' split-half reliability is {number(row.reliability)}, so no predictor "
            f"can expect more than r = {number(row.noise_ceiling)}."
        )
    if not isnan(row.grammar_pearson.value):
        outcome = "which is not reliably different"
        if is_reliable(row.grammar_verdict):
            outcome = f"which is reliably {'less' if row.model_minus_grammar.value > 0 else 'more'}"
        sentences.append(
            f"A simple grammar of the corpus has r = {number(row.grammar_pearson.value)}, "
            f"{outcome}."
        )
    yield from filter(None, [" ".join(sentences)])


def _answer(rows: Sequence[Agreement]) -> list[str]:
    """Pooled with controls, any model that has the rule agrees, so the trigger words come first."""
    first = rows[0]
    own = [row for row in rows if row.in_training == first.in_training]
    main = next((r for r in own if r.condition == "trigger" and r.items >= MIN_WORDS), first)
    lines = [_correlation(main), *(_limits(main) if main.items > 1 else ()), *_rivals(main)]
    if main is not first and first.log_odds_verdict:
        lines.append(f"With the controls, r = {number(first.log_odds_pearson.value)}.")
    if trained := next((r for r in rows if r.in_training and not first.in_training), None):
        r = f", for which r = {number(trained.log_odds_pearson.value)}"
        lines.append(f"Left out: {_words(trained)}{r * bool(trained.log_odds_verdict)}.")
    return lines


def _draw(rows: Sequence[RatedItem]) -> Figure:
    figure = new_figure(3.6)
    rates, odds = figure.subplots(1, 2)
    rates.plot([0, 1], [0, 1], color=GREY, linewidth=0.6)
    odds.axhline(0, color=GREY, linewidth=0.6)
    has_controls = any(row.condition == "control" for row in rows)
    for condition, in_training in dict.fromkeys((row.condition, row.in_training) for row in rows):
        own = [row for row in rows if (row.condition, row.in_training) == (condition, in_training)]
        colour = SERIES[condition == "control"]
        label = "training words" if in_training else "new words"
        for axes, x, y in (
            (rates, [row.human for row in own], [row.model for row in own]),
            (odds, [row.human_log_odds for row in own], [row.model_log_odds for row in own]),
        ):
            axes.vlines(
                x, [e.low for e in y], [e.high for e in y], colour, linewidth=0.5, alpha=0.6
            )
            (dots,) = axes.plot(x, [e.value for e in y], "o", color=colour, markersize=4)
            dots.set(markerfacecolor="white" if in_training else colour)
            dots.set_label(label + _CONDITIONS[condition] * has_controls)
    for row in rows if len(rows) <= _NAMED else ():
        place = (row.human_log_odds, row.model_log_odds.value)
        odds.annotate(drawable(row.word), place, (3, 3), textcoords="offset points", size=7)
    rates.set(xlabel="People's rate", ylabel="The model's probability of the change")
    for axis in (rates.xaxis, rates.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    odds.set(xlabel="People's log-odds", ylabel="The model's log-odds")
    figure.legend(*odds.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _sets(rows: Sequence[Agreement]) -> Table:
    return Table(
        f"Correlations with people. Where nine words in ten are within {100 * NEAR_LIMIT:g} "
        "points of a ceiling or a floor, that of the probabilities says little.",
        [
            *("words", "r of log-odds", "verdict", "r of probabilities", "Spearman's ρ"),
            *("model less people (points)", "reliability", "the grammar's r", "the model's lead"),
        ],
        [
            [
                _words(row),
                interval(row.log_odds_pearson, number),
                wording.verdict(row.log_odds_verdict),
                *(interval(e, number) for e in (row.pearson, row.spearman)),
                point_interval(row.model_minus_human, 0),
                number(row.reliability),
                *(interval(e, number) for e in (row.grammar_pearson, row.model_minus_grammar)),
            ]
            for row in rows
        ],
    )


def tell(run: RunResults) -> Iterator[Section]:
    found, items = run[Human], run[Human].human_items
    if not items:
        return
    shown: list[Block] = []
    if (count := sum(item.responses for item in items)) > len(items):
        people = f" from {counted(found.participants, 'participant')}" * bool(found.participants)
        shown.append(
            f"There are {counted(count, 'response')}{people}. tables/responses.csv has each one "
            "beside the model's log-odds, for a mixed model."
        )
    if found.third_forms:
        shown.append(f"Left out: {counted(found.third_forms, 'response')} with neither candidate.")
    caption = (
        "One dot for each rated word that has two candidates. Lines are 95% intervals over seeds."
    )
    table = Table(
        "Word by word." if len(items) <= _LISTED else f"The first {_LISTED} words.",
        ["word", "people", "model", "its log-odds", "the grammar's"],
        [
            [
                item.word + " (trained on)" * item.in_training,
                percent(item.human),
                interval(item.model, percent),
                *map(signed, (item.model_log_odds.value, item.grammar_log_odds)),
            ]
            for item in items[:_LISTED]
        ],
    )
    yield Section(
        "Does the model agree with people?",
        _answer(found.human_sets),
        [*shown, Picture("human", caption, lambda: _draw(items))],
        [_sets(found.human_sets), table],
    )
