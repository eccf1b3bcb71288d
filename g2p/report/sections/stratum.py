"""Does the model infer a word's stratum from its sounds, and use it?"""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from g2p.analysis.measures.discovery import Discovery
from g2p.analysis.measures.stratum import OTHER, SINO_KOREAN, Finding, Steering, Stratum
from g2p.analysis.results import RunResults
from g2p.figures.style import BLUE, GREY, new_figure
from g2p.report import plots, wording
from g2p.report.numbers import interval, limit, number, p_value, percent, point_interval, points
from g2p.report.section import Block, Picture, Section, Table
from g2p.report.sections.discovery import title
from g2p.report.wording import capital, counted


def _name(label: str) -> str:
    return {SINO_KOREAN: label, OTHER: "native"}.get(label, f"“{label}”")


def _shift(value: float) -> str:
    return number(value, 2, signed=True)


def _test(row: Steering) -> str:
    names = {"stratum": "The stratum's direction", "untrained": "The same, before training"}
    return names.get(row.test, f"The same, on {row.rule[0].lower()}{row.rule[1:]}")


def _answer(run: RunResults, finding: Finding) -> str:
    name, rows = _name(finding.label), run[Stratum].stratum_syllables
    if finding.verdict == "ignores":
        return (
            f"No. In no syllable does sounding {name} raise the rate by "
            f"{limit(run.settings.min_rate)}."
        )
    top = max(rows, key=lambda row: (row.follows, np.nan_to_num(row.rate_effect.value)))
    rates = (
        f"The rate is {percent(top.like_rate)} where {wording.place(top.syllable)} sounds more "
        f"{name}, and {percent(top.unlike_rate)} where less"
    )
    if finding.verdict == "uses":
        return f"Yes. {rates}. Making a word more {name} inside the model also favours the rule."
    if finding.verdict == "follows":
        how = "was not tried" if finding.moves is None else "does not confirm it"
        return f"It behaves so. {rates}. But moving the encoder's states {how}."
    return f"Unclear. {rates}, which is not reliable."


def _draw_scores(found: Stratum, label: str) -> Figure:
    scores, rows = found.stratum_scores, found.stratum_syllables[-4:]
    figure = new_figure(2.4)
    panels = figure.subplots(1, len(rows), sharey=True, squeeze=False)[0]
    for axes, row in zip(panels, rows, strict=True):
        own = scores["syllable"] == row.syllable
        axes.plot(scores["score"][own], scores["rate"][own], "o", color=BLUE, markersize=3)
        axes.axvline(np.median(scores["score"][own]), color=GREY, linewidth=0.6)
        axes.set(title=capital(wording.place(row.syllable)), xlabel=f"Score: how {label} it sounds")
    panels[0].set(ylabel="Rate", ylim=(-0.04, 1.04))
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _draw_steering(found: Stratum) -> Figure:
    rows = found.stratum_steering
    figure = new_figure(1.0 + 0.25 * (len(rows) + 1))
    axes = figure.subplots()
    plots.dots(axes, [row.log_odds_shift for row in rows])
    axes.plot(
        found.random_shifts, [len(rows)] * len(found.random_shifts), "|", color=GREY, markersize=9
    )
    plots.name_rows(
        axes, [*map(_test, rows), "Random directions"], "Shift in the log-odds of the change"
    )
    axes.axvline(0, color="black", linewidth=0.6)
    return figure


def _absorption(run: RunResults) -> list[Block]:
    finds, rows = {row.name: row for row in run[Discovery].discovery}, run[Stratum].stratum_factors
    absorbed = [title(run, finds[row.name]) for row in rows if row.absorbed]
    text = "Stratum explains none of the discovered factors: each keeps over half of its effect."
    if absorbed:
        text = (
            "With the score held, less than half is left of the effect of "
            f"{wording.listed(absorbed)}."
        )
    table = Table(
        "Each discovered factor's effect on the rate, in points, by regression within its frames.",
        ["factor", "alone", "with its syllable's score held"],
        [
            [capital(title(run, finds[r.name])), points(r.effect), points(r.held_effect)]
            for r in rows
        ],
    )
    return [text, table] if rows else []


def _steering(run: RunResults, finding: Finding) -> list[Block]:
    found = run[Stratum]
    if not found.stratum_steering:
        return ["This learner's encoder has no states to move."]
    own, *controls = found.stratum_steering
    weaker = [
        f"{_test(row).removeprefix('The same, ')}" for row in controls if not row.shortfall.low > 0
    ]
    text = (
        f"Pushing the encoder's states towards {_name(finding.label)} words, rather than away from "
        "them, shifts the log-odds by "
        f"{interval(own.log_odds_shift, _shift)} and the rate by "
        f"{point_interval(own.rate_shift, 0)} points. Random directions typically shift the "
        f"log-odds by {number(finding.random_spread)} either way, so this is "
        f"{'' if finding.beats_random else 'not '}beyond them."
    )
    if weaker:
        text += f" It is not reliably more than the shift {wording.listed(weaker, ', or')}."
    caption = (
        f"The direction is the mean encoder state of {_name(finding.label)} words less that of "
        f"the others. It is added to every state of {counted(own.frames, 'nonce word')}. A random "
        "direction has the same length, and comes from the same words with their labels "
        "shuffled. Lines are 95% intervals."
    )
    return [text, Picture("steering", caption, lambda: _draw_steering(found))]


def tell(run: RunResults) -> Iterator[Section]:
    found = run[Stratum]
    if not (finding := found.stratum):
        return
    name = _name(finding.label)
    about = (
        "The model never sees the label. The training words apply the rule at "
        f"{percent(finding.label_rate)} of {counted(finding.label_sites, 'site')} in {name} "
        f"words, and at {percent(finding.other_rate)} of {finding.other_sites:,} in the others. A "
        f"phonotactic model, fitted on {finding.fitted_words:,} words with no site, scores how "
        f"{name} each syllable sounds. It sorts {percent(finding.accuracy)} of held-out words "
        "rightly, where chance is 50%."
    )
    caption = (
        "One dot for each syllable of the crossed frames. The line parts them into two halves."
    )
    halves = Table(
        "Each place's two halves of syllables. Intervals are over syllables and seeds.",
        ["syllable", f"more {name}", "less", "difference (points)", "verdict", "corrected p"],
        [
            [
                capital(wording.place(row.syllable)),
                *map(percent, (row.like_rate, row.unlike_rate)),
                point_interval(row.rate_effect, run.settings.min_rate),
                *(wording.verdict(row.verdict), p_value(row.p_adjusted)),
            ]
            for row in found.stratum_syllables
        ],
    )
    detail: list[Block] = [
        Picture("stratum", caption, lambda: _draw_scores(found, name)),
        *_steering(run, finding),
    ]
    is_null = finding.verdict == "ignores"
    yield Section(
        f"Does it infer from the sounds that a word is {name}, and use that?",
        [_answer(run, finding)],
        [about, halves, *([] if is_null else detail), *_absorption(run)],
        [block for block in detail if isinstance(block, str)] if is_null else [],
    )
