"""Which route carries the rule?"""

from collections.abc import Iterator, Sequence
from math import isnan, nan

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from g2p.analysis.measures.behaviour import Behaviour
from g2p.analysis.measures.materials import Materials
from g2p.analysis.measures.routes import ROUTES, Route, Routes
from g2p.analysis.results import RunResults
from g2p.analysis.statistics import Estimate
from g2p.figures.style import GREY, new_figure
from g2p.report import plots
from g2p.report.numbers import interval, percent
from g2p.report.section import Block, Picture, Section, Table
from g2p.report.wording import capital, listed

NAMES = {
    "encoder_trigger": "the trigger's encoder state",
    "encoder_target": "the target's encoder state",
    "encoder_all": "the encoder",
    "decoder_prefix": "the decoder's own earlier output",
    "language_model": "the language model",
    "ngrams": "the n-gram weights",
}
_PARTS = ("encoder_trigger", "encoder_target")  # Of `encoder_all`.
_NOTABLE = 0.1  # The share from which the answer mentions another route, or third outputs.


def _direct(rows: Sequence[Route]) -> str:
    main = sorted((row for row in rows if row.route not in _PARTS), key=lambda r: -r.share.value)
    if not main[0].carries:
        shares = listed(f"{NAMES[row.route]} ({percent(row.share.value)})" for row in main)
        if any(row.verdict == "inconclusive" for row in main):
            return f"Unclear. The intervals are too wide to choose between {shares}."
        return f"The effect is split between {shares}."
    text = f"{percent(main[0].share.value)} of the effect comes from {NAMES[main[0].route]}"
    if main[0].route == "encoder_all" and (parts := [row for row in rows if row.route in _PARTS]):
        *trigger, target = (percent(row.share.value) for row in parts)
        states = (
            f"the trigger's state alone: {trigger[0]}; the target's"
            if trigger
            else "the target's state alone"
        )
        text += f" ({states}: {target})"
    others = [row for row in main[1:] if row.share.value >= _NOTABLE]
    return (
        listed(
            [text, *(f"{percent(r.share.value)} from {NAMES[r.route]}" for r in others)], ", and"
        )
        + "."
    )


def _total(found: Routes) -> list[str]:
    source = found.route("encoder_trigger") or found.route("encoder_all")
    if not (source and source.is_passed_on):
        return []
    return [
        f"The decoder's output passes the effect on: {NAMES[source.route]} accounts for "
        f"{percent(source.total_share.value)} in all, though for only "
        f"{percent(source.share.value)} directly."
    ]


def _third_outputs(rows: Sequence[Route]) -> list[str]:
    shares = [
        (share, NAMES[row.route], words)
        for row in rows
        for share, words in (
            (row.third_output_trigger, "words with the trigger"),
            (row.third_output_control, "controls"),
            (row.total_third_output_trigger, "words with the trigger"),
            (row.total_third_output_control, "controls"),
        )
        if share >= _NOTABLE
    ]
    if not shares:
        return []
    share, route, words = max(shares)
    return [
        f"The shares are rough: once {route} is patched, a third segment beats both candidates in "
        f"{percent(share)} of the {words}."
    ]


def picture(runs: Sequence[RunResults]) -> Picture | None:
    names = [name for name in ROUTES if any(run[Routes].route(name) for run in runs)]

    def draw() -> Figure:
        figure = new_figure(1.3 + (0.18 + 0.08 * len(runs)) * len(names))
        direct, total = figure.subplots(1, 2, sharex=True, sharey=True)
        for series, run in enumerate(runs):
            rows, shift = list(map(run[Routes].route, names)), plots.offset(series, len(runs))
            plots.dots(
                direct, [row.share if row else nan for row in rows], shift, series, label=run.name
            )
            plots.dots(total, [row.total_share if row else nan for row in rows], shift, series)
        for axes, title in (
            (direct, "Direct: the earlier output is held"),
            (total, "Total: the decoder chooses it"),
        ):
            plots.name_rows(axes, [NAMES[name] for name in names], "Share of the effect")
            axes.set_title(title)
            axes.xaxis.set_major_formatter(PercentFormatter(1))
            for end in (0, 1):
                axes.axvline(end, color=GREY, linewidth=0.6)
        plots.legend(figure, direct)
        return figure

    caption = (
        "Activations are copied from each word into its control, and back. A share is the "
        "log-odds that this moves, over the gap between the two words. It can pass 0 or 100%, if "
        "one route works against another. The decoder's output has no total share, for totals let "
        "it vary. Lines are 95% intervals."
    )
    return Picture("routes", caption, draw) if names else None


def _table(run: RunResults, rows: Sequence[Route]) -> Table:
    def share(found: Estimate) -> str:
        marks = [round(100 * run.settings.min_share, 6)]
        return "" if isnan(found.value) else interval(found, lambda value: percent(value, marks))

    def third(trigger: float, control: float) -> str:
        return "" if isnan(trigger) else f"{percent(trigger)} / {percent(control)}"

    return Table(
        f"Shares in {rows[0].frames:,} pairs. A route carries the rule if its whole "
        f"interval lies above {percent(run.settings.min_share)}, and is minor if it lies below. A "
        "third output is neither candidate; its shares are of words with the trigger, and of "
        "controls.",
        ["route", "direct", "verdict", "third output", "total", "verdict", "third output"],
        [
            [
                capital(NAMES[row.route]),
                share(row.share),
                row.verdict or "",
                third(row.third_output_trigger, row.third_output_control),
                share(row.total_share),
                row.total_verdict or "",
                third(row.total_third_output_trigger, row.total_third_output_control),
            ]
            for row in rows
        ],
    )


def _obstacle(run: RunResults) -> str:
    row, least = run[Behaviour].matched, run.settings.min_log_odds
    if not run[Materials].is_paired:
        return "that needs a control for each word, with their label in a column 'pair'"
    if run.studied and not row.learned:
        return "the rule was not shown to be learned"
    if not abs(row.log_odds_difference.value) >= least:
        return f"the words and their controls differ by less than {least:g} in log-odds"
    return "the controls' segments do not line up with the words'"


def tell(run: RunResults) -> Iterator[Section]:
    found, question = run[Routes], "Which route carries the rule?"
    if not (drawn := picture([run])):
        yield Section(question, [f"Not traced, for {_obstacle(run)}."])
        return
    folded: list[Block] = [_table(run, found.routes)]
    if shares := {(r.seed, r.kind, r.layer, r.head): r.share for r in found.head_routes}:
        panel = plots.HeadPanel("Direct share of the effect that each head moves (%)", shares, True)
        caption = (
            "One head's output is copied between partners, in the first third of the frames, or "
            "the first 30. Values under 5 are not printed."
        )
        folded.append(Picture("head_routes", caption, lambda: plots.head_map(panel)))
    answer = [_direct(found.routes), *_total(found), *_third_outputs(found.routes)]
    prefix = found.route("decoder_prefix")
    closed = (
        "The decoder's earlier output can carry nothing here, for what the decoder sees of it is "
        "the same in both words of a frame."
    )
    notes = [closed] * bool(prefix and prefix.share.value == 0)
    yield Section(question, answer, [*notes, drawn], folded)
