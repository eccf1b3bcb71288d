"""Do the targets behave as a class?"""

from collections.abc import Iterator, Sequence
from math import isnan, nan

from matplotlib.figure import Figure

from g2p.analysis.measures.counts import Counts
from g2p.analysis.measures.natural_class import Grouping, NaturalClass, Segment
from g2p.analysis.results import RunResults
from g2p.figures.style import new_figure
from g2p.report import plots, wording
from g2p.report.numbers import interval, percent, percent_range, point_interval, signed
from g2p.report.section import Block, Picture, Section, Table

_NOTABLE = 0.25  # The share of third outputs from which the answer mentions them.


def _rates(run: RunResults, inside: Sequence[Segment], outside: Sequence[Segment]) -> str:
    def of(rows: Sequence[Segment]) -> str:
        names = wording.phonemes(run, (row.segment for row in rows))
        return f"{percent_range(row.trigger_rate.value for row in rows)} for {names}"

    groups = " and ".join(of(rows) for rows in (inside, outside) if rows)
    text = f"In a forced choice, in frames that fit every segment, the rate is {groups}."
    if odd := [row for row in (*inside, *outside) if row.third_output >= _NOTABLE]:
        text += (
            f" But for {wording.phonemes(run, (row.segment for row in odd))}, the model prefers "
            f"neither candidate in {percent_range(row.third_output for row in odd)}."
        )
    return text


def _answer(run: RunResults, found: Grouping, rows: Sequence[Segment]) -> str:
    members = found.class_.split() if found.class_ else [r.segment for r in rows if r.is_target]
    rates = _rates(
        run, *([r for r in rows if (r.segment in members) == side] for side in (True, False))
    )
    if found.question != "asked":
        return rates
    if not found.class_:
        lead = (
            "Unclear"
            if found.verdict == "inconclusive"
            else "No group of segments stands clearly apart"
        )
        return f"{lead}. {rates}"
    lead = (
        "Yes"
        if found.is_target_class
        else f"No, the model sets apart {wording.phonemes(run, members)}"
    )
    features = (
        f" {found.features.replace('_', ' ')} picks out {wording.phonemes(run, members)}."
        if found.features
        else ""
    )
    return f"{lead}. {rates}{features}"


def _why_no_verdict(run: RunResults, found: Grouping, rows: Sequence[Segment]) -> list[Block]:
    if found.question == "one target":
        return ["One segment is no class, so there is no verdict on one."]
    if found.question == "asked":
        return []
    if others := [row.segment for row in rows if not row.is_target]:
        return [
            "There is no verdict on the class. The training words hardly ever show this change "
            f"in {wording.phonemes(run, others)}, in any environment, so sparing them says "
            "nothing of this rule."
        ]
    return [
        "There is no verdict on the class, for the rule file has no non-targets to set against it."
    ]


def _draw(run: RunResults, rows: Sequence[Segment]) -> Figure:
    figure = new_figure(1.1 + 0.3 * len(rows))
    rates, odds = figure.subplots(1, 2, sharey=True)
    names = [wording.phonemes(run, [row.segment]) + " (target)" * row.is_target for row in rows]
    counted = [run[Counts].segment(row.segment) for row in rows]
    plots.dots(rates, [row.trigger_rate for row in rows], -0.22, label="with the trigger")
    plots.dots(rates, [row.control_rate for row in rows], 0, 1, label="in the control")
    plots.dots(
        rates, [row.rate if row else nan for row in counted], 0.22, 2, label="training words"
    )
    plots.name_rows(rates, names, "Rate")
    plots.as_rates(rates)
    plots.dots(odds, [row.log_odds_difference for row in rows])
    plots.dots(odds, [row.untrained_log_odds_difference for row in rows], **plots.UNTRAINED)
    plots.name_rows(odds, names, "Log-odds, trigger minus control")
    odds.axvline(0, color="black", linewidth=0.6)
    plots.legend(figure, rates, odds)
    return figure


def _table(run: RunResults, rows: Sequence[Segment]) -> Table:
    def real(segment: str) -> str:
        row = run[Counts].segment(segment)
        return f"{percent(row.rate.value)} of {row.sites:,}" if row else "none"

    return Table(
        "The trigger's effect on each segment, and the sites in training words like the frames.",
        [
            "segment",
            "with the trigger",
            "control",
            "difference (points)",
            "verdict",
            "log-odds",
            "training words",
        ],
        [
            [
                wording.phonemes(run, [row.segment]),
                percent(row.trigger_rate.value),
                percent(row.control_rate.value),
                point_interval(row.rate_difference, run.settings.min_rate),
                wording.verdict(row.verdict),
                interval(row.log_odds_difference, signed),
                real(row.segment),
            ]
            for row in rows
        ],
    )


def tell(run: RunResults) -> Iterator[Section]:
    found, rows = run[NaturalClass].natural_class, run[NaturalClass].class_segments
    if not (found and rows):
        return
    question = "How does each segment behave?"
    folded: list[Block] = [_table(run, rows)]
    if found.question == "asked":
        question = (
            f"Do {wording.phonemes(run, (r.segment for r in rows if r.is_target))} behave as a "
            "class?"
        )
        folded.append(
            "The widest gap between the segments' differences is "
            f"{point_interval(found.gap, run.settings.min_rate)} points (verdict: "
            f"{wording.verdict(found.verdict)})."
        )
        ranks = {"log-odds": found.behaviour_rank, "attention": found.attention_rank}
        if named := [f"{rank:g} by {name}" for name, rank in ranks.items() if not isnan(rank)]:
            folded.append(
                f"Of the {found.groupings:,} ways to split the segments into groups of these "
                f"sizes, the targets rank {wording.listed(named)}. That is a description, and not "
                "a test."
            )
    picture = Picture(
        "class",
        f"Forced choices in {rows[0].frames:,} further nonce frames, each tried with every "
        "segment. The training words are those like the frames, with the trigger. Lines are 95% "
        "intervals.",
        lambda: _draw(run, rows),
    )
    yield Section(
        question, [_answer(run, found, rows)], [*_why_no_verdict(run, found, rows), picture], folded
    )
