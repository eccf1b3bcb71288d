"""How far does the trigger reach, across what, and does attention follow it?"""

from collections.abc import Iterator, Sequence
from math import isnan

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from g2p.analysis.measures.distance import AtDistance, Distance, Focus, Intervener, Reach
from g2p.analysis.measures.materials import Materials
from g2p.analysis.results import RunResults
from g2p.analysis.statistics import Estimate
from g2p.figures.style import KIND_NAMES, new_figure
from g2p.report import plots, wording
from g2p.report.numbers import interval, limit, percent, point_interval, points, signed
from g2p.report.section import Block, Picture, Section, Table
from g2p.report.wording import counted

_HEADS = ["example", "frames", "with the trigger", "control", "difference (points)", "log-odds"]
_BEHAVIOURS = {
    "transparent": "The trigger keeps its effect across {}",
    "weakens": "The trigger is weaker across {}",
    "blocks": "The trigger has little or no effect across {}",
    "inconclusive": "The frames or seeds are too few to be sure of the trigger's effect across {}",
}


def _cells(run: RunResults, row: Reach) -> list[object]:
    return [
        f"{row.trigger_word} / {row.control_word}",
        row.frames,
        percent(row.trigger_rate.value),
        percent(row.control_rate.value),
        point_interval(row.rate_difference, run.settings.min_rate),
        interval(row.log_odds_difference, signed),
    ]


def _rates(row: Reach) -> str:
    trigger, control = percent(row.trigger_rate.value), percent(row.control_rate.value)
    return f"{trigger} with the trigger and {control} in controls"


def _effects(rows: Sequence[Reach]) -> str:
    effects = sorted(row.rate_difference.value for row in rows)
    ends = " to ".join(dict.fromkeys(map(points, (effects[0], effects[-1]))))
    return f"it moves the rate by {ends} points"


def _draw(rows: Sequence[AtDistance], heads: Sequence[Focus]) -> Figure:
    kinds = list(dict.fromkeys(row.kind for row in heads))
    figure = new_figure(2.7)
    rates, *panels = figure.subplots(1, 1 + len(kinds), sharey=True, squeeze=False)[0]
    x = [row.distance for row in rows]
    plots.curve(rates, x, [row.trigger_rate for row in rows], 0, "the trigger")
    plots.curve(rates, x, [row.control_rate for row in rows], 1, "controls")
    rates.set(title="Rate", ylim=(-0.04, 1.04))
    rates.yaxis.set_major_formatter(PercentFormatter(1))
    for axes, kind in zip(panels, kinds, strict=True):
        own = [row for row in heads if row.kind == kind and row.distance is not None]
        plots.curve(axes, x, [row.trigger for row in own], 0, "the trigger")
        plots.curve(
            axes, [n + 0.12 for n in x], [row.between for row in own], 2, "a segment between"
        )
        axes.plot(x, [row.untrained_trigger for row in own], linestyle="", **plots.UNTRAINED)
        axes.set_title(KIND_NAMES[kind])
    for axes in (rates, *panels):
        axes.set_xlabel("Segments between")
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    plots.legend(figure, rates, *panels)
    return figure


def _reach(run: RunResults, rows: Sequence[AtDistance]) -> Section:
    near, far = rows[0], rows[-1]
    answer = f"With {counted(near.distance, 'segment')} between, the rate is {_rates(near)}."
    if far is not near:
        answer += f" With {far.distance}, it is {_rates(far)}."
    caption = (
        "Forced choices in nonce frames that are stretched by segments off the tier, within the "
        "corpus's clusters and usual lengths, so farther words are longer too. Attention is that "
        "of each seed's head that looks most at the trigger, chosen on half of the words with "
        "the trigger and measured on the other half. Lines are 95% intervals."
    )
    heads = run[Distance].distance_attention
    table = Table(
        "Each distance.",
        ["segments between", *_HEADS],
        [[r.distance, *_cells(run, r)] for r in rows],
    )
    picture = Picture("distance", caption, lambda: _draw(rows, heads))
    return Section("How far does the trigger reach?", [answer], [picture], [table])


def _focus(run: RunResults, rows: Sequence[Focus]) -> Section:
    def weight(found: Estimate) -> str:
        return interval(found, percent)

    def sentence(row: Focus) -> str:
        lead = wording.lead(row.verdict, row.over_between.value < 0)
        if row.verdict == "inconclusive" and row.seeds_deciding:
            seeds = len(run[Materials].about.seeds)
            lead = f"Unclear overall, but yes in {row.seeds_deciding} of {seeds} seeds"
        beyond = f", and the tier's next segment beyond it {percent(row.beyond.value)}"
        return (
            f"{KIND_NAMES[row.kind]}: {lead[0].lower()}{lead[1:]}. One head gives the trigger "
            f"{percent(row.trigger.value)} of its weight ({percent(row.untrained_trigger)} before "
            f"training), a segment between {percent(row.between.value)}"
            f"{beyond * (not isnan(row.beyond.value))}."
        )

    least = run.settings.min_attention
    table = Table(
        "The head of each seed that looks most at the trigger, in the stretched frames. The "
        "segment between is drawn at random. Only some words have a segment on the tier beyond the "
        "trigger, and its gap is taken in those.",
        ["kind", "trigger", "between", "gap", "verdict", "beyond", "gap", "verdict"],
        [
            [
                KIND_NAMES[row.kind],
                *map(weight, (row.trigger, row.between)),
                point_interval(row.over_between, least),
                wording.verdict(row.verdict),
                weight(row.beyond),
                point_interval(row.over_beyond, least),
                wording.verdict(row.beyond_verdict),
            ]
            for row in rows
        ],
    )
    clearest = max(rows, key=lambda row: (row.verdict == "decides", row.over_between.value))
    answer = [sentence(row) for row in rows if row is rows[0] or row is clearest]
    return Section("Does attention find the trigger, across what stands between?", answer, [table])


def _interveners(run: RunResults, rows: Sequence[Intervener]) -> Section:
    answer = [
        f"{words.format(wording.phonemes(run, (row.segment for row in own)))}: {_effects(own)}."
        for verdict, words in _BEHAVIOURS.items()
        if (own := [row for row in rows if row.verdict == verdict])
    ]
    table = Table(
        "The same frames, with one more syllable between the trigger and the target. A segment "
        f"blocks if the trigger's effect across it is under {limit(run.settings.min_rate)}, and is "
        "transparent if that effect falls short of the matched frames' by less than that. A "
        "segment that is itself a trigger blocks: it brings the change about in the control too.",
        ["between", "on the tier", *_HEADS, "verdict"],
        [
            [
                wording.phonemes(run, [row.segment]),
                "yes" if row.on_tier else "no",
                *_cells(run, row),
                wording.verdict(row.verdict),
            ]
            for row in rows
        ],
    )
    shown: list[Block] = [table]
    answer = answer or ["No verdict, for the rule was not shown to be learned."]
    return Section("What does the trigger reach across?", answer, shown)


def tell(run: RunResults) -> Iterator[Section]:
    found = run[Distance]
    if overall := [row for row in found.distance_attention if row.distance is None]:
        yield _focus(run, overall)
    if found.distance:
        yield _reach(run, found.distance)
    if found.interveners:
        yield _interveners(run, found.interveners)
